#pragma once

#include "app/os/home.h"
#include "models/ports/config.h"

namespace headgate {

/// Checks a back end as far as can be done without asking anyone.
Result<> checkLocally(const Home& home, const ServiceConfig& backend);

/// Checks a back end as far as can be done without running it, and writes it to headgate.toml.
Result<> saveBackend(const Home& home, const ServiceConfig& backend);

/// Returns the command back end that is set up so: the one that is already, or a new one, not yet saved, that
/// is named after `site`.
Result<ServiceConfig> backendForCommand(const Home& home, const CommandSetup& setup, std::string_view site);

} // namespace headgate
