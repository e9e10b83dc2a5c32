#include "tests/benchmarks/rig/rig.h"

#include <CLI/CLI.hpp>

int main(int argc, char** argv) {
    using namespace headgate;
    const QCoreApplication application(argc, argv);
    const std::map<std::string, std::function<Measured(Rig&)>> workloads{
        {"w1", [](Rig& rig) { return throughput(rig, false); }},
        {"w1-adjacent", [](Rig& rig) { return throughput(rig, true); }},
        {"w1-events", [](Rig& rig) { return throughput(rig, false, true); }},
        {"w2", [](Rig& rig) { return quietSite(rig); }},
        {"w2-events", [](Rig& rig) { return quietSite(rig, true); }},
        {"w3", handOff},
        {"rollout", largeRollout},
        {"small-rollout", smallRollout},
        {"command", oneCommand},
        {"cancel", [](Rig& rig) { return largeChange(rig, false); }},
        {"import", [](Rig& rig) { return largeChange(rig, true); }},
        {"serve", footprint},
        {"commands", shortCommands},
        {"chatter", endsBesideChatter},
        {"verbs", narrowVerbs},
        {"logs", [](Rig& rig) { return loudBuilds(rig, false); }},
        {"kubernetes", [](Rig& rig) { return loudBuilds(rig, true); }},
        {"api", apiRate},
        {"remote", remoteVerbs},
        {"apply", applySettings},
        {"push", widePush},
        {"follow", following},
        {"environments", environments},
        {"allowance", allowance},
        {"causes", causes},
        {"telling-line", tellingLine},
        {"operations", everyOperation},
        {"checks", checks},
        {"hosting", pushToLive},
        {"revert", wideRevert},
        {"fleet", fleet},
        {"simulate", simulation},
        {"preview", preview}};

    Rig::Options options;
    Strings chosen;
    CLI::App parser("Measures Headgate on a scratch database. See docs/performance.md.");
    parser.add_option("WORKLOAD", chosen)->required()->check(CLI::IsMember(workloads));
    parser.add_option("--server", options.server,
                      "A superuser's PostgreSQL URL; by default an embedded cluster");
    parser
        .add_option("--delay", options.delayMs,
                    "Put the database so many milliseconds away. A server must be on this machine")
        ->check(CLI::NonNegativeNumber);
    parser.add_option("--history", options.history, "Finished builds to store first");
    parser.add_option("--backlog", options.backlog,
                      "Builds that wait beside w2, small-rollout, command and cancel");
    parser.add_option("--sites", options.sites, "The sites of verbs, environments, causes and operations");
    parser.add_flag("--teams", options.teams,
                    "Give w1 to w3 1,000 capped teams, and 100 windows of which half are open");
    parser.add_option("--runs", options.runs, "Each figure is the median of so many")
        ->check(CLI::PositiveNumber);
    CLI11_PARSE(parser, argc, argv);

    Rig rig(options);
    for (const std::string& name : chosen) {
        rig.measure(name, workloads.at(name));
    }
    return 0;
}
