#include "app/cli/options.h"
#include "app/cli/verbs.h"
#include "models/core/base/text.h"
#include "models/core/fleet/passes.h"

#include <QTime>

namespace headgate::cli {
namespace {

void listGates(Shell& shell) {
    const State& state = shell.state();
    Listing listing = shell.listing({"GATE", "NOW", "PASS", "RATE FROM"}, "");
    for (const Gate gate : meteredGates) {
        const GateFigures figures = figuresOf(state, gate, shell.now());
        listing.add(toJson(state, figures),
                    {std::string(nameOf(gate)),
                     (figures.paused ? "paused · " : "") + describe(figures, shell.now()),
                     describe(passOf(gate), scheduleOf(state, passOf(gate)).cadence),
                     describeOrigin(state, limitOf(state, LimitKey::gateRate(gate)), shell.now())});
    }
    listing.print();
}

void addRun(Shell& shell, CLI::App& group) {
    auto& pass = shell.make<std::optional<Pass>>();
    auto& dryRun = shell.make<bool>();
    CLI::App& verb =
        shell.verb(group, "run", "Run a pass now; its gate still decides when builds start", [&] {
            Receipt receipt = dryRun ? shell.preview(RunPass{*pass}) : shell.execute(RunPass{*pass});
            Json json = toJson(*receipt.run);
            json["dry_run"] = dryRun;
            receipt.summary = (dryRun ? "Dry run, nothing stored. " : "") + receipt.summary;
            shell.report(receipt, json);
        });
    addChoice(verb, "PASS", pass, "The pass")->required();
    verb.add_flag("--dry-run", dryRun, "Only show what it would choose");
}

struct ScheduleOptions : CadenceChange {
    std::optional<Pass> pass;
    std::string reason;
};

void addSchedule(Shell& shell, CLI::App& group) {
    auto& options = shell.make<ScheduleOptions>();
    CLI::App& verb = shell.verb(group, "schedule", "Change when a pass runs", [&] {
        const Cadence seen = scheduleOf(shell.state(Excerpt::withoutSites()), *options.pass).cadence;
        shell.report(shell.execute(SetSchedule{
            *options.pass, orMisuse(options.appliedTo(*options.pass, seen)), seen, options.reason}));
    });
    addChoice(verb, "PASS", options.pass, "The pass")->required();
    addDuration(verb, "--every", options.every, "The interval, such as 30m");
    addText(verb, "--at", options.at, "The nightly pass's time of day, such as 05:00");
    addText(verb, "--zone", options.zone, "The nightly pass's zone, such as America/New_York");
    addReason(verb, options.reason);
}

void addList(Shell& shell, CLI::App& group) {
    auto& all = shell.make<bool>();
    CLI::App& verb =
        shell.verb(group, "list", "List the latest 100 runs, with what they chose and left", [&] {
            Listing listing = shell.listing({"TIME", "PASS", "BY", "RESULT", "LEFT"},
                                            "No pass has had anything to do yet.");
            for (const PassRun& run : shell.history().passRuns(all, 100)) {
                listing.add(toJson(run),
                            {formatTime(run.at).substr(0, 19) + "Z", std::string(nameOf(run.pass)), run.actor,
                             run.summary, listed(run.left)});
            }
            listing.print();
        });
    verb.add_flag("--all", all, "Runs that found nothing to do, too");
}

} // namespace

void addPassVerbs(Shell& shell) {
    shell.verb(shell.root(), "gates", "List the gates, with their budgets and backlogs",
               [&] { listGates(shell); });
    CLI::App& group = shell.group("pass", "Run, schedule or look back on passes");
    addRun(shell, group);
    addSchedule(shell, group);
    addList(shell, group);
}

} // namespace headgate::cli
