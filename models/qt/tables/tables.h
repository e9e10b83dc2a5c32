#pragma once

#include "models/core/insight/approval_views.h"
#include "models/core/insight/variable_views.h"
#include "models/qt/tables/list_model.h"
#include "models/qt/tables/live_model.h"

namespace headgate {

// The console's tables. Each column is declared once, in the file of its kind of row.

TableSpec<Build> buildTable();
TableSpec<Build> waitingTable();
/// Whether a build has a row in that table: it waits, and is the first of those that wait alike, or one of
/// few.
bool standsForItsWait(const CellContext& cells, const Build& build);

TableSpec<Site> siteTable();

TableSpec<Build> siteHistoryTable();
/// Both tables of environments have their verdicts in this column, which is hidden while no check is defined.
constexpr int verdictColumn = 3;
TableSpec<Environment> branchTable();
TableSpec<Environment> environmentTable();
TableSpec<Rollout> rolloutTable();
TableSpec<RolloutTarget> targetTable();
TableSpec<App> appTable();
TableSpec<Instance> instanceTable();

TableSpec<Control> controlTable();
TableSpec<Window> windowTable();
TableSpec<AuditEntry> auditTable();
TableSpec<PassRun> passRunTable();
/// With `site`, which must outlive the table, each row says what came of the push on that site.
TableSpec<Delivery> deliveryTable(const SiteId* site = nullptr);
/// Returns the subject and author of a delivery's commit, if they are still known.
CommitFacts factsOf(const State& state, const Delivery& delivery);
TableSpec<Token> tokenTable();

struct UsageShare : UsageRow {
    double share = 0; ///< Of all builder time.
};

ListModel<PressureRow>::Spec pressureTable();
ListModel<TeamView>::Spec teamTable();
ListModel<UsageShare>::Spec usageTable();
ListModel<LimitKey>::Spec ownLimitTable();
ListModel<VariableView>::Spec variableTable();
ListModel<ApprovalView>::Spec approvalTable();
TableSpec<EventDestination> destinationTable();
ListModel<EventAttempt>::Spec attemptTable();

/// What holds a waiting build, or how any other stands, in a line.
Cell statusOf(const CellContext& cells, const Build& build);
Tone toneOf(const Rollout& rollout, TargetState state);
Tone toneOf(RolloutState state);

/// When a waiting build is expected to start.
Cell estimateOf(const CellContext& cells, const Build& build);

template <class Row>
SortKey byId(const CellContext& /*cells*/, const Row& row) {
    return {row.id.value};
}

/// Lets a column give way in a narrow table.
template <class Row>
Column<Row> dispensable(Column<Row> column) {
    column.look.dispensable = true;
    return column;
}

inline SortKey timeKey(std::optional<Time> time) {
    return {time.value_or(Time()).time_since_epoch().count()};
}

} // namespace headgate
