#include "models/core/scheduling/protection.h"

#include "models/core/state/limits.h"

namespace headgate {
namespace {

constexpr Duration firstStep = 15s;
constexpr Duration longestStep = 2min;
constexpr Duration neverSlow = 1s;

bool enabled(const State& state) {
    return limitOf(state, {LimitKind::SelfProtection}).value == 1;
}

int operatorsCap(const State& state, const std::string& backend) {
    return std::min(globalCap(state), limitOf(state, LimitKey::backendCap(backend)).value);
}

/// However many deployments others have started, self-protection lets one of ours through.
int withRoomForOne(const State& state, const std::string& backend, int cap) {
    return std::max(cap, state.outsidersOn(backend) + 1);
}

int countAccepted(const State& state, const Build& except) {
    return static_cast<int>(std::ranges::count_if(state.inProgress(), [&](BuildId id) {
        const Build& other = state.at(id);
        return id != except.id && other.backend == except.backend && other.heardAt;
    }));
}

/// Lowers a back end's cap. `bearable` is the most builds that it was seen to take.
void lower(const Context& context, const Build& build, int bearable, std::string_view symptom) {
    const State& state = context.state();
    Backend backend = *state.backendNamed(build.backend);
    Protection& protection = backend.protection;
    // Builds handed off before the last cut say nothing about the cap since.
    if (!enabled(state) || bearable < 1 || build.startedAt <= protection.cutAt) {
        return;
    }
    const bool probing = protection.cap && protection.step > 0;
    const int current = protection.cap.value_or(operatorsCap(state, backend.name));
    const int cap = std::max(1, std::min(bearable, current - (probing ? protection.step : 1)));
    protection.failedProbes = probing ? protection.failedProbes + 1 : 0;
    if (!probing || cap < current - protection.step) {
        context.audit(
            {.action = "protect",
             .scope = Scope::backend(backend.name),
             .summary = fmt::format("Lowered back end {} to {} at a time, to protect it", backend.name, cap),
             .reason = std::string(symptom)});
    }
    protection.cap = cap;
    protection.step = 0;
    protection.cutAt = context.now();
    protection.raiseAt = context.now() + backOff(protection.failedProbes + 1, firstStep, longestStep);
    context.draft.put(std::move(backend));
}

} // namespace

void noteStrain(const Context& context, const Build& build, std::string_view symptom) {
    // With nothing of ours on it, the back end is down rather than overloaded, and back-off deals with that.
    const int accepted = countAccepted(context.state(), build);
    const int load = context.state().load(Scope::backend(build.backend)).inProgress;
    lower(context, build, accepted > 0 ? accepted : load * 3 / 4 * int{load > 2}, symptom);
}

void noteHandOff(const Context& context, const Build& build, Duration took) {
    const State& state = context.state();
    Backend backend = *state.backendNamed(build.backend);
    const int load = state.load(Scope::backend(backend.name)).inProgress;
    const Duration usual = backend.protection.usualHandOff.value_or(0ms);
    const bool slow = backend.protection.usualHandOff && took > std::max(neverSlow, 3 * usual);
    if (slow && load - state.outsidersOn(backend.name) > 2) {
        const bool probing = backend.protection.step > 0;
        lower(context, build, probing ? load - 1 : load * 3 / 4,
              fmt::format("A hand-off took {} ms; {} ms is usual", took.count(), usual.count()));
        return;
    }
    // The usual hand-off time is learnt slowly. A slow hand-off counts only once a lower cap could not help.
    const Duration learnt = backend.protection.usualHandOff ? usual + (took - usual) / (slow ? 2 : 8) : took;
    if (!backend.protection.usualHandOff || std::chrono::abs(learnt - usual) >= 10ms) {
        backend.protection.usualHandOff = learnt;
        context.draft.put(std::move(backend));
    }
}

void recoverBackends(const Context& context) {
    const State& state = context.state();
    for (const auto& [id, backend] : state.all<Backend>()) {
        if (!backend.protection.cap || (enabled(state) && backend.protection.raiseAt > context.now())) {
            continue;
        }
        if (enabled(state) && state.load(Scope::backend(backend.name)).inProgress >
                                  withRoomForOne(state, backend.name, *backend.protection.cap)) {
            // The lower cap has not been tried yet: builds from before the cut still run.
            context.draft.edit(
                id, [&](Backend& shedding) { shedding.protection.raiseAt = context.now() + firstStep; });
            continue;
        }
        Protection protection = backend.protection;
        // Each step that holds doubles the next.
        protection.failedProbes = protection.step > 0 ? 0 : protection.failedProbes;
        protection.step = std::max(1, 2 * protection.step);
        protection.raiseAt = context.now() + firstStep;
        if (!enabled(state) || *protection.cap >= operatorsCap(state, backend.name)) {
            protection = {.usualHandOff = protection.usualHandOff};
            context.audit({.action = "protect-over",
                           .scope = Scope::backend(backend.name),
                           .summary = fmt::format("Back end {} is back at its full cap", backend.name)});
        } else {
            protection.step = std::min(protection.step, operatorsCap(state, backend.name) - *protection.cap);
            *protection.cap += protection.step;
        }
        context.draft.edit(id, [&](Backend& recovering) { recovering.protection = protection; });
    }
}

int effectiveCap(const State& state, const std::string& backend, bool forBulk) {
    const int cap = limitOf(state, LimitKey::backendCap(backend)).value;
    const Backend* found = state.backendNamed(backend);
    if (!found || !found->protection.cap) {
        return cap;
    }
    return std::min(cap, withRoomForOne(state, backend,
                                        forBulk ? (*found->protection.cap + 1) / 2 : *found->protection.cap));
}

} // namespace headgate
