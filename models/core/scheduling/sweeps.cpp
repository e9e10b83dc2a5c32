#include "models/core/scheduling/sweeps.h"

#include "models/core/base/text.h"
#include "models/core/commands/control_records.h"
#include "models/core/scheduling/intake.h"
#include "models/core/scheduling/set_aside.h"
#include "models/core/state/limits.h"

#include <algorithm>

namespace headgate {

namespace {

constexpr std::size_t sliceBuilds = 400;
constexpr std::size_t mostLookedAt = 20'000;

bool takes(const State& state, const Control& control, const Build& build) {
    const Sweep& sweep = control.sweep();
    return build.waiting() && build.id <= sweep.last && build.id > sweep.reached &&
           (!sweep.source || sweep.source == build.source) &&
           control.scope.covers(placementOf(state, build)) &&
           (sweep.only.empty() || std::ranges::binary_search(sweep.only, build.id)) &&
           !std::ranges::binary_search(sweep.spared, build.id);
}

void applySweep(Draft& draft, ControlId id, const std::vector<BuildId>& builds) {
    const Control& control = draft.state().at(id);
    const std::string message = signedBy("Cancelled", control.owner, control.reason);
    for (const BuildId build : builds) {
        if (control.kind() == ControlKind::Cancel) {
            finish(draft, build, BuildState::Cancelled, message);
        } else {
            moveToFront(draft, build, control.createdAt, control.get<effect::Promote>().withinTeam);
        }
    }
    draft.edit(id, [&](Control& counted) { counted.sweep().done += static_cast<int>(builds.size()); });
}

/// Returns the next builds that a sweep takes, and the id up to which it has then looked.
std::pair<std::vector<BuildId>, BuildId> nextSlice(const State& state, const Control& control) {
    std::vector<BuildId> slice;
    const auto walk = [&](const auto& builds, auto idOf) {
        std::size_t lookedAt = 0;
        for (auto next = builds.upper_bound(control.sweep().reached);
             next != builds.end() && idOf(*next) < control.sweep().last; ++next) {
            if (takes(state, control, state.at(idOf(*next)))) {
                slice.push_back(idOf(*next));
            }
            if (slice.size() == sliceBuilds || ++lookedAt == mostLookedAt) {
                return idOf(*next);
            }
        }
        if (const Build* last = state.find(control.sweep().last); last && takes(state, control, *last)) {
            slice.push_back(last->id);
        }
        return control.sweep().last;
    };
    const Site* site = control.scope.kind == ScopeKind::Site ? state.siteNamed(control.scope.name) : nullptr;
    const BuildId reached = site ? walk(state.queue(site->id).waiting(), std::identity())
                                 : walk(state.all<Build>(), [](const auto& entry) { return entry.first; });
    return {std::move(slice), reached};
}

} // namespace

std::string signedBy(std::string_view what, std::string_view who, std::string_view reason) {
    return plainLine(fmt::format("{} by {}{}{}", what, who, reason.empty() ? "." : ": ", reason));
}

ControlId beginSweep(const Context& context, ControlKind kind, const std::vector<BuildId>& builds,
                     const BuildFilter* filter, std::string_view reason) {
    const State& state = context.state();
    const Scope scope = filter && filter->site ? Scope::site(state.at(*filter->site).name) : Scope::all();
    Control control =
        newControl(context,
                   kind == ControlKind::Cancel ? Effect(effect::Cancel{})
                                               : effect::Promote{.withinTeam = context.actor.confined()},
                   scope, reason, std::nullopt);
    Sweep& sweep = control.sweep();
    sweep.last = builds.back();
    sweep.total = static_cast<int>(builds.size());
    if (!filter || filter->sites || filter->submitter || filter->state == BuildState::Queued) {
        sweep.only = builds;
        return context.draft.put(std::move(control)).id;
    }
    // The filter means the states that builds have now. Builds that could enter a matching
    // state later are spared.
    sweep.source = filter->source;
    sweep.spared.assign(state.inProgress().begin(), state.inProgress().end());
    for (const auto& [site, queue] : state.queues()) {
        if (filter->state == BuildState::Pending && (!filter->site || filter->site == site)) {
            std::ranges::transform(queue.queued(), std::back_inserter(sweep.spared), &QueuePosition::id);
        }
    }
    std::ranges::sort(sweep.spared);
    return context.draft.put(std::move(control)).id;
}

const Control* cancellationOf(const State& state, const Build& build) {
    for (const ControlId id : state.sweeps()) {
        if (const Control& control = state.at(id);
            control.kind() == ControlKind::Cancel && takes(state, control, build)) {
            return &control;
        }
    }
    return nullptr;
}

void sweepAhead(Draft& draft, SiteId site, const std::string& branch, Action action) {
    constexpr std::size_t fewWaiting = 50;
    const State& state = draft.state();
    if (state.sweeps().empty()) {
        return;
    }
    std::vector<BuildId> inTheWay;
    if (const SiteQueue& queue = state.queue(site); queue.waiting().size() <= fewWaiting) {
        inTheWay.assign(queue.waiting().begin(), queue.waiting().end());
    } else {
        for (const auto waiting : {queue.waitingOn(branch, action), queue.parkedOn(branch)}) {
            if (waiting) {
                inTheWay.push_back(*waiting);
            }
        }
    }
    for (const BuildId id : inTheWay) {
        if (const Control* cancellation = cancellationOf(state, state.at(id))) {
            applySweep(draft, cancellation->id, {id});
        }
    }
}

void spareFromSweeps(Draft& draft, BuildId id) {
    while (const Control* cancellation = cancellationOf(draft.state(), draft.state().at(id))) {
        draft.edit(cancellation->id, [&](Control& control) {
            control.sweep().spared.insert(std::ranges::upper_bound(control.sweep().spared, id), id);
        });
    }
}

void workOffSweeps(const Context& context) {
    const State& state = context.state();
    if (state.sweeps().empty()) {
        return;
    }
    const ControlId id = std::ranges::min(state.sweeps(), {}, [&](ControlId sweep) {
        return state.at(sweep).sweep().total - state.at(sweep).sweep().done;
    });
    const auto slice = nextSlice(state, state.at(id));
    if (const auto failure = failureOf(context.draft, [&] { applySweep(context.draft, id, slice.first); })) {
        // The slice is tried again build by build, so that one faulty build does not hold
        // up the rest for good.
        noteFailedStep(context, nounFor(state.at(id)), *failure);
        for (const BuildId build : slice.first) {
            (void)failureOf(context.draft, [&] { applySweep(context.draft, id, {build}); });
        }
    }
    const Control& control =
        context.draft.edit(id, [&](Control& moved) { moved.sweep().reached = slice.second; });
    if (control.sweep().reached == control.sweep().last) {
        endControl(context.draft, id);
        context.audit(
            {.action = "lapse",
             .scope = control.scope,
             .summary = fmt::format("Finished {}: {}", nounFor(control),
                                    counted(static_cast<std::size_t>(control.sweep().done), "build"))});
    }
}

} // namespace headgate
