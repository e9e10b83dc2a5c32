#include "app/formats/status.h"

#include "models/core/base/text.h"
#include "models/core/controls/windows.h"
#include "models/core/insight/release_views.h"
#include "models/core/insight/troubles.h"
#include "models/core/releases/rollout_summary.h"
#include "models/core/releases/rollouts.h"
#include "models/core/state/limits.h"

namespace headgate {

std::string describeStatus(const State& state, Time now) {
    constexpr std::size_t mostControls = 50;
    Json lines = Json::array();
    const auto line = [&](const std::string& name, const std::string& text) {
        lines.push_back(Json::array({name, text}));
    };
    const auto origin = [&](LimitKind limitKind) {
        return describeOrigin(state, limitOf(state, {limitKind}), now);
    };
    const Load load = state.load();
    line("Scheduler",
         describeLeader(state, now) +
             (state.lease.alive(now) ? "" : ": nothing starts until headgate serve or a console runs"));
    line("In progress",
         fmt::format("{} of {} ({})", load.inProgress, globalCap(state), origin(LimitKind::GlobalCap)));
    line("Queued", std::to_string(load.queued));
    line("Pending", std::to_string(load.pending));
    if (const Build* oldest = oldestWaiting(state)) {
        line("Oldest wait", fmt::format("{} ({} · {})", describe(now - oldest->requestedAt),
                                        state.at(oldest->site).name, oldest->branch));
    }
    if (const std::size_t failing = failingSites(state).size(); failing > 0) {
        line("Failing", counted(failing, "site"));
    }
    for (const auto& [id, rollout] : state.all<Rollout>()) {
        if (rollout.active()) {
            line(fmt::format("Rollout {}", id.value),
                 fmt::format("{}. {}", titleOf(rollout), standingOf(state, rollout, now)));
        }
    }
    line("Site cap",
         fmt::format("{} ({})", limitOf(state, {LimitKind::SiteCap}).value, origin(LimitKind::SiteCap)));
    for (const Gate gate : meteredGates) {
        line(capitalised(nameOf(gate)), describe(figuresOf(state, gate, now), now));
    }
    for (const auto& [id, forge] : state.all<Forge>()) {
        if (forge.configured && !forge.remark.empty()) {
            line("Forge " + forge.name, forge.remark);
        }
    }
    if (const Window* next = nextWindow(state)) {
        line("Next window", describeComing(state, *next, now));
    }
    std::size_t shown = 0;
    for (const auto& [id, control] : state.all<Control>()) {
        if (++shown > mostControls) {
            line("Controls",
                 fmt::format("{} more: see headgate controls", state.all<Control>().size() - mostControls));
            break;
        }
        line(fmt::format("Control {}", id.value), describe(control, now));
    }
    for (const TroubleView& view : troublesOf(state, now)) {
        if (view.trouble != Trouble::NoScheduler) {
            line(view.snoozed ? "Snoozed" : "Trouble", view.text);
        }
    }
    return dump({{"json", statusJson(state, now)}, {"lines", lines}});
}

} // namespace headgate
