#include "app/cli/operation_verb.h"
#include "app/cli/options.h"
#include "app/cli/verbs.h"

namespace headgate::cli {

namespace {

bool isFinished(const std::string& build) {
    return !Json::parse(build).at("finished_at").is_null();
}

/// Joins two lists of builds in the order of their ids. A build that is in both has ended meanwhile.
ops::Listing joined(const ops::Listing& unfinished, const ops::Listing& finished) {
    std::map<std::int64_t, std::pair<std::string, ops::Cells>> builds;
    for (const ops::Listing* list : {&unfinished, &finished}) {
        for (std::size_t i = 0; i < list->rows.size(); ++i) {
            builds[parseId(list->rows[i].at(0))] = {list->items[i], list->rows[i]};
        }
    }
    ops::Listing both{finished.headings, finished.whenEmpty};
    for (auto& [id, build] : builds) {
        both.items.push_back(std::move(build.first));
        both.rows.push_back(std::move(build.second));
    }
    return both;
}

ops::Listing listBuilds(OperationVerb& verb, bool all, std::optional<int> limit) {
    if (!all && !verb.values.contains("search")) {
        verb.values.emplace("state", "unfinished");
    }
    if (!limit) {
        return verb.callForPages();
    }
    if (verb.values.contains("state")) {
        return verb.callForPages(*limit, isFinished);
    }
    // An unfinished build may be older than all the finished ones that are wanted.
    verb.values["state"] = "unfinished";
    const ops::Listing unfinished = verb.callForPages();
    verb.values["state"] = "finished";
    return joined(unfinished, verb.callForPages(*limit));
}

} // namespace

void addBuildsOptions(OperationVerb& verb) {
    auto& all = verb.shell.make<bool>();
    auto& limit = verb.shell.make<std::optional<int>>();
    verb.app.add_flag("--all", all, "Finished builds too");
    addNumber(verb.app, "--limit", limit, "At most this many finished builds, the latest");
    verb.action = [&] { verb.shell.print({.list = listBuilds(verb, all, limit)}); };
}

void addAuditOptions(OperationVerb& verb) {
    auto& limit = verb.shell.make<std::optional<int>>();
    addNumber(verb.app, "--limit", limit, "At most this many entries, the latest");
    verb.action = [&] { verb.shell.print({.list = verb.callForPages(limit.value_or(unlimited))}); };
}

} // namespace headgate::cli
