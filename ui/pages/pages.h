#pragma once

#include "ui/pages/page.h"

namespace headgate::ui {

// Each page has a file of its own.
Page* makeOverviewPage(Desk& desk);
Page* makeBuildsPage(Desk& desk);
Page* makeSitesPage(Desk& desk);
Page* makeGatesPage(Desk& desk);
Page* makePoolsPage(Desk& desk);
Page* makeControlsPage(Desk& desk);
Page* makeWhatIfPage(Desk& desk);
Page* makeActivityPage(Desk& desk);
Page* makeSettingsPage(Desk& desk);

} // namespace headgate::ui
