#include "models/core/events/filters.h"
#include "models/qt/tables/tables.h"

namespace headgate {

TableSpec<EventDestination> destinationTable() {
    return {.columns = {{{"Destination", -2},
                         [](const CellContext&, const EventDestination& each) { return nameCell(each.name); },
                         [](const CellContext&, const EventDestination& each) {
                             return SortKey{.text = each.name};
                         }},
                        {{"Takes", -4},
                         [](const CellContext&, const EventDestination& each) {
                             return Cell{qt(describe(each.filter)), Tone::Muted};
                         }},
                        {{"Waiting", 8, true},
                         [](const CellContext&, const EventDestination& each) {
                             return Cell{QString::number(each.progress.waiting)};
                         }},
                        {{"Dropped", 8, true},
                         [](const CellContext&, const EventDestination& each) {
                             return Cell{QString::number(each.progress.dropped),
                                         each.progress.dropped > 0 ? Tone::Danger : Tone::Muted};
                         }},
                        {{"Now", -5},
                         [](const CellContext& cells, const EventDestination& each) {
                             return each.failingSince
                                        ? Cell{qt(fmt::format("Failing for {}: {}",
                                                              describe(cells.now - *each.failingSince),
                                                              each.progress.fault)),
                                               Tone::Danger}
                                    : each.missingSince
                                        ? Cell{"Not in the scheduler's headgate.toml", Tone::Warning}
                                        : Cell{each.progress.waiting > 0 ? "Sending" : "Nothing waits",
                                               Tone::Muted};
                         }}},
            .showsPast = false};
}

ListModel<EventAttempt>::Spec attemptTable() {
    return {.columns = {{{"Tried", 12, true},
                         [](const CellContext& cells, const EventAttempt& each) {
                             return timeCell(each.at, cells.now);
                         }},
                        {{"Type", 20},
                         [](const CellContext&, const EventAttempt& each) {
                             return Cell{qt(nameOf(each.event.type))};
                         }},
                        {{"Site · branch", -3},
                         [](const CellContext&, const EventAttempt& each) {
                             return nameCell(each.event.site,
                                             each.event.branch.empty() ? "" : " · " + each.event.branch);
                         }},
                        {{"Answer", -4},
                         [](const CellContext&, const EventAttempt& each) {
                             return Cell{.text = qt(each.answer),
                                         .dot = each.delivered ? Tone::Good : Tone::Danger};
                         }},
                        {{"Event", -3},
                         [](const CellContext&, const EventAttempt& each) {
                             return Cell{qt(each.event.key), Tone::Muted};
                         }}},
            .sortColumn = -1,
            .nameOf = [](const EventAttempt& each) { return each.event.key; }};
}

} // namespace headgate
