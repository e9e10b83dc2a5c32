#include "models/core/insight/variable_views.h"

#include "models/core/base/text.h"
#include "models/core/base/variable_rules.h"
#include "models/core/environments/inputs.h"
#include "models/core/fleet/variable_edits.h"

namespace headgate {

namespace {

std::string remarkOn(const State& state, const Variable& variable, const Site* site) {
    const SealingKey* key = state.find(Id<SealingKey>{1});
    if (variable.secret() && key && !(key->held && key->publicKey == variable.sealedTo)) {
        return "The scheduler lacks its key";
    }
    const Backend* backend = site ? state.backendNamed(site->backend) : nullptr;
    if (backend && backend->configured && !allowsVariable(backend->variables, variable.name)) {
        return fmt::format("Back end {} does not take it", backend->name);
    }
    for (const Variable* other : site ? variablesReaching(state, *site) : std::vector<const Variable*>()) {
        const bool coversIt = other->branches == variable.branches
                                  ? !other->secret() || variable.secret()
                                  : other->branches.empty() && !other->secret();
        if (other->name == variable.name && other->owner.kind > variable.owner.kind && coversIt) {
            return fmt::format("The {}'s own outranks it", nameOf(other->owner.kind));
        }
    }
    return "";
}

} // namespace

std::string VariableView::valueInWords() const {
    return secret ? "(secret)" : plainLine(value, 80);
}

std::string VariableView::ownerInWords() const {
    return describe(VariableScope{scope.site, scope.team, scope.app});
}

std::string VariableView::branchesInWords() const {
    return !scope.branches.empty() ? scope.branches : secret ? "production" : "all";
}

std::vector<VariableView> viewsOf(const State& state, std::vector<const Variable*> variables,
                                  const Site* site) {
    std::ranges::sort(variables, [](const Variable* a, const Variable* b) {
        return std::tie(a->name, b->owner, b->branches) < std::tie(b->name, a->owner, a->branches);
    });
    std::vector<VariableView> views;
    views.reserve(variables.size());
    for (const Variable* each : variables) {
        views.push_back({each->name, each->secret() ? "" : each->value, each->secret(), scopeOf(state, *each),
                         each->setBy, each->setAt, remarkOn(state, *each, site)});
    }
    return views;
}

} // namespace headgate
