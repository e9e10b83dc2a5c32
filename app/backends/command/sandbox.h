#pragma once

#include "app/os/home.h"
#include "models/ports/config.h"

#include <QProcessEnvironment>

namespace headgate {

/// Whether a back end's builds run in a sandbox.
inline bool isSandboxed(const ServiceConfig& backend) {
    return backend.flag("checkout") && backend.isSwitchedOn("sandbox");
}

/// Returns bubblewrap and the options that all builds of a back end share. They show the system read-only,
/// and nothing of Headgate's. Of `inherited`, only PATH, the locale and the back end's `pass_env` are passed
/// on.
std::vector<std::string> sandboxFor(const Home& home, const ServiceConfig& backend, const Config& whole,
                                    const QProcessEnvironment& inherited);

/// Tries a sandbox out. The refusal gives the cause and the choices.
Result<> trySandbox(const Home& home, const ServiceConfig& backend);

} // namespace headgate
