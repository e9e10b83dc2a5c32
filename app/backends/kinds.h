#pragma once

#include "app/backends/driver.h"
#include "app/os/home.h"
#include "app/secrets/reading/secret_reader.h"
#include "models/ports/import.h"
#include "models/ports/logs.h"

namespace headgate {

/// What a driver may need. The references outlive it.
struct DriverParts {
    Home home;
    std::string node;
    SecretReader secrets;
    DriverTimings timings;
    const SendPermit& permit;
    const std::set<std::string>& secretVariables; ///< To be kept from builds.
    LogSink& logs;
    Sink sink;
};

/// One configured back end, to be contacted once, outside any scheduler.
struct Contact {
    Home home;
    SecretReader secrets;
    ServiceConfig config;
    std::string token; ///< If given, it is used instead of the configured one.
};

/// All that the rest of Headgate knows of one kind of back end.
struct BackendKind {
    KindForm form;
    std::unique_ptr<Driver> (*makeDriver)(const DriverParts&);
    /// The connection test of `doctor` and of Settings. It blocks, changes nothing, and says what it found.
    Result<std::string> (*check)(const Contact&);
    bool checkIsLocal = false; ///< It asks nobody, so a back end that fails it is not even saved.
    /// Its projects as sites or, given an app, as its instances. It blocks.
    Result<Import> (*readProjects)(const Contact&, const std::string& app) = nullptr;
    /// Checks that its keys fit together.
    Result<> (*validate)(const ServiceConfig&) = nullptr;
};

const std::vector<BackendKind>& backendKinds();

/// Null if there is none of that name.
const BackendKind* backendKindNamed(std::string_view name);

std::vector<KindForm> backendForms();

} // namespace headgate
