#pragma once

#include "models/core/records/gate.h"

#include <string>

namespace headgate {

enum class ScopeKind { All, Site, Gate, Backend };

constexpr auto enumNames(ScopeKind) {
    return spelled("all", "site", "gate", "backend");
}

/// What a setting, control or audit entry applies to.
struct Scope {
    ScopeKind kind = ScopeKind::All;
    std::string name;

    static Scope all() { return {}; }

    static Scope site(std::string name) { return {ScopeKind::Site, std::move(name)}; }

    static Scope gate(Gate gate) { return {ScopeKind::Gate, std::string(nameOf(gate))}; }

    static Scope backend(std::string name) { return {ScopeKind::Backend, std::move(name)}; }

    auto operator<=>(const Scope&) const = default;
};

/// "all builds", "agency/cms", "the nightly gate", "back end local".
inline std::string describe(const Scope& scope) {
    switch (scope.kind) {
    case ScopeKind::Site:
        return scope.name;
    case ScopeKind::Gate:
        return "the " + scope.name + " gate";
    case ScopeKind::Backend:
        return "back end " + scope.name;
    case ScopeKind::All:
        break;
    }
    return "all builds";
}

} // namespace headgate
