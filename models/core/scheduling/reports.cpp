#include "models/core/base/addresses.h"
#include "models/core/base/commits.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/commands/context.h"
#include "models/core/environments/kept_deploys.h"
#include "models/core/environments/live.h"
#include "models/core/environments/wanted.h"
#include "models/core/scheduling/intake.h"
#include "models/core/scheduling/overlap.h"
#include "models/core/scheduling/protection.h"
#include "models/core/scheduling/refusals.h"
#include "models/core/scheduling/starts.h"
#include "models/core/state/limits.h"

namespace headgate {
namespace {

using Kind = Report::Kind;

void noteProgress(Build& build, const Report& report, Time now) {
    if (!report.reference.empty() && liftsTimeout(build, report.kind)) {
        build.stop = Stop::None;
        build.stopAt.reset();
        build.message.clear();
    }
    // Time in the platform's queue does not count against our own builds. It does count against others'
    // deployments, which could otherwise hold our builders for good.
    if (!build.heardAt ||
        (report.kind == Kind::Queued && !build.processingAt && build.source != Source::External)) {
        build.heardAt = now;
    }
    if (report.kind == Kind::ReadyToPublish && build.publishing < Publishing::Asked) {
        build.publishing = Publishing::Asked;
    }
    if ((report.kind == Kind::Processing || report.kind == Kind::ReadyToPublish) && !build.processingAt) {
        build.state = BuildState::Processing;
        build.processingAt = now;
    }
    if (!report.reference.empty()) {
        build.reference = plainLine(report.reference);
    }
    if (!report.step.empty()) {
        build.step = plainLine(report.step, 100);
    }
    if (report.link.starts_with("https://") || report.link.starts_with("http://")) {
        build.link = plainLine(report.link, 500);
    }
    if (isWebAddress(report.url)) {
        build.url = report.url;
    }
    if (!report.commit.empty() && checkCommit(report.commit)) {
        build.builtCommit = report.commit;
    }
}

/// Whether a pin or a rollout relies on this build to deploy the very commit that it names.
bool mustBuildItsCommit(const State& state, const Build& build) {
    const Control* pin = pinOf(state, state.at(build.site), build.branch);
    return (pin && pin->get<effect::Pin>().commit == build.commit) || targetOf(state, build);
}

bool deservesSecondTry(const State& state, const Build& build) {
    const SiteQueue& queue = state.queue(build.site);
    const bool overtaken = queue.waitingOn(build.branch, Action::Deploy) ||
                           queue.waitingOn(build.branch, Action::Teardown) || hasNewerBuild(state, build);
    return state.backendNamed(build.backend)->retriesLost && !build.secondTry &&
           isStillWanted(state, build) && build.source != Source::External && !overtaken &&
           !state.at(build.site).removed &&
           (build.action == Action::Remove || !queue.exclusive(Action::Remove));
}

void tryAgain(const Context& context, const Build& lost, const std::string& message) {
    Draft& draft = context.draft;
    const RolloutTarget* target = targetOf(context.state(), lost);
    draft.edit(lost.id, [](Build& build) { build.lost = true; });
    finish(draft, lost.id, BuildState::Error, message + " It is tried once more.");
    const auto again = intake(context, {.site = lost.site,
                                        .branch = lost.branch,
                                        .commit = lost.commit,
                                        .action = lost.action,
                                        .source = lost.source,
                                        .retryOf = lost.id,
                                        .turn = lost.turn,
                                        .pastLimit = true,
                                        .order = lost.order});
    if (again) {
        draft.edit(*again, [&](Build& build) {
            build.secondTry = true;
            build.ownRate = lost.ownRate;
        });
    }
    if (again && target) {
        draft.edit(target->id, [&](RolloutTarget& moved) { moved.build = *again; });
    }
}

void noteEnd(const Context& context, const Build& build, const Report& report) {
    Draft& draft = context.draft;
    const std::string ours = build.message;
    // A build that asked for its turn and was refused has published nothing, however it ends.
    const bool refusedItsTurn = build.publishing == Publishing::Asked && build.stop != Stop::None;
    if (report.kind == Kind::Succeeded && !refusedItsTurn) {
        const std::string difference =
            builtAnotherCommit(build)
                ? fmt::format("Built {}, not the requested {}. ", build.builtCommit.str().substr(0, 12),
                              build.commit.substr(0, 12))
                : "";
        const bool wrong = !difference.empty() && mustBuildItsCommit(context.state(), build);
        if (wrong) {
            draft.edit(build.id, [](Build& failed) { failed.wrongCommit = true; });
        }
        finish(draft, build.id, wrong ? BuildState::Error : BuildState::Success,
               trimmed(difference +
                       (wrong ? "Have the build check out the commit that it is given." : report.message)));
    } else if (build.stop != Stop::None) {
        finish(draft, build.id, build.stateOnceStopped(), ours);
    } else if (report.lost && deservesSecondTry(context.state(), build)) {
        tryAgain(context, build, report.message);
    } else {
        finish(draft, build.id, report.kind == Kind::Stopped ? BuildState::Cancelled : BuildState::Error,
               report.message);
    }
}

/// The build waits again, this time for a builder.
void buildInstead(Draft& draft, const Build& build) {
    const BuildId id = build.id;
    if (const Environment* environment = environmentOf(draft.state(), build.site, build.branch)) {
        draft.edit(environment->id,
                   [&](Environment& without) { forgetKept(without, KeptDeploy{build.keptKey}.build()); });
    }
    takeBack(draft, id);
    if (draft.state().at(id).waiting()) {
        draft.edit(id, [](Build& waiting) { waiting.keptKey.clear(); });
    }
}

/// Deals with the news that nothing of a hand-off has run.
void noteNotBegun(const Context& context, const Build& build, const Report& report) {
    if (report.kind == Kind::Absent) {
        takeBack(context.draft, build.id);
    } else if (report.kind == Kind::NotKept) {
        buildInstead(context.draft, build);
    } else if (report.kind == Kind::Unchanged) {
        skipUnchanged(context.draft, build.id);
    } else {
        noteRefusal(context, build, report);
    }
}

} // namespace

Result<Outcome> handle(const Context& context, const Report& report) {
    Draft& draft = context.draft;
    const Build* build = context.state().find(report.build);
    if (!build || !report.isAbout(*build)) {
        return Outcome{};
    }
    if (!context.state().backendNamed(build->backend)) {
        // Only a row that was edited by hand names an unknown back end.
        draft.put(Backend{.name = build->backend});
    }
    if (report.saysNotBegun()) {
        // A build that the back end is known to have must never be handed off again.
        if (!build->heardAt &&
            report.term.value_or(context.state().lease.term) == context.state().lease.term) {
            noteNotBegun(context, *build, report);
        }
        return Outcome{};
    }
    if (report.handOff) {
        noteHandOff(context, *build, *report.handOff);
    }
    // Only the acceptance of a hand-off shows that the back end works, not news of an older build.
    if (!build->heardAt) {
        noteAcceptance(draft, *build);
    }
    draft.edit(build->id, [&](Build& heard) { noteProgress(heard, report, draft.now()); });
    if (report.kind == Kind::Succeeded || report.kind == Kind::Failed || report.kind == Kind::Stopped) {
        noteEnd(context, *build, report);
    }
    // Whoever asks for its turn reads the answer from the build.
    return report.kind == Kind::ReadyToPublish ? Outcome{.builds = {build->id}} : Outcome{};
}

} // namespace headgate
