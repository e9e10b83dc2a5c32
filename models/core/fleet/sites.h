#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// Chooses the back end that was asked for, or else the default one, or else the only one there is.
Result<std::string> chooseBackend(const Context& context, std::string_view wanted,
                                  const LocalBackends& local);

/// Adds the site, or updates the one of that name. Returns whether anything changed.
Result<bool> saveSite(const Context& context, const SiteFields& fields, const LocalBackends& local);

/// Checks the name of a site that is about to be added.
Result<> checkNewSite(const State& state, std::string_view name);

/// Spells a repository as it is stored: "path" or "host:path". An empty text stays empty.
Result<std::string> spellRepository(const std::string& given);

} // namespace headgate
