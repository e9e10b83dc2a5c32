#include "models/core/base/commits.h"
#include "models/core/insight/release_views.h"
#include "models/core/releases/errors.h"
#include "models/core/releases/rollout_summary.h"
#include "models/core/releases/rollouts.h"
#include "models/qt/tables/tables.h"

namespace headgate {

namespace {

bool isProduction(const State& state, const Environment& branch) {
    const Site* site = state.find(branch.site);
    return site && branch.name == productionBranchOf(state, *site);
}

Cell branchCell(const CellContext& cells, const Environment& branch) {
    const Site* site = cells.state.find(branch.site);
    const bool preview = site && pullRequestOf(cells.state, *site, branch.name);
    return nameCell(branch.name, isProduction(cells.state, branch) ? " · production"
                                 : preview                         ? " · preview"
                                                                   : "");
}

Cell liveCell(const CellContext& cells, const Environment& branch) {
    if (!branch.liveSince) {
        return {qt(describeLive(branch)), Tone::Muted, qt(branch.liveCommit)};
    }
    return {qt(fmt::format("{}, {}", describeLive(branch), describeRelative(*branch.liveSince, cells.now))),
            branch.liveCommit.empty() ? Tone::Muted : Tone::Normal,
            qt(fmt::format("{}\nDeployed by {} at ",
                           branch.liveCommit.empty() ? "Its back end did not say which commit it built"
                                                     : branch.liveCommit,
                           label(*branch.liveBuild))) +
                exactTime(*branch.liveSince)};
}

Cell activityCell(const CellContext& cells, const Environment& branch) {
    const Site* site = cells.state.find(branch.site);
    return {qt(activityOn(cells.state, branch)), site && pinOf(cells.state, *site, branch.name)
                                                     ? Tone::Warning
                                                 : branch.failing() ? Tone::Danger
                                                                    : Tone::Muted};
}

} // namespace

Tone toneOf(TargetState state) {
    constexpr std::array tones{Tone::Muted,   Tone::InProgress, Tone::Good,   Tone::Danger,
                               Tone::Pending, Tone::InProgress, Tone::Queued, Tone::Warning};
    return tones.at(static_cast<std::size_t>(state));
}

Tone toneOf(RolloutState state) {
    return state == RolloutState::Halted   ? Tone::Danger
           : state == RolloutState::Paused ? Tone::Warning
                                           : Tone::Muted;
}

TableSpec<Environment> branchTable() {
    return {
        .columns = {{{"Branch", -3},
                     branchCell,
                     [](const CellContext& cells, const Environment& branch) {
                         return SortKey{isProduction(cells.state, branch) ? 0 : 1, 0, foldCase(branch.name)};
                     }},
                    {{"Live", 22},
                     liveCell,
                     [](const CellContext&, const Environment& branch) { return timeKey(branch.liveSince); }},
                    {{"Last 10 builds", 13},
                     [](const CellContext&, const Environment& branch) { return resultsCell(&branch); },
                     [](const CellContext&, const Environment& branch) {
                         return SortKey{-branch.lastBuild.value};
                     }},
                    {{"Now", -5}, activityCell}},
        .showsPast = false};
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
                         [](const CellContext&, const RolloutTarget& target) {
                             return Cell{.text = qt(nameOf(target.state)).replace('_', ' '),
                                         .dot = toneOf(target.state)};
                         },
                         [](const CellContext&, const RolloutTarget& target) {
                             // What needs a look comes first.
                             constexpr std::array ranks{5, 1, 4, 0, 2, 1, 3, 0};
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
