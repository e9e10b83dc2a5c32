#pragma once

#include "models/core/base/enums.h"
#include "models/ports/endpoint.h"

#include <optional>
#include <string>
#include <vector>

namespace headgate {

enum class BackendKind { Command, Http, Lagoon };

constexpr auto enumNames(BackendKind) {
    return spelled("command", "http", "lagoon");
}

/// Where a secret is found. The file names the place, and never holds the secret itself.
struct SecretSource {
    std::string variable;
    std::string file;
    std::vector<std::string> command;
    bool keychain = false;

    [[nodiscard]] bool empty() const { return *this == SecretSource{}; }

    bool operator==(const SecretSource&) const = default;
};

struct BackendConfig {
    std::string name;
    BackendKind kind = BackendKind::Command;
    std::optional<int> cap;

    std::vector<std::string> run; ///< command
    std::string directory;        ///< command; relative to the configuration's folder

    std::string url;    ///< http, lagoon
    SecretSource token; ///< http, lagoon

    bool watchOnly = false;        ///< lagoon: count its deployments, and never change anything there
    std::string gitUrl;            ///< lagoon: of new pool projects; {app} stands for the app's name
    std::optional<int> kubernetes; ///< lagoon: the deploy target of new pool projects

    bool operator==(const BackendConfig&) const = default;
};

/// A shared database that the console can connect to. Its password is in the keychain.
struct DatabaseProfile {
    std::string name;
    std::string url;
    bool schedule = false;
    bool passwordInKeychain = false;

    bool operator==(const DatabaseProfile&) const = default;
};

/// The content of headgate.toml.
struct Config {
    std::string environment; ///< What the console calls this installation.
    std::vector<BackendConfig> backends;
    std::vector<DatabaseProfile> databases;
    std::string listen;
    std::string publicUrl;
    SecretSource webhookSecret{.variable = "HEADGATE_WEBHOOK_SECRET"};
    SecretSource alertUrl{.variable = "HEADGATE_ALERT_URL"};

    [[nodiscard]] const BackendConfig* backend(std::string_view name) const {
        for (const BackendConfig& config : backends) {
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

    [[nodiscard]] std::vector<std::string> backendNames() const {
        std::vector<std::string> names;
        names.reserve(backends.size());
        for (const BackendConfig& config : backends) {
            names.push_back(config.name);
        }
        return names;
    }

    bool operator==(const Config&) const = default;
};

} // namespace headgate
