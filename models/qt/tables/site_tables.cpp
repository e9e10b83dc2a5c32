#include "models/core/base/text.h"
#include "models/qt/tables/tables.h"

namespace headgate {
namespace {

std::optional<LimitKind> limitKindOf(const Setting& setting) {
    return setting.limitKind;
}

std::optional<LimitKind> limitKindOf(const Control& control) {
    return control.limitKind();
}

using SiteColumn = Column<Site>;

/// `name` is all of the site's, or its end.
Cell siteCell(const State& state, const Site& site, std::string_view name) {
    return isPaused(state, Scope::site(site.name)) ? nameCell(name, " (paused)", Tone::Warning)
           : isPaused(state, Scope::team(state.teamOf(site.id).name))
               ? nameCell(name, " (team paused)", Tone::Warning)
           : isFailing(state, site) ? nameCell(name, " (failing)", Tone::Danger)
                                    : nameCell(name);
}

Cell productionResultsCell(const CellContext& cells, const Site& site) {
    const Environment* production =
        environmentOf(cells.state, site.id, productionBranchOf(cells.state, site));
    return production ? resultsCell(production)
                      : Cell{dashCell().text, Tone::Muted, "No build of its production branch has ended"};
}

const Site* siteOf(const CellContext& cells, const PressureRow& row) {
    return row.isSite() ? cells.state.siteNamed(row.name) : nullptr;
}

Cell pressureNameCell(const CellContext& cells, const PressureRow& row) {
    using Kind = PressureRow::Kind;
    Cell cell{QStringLiteral("%1 more sites").arg(row.sites), Tone::Muted};
    if (row.kind == Kind::Team) {
        const Team* team = cells.state.teamNamed(row.name);
        cell = isPaused(cells.state, Scope::team(row.name))
                   ? nameCell(row.name, " (paused)", Tone::Warning)
                   : nameCell(row.name, fmt::format(" · {} sites", team ? team->sites : row.sites));
    } else if (const Site* site = siteOf(cells, row)) {
        const std::string prefix = cells.state.teamOf(site->id).name + '/';
        const bool repeatsTeam = row.kind == Kind::SiteOfTeam && foldCase(site->name).starts_with(prefix);
        cell = siteCell(cells.state, *site, site->name.substr(repeatsTeam ? prefix.size() : 0));
        cell.tip = siteCell(cells.state, *site, site->name).text;
    } else if (row.isSite()) {
        cell = nameCell(row.name, " (removed)", Tone::Muted);
    }
    cell.heading = row.kind == Kind::Team;
    cell.folded = cell.heading ? std::optional(row.folded) : std::nullopt;
    cell.indented = row.kind == Kind::SiteOfTeam || row.kind == Kind::RestOfTeam;
    return cell;
}

/// The rows are a moment old, so those of one site or team show its load as it is now.
template <int Load::* Count>
Column<PressureRow> pressureColumn(const QString& title, int width) {
    return {{title, width, true}, [](const CellContext& cells, const PressureRow& row) {
                const Load load = row.isSite() ? cells.state.load(Scope::site(row.name))
                                  : row.kind == PressureRow::Kind::Team
                                      ? cells.state.load(Scope::team(row.name))
                                      : row.load;
                return countCell(load.*Count);
            }};
}

SiteColumn nameColumn() {
    return {{"Site", -3},
            [](const CellContext& cells, const Site& site) { return siteCell(cells.state, site, site.name); },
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
               (limitKindOf(row) != LimitKind::SiteCap && limitKindOf(row) != LimitKind::DerivedTeams);
    };
    return std::ranges::all_of(changes.of<Setting>(), touch) &&
           std::ranges::all_of(changes.of<Control>(), touch);
}

} // namespace

ListModel<PressureRow>::Spec pressureTable() {
    return {.columns = {{{"Name", -1}, pressureNameCell},
                        pressureColumn<&Load::inProgress>("In progress", 8),
                        pressureColumn<&Load::queued>("Queued", 6),
                        pressureColumn<&Load::pending>("Pending", 7),
                        {{.title = "Last 10 builds", .width = 12, .dispensable = true},
                         [](const CellContext& cells, const PressureRow& row) {
                             const Site* site = siteOf(cells, row);
                             return site ? productionResultsCell(cells, *site) : Cell{};
                         }}},
            .sortColumn = -1,
            .nameOf =
                [](const PressureRow& row) {
                    return fmt::format("{} {}", row.isSite() ? -1 : static_cast<int>(row.kind), row.name);
                },
            .whenLeftOver =
                [](PressureRow& row) { row.kind = row.isSite() ? PressureRow::Kind::LoneSite : row.kind; }};
}

TableSpec<Site> siteTable() {
    return {
        .columns = {nameColumn(),
                    slotsColumn(),
                    countColumn<&Load::inProgress>("In progress", 8),
                    countColumn<&Load::queued>("Queued", 6),
                    countColumn<&Load::pending>("Pending", 7),
                    {{"Oldest wait", 11, true},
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
                     productionResultsCell,
                     [](const CellContext& cells, const Site& site) {
                         return SortKey{isFailing(cells.state, site) ? 0 : 1, 0, foldCase(site.name)};
                     }},
                    {{"Cap", -2},
                     capCell,
                     [](const CellContext& cells, const Site& site) {
                         return SortKey{siteCap(cells.state, site)};
                     }},
                    {{.title = "Team", .width = 11, .dispensable = true},
                     [](const CellContext& cells, const Site& site) {
                         return Cell{qt(cells.state.teamOf(site.id).name), Tone::Muted};
                     },
                     [](const CellContext& cells, const Site& site) {
                         return SortKey{.text = cells.state.teamOf(site.id).name};
                     }},
                    {{.title = "Back end", .width = 10, .dispensable = true},
                     [](const CellContext&, const Site& site) { return Cell{qt(site.backend), Tone::Muted}; },
                     [](const CellContext&, const Site& site) { return SortKey{.text = site.backend}; }}},
        .sortColumn = 1,
        .alsoTouched = sitesTouched,
        .showsPast = false};
}

} // namespace headgate
