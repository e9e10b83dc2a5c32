#include "models/core/timeouts.h"

#include "models/core/limits.h"

namespace headgate {
namespace {

Duration allowanceOf(const State& state, const Build& build) {
    return std::chrono::minutes(
        limitOf(state, {build.processingAt ? Knob::BuildTimeout : Knob::HandoffTimeout}).value);
}

} // namespace

Time deadlineOf(const State& state, const Build& build) {
    return build.processingAt.value_or(build.heardAt.value_or(*build.startedAt)) + allowanceOf(state, build);
}

void stopOverdueBuilds(Draft& draft) {
    const State& state = draft.state();
    std::vector<BuildId> overdue;
    std::ranges::copy_if(state.inProgress(), std::back_inserter(overdue), [&](BuildId id) {
        return state.at(id).stop == Stop::None && deadlineOf(state, state.at(id)) <= draft.now();
    });
    for (const BuildId id : overdue) {
        draft.edit(id, [&](Build& build) {
            build.stop = Stop::Timeout;
            build.message =
                fmt::format("Timed out: it did not {} within {}.", build.processingAt ? "finish" : "start",
                            describe(allowanceOf(state, build)));
        });
    }
}

} // namespace headgate
