#include "models/qt/tables/team_model.h"

#include "models/core/base/text.h"
#include "models/qt/tables/tables.h"

namespace headgate {

namespace {

using TeamColumn = Column<TeamView>;

template <auto Count>
TeamColumn teamCount(const QString& title) {
    return {{title, 11, true},
            [](const CellContext&, const TeamView& view) { return countCell(Count(view)); },
            [](const CellContext&, const TeamView& view) {
                return SortKey{Count(view), view.team.load.inProgress};
            }};
}

Cell teamCapCell(const CellContext& cells, const TeamView& view) {
    if (view.cap.value == unlimited) {
        return {"none", Tone::Muted};
    }
    const bool overridden = view.cap.control && cells.state.find(*view.cap.control);
    return {qt(fmt::format("{}{}", view.cap.value,
                           overridden           ? " · " + describeOrigin(cells.state, view.cap, cells.now)
                           : view.cap.inherited ? " · default"
                                                : "")),
            overridden ? Tone::Warning : Tone::Normal};
}

const std::vector<TeamColumn>& teamColumns() {
    static const std::vector<TeamColumn> all{
        {{"Team", -3},
         [](const CellContext&, const TeamView& view) {
             return view.paused ? nameCell(view.team.name, " (paused)", Tone::Warning)
                                : nameCell(view.team.name);
         },
         [](const CellContext&, const TeamView& view) { return SortKey{.text = view.team.name}; }},
        teamCount<[](const TeamView& view) { return view.team.sites; }>("Sites"),
        teamCount<[](const TeamView& view) { return view.team.load.inProgress; }>("In progress"),
        teamCount<[](const TeamView& view) { return view.team.load.queued; }>("Queued"),
        teamCount<[](const TeamView& view) { return view.team.load.pending; }>("Pending"),
        teamCount<[](const TeamView& view) { return view.failing; }>("Failing sites"),
        {{"Oldest wait", 12, true},
         [](const CellContext& cells, const TeamView& view) {
             return view.waitingSince ? Cell{qt(describe(cells.now - *view.waitingSince))} : dashCell();
         },
         [](const CellContext& cells, const TeamView& view) {
             return SortKey{(cells.now - view.waitingSince.value_or(cells.now)).count()};
         }},
        {{"Cap", -2}, teamCapCell, [](const CellContext&, const TeamView& view) {
             return SortKey{view.cap.value};
         }}};
    return all;
}

const TeamColumn& teamColumn(int column) {
    return teamColumns().at(static_cast<std::size_t>(column));
}

} // namespace

TeamModel::TeamModel(FiguresWatcher& watcher, QObject* parent) : TableModel(parent), watcher_(watcher) {
    connect(&watcher, &FiguresWatcher::updated, this, &TeamModel::rebuild);
    connect(&watcher.session(), &Session::refreshed, this, &TableModel::aged);
}

const TeamView* TeamModel::find(std::int64_t id) const {
    return teams_.contains(id) ? &teams_.at(id) : nullptr;
}

int TeamModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(teamColumns().size());
}

const ColumnLook& TeamModel::look(int column) const {
    return teamColumn(column).look;
}

Cell TeamModel::cell(std::int64_t id, int column) const {
    return find(id) ? teamColumn(column).cell(watcher_.cells(), *find(id)) : Cell{};
}

void TeamModel::sort(int column, Qt::SortOrder order) {
    if (sortable(column)) {
        sortColumn_ = column;
        sortOrder_ = order;
        rebuild();
    }
}

void TeamModel::setActive(bool active) {
    active_ = active;
    rebuild();
}

void TeamModel::rebuild() {
    if (!active_) {
        return;
    }
    const CellContext cells = watcher_.cells();
    Ordering ordering(sortOrder_ == Qt::DescendingOrder);
    teams_.clear();
    for (const TeamView& view : cells.figures->teams) {
        const std::int64_t id = ids_.try_emplace(view.team.name, std::ssize(ids_) + 1).first->second;
        teams_.emplace(id, view);
        ordering.append(id, teamColumn(sortColumn_).key(cells, view));
    }
    ordering.sort();
    adopt(std::move(ordering));
    Q_EMIT aged();
}

} // namespace headgate
