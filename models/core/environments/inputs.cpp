#include "models/core/environments/inputs.h"

#include "models/core/base/patterns.h"
#include "models/core/base/text.h"
#include "models/core/base/variable_rules.h"
#include "models/core/environments/live.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

/// A secret with no pattern is production's alone, and a fork's preview gets none.
bool appliesTo(const State& state, const Variable& variable, const Site& site, const std::string& branch) {
    if (!variable.branches.empty() && !fits(variable.branches, branch)) {
        return false;
    }
    if (!variable.secret()) {
        return true;
    }
    const PullRequest* pull = pullRequestOf(state, site, branch);
    return !(pull && pull->fromFork) &&
           (!variable.branches.empty() || branch == productionBranchOf(state, site));
}

bool canOpen(const State& state, const std::string& publicKey) {
    const SealingKey* key = state.find(Id<SealingKey>{1});
    return key && key->held && key->publicKey == publicKey;
}

} // namespace

std::vector<const Variable*> variablesOwnedBy(const State& state, const VariableOwner& owner) {
    std::vector<const Variable*> owned;
    if (const auto found = state.releases().variables.find(owner);
        found != state.releases().variables.end()) {
        for (const Id<Variable> id : found->second) {
            owned.push_back(&state.at(id));
        }
    }
    return owned;
}

std::vector<const Variable*> variablesReaching(const State& state, const Site& site) {
    if (state.releases().variables.empty()) {
        return {};
    }
    std::vector<const Variable*> all = variablesOwnedBy(state, {OwnerKind::Site, site.id.value});
    if (!site.team.empty()) {
        std::ranges::copy(variablesOwnedBy(state, {OwnerKind::Team, 0, site.team}), std::back_inserter(all));
    }
    if (const Instance* instance = state.find(Instance::idOf(site.id))) {
        std::ranges::copy(variablesOwnedBy(state, {OwnerKind::App, instance->app.value}),
                          std::back_inserter(all));
    }
    return all;
}

std::vector<const Variable*> variablesFor(const State& state, const Site& site, const std::string& branch) {
    std::vector<const Variable*> all = variablesReaching(state, site);
    const Backend* backend = all.empty() ? nullptr : state.backendNamed(site.backend);
    std::erase_if(all, [&](const Variable* each) {
        return !backend || !allowsVariable(backend->variables, each->name) ||
               !appliesTo(state, *each, site, branch);
    });
    const auto rank = [&](const Variable* each) {
        return std::tuple(each->owner.kind, each->branches == branch, each->branches.size(),
                          std::string_view(each->branches));
    };
    std::ranges::sort(all, [&](const Variable* a, const Variable* b) {
        return a->name != b->name ? a->name < b->name : rank(a) > rank(b);
    });
    const auto outranked = std::ranges::unique(all, {}, &Variable::name);
    all.erase(outranked.begin(), outranked.end());
    return all;
}

const std::string& rootOf(const State& state, const Site& site) {
    const AppPolicy* policy = site.root.empty() ? policyOver(state, site) : nullptr;
    return policy ? policy->root : site.root;
}

const std::vector<std::string>& pathsOf(const State& state, const Site& site) {
    const AppPolicy* policy = site.paths.empty() ? policyOver(state, site) : nullptr;
    return policy ? policy->paths : site.paths;
}

int inputsFor(const State& state, const Site& site, const std::string& branch) {
    const std::string& root = rootOf(state, site);
    std::uint32_t digest = root.empty() ? 0 : stableHashOf(root);
    for (const Variable* variable : variablesFor(state, site, branch)) {
        digest += static_cast<std::uint32_t>(variable->digest);
    }
    return static_cast<int>(digest);
}

bool isOutdated(const State& state, const Environment& environment) {
    const Site* site = environment.deployments.empty() || environment.wish == Wish::Gone
                           ? nullptr
                           : state.find(environment.site);
    return site && !site->removed && environment.liveInputs != inputsFor(state, *site, environment.name);
}

bool hasLockedSecrets(const State& state) {
    const auto& keys = state.releases().secretsByKey;
    return !keys.empty() && (keys.size() > 1 || !canOpen(state, keys.begin()->first));
}

const Variable* lockedSecretOf(const State& state, const Build& build) {
    if (!hasLockedSecrets(state) || build.republishes()) {
        return nullptr;
    }
    for (const Variable* variable : variablesFor(state, state.at(build.site), build.branch)) {
        if (variable->secret() && !canOpen(state, variable->sealedTo)) {
            return variable;
        }
    }
    return nullptr;
}

Result<std::string> keyToSealTo(const State& state, Time now, const std::string& localKey) {
    const SealingKey* key = state.find(Id<SealingKey>{1});
    if (key && (localKey.empty() || (key->held && state.lease.alive(now)))) {
        return key->publicKey;
    }
    if (localKey.empty()) {
        return fail(
            Fault::Conflict,
            "The schedulers have no key for secrets. Make one with openssl rand -hex 32, and save it as "
            "secrets.key in the data folder of each.");
    }
    return localKey;
}

void removeVariable(Draft& draft, Id<Variable> id) {
    draft.edit(id, [&](Variable& gone) {
        gone.value.clear();
        gone.removedAt = draft.now();
    });
}

} // namespace headgate
