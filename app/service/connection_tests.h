#pragma once

#include "app/secrets/reading/secret_reader.h"
#include "app/service/installation.h"
#include "models/ports/import.h"

namespace headgate {

// The connection tests of the Settings page and of `headgate doctor`. Each blocks, and says what it found or
// what to mend.

/// A token that is given is used instead of the configured one.
Result<std::string> checkBackend(const Home& home, const SecretReader& secrets, const ServiceConfig& backend,
                                 const std::string& token = {});
Result<std::string> checkDatabase(const Database& database);
/// Sends a signed ping to the address that forges are given. It is listed among the deliveries.
Result<std::string> checkWebhooks(const Config& config, const SecretReader& secrets);
Result<std::string> checkToken(const Config& config, const std::string& token);

/// A back end's projects as sites or, given an app, as its instances.
Result<Import> readProjects(const Home& home, const Config& config, const SecretReader& secrets,
                            const std::string& backend, const std::string& app);

} // namespace headgate
