#include "models/core/base/commits.h"
#include "models/core/environments/errors.h"
#include "models/core/insight/release_views.h"
#include "models/core/releases/rollout_summary.h"
#include "models/core/releases/rollouts.h"
#include "models/qt/tables/tables.h"

namespace headgate {

Tone toneOf(const Rollout& rollout, TargetState state) {
    constexpr std::array tones{Tone::Muted,   Tone::InProgress, Tone::Good,   Tone::Danger,
                               Tone::Pending, Tone::InProgress, Tone::Queued, Tone::Warning,
                               Tone::Muted,   Tone::Queued,     Tone::Warning};
    return awaitsRevert(rollout, state) ? Tone::Warning : tones.at(static_cast<std::size_t>(state));
}

Tone toneOf(RolloutState state) {
    return state == RolloutState::Halted   ? Tone::Danger
           : state == RolloutState::Paused ? Tone::Warning
                                           : Tone::Muted;
}

TableSpec<Rollout> rolloutTable() {
    return {
        .columns = {{{"Id", 4},
                     [](const CellContext&, const Rollout& rollout) {
                         return Cell{QString::number(rollout.id.value), Tone::Muted};
                     },
                     byId},
                    {{"Rollout", -3},
                     [](const CellContext&, const Rollout& rollout) { return Cell{qt(titleOf(rollout))}; }},
                    {{"Standing", -5},
                     [](const CellContext& cells, const Rollout& rollout) {
                         return Cell{qt(standingOf(cells.state, rollout, cells.now)), toneOf(rollout.state)};
                     }},
                    {{"By whom, and why", -3},
                     [](const CellContext&, const Rollout& rollout) {
                         return Cell{qt(rollout.owner + ": " + rollout.reason), Tone::Muted};
                     }},
                    {{"Started", 13, true},
                     [](const CellContext& cells, const Rollout& rollout) {
                         return timeCell(rollout.startedAt, cells.now);
                     }}},
        .sortOrder = Qt::DescendingOrder,
        .showsPast = false};
}

TableSpec<RolloutTarget> targetTable() {
    return {.columns = {{{"Site", -3},
                         [](const CellContext& cells, const RolloutTarget& target) {
                             const Site* site = cells.state.find(target.site);
                             return site ? nameCell(site->name) : Cell{"removed", Tone::Muted};
                         },
                         byId},
                        {{"State", 12},
                         [](const CellContext& cells, const RolloutTarget& target) {
                             const Rollout* rollout = cells.state.find(target.rollout);
                             return rollout ? Cell{.text = qt(inWords(*rollout, target.state)),
                                                   .dot = toneOf(*rollout, target.state)}
                                            : Cell{};
                         },
                         [](const CellContext&, const RolloutTarget& target) {
                             // What needs a look comes first.
                             constexpr std::array ranks{5, 1, 4, 0, 2, 1, 3, 0, 2, 1, 0};
                             return SortKey{ranks.at(static_cast<std::size_t>(target.state)), target.wave};
                         }},
                        {{"Note", -4},
                         [](const CellContext&, const RolloutTarget& target) {
                             return Cell{qt(gistOf(target.note)), Tone::Muted, qt(target.note)};
                         }}},
            .sortColumn = 1,
            .showsPast = false};
}

} // namespace headgate
