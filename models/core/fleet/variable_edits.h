#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// Finds whom a scope names. To a confined token, another's site does not exist.
Result<VariableOwner> ownerOf(const State& state, const Scope& confinement, const VariableScope& scope);

/// Returns the scope that names a variable's owner and branches.
VariableScope scopeOf(const State& state, const Variable& variable);

/// Names a scope, as in "team parks, on pr-*".
std::string describe(const VariableScope& scope);

const Variable* variableAt(const State& state, const VariableOwner& owner, const std::string& branches,
                           const std::string& name);

/// Checks and stores the variables, and audits nothing. Returns the names of those that changed.
Result<std::vector<std::string>> storeVariables(const Context& context, const SetVariables& command);

} // namespace headgate
