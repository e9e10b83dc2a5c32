#pragma once

#include "ui/pages/page.h"

namespace headgate::ui {

// Each page has a file of its own.
Page* makeOverviewPage(ConsoleContext& context);
Page* makeBuildsPage(ConsoleContext& context);
Page* makeSitesPage(ConsoleContext& context);
Page* makeFleetPage(ConsoleContext& context); ///< It is a tab of the Sites page.
Page* makeSitePage(ConsoleContext& context);
Page* makeVariablesPage(ConsoleContext& context);
Page* makeRolloutsPage(ConsoleContext& context);
Page* makeGatesPage(ConsoleContext& context);
Page* makePoolsPage(ConsoleContext& context);
Page* makeControlsPage(ConsoleContext& context);
Page* makeUsagePage(ConsoleContext& context);
Page* makeWhatIfPage(ConsoleContext& context);
Page* makeActivityPage(ConsoleContext& context);
Page* makeEventsPage(ConsoleContext& context); ///< It is a tab of the Activity page.
Page* makeApprovalsPage(ConsoleContext& context);
Page* makeSettingsPage(ConsoleContext& context);

} // namespace headgate::ui
