#include "app/cli/options.h"
#include "app/cli/verbs.h"
#include "models/core/base/text.h"

namespace headgate::cli {
namespace {

using KeyOf = std::function<LimitKey()>;

/// Adds `set` and `reset` to a group. `addTarget` adds the options that say which limit is meant.
void addSetAndReset(Shell& shell, CLI::App& group, const std::string& number,
                    const std::function<void(CLI::App&)>& addTarget, const KeyOf& keyOf) {
    auto& command = shell.make<SetLimit>();
    const auto apply = [&, keyOf] {
        command.key = keyOf();
        shell.report(shell.execute(command));
    };
    CLI::App& set = shell.verb(group, "set", "Set it, lastingly or for a time", apply);
    CLI::App& reset = shell.verb(group, "reset", "Go back to the environment's value, or the default", apply);
    for (CLI::App* verb : {&set, &reset}) {
        addTarget(*verb);
        addReason(*verb, command.reason);
        addNumber(*verb, "--if-revision", command.seenRevision,
                  "Refuse if it has changed since this revision (see --json)");
    }
    addNumber(set, "N", command.value, number)->required();
    addDuration(set, "--for", command.span, "Make it an override that lapses, such as 30m");
    shell.addKeyOption(set);
}

void addCap(Shell& shell) {
    auto& keys = shell.make<std::vector<LimitKey>>();
    const auto addTarget = [&keys](CLI::App& verb) {
        verb.add_option_function<std::string>(
            "--site", [&](const std::string& name) { keys.push_back(LimitKey::siteCap(name)); },
            "One site's cap");
        verb.add_option_function<std::string>(
            "--team", [&](const std::string& name) { keys.push_back(LimitKey::teamCap(name)); },
            "Builds in progress of one team");
        verb.add_flag_callback(
            "--default", [&] { keys.push_back({LimitKind::SiteCap}); },
            "The cap of every site that has none of its own");
        verb.add_flag_callback(
            "--global", [&] { keys.push_back({LimitKind::GlobalCap}); },
            "Builds in progress, all sites together");
        verb.add_option_function<std::string>(
            "--backend", [&](const std::string& name) { keys.push_back(LimitKey::backendCap(name)); },
            "Builds in progress on one back end");
    };
    addSetAndReset(shell, shell.group("cap", "Set a site's, a team's, a back end's or the global cap"),
                   "The cap; 0 blocks builds", addTarget, [&keys] {
                       if (keys.size() != 1) {
                           throw CLI::ValidationError(
                               "Give one of --site, --team, --default, --global and --backend");
                       }
                       return keys.front();
                   });
}

void addGate(Shell& shell) {
    auto& gate = shell.make<std::string>();
    addSetAndReset(
        shell, shell.group("gate", "Set a gate's rate"),
        "Starts an hour or, for prewarm, builds at once; all apps together",
        [&gate](CLI::App& verb) {
            verb.add_option("GATE", gate, "redeploy, prewarm or nightly")->required();
        },
        [&gate] { return LimitKey{LimitKind::GateRate, {ScopeKind::Gate, gate}}; });
}

void addLimit(Shell& shell) {
    auto& limitKind = shell.make<std::optional<LimitKind>>();
    auto& scope = shell.make<ScopeOptions>();
    addSetAndReset(
        shell,
        shell.group("limit", "Set any limit that `headgate limits` lists, or a site's own build_timeout"),
        "The value",
        [&](CLI::App& verb) {
            addChoice(verb, "NAME", limitKind, "The limit")->required();
            scope.addTo(verb);
        },
        [&] { return LimitKey{*limitKind, scope.scope}; });
}

void listLimits(Shell& shell) {
    const State& state = shell.state(Excerpt::withoutBacklog());
    Listing listing = shell.listing({"LIMIT", "OF", ">VALUE", "UNIT", "FROM"}, "");
    const Json all = limitsJson(state);
    for (std::size_t i = 0; const LimitKey& key : allLimits(state)) {
        const Limit limit = limitOf(state, key);
        listing.add(all[i++], {std::string(nameOf(key.limitKind)), describe(key.scope), figure(limit.value),
                               std::string(unitOf(key)), describeOrigin(state, limit, shell.now())});
    }
    listing.print();
}

} // namespace

void addLimitVerbs(Shell& shell) {
    shell.verb(shell.root(), "limits", "List the limits in force, and where each comes from",
               [&] { listLimits(shell); });
    addCap(shell);
    addGate(shell);
    addLimit(shell);
}

} // namespace headgate::cli
