#include "models/core/base/text.h"
#include "models/qt/tables/tables.h"

namespace headgate {

namespace {

template <class Row, auto Count>
Column<Row> numberColumn(const QString& title) {
    return {{title, 11, true},
            [](const CellContext&, const Row& row) { return countCell(static_cast<int>(Count(row))); },
            [](const CellContext&, const Row& row) { return SortKey{Count(row)}; }};
}

template <auto Span>
Column<UsageShare> spanColumn(const QString& title) {
    return {{.title = title, .width = 13, .numeric = true, .dispensable = title.endsWith("wait")},
            [](const CellContext&, const UsageShare& row) { return Cell{qt(describe(Span(row)))}; },
            [](const CellContext&, const UsageShare& row) { return SortKey{Span(row).count()}; }};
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

} // namespace

ListModel<TeamView>::Spec teamTable() {
    return {
        .columns =
            {{{"Team", -3},
              [](const CellContext&, const TeamView& view) {
                  return view.paused ? nameCell(view.team.name, " (paused)", Tone::Warning)
                                     : nameCell(view.team.name);
              },
              [](const CellContext&, const TeamView& view) { return SortKey{.text = view.team.name}; }},
             numberColumn<TeamView, [](const TeamView& view) { return view.team.sites; }>("Sites"),
             numberColumn<TeamView, [](const TeamView& view) { return view.team.load.inProgress; }>(
                 "In progress"),
             numberColumn<TeamView, [](const TeamView& view) { return view.team.load.queued; }>("Queued"),
             numberColumn<TeamView, [](const TeamView& view) { return view.team.load.pending; }>("Pending"),
             numberColumn<TeamView, [](const TeamView& view) { return view.failing; }>("Failing sites"),
             {{"Oldest wait", 12, true},
              [](const CellContext& cells, const TeamView& view) {
                  return view.waitingSince ? Cell{qt(describe(cells.now - *view.waitingSince))} : dashCell();
              },
              [](const CellContext& cells, const TeamView& view) {
                  return SortKey{(cells.now - view.waitingSince.value_or(cells.now)).count()};
              }},
             {{"Cap", -2},
              teamCapCell,
              [](const CellContext&, const TeamView& view) { return SortKey{view.cap.value}; }}},
        .sortColumn = 6,
        .nameOf = [](const TeamView& view) { return view.team.name; }};
}

ListModel<UsageShare>::Spec usageTable() {
    return {.columns = {{{"Name", -2},
                         [](const CellContext&, const UsageShare& row) { return nameCell(row.name); },
                         [](const CellContext&, const UsageShare& row) {
                             return SortKey{.text = foldCase(row.name)};
                         }},
                        {{"Share of builder time", -3},
                         [](const CellContext&, const UsageShare& row) {
                             return Cell{.text = qt(fmt::format("{:.0f} %", row.share * 100)),
                                         .bar = row.share};
                         },
                         [](const CellContext&, const UsageShare& row) {
                             return SortKey{row.builderTime.count()};
                         }},
                        spanColumn<[](const UsageShare& row) { return row.builderTime; }>("Builder time"),
                        numberColumn<UsageShare, [](const UsageShare& row) { return row.builds; }>("Builds"),
                        numberColumn<UsageShare, [](const UsageShare& row) { return row.failed; }>("Failed"),
                        spanColumn<[](const UsageShare& row) { return row.meanDuration(); }>("Mean duration"),
                        spanColumn<[](const UsageShare& row) { return row.meanWait(); }>("Mean wait"),
                        spanColumn<[](const UsageShare& row) { return row.longestWait; }>("Longest wait")},
            .sortColumn = 2,
            .nameOf = [](const UsageShare& row) { return row.name; }};
}

ListModel<LimitKey>::Spec ownLimitTable() {
    return {.columns = {{{"Limit", -3},
                         [](const CellContext&, const LimitKey& key) {
                             return Cell{qt(capitalised(describe(key).substr(4)))};
                         },
                         [](const CellContext&, const LimitKey& key) {
                             return SortKey{.text = foldCase(key.scope.name)};
                         }},
                        {{"Value", 12, true},
                         [](const CellContext& cells, const LimitKey& key) {
                             const int value = limitOf(cells.state, key).value;
                             return value == 0 ? Cell{"0: blocked", Tone::Warning}
                                               : Cell{value == unlimited ? "none" : QString::number(value)};
                         },
                         [](const CellContext& cells, const LimitKey& key) {
                             return SortKey{-limitOf(cells.state, key).value};
                         }},
                        {{"From", -3},
                         [](const CellContext& cells, const LimitKey& key) {
                             return Cell{
                                 qt(describeOrigin(cells.state, limitOf(cells.state, key), cells.now)),
                                 Tone::Muted};
                         },
                         [](const CellContext& cells, const LimitKey& key) {
                             return SortKey{static_cast<int>(limitOf(cells.state, key).origin)};
                         }}},
            .sortColumn = 1,
            .nameOf = [](const LimitKey& key) { return describe(key); }};
}

} // namespace headgate
