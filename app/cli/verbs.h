#pragma once

namespace headgate::cli {

class Shell;

// Each group of verbs has a file of its own.

void addServeVerbs(Shell& shell);
void addBuildVerbs(Shell& shell);
void addSiteVerbs(Shell& shell);
void addLimitVerbs(Shell& shell);
void addControlVerbs(Shell& shell);
void addPassVerbs(Shell& shell);
void addFleetVerbs(Shell& shell);
void addReleaseVerbs(Shell& shell);
void addTeamVerbs(Shell& shell);
void addSimulateVerb(Shell& shell);
void addAccessVerbs(Shell& shell);
void addUpkeepVerbs(Shell& shell);
void addManualVerbs(Shell& shell);

} // namespace headgate::cli
