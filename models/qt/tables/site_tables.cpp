#include "models/core/base/text.h"
#include "models/qt/tables/tables.h"

namespace headgate {
namespace {

using SiteColumn = Column<Site>;

SiteColumn nameColumn() {
    return {{"Site", -3},
            [](const CellContext& cells, const Site& site) {
                return isPaused(cells.state, Scope::site(site.name))
                           ? nameCell(site.name, " (paused)", Tone::Warning)
                       : isFailing(cells.state, site) ? nameCell(site.name, " (failing)", Tone::Danger)
                                                      : nameCell(site.name);
            },
            [](const CellContext&, const Site& site) { return SortKey{.text = foldCase(site.name)}; }};
}

SiteColumn slotsColumn() {
    return {{"Slots", 8},
            [](const CellContext& cells, const Site& site) {
                const Load load = cells.state.load(site.id);
                const int cap = siteCap(cells.state, site);
                if (cap == 0) {
                    return Cell{"blocked", Tone::Warning, "Its cap is 0"};
                }
                return Cell{.text = QStringLiteral("%1 of %2").arg(load.inProgress + load.queued).arg(cap),
                            .blocks = Slots{load.inProgress, load.queued, cap}};
            },
            [](const CellContext& cells, const Site& site) {
                const Load load = cells.state.load(site.id);
                return SortKey{-load.waiting(), -load.inProgress, foldCase(site.name)};
            }};
}

template <int Load::* Count>
SiteColumn countColumn(const QString& title, int width) {
    return {
        {title, width, true},
        [](const CellContext& cells, const Site& site) {
            return countCell(cells.state.load(site.id).*Count);
        },
        [](const CellContext& cells, const Site& site) { return SortKey{cells.state.load(site.id).*Count}; }};
}

Cell capCell(const CellContext& cells, const Site& site) {
    const Limit cap = limitOf(cells.state, LimitKey::siteCap(site.name));
    const std::string origin = cap.inherited ? "default" : describeOrigin(cells.state, cap, cells.now);
    return {qt(fmt::format("{} · {}", cap.value, origin)), cap.control     ? Tone::Warning
                                                           : cap.inherited ? Tone::Muted
                                                                           : Tone::Normal};
}

Cell recentCell(const CellContext& cells, const Site& site) {
    if (!cells.recent || !cells.recent->sites.contains(site.id)) {
        return dashCell();
    }
    const Recent& recent = cells.recent->sites.at(site.id);
    return {recent.p95Wait ? qt(describe(*recent.p95Wait)) : dashCell().text, Tone::Muted,
            QStringLiteral(
                "95 % of the %1 builds that finished in the last hour waited this long or less; %2 failed")
                .arg(recent.finished)
                .arg(recent.failed)};
}

bool sitesTouched(const Changes& changes, const State& state, std::set<SiteId>& touched) {
    for (const Build& build : changes.of<Build>()) {
        touched.insert(build.site);
    }
    const auto touch = [&](const auto& row) {
        if (const Site* site =
                row.scope.kind == ScopeKind::Site ? state.siteNamed(row.scope.name) : nullptr) {
            touched.insert(site->id);
        }
        return row.scope.kind != ScopeKind::All ||
               (row.limitKind != LimitKind::SiteCap && row.limitKind != LimitKind::DerivedTeams);
    };
    return std::ranges::all_of(changes.of<Setting>(), touch) &&
           std::ranges::all_of(changes.of<Control>(), touch);
}

} // namespace

TableSpec<Site> pressureTable() {
    return {.columns = {nameColumn(), slotsColumn(), countColumn<&Load::inProgress>("In progress", 8),
                        countColumn<&Load::queued>("Queued", 6), countColumn<&Load::pending>("Pending", 7)},
            .sortColumn = 1,
            .alsoTouched = sitesTouched,
            .showsPast = false};
}

TableSpec<Site> siteTable() {
    TableSpec<Site> spec = pressureTable();
    spec.columns.insert(
        spec.columns.end(),
        {{{"Oldest wait", 11, true},
          [](const CellContext& cells, const Site& site) {
              const Build* oldest = oldestWaiting(cells.state, site.id);
              return oldest ? Cell{qt(describe(cells.now - oldest->requestedAt)), Tone::Normal,
                                   "Requested " + exactTime(oldest->requestedAt)}
                            : dashCell();
          },
          [](const CellContext& cells, const Site& site) {
              const Build* oldest = oldestWaiting(cells.state, site.id);
              return oldest ? SortKey{1, -oldest->id.value} : SortKey{};
          }},
         {{"p95 wait, 1 h", 12, true}, recentCell},
         {{"Last 10 builds", 13},
          [](const CellContext& cells, const Site& site) {
              return resultsCell(branchOf(cells.state, site.id, productionBranchOf(cells.state, site)));
          },
          [](const CellContext& cells, const Site& site) {
              return SortKey{isFailing(cells.state, site) ? 0 : 1, 0, foldCase(site.name)};
          }},
         {{"Cap", -2},
          capCell,
          [](const CellContext& cells, const Site& site) { return SortKey{siteCap(cells.state, site)}; }},
         {{"Team", 11},
          [](const CellContext& cells, const Site& site) {
              return Cell{qt(cells.state.teamOf(site.id).name), Tone::Muted};
          },
          [](const CellContext& cells, const Site& site) {
              return SortKey{.text = cells.state.teamOf(site.id).name};
          }},
         {{"Back end", 10},
          [](const CellContext&, const Site& site) { return Cell{qt(site.backend), Tone::Muted}; },
          [](const CellContext&, const Site& site) { return SortKey{.text = site.backend}; }}});
    return spec;
}

} // namespace headgate
