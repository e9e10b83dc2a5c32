#pragma once

#include "models/core/base/enums.h"
#include "models/core/commands/declaration.h"
#include "models/core/records/event.h"
#include "models/ports/endpoint.h"
#include "models/ports/service_config.h"

#include <optional>
#include <string>
#include <vector>

namespace headgate {

/// A shared database that the console can connect to. Its password is in the keychain.
struct DatabaseProfile {
    std::string name;
    std::string url;
    bool schedule = false;
    bool passwordInKeychain = false;

    bool operator==(const DatabaseProfile&) const = default;
};

/// A destination of events.
struct EventsConfig {
    std::string name;
    EventFilter filter;
    std::string url; ///< An address that is itself a secret comes from `urlSource` instead.
    SecretSource urlSource;
    SecretSource secret;

    bool operator==(const EventsConfig&) const = default;
};

/// The content of headgate.toml.
struct Config {
    std::string environment; ///< What the console calls this installation.
    std::string defaultBackend;
    std::vector<ServiceConfig> backends;
    std::vector<ServiceConfig> forges;
    std::vector<ServiceConfig> checks;
    std::vector<EventsConfig> events;
    std::vector<DatabaseProfile> databases;
    std::string listen;
    std::string publicUrl;
    SecretSource webhookSecret{.variable = "HEADGATE_WEBHOOK_SECRET"};
    SecretSource alertUrl{.variable = "HEADGATE_ALERT_URL"};
    SecretSource secretsKey; ///< If this is empty, the key is in the data folder.

    [[nodiscard]] const ServiceConfig* backend(std::string_view name) const {
        for (const ServiceConfig& config : backends) {
            if (config.name == name) {
                return &config;
            }
        }
        return nullptr;
    }

    /// Where others reach the HTTP server, without a final slash; empty if there is none.
    [[nodiscard]] std::string address() const {
        if (!publicUrl.empty() || listen.empty()) {
            return publicUrl.substr(0, publicUrl.find_last_not_of('/') + 1);
        }
        return "http://" + Endpoint::parse(listen).value_or(Endpoint{}).reachable();
    }

    /// Returns the places of all its secrets.
    [[nodiscard]] std::vector<SecretSource> secrets() const {
        std::vector sources{webhookSecret, alertUrl, secretsKey};
        for (const auto* services : {&backends, &forges, &checks}) {
            for (const ServiceConfig& service : *services) {
                sources.push_back(service.token());
            }
        }
        for (const EventsConfig& each : events) {
            sources.insert(sources.end(), {each.urlSource, each.secret});
        }
        return sources;
    }

    [[nodiscard]] LocalBackends localBackends() const {
        LocalBackends local{.byDefault = defaultBackend};
        for (const ServiceConfig& config : backends) {
            local.names.push_back(config.name);
            local.variables[config.name] = config.words("site_variables");
            if (config.publishes()) {
                local.publishers.push_back(config.name);
            }
        }
        return local;
    }

    bool operator==(const Config&) const = default;
};

} // namespace headgate
