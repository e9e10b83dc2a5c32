#include "models/core/scheduling/overlap.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/environments/live.h"
#include "models/core/scheduling/constraints.h"

namespace headgate {

namespace {

/// Replacements in a row are bounded, so that a busy branch still finishes a build.
constexpr int mostReplacedInARow = 2;

std::vector<BuildId> runningBeside(const State& state, const Build& build) {
    const auto running = state.queue(build.site).deployingOn(build.branch);
    std::vector others(running.begin(), running.end());
    std::erase(others, build.id);
    return others;
}

/// Returns how long the branch's deploys usually take. A new branch borrows the time of the site's latest
/// one. There is no answer until a deploy has succeeded.
std::optional<Duration> usualTimeOf(const State& state, const Build& build) {
    const Environment* known = environmentOf(state, build.site, build.branch);
    if (known && known->usualTime) {
        return known->usualTime;
    }
    known = nullptr;
    for (const Environment* other : environmentsOf(state, build.site)) {
        known = other->usualTime && (!known || other->lastBuild > known->lastBuild) ? other : known;
    }
    return known ? known->usualTime : std::nullopt;
}

void tellToStop(Draft& draft, BuildId id, Stop why, const std::string& message) {
    draft.edit(id, [&](Build& build) {
        build.stop = why;
        build.stopAt = draft.now();
        build.message = message;
    });
}

/// The id breaks a tie, because stored builds that lack an order all compare equal by it.
bool isOlder(const Build& a, const Build& b) {
    return std::tie(a.order, a.id) < std::tie(b.order, b.id);
}

} // namespace

void makeWayFor(Draft& draft, BuildId waiting) {
    const State& state = draft.state();
    const Build& newer = state.at(waiting);
    if (state.at(newer.site).overlap != Overlap::Replace || newer.action != Action::Deploy || newer.parked ||
        newer.gate() || traitsOf(newer.source).rebuilds || newer.keepsLive) {
        return;
    }
    if (firstBlocking(Subject::of(state, newer, draft.now()), [](const Constraint& c) {
            return c.code == ReasonCode::Window || c.nature == Nature::Decision;
        })) {
        return; // The newer build could not start in the older one's place.
    }
    for (const BuildId id : runningBeside(state, newer)) {
        const Build& older = state.at(id);
        const bool mayStop = older.action == Action::Deploy && older.source != Source::External &&
                             older.stop == Stop::None && older.publishing < Publishing::Asked &&
                             older.replaces < mostReplacedInARow;
        if (mayStop && isOlder(older, newer) && !isSameCommit(older.commit, newer.commit) &&
            2 * (draft.now() - *older.startedAt) < usualTimeOf(state, older).value_or(0ms)) {
            tellToStop(draft, id, Stop::Replaced,
                       fmt::format("Replaced by {}, which builds a newer commit.", label(waiting)));
            draft.edit(waiting, [&](Build& build) { build.replaces = older.replaces + 1; });
        }
    }
}

void grantTurnsToPublish(Draft& draft) {
    const State& state = draft.state();
    std::vector asking(state.askingToPublish().begin(), state.askingToPublish().end());
    std::ranges::sort(asking, [&](BuildId a, BuildId b) { return isOlder(state.at(b), state.at(a)); });
    for (const BuildId id : asking) {
        const Build& build = state.at(id);
        const auto others = state.overlapOf(state.at(build.site)) == Overlap::Parallel
                                ? std::vector<BuildId>()
                                : runningBeside(state, build);
        if (build.stop != Stop::None || std::ranges::any_of(others, [&](BuildId other) {
                return state.at(other).publishing == Publishing::Granted;
            })) {
            continue;
        }
        draft.edit(id, [](Build& granted) { granted.publishing = Publishing::Granted; });
        // Older builds are stopped at once, because this step may publish even if it then fails.
        for (const BuildId other : others) {
            if (const Build& older = state.at(other); older.stop == Stop::None &&
                                                      older.publishing != Publishing::Unasked &&
                                                      isOlder(older, build)) {
                tellToStop(draft, other, Stop::Overtaken,
                           fmt::format("Not published: {}, of a newer commit, was ready first.", label(id)));
            }
        }
    }
}

bool hasNewerBuild(const State& state, const Build& build) {
    const Environment* branch = environmentOf(state, build.site, build.branch);
    return (branch && branch->liveOrder > build.order) ||
           std::ranges::any_of(runningBeside(state, build),
                               [&](BuildId id) { return state.at(id).order > build.order; });
}

} // namespace headgate
