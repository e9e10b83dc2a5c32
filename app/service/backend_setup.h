#pragma once

#include "app/os/home.h"
#include "models/ports/config.h"

namespace headgate {

/// Checks a back end as far as can be done without asking anyone.
Result<> checkLocally(const Home& home, const ServiceConfig& backend);

/// Checks a back end as far as can be done without running it, and writes it to headgate.toml.
Result<> saveBackend(const Home& home, const ServiceConfig& backend);

/// The command back end that runs `commandLine` and then, if given, `publishLine`: the one that does so
/// already, or a new one, not yet saved, named after `site`. A relative program is taken to be in
/// `workingFolder`.
Result<ServiceConfig> backendForCommand(const Home& home, std::string_view commandLine,
                                        std::string_view publishLine, std::string_view site,
                                        const std::filesystem::path& workingFolder);

} // namespace headgate
