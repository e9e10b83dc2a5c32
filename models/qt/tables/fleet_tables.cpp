#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/fleet/apps.h"
#include "models/core/fleet/expiry.h"
#include "models/core/fleet/redeploy.h"
#include "models/core/scheduling/instances.h"
#include "models/qt/tables/tables.h"

namespace headgate {
namespace {

template <int Pool::* Count>
Column<App> poolColumn(const QString& title, int width) {
    return {{title, width, true},
            [](const CellContext& cells, const App& app) {
                const auto pool = cells.figures->pools.find(app.id);
                return pool == cells.figures->pools.end() ? dashCell() : countCell(pool->second.*Count);
            },
            [](const CellContext& cells, const App& app) {
                const auto pool = cells.figures->pools.find(app.id);
                return SortKey{pool == cells.figures->pools.end() ? 0 : pool->second.*Count};
            }};
}

const AppReleases& releasesOf(const CellContext& cells, const App& app) {
    static const AppReleases none;
    const auto found = cells.figures->releases.find(app.id);
    return found == cells.figures->releases.end() ? none : found->second;
}

Cell failingCell(const CellContext& cells, const App& app) {
    const int failing = releasesOf(cells, app).failing;
    return {QString::number(failing), failing > 0 ? Tone::Danger : Tone::Muted,
            "Instances whose last deploy failed"};
}

Cell policyCell(const CellContext& cells, const App& app) {
    if (app.retired) {
        return {"Retired", Tone::Muted};
    }
    for (const ControlId halt : cells.state.halts()) {
        if (const Control& control = cells.state.at(halt); control.scope == Scope::gate(Gate::Redeploy) &&
                                                           control.as<effect::Halt>() &&
                                                           control.get<effect::Halt>().work == app.name) {
            return {qt("Redeploys halted: " + control.reason), Tone::Danger};
        }
    }
    if (app.backingOff(cells.now)) {
        return {qt("Creations are failing; next try " + describeRelative(*app.retryAt, cells.now)),
                Tone::Warning};
    }
    return {qt(capitalised(describe(app.policy))), Tone::Muted};
}

Cell statusCell(const CellContext& cells, const Instance& instance) {
    constexpr std::array dots{Tone::InProgress, Tone::Queued, Tone::Muted,
                              Tone::Pending,    Tone::Muted,  Tone::Danger};
    const bool stale = isStale(cells.state.at(instance.app), instance, cells.now);
    return {.text =
                qt(nameOf(instance.status)) + (instance.deployed() && instance.lastDeployFailed ? ", failing"
                                               : stale                                          ? ", stale"
                                                                                                : ""),
            .tone = instance.status == InstanceStatus::Failed ? Tone::Danger : Tone::Normal,
            .dot = dots.at(static_cast<std::size_t>(instance.status))};
}

Cell nextRedeployCell(const CellContext& cells, const Instance& instance) {
    if (instance.trial || !instance.deployed() || !redeployDaysOf(cells.state.at(instance.app), instance)) {
        return dashCell();
    }
    if (!cells.state.queue(instance.site()).empty()) {
        return {"has a build", Tone::Muted};
    }
    return isDue(cells.state, instance, cells.now)
               ? Cell{"due"}
               : timeCell(nextRedeployOf(cells.state, instance), cells.now);
}

template <auto Moment>
Column<Instance> timeColumn(const QString& title) {
    return {{.title = title, .width = 14, .numeric = true, .dispensable = true},
            [](const CellContext& cells, const Instance& instance) {
                return timeCell(instance.*Moment, cells.now);
            },
            [](const CellContext&, const Instance& instance) { return timeKey(instance.*Moment); }};
}

} // namespace

TableSpec<App> appTable() {
    return {
        .columns = {{{"App", -2},
                     [](const CellContext&, const App& app) { return Cell{qt(app.name)}; },
                     [](const CellContext&, const App& app) { return SortKey{.text = foldCase(app.name)}; }},
                    {{"Target", 6, true},
                     [](const CellContext&, const App& app) {
                         return app.policy.pool ? countCell(*app.policy.pool) : dashCell();
                     },
                     [](const CellContext&, const App& app) {
                         return SortKey{app.policy.pool.value_or(-1)};
                     }},
                    poolColumn<&Pool::ready>("Ready", 6),
                    dispensable(poolColumn<&Pool::creating>("Creating", 7)),
                    dispensable(poolColumn<&Pool::stale>("Stale", 5)),
                    dispensable(poolColumn<&Pool::removing>("Removing", 8)),
                    poolColumn<&Pool::failed>("Failed", 6),
                    poolColumn<&Pool::claimed>("Claimed", 7),
                    {{"Failing", 6, true},
                     failingCell,
                     [](const CellContext& cells, const App& app) {
                         return SortKey{releasesOf(cells, app).failing};
                     }},
                    {{"Live", -4},
                     [](const CellContext& cells, const App& app) {
                         return Cell{qt(releasesOf(cells, app).describe())};
                     }},
                    {{"Policy, per app", -4}, policyCell}},
        .sortsByFigures = true};
}

TableSpec<Instance> instanceTable() {
    return {
        .columns = {{{"Instance", -3},
                     [](const CellContext& cells, const Instance& instance) {
                         return nameCell(cells.state.at(instance.site()).name);
                     },
                     [](const CellContext& cells, const Instance& instance) {
                         return SortKey{.text = foldCase(cells.state.at(instance.site()).name)};
                     }},
                    {{"App", -2},
                     [](const CellContext& cells, const Instance& instance) {
                         return Cell{qt(cells.state.at(instance.app).name), Tone::Muted};
                     },
                     [](const CellContext& cells, const Instance& instance) {
                         return SortKey{.text = foldCase(cells.state.at(instance.app).name)};
                     }},
                    {{"Status", 17},
                     statusCell,
                     [](const CellContext&, const Instance& instance) {
                         return SortKey{instance.status == InstanceStatus::Claimed
                                            ? 9
                                            : static_cast<int>(instance.status)};
                     }},
                    {{"Branch", -2},
                     [](const CellContext&, const Instance& instance) {
                         return Cell{qt(instance.branch + (instance.beta ? " · beta" : "")), Tone::Muted};
                     }},
                    {{"Trial", -3},
                     [](const CellContext& cells, const Instance& instance) {
                         return Cell{instance.expiresAt ? qt(describeTrial(cells.state, instance, cells.now))
                                     : instance.trial   ? "with no end"
                                                        : "",
                                     instance.expired ? Tone::Warning : Tone::Normal};
                     },
                     [](const CellContext&, const Instance& instance) {
                         return timeKey(instance.expiresAt.value_or(Time::max()));
                     }},
                    {{"Live", 9},
                     [](const CellContext& cells, const Instance& instance) {
                         const std::string live = liveCommitOf(cells.state, instance.site(), instance.branch);
                         return Cell{qt(shortCommit(live)), Tone::Muted,
                                     commitCell(cells.state, instance.site(), live, "").tip};
                     },
                     [](const CellContext& cells, const Instance& instance) {
                         return SortKey{.text = liveCommitOf(cells.state, instance.site(), instance.branch)};
                     }},
                    timeColumn<&Instance::createdAt>("Created"),
                    timeColumn<&Instance::lastDeployedAt>("Last deployed"),
                    {{"Next redeploy", 14, true},
                     nextRedeployCell,
                     [](const CellContext& cells, const Instance& instance) {
                         return timeKey(nextRedeployOf(cells.state, instance));
                     }}},
        .sortColumn = 2,
        .showsPast = false};
}

} // namespace headgate
