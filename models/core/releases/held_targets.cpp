#include "models/core/releases/held_targets.h"

#include "models/core/commands/control_records.h"
#include "models/core/environments/live.h"
#include "models/core/state/limits.h"

namespace headgate {

namespace {

Time endOf(const Control* hold) {
    return hold->expiresAt.value_or(Time::max());
}

/// Returns the one that lasts longest of the pauses and windows of these scopes.
const Control* longestHold(const State& state, std::initializer_list<Scope> scopes) {
    const Control* longest = nullptr;
    for (const Scope& scope : scopes) {
        for (const Control* control : state.controlsOn(scope)) {
            if ((control->pauses() || control->as<effect::Window>()) &&
                (!longest || endOf(control) > endOf(longest))) {
                longest = control;
            }
        }
    }
    return longest;
}

} // namespace

const Control* holdOfTarget(const State& state, const RolloutTarget& target) {
    const Site* site = state.all<Control>().empty() ? nullptr : state.find(target.site);
    return site ? longestHold(state, {Scope::site(site->name), Scope::team(state.teamOf(site->id).name),
                                      Scope::backend(site->backend)})
                : nullptr;
}

const Control* holdOfAll(const State& state, const Rollout& rollout) {
    const Control* hold = longestHold(state, {Scope::all(), Scope::gate(Gate::Redeploy)});
    // A rollout with its own rate is not behind the gate, but a pause of that gate still holds it.
    return hold && rollout.rate && !hold->pauses() ? longestHold(state, {Scope::all()}) : hold;
}

void holdTarget(Draft& draft, TargetId id, const Control& hold) {
    const RolloutTarget& target = draft.edit(id, [&](RolloutTarget& held) {
        held.state = TargetState::Held;
        held.note = fmt::format("It is held by {}.", nounFor(hold));
    });
    if (const auto& known = draft.state().at(target.rollout).waitsFor;
        std::ranges::count(known, hold.id) == 0) {
        draft.edit(target.rollout, [&](Rollout& rollout) { rollout.waitsFor.push_back(hold.id); });
    }
}

void releaseTargets(Draft& draft, const Rollout& rollout) {
    const State& state = draft.state();
    const auto inForce = [&](ControlId id) { return state.find(id) && state.at(id).live(); };
    // An edit of a site may have taken it out of a team or a back end that is held.
    if (rollout.waitsFor.empty() ||
        (std::ranges::all_of(rollout.waitsFor, inForce) && draft.written<Site>().empty())) {
        return;
    }
    std::set<ControlId> holds;
    for (const TargetId id : targetsIn(state, rollout.id, TargetState::Held)) {
        if (const Control* hold = holdOfTarget(state, state.at(id))) {
            holds.insert(hold->id);
            continue;
        }
        draft.edit(id, [&](RolloutTarget& free) {
            free.state = TargetState::Waiting;
            free.note.clear();
            // A wave that is baking has ended.
            free.wave =
                rollout.state == RolloutState::Baking ? std::max(free.wave, rollout.wave + 1) : free.wave;
        });
    }
    draft.edit(rollout.id, [&](Rollout& waiting) { waiting.waitsFor.assign(holds.begin(), holds.end()); });
}

bool swapHeldTargets(Draft& draft, const Rollout& rollout) {
    constexpr std::size_t mostAtATime = 400;
    const State& state = draft.state();
    if (rollout.waitsFor.empty()) {
        return false;
    }
    std::vector<TargetId> free;
    for (const auto& [number, wave] : state.releases().waves.at(rollout.id)) {
        const std::set<TargetId>& waiting = wave.at(static_cast<std::size_t>(TargetState::Waiting));
        std::copy_n(waiting.begin(),
                    number > rollout.wave ? std::min(waiting.size(), mostAtATime - free.size()) : 0,
                    std::back_inserter(free));
    }
    std::size_t swapped = 0;
    for (const TargetId held : targetsIn(state, rollout.id, TargetState::Held, free.size())) {
        if (const int wave = state.at(held).wave; wave <= rollout.wave) {
            const TargetId other = free.at(swapped++);
            draft.edit(held, [&](RolloutTarget& later) { later.wave = state.at(other).wave; });
            draft.edit(other, [&](RolloutTarget& sooner) { sooner.wave = rollout.wave; });
        }
    }
    return swapped > 0;
}

void passOverEndlessHolds(Draft& draft, const Rollout& rollout) {
    const State& state = draft.state();
    // A back end is paused for a repair, and its sites are no less meant for that.
    const auto isEndless = [](const Control* hold) {
        return hold && hold->live() && !hold->expiresAt && hold->scope.kind != ScopeKind::Backend;
    };
    if (std::ranges::none_of(rollout.waitsFor, [&](ControlId id) { return isEndless(state.find(id)); })) {
        return;
    }
    for (const TargetId id : targetsIn(state, rollout.id, TargetState::Held)) {
        if (const Control* hold = holdOfTarget(state, state.at(id)); isEndless(hold)) {
            draft.edit(id, [&](RolloutTarget& target) {
                target.state = TargetState::PassedOver;
                target.note = hold->scope.kind == ScopeKind::Site ? "It is paused." : "Its team is paused.";
            });
        }
    }
    draft.edit(rollout.id, [&](Rollout& waiting) {
        std::erase_if(waiting.waitsFor, [&](ControlId id) { return isEndless(state.find(id)); });
    });
}

std::vector<const Control*> holdsOf(const State& state, const Rollout& rollout) {
    std::vector<const Control*> holds{holdOfAll(state, rollout)};
    for (const ControlId id : rollout.waitsFor) {
        holds.push_back(state.find(id));
    }
    std::erase(holds, nullptr);
    std::ranges::stable_sort(holds, std::greater(), endOf);
    return holds;
}

} // namespace headgate
