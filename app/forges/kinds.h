#pragma once

#include "app/forges/forge_client.h"
#include "app/secrets/reading/secret_reader.h"

#include <memory>

namespace headgate {

std::vector<KindForm> forgeForms();

/// `token`, if given, is used instead of the configured one.
std::unique_ptr<ForgeClient> makeForgeClient(const ServiceConfig& config, const SecretReader& secrets,
                                             const std::string& token = {});

/// The connection test of `doctor` and of Settings. It blocks, and changes nothing.
Result<std::string> checkForge(const ServiceConfig& config, const SecretReader& secrets,
                               const std::string& token = {});

/// The forge as the database is to know it.
Forge describeForge(const ServiceConfig& config);

/// A repository's path below the forge's url.
Result<std::string> pathOnForge(const ServiceConfig& config, const std::string& repository);

/// How a forge's rate limits are kept to.
struct ForgePace {
    Duration poll;         ///< As configured.
    Duration betweenReads; ///< For each request.
    Duration betweenWrites;
    std::size_t writesAnHour = 0;
};

/// For a site that was not given its repository's address: the one on its forge, or else the usual one on its
/// host. Empty if it has neither.
std::string cloneAddressOf(const Config& config, const std::string& forge, const std::string& repository);

ForgePace paceOf(const ServiceConfig& config);

} // namespace headgate
