#include "app/cli/operation_verb.h"
#include "app/cli/verbs.h"

namespace headgate::cli {

namespace {

/// Adds `set` and `reset` to a group. `addTarget` adds the options that say which limit is meant.
void addSetAndReset(Shell& shell, const std::string& group, std::string_view number,
                    const std::function<void(OperationVerb&)>& addTarget) {
    const ops::Operation& operation = operationAt(SetLimit::about.route);
    std::vector<std::string_view> leftOut{"name", "value"};
    for (const auto& [kind, field] : ops::fieldsOfScope(scopeField)) {
        leftOut.push_back(field.name);
    }
    auto& set = shell.make<OperationVerb>(shell, operation, group + " set", "Set it, lastingly or for a time",
                                          leftOut);
    addTarget(set);
    set.addOption(*operation.parameter("value"))->description(std::string(number));

    leftOut.emplace_back("for");
    auto& reset = shell.make<OperationVerb>(shell, operation, group + " reset",
                                            "Go back to the environment's value, or the default", leftOut);
    addTarget(reset);
    reset.values["value"] = nullptr;
}

void addCapTarget(OperationVerb& verb) {
    auto& chosen = verb.shell.make<std::vector<LimitKey>>();
    const auto addScope = [&](const char* option, auto keyOf, const char* help) {
        verb.app.add_option_function<std::string>(
            option, [&chosen, keyOf](const std::string& name) { chosen.push_back(keyOf(name)); }, help);
    };
    const auto addFlag = [&](const char* option, LimitKind kind, const char* help) {
        verb.app.add_flag_callback(option, [&chosen, kind] { chosen.push_back({kind}); }, help);
    };
    addScope("--site", LimitKey::siteCap, "One site's cap");
    addScope("--team", LimitKey::teamCap, "Builds in progress of one team");
    addFlag("--default", LimitKind::SiteCap, "The cap of every site that has none of its own");
    addFlag("--global", LimitKind::GlobalCap, "Builds in progress, all sites together");
    addScope("--backend", LimitKey::backendCap, "Builds in progress on one back end");
    verb.action = [&] {
        if (chosen.size() != 1) {
            throw CLI::ValidationError("Give one of --site, --team, --default, --global and --backend");
        }
        const LimitKey& key = chosen.front();
        verb.values["name"] = nameOf(key.limitKind);
        if (key.scope != Scope::all()) {
            verb.values[std::string(nameOf(key.scope.kind))] = key.scope.name;
        }
        verb.shell.print(verb.call());
    };
}

void addGateTarget(OperationVerb& verb) {
    verb.values["name"] = nameOf(LimitKind::GateRate);
    verb.addOption({Field("gate", "redeploy, prewarm or nightly").argument("GATE")});
}

void addLimitTarget(OperationVerb& verb) {
    verb.addOption(*verb.operation->parameter("name"))
        ->description("A limit that `headgate limits` lists, or a site's own build_timeout");
    for (const auto& [kind, field] : ops::fieldsOfScope(scopeField)) {
        verb.addOption({field});
    }
}

} // namespace

void addLimitVerbs(Shell& shell) {
    addSetAndReset(shell, "cap", "The cap; 0 blocks builds", addCapTarget);
    addSetAndReset(shell, "gate", "Starts an hour or, for prewarm, builds at once; all apps together",
                   addGateTarget);
    addSetAndReset(shell, "limit", "The value", addLimitTarget);
}

} // namespace headgate::cli
