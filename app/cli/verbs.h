#pragma once

namespace headgate::cli {

class Shell;
class OperationVerb;

/// Adds the verb of every operation that declares one.
void addOperationVerbs(Shell& shell);

// These give an operation's verb what only a terminal has use for.
void addBuildsOptions(OperationVerb& verb);
void addAuditOptions(OperationVerb& verb);
void addLogFollowing(OperationVerb& verb);
void addDrainWait(OperationVerb& verb);
void addRolloutWait(OperationVerb& verb);
void addCheckWait(OperationVerb& verb);
void addRunOptions(OperationVerb& verb);
void addValueInput(OperationVerb& verb);

/// Adds cap, gate and limit, which are shorthands for one operation.
void addLimitVerbs(Shell& shell);

// These verbs are no operations: they work on this machine, or on the database itself.
void addServeVerb(Shell& shell);
void addSimulateVerb(Shell& shell);
void addRoleVerbs(Shell& shell);
void addUpkeepVerbs(Shell& shell);
void addManualVerbs(Shell& shell);

} // namespace headgate::cli
