#include "models/core/base/commits.h"
#include "models/qt/tables/tables.h"

namespace headgate {

ListModel<ApprovalView>::Spec approvalTable() {
    return {
        .columns = {{{"Site · branch", -3},
                     [](const CellContext&, const ApprovalView& view) {
                         return nameCell(view.site, " · " + view.branch);
                     }},
                    {{"Commit", -5},
                     [](const CellContext&, const ApprovalView& view) {
                         return Cell{qt(shortCommit(view.commit) + "  " + view.facts.subject)};
                     }},
                    {{"Author", -2},
                     [](const CellContext&, const ApprovalView& view) {
                         return Cell{qt(view.facts.author)};
                     }},
                    {{"Requested", 12, true},
                     [](const CellContext& cells, const ApprovalView& view) {
                         return timeCell(view.requestedAt, cells.now);
                     }},
                    {{"Live", 9},
                     [](const CellContext&, const ApprovalView& view) {
                         return Cell{qt(shortCommit(view.liveCommit, "nothing")), Tone::Muted};
                     }},
                    {{"Also", -4},
                     [](const CellContext&, const ApprovalView& view) {
                         return Cell{qt(view.ofFork ? "From a fork" : view.alsoNeeds), Tone::Warning};
                     }}},
        .sortColumn = -1,
        .nameOf = [](const ApprovalView& view) { return view.site + ' ' + view.branch + ' ' + view.commit; }};
}

} // namespace headgate
