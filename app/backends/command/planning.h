#pragma once

#include "app/os/home.h"
#include "app/runner/plan.h"
#include "models/ports/builders.h"
#include "models/ports/config.h"

#include <QProcessEnvironment>

namespace headgate {

/// Works out what a runner is to do for a job. `environment` is the runner's. With Fault::Invalid the build
/// can never run, and with any other it should wait.
Result<Plan> planFor(const Job& job, const Home& home, const ServiceConfig& backend, const Config& whole,
                     QProcessEnvironment environment, const std::string& forgeToken);

/// Checks that the keys of a command back end fit together.
Result<> validateCommand(const ServiceConfig& backend);

/// Says what this machine lacks for a back end's builds, or else what they will run. It does not try the
/// sandbox.
Result<std::string> checkTools(const Home& home, const ServiceConfig& backend);

} // namespace headgate
