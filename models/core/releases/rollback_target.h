#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// The commit that a rollback goes to if it names no build: that of the newest deployment of another commit
/// that has not itself been rolled back. If a later deploy of a third commit may have changed the site,
/// either could be meant, and it refuses. With nowhere else to go after such a deploy, it is the live commit.
Result<std::string> defaultRollbackTarget(const Context& context, const Site& site,
                                          const std::string& branch);

} // namespace headgate
