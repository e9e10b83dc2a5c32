#pragma once

#include "models/core/commands/context.h"

namespace headgate {

// These checks decide what a token may do. Nothing is granted that a declaration does not name.

/// Whether the token's role lets it call an operation at all. That needs no state, so the API asks first.
Result<> checkRights(const Token& token, const Rights& rights);

/// Refuses a command that the actor's token may not send, or not with these values.
Result<> checkAccess(const Context& context, const Command& command);

// The rest is for the permit() of each command. To a confined token, what is not its own does not exist.

/// `what` completes "A token that is confined to team parks cannot ...".
tl::unexpected<Error> refuseConfined(const Context& context, std::string_view what);

Result<> checkOwnScope(const Context& context, const Scope& scope);
Result<> checkOwnBuilds(const Context& context, const std::vector<BuildId>& builds,
                        const BuildCriteria& criteria);
/// The token must have put the control in force, or have started the rollout that it holds.
Result<> checkOwnControl(const Context& context, ControlId id);

/// Whether the token may name a control or a window. It may name one that it put on its own team even after a
/// site that is not its own has come into that team through its name.
bool maySee(const Context& context, const Scope& scope, const std::string& owner);

} // namespace headgate
