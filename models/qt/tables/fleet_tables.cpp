#include "models/core/base/text.h"
#include "models/core/fleet/apps.h"
#include "models/core/fleet/redeploy.h"
#include "models/core/scheduling/instances.h"
#include "models/qt/tables/tables.h"

namespace headgate {
namespace {

template <int Pool::* Count>
Column<App> poolColumn(const QString& title, int width) {
    return {{title, width, true},
            [](const Scene& scene, const App& app) {
                const auto pool = scene.figures->pools.find(app.id);
                return pool == scene.figures->pools.end() ? dashCell() : countCell(pool->second.*Count);
            },
            [](const Scene& scene, const App& app) {
                const auto pool = scene.figures->pools.find(app.id);
                return SortKey{pool == scene.figures->pools.end() ? 0 : pool->second.*Count};
            }};
}

Cell policyCell(const Scene& scene, const App& app) {
    if (app.backingOff(scene.now)) {
        return {qt("Creations are failing; next try " + describeRelative(*app.retryAt, scene.now)),
                Tone::Warning};
    }
    return {qt(capitalised(describe(app.policy))), Tone::Muted};
}

Cell statusCell(const Scene& scene, const Instance& instance) {
    constexpr std::array dots{Tone::InProgress, Tone::Queued, Tone::Muted,
                              Tone::Pending,    Tone::Muted,  Tone::Danger};
    const bool stale = isStale(scene.state.at(instance.app), instance, scene.now);
    return {.text =
                qt(nameOf(instance.status)) + (instance.deployed() && instance.lastDeployFailed ? ", failing"
                                               : stale                                          ? ", stale"
                                                                                                : ""),
            .tone = instance.status == InstanceStatus::Failed ? Tone::Danger : Tone::Normal,
            .dot = dots.at(static_cast<std::size_t>(instance.status))};
}

Cell nextRedeployCell(const Scene& scene, const Instance& instance) {
    if (instance.trial || !instance.deployed() || !redeployDaysOf(scene.state.at(instance.app), instance)) {
        return dashCell();
    }
    if (!scene.state.lane(instance.site()).empty()) {
        return {"has a build", Tone::Muted};
    }
    return isDue(scene.state, instance, scene.now)
               ? Cell{"due"}
               : timeCell(nextRedeployOf(scene.state, instance), scene.now);
}

template <auto Moment>
Column<Instance> timeColumn(const QString& title) {
    return {
        {title, 14, true},
        [](const Scene& scene, const Instance& instance) { return timeCell(instance.*Moment, scene.now); },
        [](const Scene&, const Instance& instance) { return timeKey(instance.*Moment); }};
}

} // namespace

TableSpec<App> appTable() {
    return {.columns = {{{"App", -2},
                         [](const Scene&, const App& app) { return Cell{qt(app.name)}; },
                         [](const Scene&, const App& app) { return SortKey{.text = foldCase(app.name)}; }},
                        {{"Target", 8, true},
                         [](const Scene&, const App& app) {
                             return app.policy.pool ? countCell(*app.policy.pool) : dashCell();
                         },
                         [](const Scene&, const App& app) { return SortKey{app.policy.pool.value_or(-1)}; }},
                        poolColumn<&Pool::ready>("Ready", 8),
                        poolColumn<&Pool::creating>("Creating", 9),
                        poolColumn<&Pool::stale>("Stale", 7),
                        poolColumn<&Pool::removing>("Removing", 10),
                        poolColumn<&Pool::failed>("Failed", 8),
                        poolColumn<&Pool::claimed>("Claimed", 9),
                        {{"Policy, per app", -5}, policyCell}},
            .sortsByFigures = true};
}

TableSpec<Instance> instanceTable() {
    return {.columns = {{{"Instance", -3},
                         [](const Scene& scene, const Instance& instance) {
                             return nameCell(scene.state.at(instance.site()).name);
                         },
                         [](const Scene& scene, const Instance& instance) {
                             return SortKey{.text = foldCase(scene.state.at(instance.site()).name)};
                         }},
                        {{"App", -2},
                         [](const Scene& scene, const Instance& instance) {
                             return Cell{qt(scene.state.at(instance.app).name), Tone::Muted};
                         },
                         [](const Scene& scene, const Instance& instance) {
                             return SortKey{.text = foldCase(scene.state.at(instance.app).name)};
                         }},
                        {{"Status", 17},
                         statusCell,
                         [](const Scene&, const Instance& instance) {
                             return SortKey{instance.status == InstanceStatus::Claimed
                                                ? 9
                                                : static_cast<int>(instance.status)};
                         }},
                        {{"Branch", -2},
                         [](const Scene&, const Instance& instance) {
                             return Cell{qt(instance.branch + (instance.trial ? " · trial" : "") +
                                            (instance.beta ? " · beta" : "")),
                                         Tone::Muted};
                         }},
                        timeColumn<&Instance::createdAt>("Created"),
                        timeColumn<&Instance::lastDeployedAt>("Last deployed"),
                        {{"Next redeploy", 14, true},
                         nextRedeployCell,
                         [](const Scene& scene, const Instance& instance) {
                             return timeKey(nextRedeployOf(scene.state, instance));
                         }}},
            .sortColumn = 2};
}

} // namespace headgate
