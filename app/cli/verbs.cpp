#include "app/cli/verbs.h"

#include "app/cli/operation_verb.h"

namespace headgate::cli {

void addOperationVerbs(Shell& shell) {
    std::multimap<std::string_view, const ops::Operation*> sorted;
    for (const ops::Operation& operation : ops::allOperations()) {
        sorted.emplace(operation.about.verb, &operation);
    }
    sorted.erase("");

    std::map<std::string_view, OperationVerb*> verbs;
    for (const auto& [words, operation] : sorted) {
        const About& about = operation->about;
        if (about.flag.empty()) {
            verbs[words] = &shell.make<OperationVerb>(shell, *operation, words, about.help);
        } else {
            verbs.at(words)->addForm(*operation);
        }
    }

    addBuildsOptions(*verbs.at("builds"));
    addAuditOptions(*verbs.at("audit"));
    addLogFollowing(*verbs.at("log"));
    addDrainWait(*verbs.at("drain"));
    addCheckWait(*verbs.at("check"));
    for (const char* words : {"rollout start", "rollout resume", "rollout retry", "rollout revert"}) {
        addRolloutWait(*verbs.at(words));
    }
    addRunOptions(*verbs.at("site add"));
    addRunOptions(*verbs.at("site edit"));
    addValueInput(*verbs.at("var set"));
}

} // namespace headgate::cli
