#include "models/qt/tables/incident_tables.h"

namespace headgate {

namespace {

Cell withRemark(const std::string& text, const std::string& remark, Tone tone = Tone::Normal) {
    return {.text = qt(text), .tone = tone, .tip = qt(text + '\n' + remark).trimmed(), .remark = qt(remark)};
}

Cell sharedCell(const CellContext& /*cells*/, const ChartedCause& cause) {
    std::vector<std::string> traits;
    std::ranges::transform(cause.shared, std::back_inserter(traits), &SharedTrait::text);
    const std::string retry = cause.describeRetry();
    return withRemark(fmt::format("{}", fmt::join(traits, ". ")), retry.empty() ? cause.evidence : retry);
}

Tone toneOf(WayStage stage) {
    return stage <= WayStage::Rejected   ? Tone::Danger
           : stage == WayStage::Waiting  ? Tone::Queued
           : stage == WayStage::Building ? Tone::InProgress
           : stage == WayStage::Live     ? Tone::Good
                                         : Tone::Muted;
}

} // namespace

ListModel<ChartedCause>::Spec causeTable() {
    return {.columns = {{{"Cause", -6},
                         [](const CellContext&, const ChartedCause& cause) {
                             Cell cell =
                                 withRemark(cause.pattern, fmt::format("Cause {} · {}", cause.id.value,
                                                                       cause.describeExtent()));
                             cell.series = cause.series;
                             return cell;
                         }},
                        {{.title = "Began", .width = 15, .numeric = true},
                         [](const CellContext& cells, const ChartedCause& cause) {
                             return timeCell(cause.builds.front()->finishedAt, cells.now);
                         }},
                        {{"Still failing", 11, true},
                         [](const CellContext&, const ChartedCause& cause) {
                             return cause.failing == 0
                                        ? Cell{"none", Tone::Muted}
                                        : Cell{qt(counted(cause.failing, "site")), Tone::Danger};
                         }},
                        {{"What they share, and successes do not", -4}, sharedCell}},
            .sortColumn = -1,
            .nameOf = [](const ChartedCause& cause) { return std::to_string(cause.id.value); }};
}

ListModel<EndedBuild>::Spec failureTable() {
    return {.columns = {{{"Build", 10},
                         [](const CellContext&, const EndedBuild& build) {
                             return Cell{qt(label(build.id)), Tone::Muted};
                         }},
                        {{"Site · branch", -1},
                         [](const CellContext&, const EndedBuild& build) {
                             return nameCell(build.siteName, " · " + build.branch);
                         }},
                        {{.title = "Failed", .width = 15, .numeric = true, .dispensable = true},
                         [](const CellContext& cells, const EndedBuild& build) {
                             return timeCell(build.finishedAt, cells.now);
                         }}},
            .sortColumn = -1,
            .nameOf = [](const EndedBuild& build) { return label(build.id); }};
}

ListModel<TroubleView>::Spec troubleTable() {
    return {
        .columns = {{{"What is wrong", -1},
                     [](const CellContext&, const TroubleView& view) {
                         Cell cell =
                             withRemark(view.text, view.care.empty() ? "Nobody has taken it" : view.care,
                                        view.snoozed ? Tone::Muted : Tone::Normal);
                         cell.dot = view.snoozed ? Tone::Muted : view.severe() ? Tone::Danger : Tone::Warning;
                         return cell;
                     }},
                    {{"Since", 16, true},
                     [](const CellContext& cells, const TroubleView& view) {
                         return timeCell(view.alert ? std::optional(view.alert->since) : std::nullopt,
                                         cells.now);
                     }}},
        .sortColumn = -1,
        .nameOf = [](const TroubleView& view) {
            return fmt::format("{} {} {}", nameOf(view.trouble), view.ofTeam, view.subject);
        }};
}

ListModel<CommitWay>::Spec wayTable() {
    return {.columns = {{{"Site · branch", -2},
                         [](const CellContext&, const CommitWay& way) {
                             return nameCell(way.site.empty() ? "No site" : way.site, " · " + way.branch);
                         }},
                        {{"Stage", 12},
                         [](const CellContext&, const CommitWay& way) {
                             return Cell{.text = qt(nameOf(way.stage)).replace('_', ' '),
                                         .dot = toneOf(way.stage)};
                         }},
                        {{"Where it stands, and why", -6},
                         [](const CellContext&, const CommitWay& way) { return Cell{qt(way.text)}; }}},
            .sortColumn = -1,
            .nameOf = [](const CommitWay& way) {
                return way.site + ' ' + way.branch + (way.site.empty() ? way.text : "");
            }};
}

ListModel<HandoverRow>::Spec handoverTable() {
    return {.columns = {{{"What, and why", -1},
                         [](const CellContext&, const HandoverRow& row) {
                             Cell cell =
                                 withRemark(row.text, row.why, row.alarming ? Tone::Warning : Tone::Normal);
                             cell.heading = row.heading;
                             cell.indented = !row.heading;
                             return cell;
                         }},
                        {{"Who", 13},
                         [](const CellContext&, const HandoverRow& row) { return Cell{qt(row.who)}; }},
                        {{"When", 16, true},
                         [](const CellContext& cells, const HandoverRow& row) {
                             return row.at ? timeCell(row.at, cells.now) : Cell{};
                         }}},
            .sortColumn = -1,
            .nameOf = [](const HandoverRow& row) {
                return fmt::format("{} {} {}", nameOf(row.part),
                                   row.at.value_or(Time()).time_since_epoch().count(),
                                   row.control ? std::to_string(row.control->value) : row.text);
            }};
}

} // namespace headgate
