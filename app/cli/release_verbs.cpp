#include "app/cli/options.h"
#include "app/cli/shell.h"
#include "app/cli/verbs.h"
#include "models/core/releases/rollouts.h"

#include <thread>

namespace headgate::cli {

namespace {

void addRollback(Shell& shell) {
    auto& command = shell.make<Rollback>();
    auto& to = shell.make<std::optional<std::string>>();
    CLI::App& verb = shell.verb(shell.root(), "rollback",
                                "Deploy an earlier commit at once, and pin the branch to it", [&] {
                                    command.to = to ? std::optional(BuildId{parseId(*to)}) : std::nullopt;
                                    shell.report(shell.execute(command));
                                });
    verb.add_option("SITE", command.site, "The site")->required();
    verb.add_option("BRANCH", command.branch, "The branch")->required();
    addText(verb, "--to", to, "A build that succeeded; by default, what was live before the last deploy")
        ->type_name("BUILD");
    addReason(verb, command.reason, true);
    shell.addKeyOption(verb);
}

void printRollout(const Shell& shell, const RolloutView& view, Time now) {
    if (shell.json()) {
        shell.report({}, toJson(view));
        return;
    }
    const Rollout& rollout = view.rollout;
    say(fmt::format("Rollout {}: {}, by {} {}: {}", rollout.id.value, view.title, rollout.owner,
                    relative(rollout.startedAt, now), rollout.reason));
    say(view.standing + (view.endsAt ? ". It should end " + relative(view.endsAt, now) : ""));
    for (int wave = 0; wave < rollout.waves; ++wave) {
        say(fmt::format("  Wave {}: {}", wave + 1, view.describeWave(wave)));
    }
    for (const auto& [title, sites] : {std::pair{"Failed", &view.failures},
                                       {"Passed over", &view.passedOver},
                                       {"Not reverted", &view.notReverted}}) {
        for (const auto& [site, text] : *sites) {
            say(fmt::format("  {}: {}. {}", title, site, text));
        }
    }
    if (view.hold) {
        say(fmt::format("Control {} keeps other bulk work from changing its sites' commits.",
                        view.hold->value));
    }
}

/// Returns once it has stopped, and fails unless it stopped as `wanted`.
void awaitRollout(Shell& shell, RolloutId id, RolloutState wanted) {
    std::fflush(stdout);
    for (std::string shown;; std::this_thread::sleep_for(250ms)) {
        try {
            shell.ledger().refresh();
        } catch (
            const StoreError& error) { // The rollout outlives an outage, and so must whoever waits for it.
            if (std::exchange(shown, error.what()) != shown) {
                say(shown, stderr);
            }
            continue;
        }
        const State& state = shell.ledger().state();
        const RolloutView view = viewOf(state, *orRefuse(existingRollout(state, id)), shell.now());
        if (!view.rollout.active()) {
            printRollout(shell, view, shell.now());
            if (view.rollout.state != wanted || !view.notReverted.empty()) {
                throw Silent{};
            }
            return;
        }
        const std::string standing = !state.lease.alive(shell.now()) ? "No scheduler is running"
                                     : view.rollout.state == RolloutState::Baking
                                         ? fmt::format("Baking until {}", formatTime(*view.rollout.nextAt))
                                         : view.standing;
        if (std::exchange(shown, standing) != standing) {
            say(standing, stderr);
        }
    }
}

void reportAndAwait(Shell& shell, const Receipt& receipt, bool wait, RolloutState wanted) {
    if (!wait || !shell.json()) {
        shell.report(receipt);
    }
    if (wait) {
        awaitRollout(shell, *receipt.rollout, wanted);
    }
}

void addStart(Shell& shell, CLI::App& group) {
    struct Options {
        StartRollout command;
        std::optional<std::string> bake;
        bool dryRun = false;
        bool wait = false;
    };

    auto& options = shell.make<Options>();
    StartRollout& command = options.command;
    CLI::App& verb =
        shell.verb(group, "start", "Take a release to many sites, in waves that halt on failures", [&] {
            command.bake = options.bake ? orMisuse(parseDuration(*options.bake, 0s)) : command.bake;
            Receipt receipt = options.dryRun ? shell.preview(command) : shell.execute(command);
            receipt.summary = (options.dryRun ? "Dry run, nothing stored. " : "") + receipt.summary;
            reportAndAwait(shell, receipt, options.wait, RolloutState::Done);
        });
    verb.add_option("--app", command.app, "Every instance of this app");
    verb.add_option("--team", command.team, "Every site of this team");
    verb.add_option("--site", command.sites, "These sites; give it several times, or a list with commas")
        ->allow_extra_args(false);
    verb.add_option("--commit", command.commit, "A hash or tag; by default each branch's head");
    verb.add_option("--waves", command.waves, "How many sites each wave has reached; by default 1,10%,100%");
    addText(verb, "--bake", options.bake, "The time between waves; by default 5m")->type_name("DURATION");
    addNumber(verb, "--max-failures", command.maxFailures,
              "After the first wave; by default the larger of 2 and 2 %");
    addNumber(verb, "--rate", command.rate, "Starts an hour, instead of the redeploy gate");
    addReason(verb, command.reason, true);
    verb.add_flag("--dry-run", options.dryRun,
                  "Only show its waves, those passed over, and when it would end");
    verb.add_flag("--wait", options.wait, "Show progress until it stops; exit with 1 unless it is done")
        ->excludes("--dry-run");
    shell.addKeyOption(verb);
}

void addSteering(Shell& shell, CLI::App& group) {
    constexpr auto descriptions =
        spelled("Start no more of its builds", "Go on after a pause or a halt",
                "End it, and leave each site as it is", "Build again where it failed, and go on",
                "Put each site that it touched back on its earlier commit");
    auto& id = shell.make<std::string>();
    auto& reason = shell.make<std::string>();
    auto& wait = shell.make<bool>();
    shell
        .verb(group, "show", "Show a rollout's waves, failures and sites passed over",
              [&] {
                  const State& state = shell.state(Excerpt::withoutBacklog());
                  printRollout(shell,
                               viewOf(state, *orRefuse(existingRollout(state, {parseId(id)})), shell.now()),
                               shell.now());
              })
        .add_option("ID", id, "The rollout")
        ->required();
    for (const RolloutAction action : allOf<RolloutAction>()) {
        CLI::App& verb = shell.verb(
            group, std::string(nameOf(action)),
            std::string(descriptions.at(static_cast<std::size_t>(action))), [&, action] {
                reportAndAwait(shell, shell.execute(SteerRollout{{parseId(id)}, action, reason}), wait,
                               action == RolloutAction::Revert ? RolloutState::Reverted : RolloutState::Done);
            });
        verb.add_option("ID", id, "The rollout")->required();
        addReason(verb, reason);
        if (action != RolloutAction::Pause && action != RolloutAction::Cancel) {
            verb.add_flag("--wait", wait, "Show progress until it stops");
        }
    }
}

void listRollouts(Shell& shell) {
    const State& state = shell.state(Excerpt::withoutBacklog());
    Listing listing = shell.listing({">ID", "ROLLOUT", "STANDING", ">STARTED", "BY"},
                                    "No rollouts. Start one: headgate rollout start --app APP --reason R");
    for (const auto& [id, rollout] : state.all<Rollout>()) {
        const RolloutView view = viewOf(state, rollout, shell.now());
        listing.add(toJson(view), {std::to_string(id.value), view.title, view.standing,
                                   relative(rollout.startedAt, shell.now()), rollout.owner});
    }
    listing.print();
}

} // namespace

void addReleaseVerbs(Shell& shell) {
    addRollback(shell);
    shell.verb(shell.root(), "rollouts", "List the rollouts under way, and the latest that have ended",
               [&] { listRollouts(shell); });
    CLI::App& group = shell.group("rollout", "Start, show or steer a rollout");
    addStart(shell, group);
    addSteering(shell, group);
}

} // namespace headgate::cli
