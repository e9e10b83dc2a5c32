#pragma once

#include "models/simulation/replay.h"
#include "ui/context/console_context.h"

namespace headgate::ui {

// Each of these opens a dialog and returns at once: there are no nested event loops.

// build_dialogs.cpp
void openRequestBuild(ConsoleContext& context, const std::vector<std::string>& sites);
void openStartNow(ConsoleContext& context, const std::vector<Build>& builds);
void openCancel(ConsoleContext& context, const std::vector<Build>& builds);
void openReleaseSlot(ConsoleContext& context, const std::vector<Build>& builds);
std::vector<BuildId> idsOf(const std::vector<Build>& builds);

// site_dialogs.cpp; a null site adds one
void openSite(ConsoleContext& context, const Site* site);
void openRenameSite(ConsoleContext& context, const std::string& site);
void openRemoveSite(ConsoleContext& context, const std::string& site);

// limit_dialog.cpp; a site without a name is asked for
void openLimit(ConsoleContext& context, LimitKind limitKind, const std::vector<Scope>& scopes,
               bool temporary = false);

// control_dialogs.cpp
void openPause(ConsoleContext& context, const std::vector<Scope>& scopes);
void openDrain(ConsoleContext& context, const std::vector<Scope>& scopes, bool backlog = false);
void openResume(ConsoleContext& context, const std::vector<Scope>& scopes);
void openEnd(ConsoleContext& context, const std::vector<Control>& controls);
void openExtend(ConsoleContext& context, const std::vector<Control>& controls);

// window_dialogs.cpp
void openAddWindow(ConsoleContext& context, const Scope& scope);
void openEditWindow(ConsoleContext& context, const Window& window);
void openRemoveWindows(ConsoleContext& context, const std::vector<Window>& windows);

// pass_dialogs.cpp
void openRunPass(ConsoleContext& context, Pass pass);
void openSchedule(ConsoleContext& context, Pass pass);

// fleet_dialogs.cpp; a null app adds one
void openApp(ConsoleContext& context, const App* app);
void openClaim(ConsoleContext& context, const App& app);
void openTrial(ConsoleContext& context, const InstanceView& view);
void openRemoveInstances(ConsoleContext& context, const std::vector<InstanceView>& instances);

void openRetireApp(ConsoleContext& context, const App& app);

// release_dialogs.cpp; without a branch, the site's production branch is offered
void openRollback(ConsoleContext& context, const Site& site, const std::string& branch = {});
void openStartRollout(ConsoleContext& context, const Selection& selection, bool outdated = false);
void openSteerRollout(ConsoleContext& context, RolloutId rollout, RolloutAction action);

// environment_dialogs.cpp
void openRollbacks(ConsoleContext& context, const Selection& selection);
void openRollbackFrom(ConsoleContext& context, const std::string& commit);
void openTearDown(ConsoleContext& context, const std::vector<Id<Environment>>& environments);

// approval_dialog.cpp
void openApprove(ConsoleContext& context, const ApprovalView& view);

// hook_dialogs.cpp
void openCreateHook(ConsoleContext& context, const Site& site, const std::string& branch);
void openRevokeHook(ConsoleContext& context, const Site& site);

// variable_dialogs.cpp
void openSetVariable(ConsoleContext& context, const Selection& selection);
void openImportVariables(ConsoleContext& context, const Selection& selection);
void openUnsetVariables(ConsoleContext& context, const std::vector<VariableView>& variables);

// import_dialog.cpp; rows that are given stand in for a file
void openImport(ConsoleContext& context, ImportKind kind, std::shared_ptr<const Import> rows = {});

// export_dialogs.cpp
void openExportBuilds(ConsoleContext& context, std::vector<BuildId> listed, const BuildQuery& finished);
void openExportSettings(ConsoleContext& context);
void openApply(ConsoleContext& context);
void openExportUsage(ConsoleContext& context, const std::vector<UsageRow>& rows, UsageBy by);
void openExportTimeline(ConsoleContext& context, std::optional<std::pair<Time, Time>> given = {});

// what_if_dialogs.cpp
void openRecommendation(ConsoleContext& context, const Recommendation& recommendation,
                        const BuildersNeeded& builders,
                        const std::function<void(const Recommendation::Trial&)>& use);
void openApplyLimits(ConsoleContext& context, const std::map<LimitKey, int>& limits);

// incident_dialogs.cpp
void openRetryCause(ConsoleContext& context, const ChosenCause& cause, bool oneFirst);
void openSnooze(ConsoleContext& context, const TroubleView& trouble);
void openLeaveNote(ConsoleContext& context);

// many_sites_dialog.cpp
void openEditSites(ConsoleContext& context, const std::vector<std::string>& sites);

// help_dialog.cpp; `page` is the object name of the page to explain
void openHelp(ConsoleContext& context, const QString& page, const QString& title);

// palette.cpp
void openPalette(ConsoleContext& context);

} // namespace headgate::ui
