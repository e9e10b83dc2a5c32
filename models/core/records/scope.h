#pragma once

#include "models/core/records/gate.h"

#include <string>

namespace headgate {

enum class ScopeKind { All, Site, Gate, Backend, Team };

constexpr auto enumNames(ScopeKind) {
    return spelled("all", "site", "gate", "backend", "team");
}

/// A placement has all the facts about a build that decide which scopes cover it.
struct Placement {
    std::string_view site; ///< The site is empty when the question is about many sites.
    std::string_view backend;
    std::optional<Gate> gate;
    std::string_view team; ///< The team is empty when the question is about many teams.
};

/// What a setting, control or audit entry applies to.
struct Scope {
    ScopeKind kind = ScopeKind::All;
    std::string name;

    static Scope all() { return {}; }

    static Scope site(std::string name) { return {ScopeKind::Site, std::move(name)}; }

    static Scope gate(Gate gate) { return {ScopeKind::Gate, std::string(nameOf(gate))}; }

    static Scope backend(std::string name) { return {ScopeKind::Backend, std::move(name)}; }

    static Scope team(std::string name) { return {ScopeKind::Team, std::move(name)}; }

    /// Returns the scope of this kind that covers a placement, if there is one.
    static std::optional<Scope> covering(ScopeKind kind, const Placement& placement) {
        const std::string_view name = nameOfCovering(kind, placement);
        return name.empty() && kind != ScopeKind::All ? std::nullopt
                                                      : std::optional(Scope{kind, std::string(name)});
    }

    [[nodiscard]] bool covers(const Placement& placement) const {
        return nameOfCovering(kind, placement) == name;
    }

    static constexpr std::string_view nameOfCovering(ScopeKind kind, const Placement& placement) {
        switch (kind) {
        case ScopeKind::Site:
            return placement.site;
        case ScopeKind::Gate:
            return placement.gate ? nameOf(*placement.gate) : "";
        case ScopeKind::Backend:
            return placement.backend;
        case ScopeKind::Team:
            return placement.team;
        case ScopeKind::All:
            break;
        }
        return "";
    }

    auto operator<=>(const Scope&) const = default;
};

/// Names a scope, as in "all builds", "agency/cms", "the nightly gate" or "back end local".
inline std::string describe(const Scope& scope) {
    switch (scope.kind) {
    case ScopeKind::Site:
        return scope.name;
    case ScopeKind::Gate:
        return "the " + scope.name + " gate";
    case ScopeKind::Backend:
        return "back end " + scope.name;
    case ScopeKind::Team:
        return "team " + scope.name;
    case ScopeKind::All:
        break;
    }
    return "all builds";
}

/// Returns the noun for a kind of scope, such as "site" or "back end".
constexpr std::string_view nounFor(ScopeKind kind) {
    return kind == ScopeKind::Backend ? "back end" : nameOf(kind);
}

} // namespace headgate
