#include "app/cli/options.h"
#include "app/cli/verbs.h"
#include "app/formats/exports.h"
#include "models/core/base/text.h"

#include <thread>

namespace headgate::cli {
namespace {

void addPause(Shell& shell) {
    auto& command = shell.make<Pause>();
    auto& scope = shell.make<ScopeOptions>();
    CLI::App& verb =
        shell.verb(shell.root(), "pause", "Start no more builds; requests are still accepted", [&] {
            command.scope = scope.scope;
            shell.report(shell.execute(command));
        });
    scope.addTo(verb);
    addReason(verb, command.reason, true);
    addDuration(verb, "--for", command.span, "End it by itself after this long, such as 30m");
    shell.addKeyOption(verb);
}

void addResume(Shell& shell) {
    auto& command = shell.make<Resume>();
    auto& scope = shell.make<ScopeOptions>();
    CLI::App& verb = shell.verb(shell.root(), "resume", "End a pause or a drain", [&] {
        command.scope = scope.scope;
        shell.report(shell.execute(command));
    });
    scope.addTo(verb);
    addNumber(verb, "--ramp", command.ramp, "At most this many starts a minute, until nothing waits");
    addReason(verb, command.reason);
}

void waitUntilIdle(Shell& shell, const Scope& scope) {
    while (shell.ledger().state().load(scope).inProgress > 0) {
        std::this_thread::sleep_for(200ms);
        shell.ledger().refresh();
        if (!isPaused(shell.ledger().state(), scope)) {
            throw Refusal{{Fault::Conflict, "The drain was ended before it reached idle."}};
        }
    }
    if (!shell.json()) {
        say("Drained: nothing is in progress.");
    }
}

void addDrain(Shell& shell) {
    auto& command = shell.make<Pause>();
    auto& scope = shell.make<ScopeOptions>();
    auto& wait = shell.make<bool>();
    auto& perHour = shell.make<std::optional<int>>();
    CLI::App& verb = shell.verb(
        shell.root(), "drain",
        "Drain to idle: pause, and say when nothing is in progress; or work off a backlog", [&] {
            command.scope = scope.scope;
            if (perHour) {
                shell.report(
                    shell.execute(DrainBacklog{command.scope, *perHour, command.reason, command.span}));
                return;
            }
            command.drain = true;
            shell.report(shell.execute(command));
            std::fflush(stdout);
            if (wait) {
                shell.ledger().refresh();
                waitUntilIdle(shell, orRefuse(existingScope(shell.ledger().state(), command.scope)));
            }
        });
    scope.addTo(verb);
    addReason(verb, command.reason, true);
    addDuration(verb, "--for", command.span, "End it by itself after this long");
    verb.add_flag("--wait", wait, "Return only once nothing is in progress");
    addNumber(verb, "--backlog", perHour,
              "Instead, start this many more an hour of a site's or a gate's backlog")
        ->excludes("--wait");
    shell.addKeyOption(verb);
}

void listControls(Shell& shell) {
    Listing listing = shell.listing({">ID", "KIND", "IN FORCE"}, "No pause, drain or override is in force.");
    for (const auto& [id, control] : shell.state(Excerpt::withoutSites()).all<Control>()) {
        listing.add(toJson(control), {std::to_string(id.value), std::string(nameOf(control.kind())),
                                      describe(control, shell.now())});
    }
    listing.print();
}

void addControl(Shell& shell) {
    struct Options {
        std::string id;
        std::optional<int> ramp;
        std::optional<Duration> span;
        std::string reason;
        std::optional<RestoredInstances> instances;
        bool tearDown = false;
    };

    auto& options = shell.make<Options>();
    CLI::App& group = shell.group("control", "End or extend one control");
    CLI::App& end = shell.verb(group, "end", "End a control", [&] {
        shell.report(shell.execute(EndControl{
            {parseId(options.id)}, options.ramp, options.reason, options.instances, options.tearDown}));
    });
    CLI::App& extend = shell.verb(group, "extend", "Put a control's end later", [&] {
        shell.report(shell.execute(ExtendControl{{parseId(options.id)}, *options.span, options.reason}));
    });
    for (CLI::App* verb : {&end, &extend}) {
        verb->add_option("ID", options.id, "The control, as `headgate controls` lists it")->required();
        addReason(*verb, options.reason);
    }
    addNumber(end, "--ramp", options.ramp, "After a pause: at most this many starts a minute");
    CLI::Option* keep = end.add_flag_callback(
        "--keep-claimed", [&] { options.instances = RestoredInstances::KeepClaimed; },
        "After a restore: take the backup's unclaimed instances to have been claimed since");
    end.add_flag_callback(
           "--return-to-pool", [&] { options.instances = RestoredInstances::ReturnToPool; },
           "After a restore: nobody has claimed them since")
        ->excludes(keep);
    end.add_flag("--tear-down", options.tearDown, "After a restore: let the teardowns that have waited run");
    addDuration(extend, "--by", options.span, "How much later, such as 30m")->required();
}

void addUndo(Shell& shell) {
    auto& id = shell.make<std::string>();
    auto& reason = shell.make<std::string>();
    CLI::App& verb = shell.verb(shell.root(), "undo", "Reverse a setting, override, pause or resume",
                                [&] { shell.report(shell.execute(Undo{{parseId(id)}, reason})); });
    verb.add_option("ID", id, "The entry, as `headgate audit` lists it")->required();
    addReason(verb, reason);
}

void addTimeline(Shell& shell) {
    auto& since = shell.make<std::optional<Duration>>();
    auto& csv = shell.make<bool>();
    auto& length = shell.make<std::optional<Duration>>();
    CLI::App& verb = shell.verb(
        shell.root(), "timeline",
        "Print an incident report as Markdown: the cause, who waited, what was done and what followed", [&] {
            const Time from = shell.now() - since.value_or(4h);
            const Timeline timeline = Timeline::gather(
                shell.history(), from, length ? std::min(from + *length, shell.now()) : shell.now());
            const std::string text = csv ? timeline.csv() : timeline.markdown();
            fmt::print("{}", shell.json() ? dump({{csv ? "csv" : "markdown", text}}) + '\n' : text);
        });
    addDuration(verb, "--since", since, "How far back; by default 4h");
    addDuration(verb, "--for", length, "How much from then on; by default until now");
    verb.add_flag("--csv", csv, "As CSV");
}

void addUsage(Shell& shell) {
    auto& since = shell.make<std::optional<Duration>>();
    auto& by = shell.make<std::optional<UsageBy>>();
    auto& csv = shell.make<bool>();
    CLI::App& verb = shell.verb(
        shell.root(), "usage", "Say who used the builders: builds, failures, builder time and waits", [&] {
            const UsageBy chosen = by.value_or(UsageBy::Team);
            const State& state = shell.state(Excerpt::withoutBacklog());
            const auto rows = sumUsage(
                state, shell.history().usage(shell.now() - since.value_or(std::chrono::days(7)), shell.now()),
                chosen);
            if (csv) {
                fmt::print("{}", usageAsCsv(rows, chosen));
                return;
            }
            Listing listing =
                shell.listing({"NAME", ">BUILDS", ">FAILED", ">BUILDER TIME", ">MEAN WAIT", ">LONGEST WAIT"},
                              "No build ended in that time.");
            for (const UsageRow& row : rows) {
                listing.add(toJson(row),
                            {row.name, std::to_string(row.builds), std::to_string(row.failed),
                             describe(row.builderTime), describe(row.meanWait()), describe(row.longestWait)});
            }
            listing.print();
        });
    addDuration(verb, "--since", since, "How far back; by default 7d");
    addChoice(verb, "--by", by, "By default team");
    verb.add_flag("--csv", csv, "As CSV")->excludes("--json");
}

void addAudit(Shell& shell) {
    auto& since = shell.make<std::optional<Duration>>();
    auto& limit = shell.make<std::optional<int>>();
    CLI::App& verb = shell.verb(shell.root(), "audit", "List who changed what, and why", [&] {
        auto entries =
            shell.history().audit({.from = since ? std::optional(shell.now() - *since) : std::nullopt,
                                   .limit = std::max(0, limit.value_or(unlimited))});
        std::ranges::reverse(entries);
        Listing listing =
            shell.listing({">ID", "TIME", "WHO", "VIA", "WHAT", "WHY"}, "Nothing has been changed yet.");
        for (const AuditEntry& entry : entries) {
            listing.add(toJson(entry),
                        {std::to_string(entry.id.value), formatTime(entry.at).substr(0, 19) + "Z",
                         whoOf(entry), std::string(nameOf(entry.via)), entry.summary, entry.reason});
        }
        listing.print();
    });
    addDuration(verb, "--since", since, "Only this far back, such as 2h");
    addNumber(verb, "--limit", limit, "At most this many entries, the latest");
}

} // namespace

void addControlVerbs(Shell& shell) {
    addPause(shell);
    addResume(shell);
    addDrain(shell);
    shell.verb(shell.root(), "controls", "List the pauses, overrides and other controls in force",
               [&] { listControls(shell); });
    addControl(shell);
    addUndo(shell);
    addAudit(shell);
    addTimeline(shell);
    addUsage(shell);
}

} // namespace headgate::cli
