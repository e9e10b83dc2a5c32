#include "models/core/access/rights.h"

#include "models/core/access/confinement.h"
#include "models/core/base/text.h"

namespace headgate {

namespace {

/// Visits a command's fields, and finds the first that is set although it is not granted.
struct UngrantedField {
    template <class Value>
    void operator()(const Field& field, const Value& value) {
        if (name.empty() && !field.is(Field::Granted) && value != Value{}) {
            name = field.name;
        }
    }

    template <class Value>
    void change(const Field& field, const std::optional<Value>& value, const Value& /*byDefault*/) {
        (*this)(field, value);
    }

    void require(const auto&... /*condition*/) {}

    std::string_view name;
};

template <class Kind>
Result<> checkConfined(const Context& context, const Kind& command) {
    if constexpr (requires { Kind::about; }) {
        if constexpr (Kind::about.rights.confined) {
            UngrantedField ungranted;
            Kind::fields(command, ungranted);
            HEADGATE_TRY(permit(context, command));
            return ungranted.name.empty() ? Result<>()
                                          : refuseConfined(context, "set " + quote(ungranted.name));
        }
    }
    return refuseConfined(context, "do that");
}

/// A submitter acts only on its own builds, and a viewer only on failed ones.
Result<> checkNarrowRole(const Context& context, const Token& token, const std::vector<BuildId>& builds,
                         const BuildCriteria& criteria) {
    const bool submitter = token.role == Role::Submitter;
    const std::string_view rule =
        submitter ? "A submitter's token acts only on the builds that serve nothing but its own requests"
                  : "A viewer's token retries only builds that have failed";
    if (criteria.given() && (submitter ? criteria.submitter != token.id
                                       : foldCase(criteria.state.value_or("error")) != "error")) {
        return fail(Fault::Forbidden, "{}.", rule);
    }
    for (const BuildId id : builds) {
        if (const Build* build = context.findBuild(id);
            build && (submitter ? build->submitter != token.id : build->state != BuildState::Error)) {
            return fail(Fault::Forbidden, "{}, and {} is not one.", rule, label(id));
        }
    }
    return {};
}

template <class Kind>
Result<> checkKind(const Context& context, const Kind& command) {
    if constexpr (std::is_same_v<Kind, Once>) {
        return checkKind(context, command.what);
    } else if constexpr (std::is_same_v<Kind, Together>) {
        for (const Command& part : command.commands) {
            HEADGATE_TRY(checkAccess(context, part));
        }
        return {};
    } else {
        HEADGATE_TRY(context.actor.confined() ? checkConfined(context, command) : Result<>());
        if constexpr (requires { command.criteria; }) {
            if (const auto& token = context.actor.token; token && token->role < Role::Operator) {
                HEADGATE_TRY(checkRights(*token, Kind::about.rights));
                return checkNarrowRole(context, *token, command.builds, command.criteria);
            }
        }
        return {};
    }
}

} // namespace

Result<> checkRights(const Token& token, const Rights& rights) {
    const bool isExcepted =
        (rights.submitters && token.role == Role::Submitter) || (rights.retriers && token.retries);
    if (rights.role && !includes(token.role, *rights.role) && !isExcepted) {
        return fail(Fault::Forbidden, "This needs the {} role, and the token {} has the role {}.",
                    nameOf(*rights.role), token.name, nameOf(token.role));
    }
    if (token.scope != Scope::all() && !rights.confined) {
        return fail(Fault::Forbidden, "The token {} is confined to {}, and this concerns all sites.",
                    token.name, describe(token.scope));
    }
    return {};
}

Result<> checkAccess(const Context& context, const Command& command) {
    if (!context.actor.confined() && !context.actor.token) {
        return {};
    }
    return std::visit([&](const auto& kind) { return checkKind(context, kind); }, command.kind());
}

tl::unexpected<Error> refuseConfined(const Context& context, std::string_view what) {
    return fail(Fault::Forbidden, "A token that is confined to {} cannot {}.",
                describe(context.actor.confinedTo), what);
}

Result<> checkOwnScope(const Context& context, const Scope& scope) {
    if (scope.kind == ScopeKind::Site) {
        HEADGATE_TRY(visibleSite(context.state(), context.actor.confinedTo, scope.name));
        return {};
    }
    return isWithin(context.state(), context.actor.confinedTo, scope)
               ? Result<>()
               : refuseConfined(context, "act on more than its own sites. Name one of them");
}

Result<> checkOwnBuilds(const Context& context, const std::vector<BuildId>& builds,
                        const BuildCriteria& criteria) {
    for (const BuildId id : builds) {
        if (const Build* build = context.findBuild(id);
            !build || !isWithin(context.state(), context.actor.confinedTo, build->site)) {
            return fail(Fault::NotFound, "There is no build {}.", label(id));
        }
    }
    if (criteria.team && Scope::team(foldCase(*criteria.team)) != context.actor.confinedTo) {
        return refuseConfined(context, "name that team");
    }
    if (!criteria.given()) {
        return {};
    }
    return checkOwnScope(context, criteria.site   ? Scope::site(*criteria.site)
                                  : criteria.team ? Scope::team(*criteria.team)
                                                  : Scope::all());
}

Result<> checkOwnControl(const Context& context, ControlId id) {
    const State& state = context.state();
    const Control* control = state.find(id);
    if (!control || !(maySee(context, control->scope, control->owner) ||
                      isWithin(state, context.actor.confinedTo, *control))) {
        return fail(Fault::NotFound, "Control {} is not in force: it has ended, or never was.", id.value);
    }
    // The scheduler puts a halted rollout's hold in force, for whoever started the rollout.
    const Rollout* rollout = control->rollout() ? state.find(*control->rollout()) : nullptr;
    const bool ofOwnRollout =
        rollout && rollout->owner == context.actor.name && control->owner == Actor::scheduler().name;
    return control->owner == context.actor.name || ofOwnRollout
               ? Result<>()
               : refuseConfined(context, "end or change someone else's control");
}

bool maySee(const Context& context, const Scope& scope, const std::string& owner) {
    return isWithin(context.state(), context.actor.confinedTo, scope) ||
           (scope == context.actor.confinedTo && owner == context.actor.name);
}

} // namespace headgate
