#pragma once

#include "models/core/insight/cause_views.h"
#include "models/core/insight/commit_ways.h"
#include "models/core/insight/handover.h"
#include "models/qt/tables/list_model.h"

namespace headgate {

/// A cause with its place among the series of the chart.
struct ChartedCause : CauseView {
    std::size_t series = 0;
};

/// An item of the hand-over, or the heading of one of its parts.
struct HandoverRow : HandoverItem {
    bool heading = false;
};

ListModel<ChartedCause>::Spec causeTable();
ListModel<EndedBuild>::Spec failureTable();
ListModel<TroubleView>::Spec troubleTable();
ListModel<CommitWay>::Spec wayTable();
ListModel<HandoverRow>::Spec handoverTable();

} // namespace headgate
