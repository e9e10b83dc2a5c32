#pragma once

#include "models/simulation/replay.h"
#include "ui/context/console_context.h"

namespace headgate::ui {

// Each of these opens a dialog and returns at once: there are no nested event loops.

// build_dialogs.cpp
void openRequestBuild(Desk& desk, const std::vector<std::string>& sites);
void openStartNow(Desk& desk, const std::vector<Build>& builds);
void openCancel(Desk& desk, const std::vector<Build>& builds);
void openReleaseSlot(Desk& desk, const std::vector<Build>& builds);
std::vector<BuildId> idsOf(const std::vector<Build>& builds);

// site_dialogs.cpp; a null site adds one
void openSite(Desk& desk, const Site* site);
void openRemoveSite(Desk& desk, const std::string& site);

// limit_dialog.cpp; a site without a name is asked for
void openLimit(Desk& desk, Knob knob, const std::vector<Scope>& scopes, bool temporary = false);

// control_dialogs.cpp
void openPause(Desk& desk, const std::vector<Scope>& scopes, const QString& reason = {});
void openDrain(Desk& desk, const std::vector<Scope>& scopes, bool backlog = false);
void openResume(Desk& desk, const std::vector<Scope>& scopes);
void openEnd(Desk& desk, const std::vector<Control>& controls);
void openExtend(Desk& desk, const std::vector<Control>& controls);

// pass_dialogs.cpp
void openRunPass(Desk& desk, Pass pass);
void openSchedule(Desk& desk, Pass pass);

// fleet_dialogs.cpp; a null app adds one
void openApp(Desk& desk, const App* app);
void openClaim(Desk& desk, const App& app);
void openRemoveInstances(Desk& desk, const std::vector<InstanceView>& instances);

// import_dialog.cpp; rows that are given stand in for a file
void openImport(Desk& desk, ImportKind kind, std::shared_ptr<const Import> rows = {});

// export_dialogs.cpp
void openExportBuilds(Desk& desk, std::vector<BuildId> live, std::vector<Build> past);
void openExportTimeline(Desk& desk);

// what_if_dialogs.cpp
void openRecommendation(Desk& desk, const Recommendation& recommendation,
                        const std::function<void(int cap, std::optional<int> keepFree)>& use);
void openApplyLimits(Desk& desk, const std::map<LimitKey, int>& limits);

// palette.cpp
void openPalette(Desk& desk);

} // namespace headgate::ui
