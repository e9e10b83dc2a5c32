#include "models/core/scheduling/timeouts.h"

#include "models/core/base/text.h"
#include "models/core/scheduling/intake.h"
#include "models/core/state/limits.h"

namespace headgate {
namespace {

Duration allowanceOf(const State& state, const Build& build) {
    return std::chrono::minutes(
        limitOf(state, build.processingAt
                           ? LimitKey{LimitKind::BuildTimeout, Scope::site(state.at(build.site).name)}
                           : LimitKey{LimitKind::HandoffTimeout})
            .value);
}

} // namespace

Time deadlineOf(const State& state, const Build& build) {
    return build.processingAt.value_or(build.heardAt.value_or(*build.startedAt)) + allowanceOf(state, build);
}

void stopOverdueBuilds(const Context& context) {
    Draft& draft = context.draft;
    const State& state = draft.state();
    std::vector<BuildId> overdue;
    std::ranges::copy_if(state.inProgress(), std::back_inserter(overdue), [&](BuildId id) {
        return state.at(id).stop == Stop::None && deadlineOf(state, state.at(id)) <= draft.now();
    });
    for (const BuildId id : overdue) {
        if (const Build& foreign = state.at(id); foreign.source == Source::External) {
            const std::string text =
                fmt::format("{} on {}, which Headgate did not start, has not ended in {}. It no longer "
                            "counts against the caps, and was not cancelled.",
                            foreign.reference, foreign.backend, describe(allowanceOf(state, foreign)));
            context.raiseAlert(Trouble::Stuck, foreign.reference, text);
            finish(draft, id, BuildState::Error, text);
            continue;
        }
        draft.edit(id, [&](Build& build) {
            build.stop = Stop::Timeout;
            build.stopAt = draft.now();
            build.message =
                fmt::format("Timed out: it did not {} within {}.", build.processingAt ? "finish" : "start",
                            describe(allowanceOf(state, build)));
        });
    }
}

} // namespace headgate
