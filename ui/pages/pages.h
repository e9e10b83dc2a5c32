#pragma once

#include "ui/pages/page.h"

namespace headgate::ui {

// Each page has a file of its own.
Page* makeOverviewPage(ConsoleContext& context);
Page* makeBuildsPage(ConsoleContext& context);
Page* makeSitesPage(ConsoleContext& context);
Page* makeFleetPage(ConsoleContext& context); ///< It is the first tab of the Fleet page.
Page* makeSitePage(ConsoleContext& context);
Page* makeVariablesPage(ConsoleContext& context);
Page* makeRolloutsPage(ConsoleContext& context);
Page* makeFailuresPage(ConsoleContext& context);
Page* makeTroublesPage(ConsoleContext& context);
Page* makeTracePage(ConsoleContext& context);
Page* makeSummaryPage(ConsoleContext& context); ///< It is the first tab of Hand-over.
Page* makeGatesPage(ConsoleContext& context);
Page* makePoolsPage(ConsoleContext& context);
Page* makeControlsPage(ConsoleContext& context);
Page* makeUsagePage(ConsoleContext& context);
Page* makeWhatIfPage(ConsoleContext& context);
Page* makeActivityPage(ConsoleContext& context);
Page* makeEventsPage(ConsoleContext& context);    ///< It is a tab of the Activity page.
Page* makeApprovalsPage(ConsoleContext& context); ///< It is a tab of the Fleet page.
Page* makeSettingsPage(ConsoleContext& context);

/// Makes one entry of the navigation out of several pages. Each has a tab while it is listed.
Page* makeTabbedPage(ConsoleContext& context, const QString& name, const QString& title,
                     const QList<Page*>& pages);

} // namespace headgate::ui
