#pragma once

#include "models/core/base/time.h"
#include "models/core/records/scope.h"

#include <optional>
#include <string>

namespace headgate {

enum class LimitKind {
    GlobalCap,
    SiteCap,
    BackendCap,
    BulkShare,
    GateRate,
    BuildTimeout,
    HandoffTimeout,
    KeepFree,
    SelfProtection,
    WaitingLimit,
    TeamCap,
    DerivedTeams,
    LogStorage,
    KeepBuilds
};

constexpr auto enumNames(LimitKind) {
    return spelled("global_cap", "site_cap", "backend_cap", "bulk_share", "gate_rate", "build_timeout",
                   "handoff_timeout", "keep_free", "self_protection", "waiting_limit", "team_cap",
                   "derived_teams", "log_storage", "keep_builds");
}

/// Names one adjustable number. The site cap in the scope of all builds is the default for every site.
struct LimitKey {
    LimitKind limitKind = LimitKind::GlobalCap;
    Scope scope;

    static LimitKey siteCap(std::string site) { return {LimitKind::SiteCap, Scope::site(std::move(site))}; }

    static LimitKey teamCap(std::string team) { return {LimitKind::TeamCap, Scope::team(std::move(team))}; }

    static LimitKey backendCap(std::string name) {
        return {LimitKind::BackendCap, Scope::backend(std::move(name))};
    }

    static LimitKey gateRate(Gate gate) { return {LimitKind::GateRate, Scope::gate(gate)}; }

    auto operator<=>(const LimitKey&) const = default;
};

/// The lasting values of one limit. A temporary override is a Control.
struct Setting {
    SettingId id;
    LimitKind limitKind = LimitKind::GlobalCap;
    Scope scope;
    std::optional<int> value;       ///< An operator set this value.
    std::optional<int> environment; ///< This value comes from the leader's environment.
    int revision = 0;               ///< Rises with each operator's change, so that a stale edit is noticed.
    std::string lastChange;
    // These tell who gave it its lasting value, when and why.
    std::string setBy;
    std::optional<Time> setAt;
    std::string reason;

    bool operator==(const Setting&) const = default;
};

} // namespace headgate
