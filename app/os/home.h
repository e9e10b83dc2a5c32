#pragma once

#include "models/core/records/build.h"

#include <filesystem>

namespace headgate {

/// Where Headgate keeps its files on this machine.
struct Home {
    std::filesystem::path configFolder;
    std::filesystem::path dataFolder;
    bool isDemo = false;

    /// HEADGATE_HOME, or else the XDG folders.
    static Result<Home> fromEnvironment();

    static Home at(const std::filesystem::path& folder) { return {folder, folder}; }

    /// A home of its own inside this one.
    [[nodiscard]] Home demo() const { return {dataFolder / "demo", dataFolder / "demo", true}; }

    [[nodiscard]] std::filesystem::path configFile() const { return configFolder / "headgate.toml"; }

    [[nodiscard]] std::filesystem::path cluster() const { return dataFolder / "postgres"; }

    [[nodiscard]] std::filesystem::path logs() const { return dataFolder / "logs"; }

    [[nodiscard]] std::filesystem::path mirrors() const { return dataFolder / "mirrors"; }

    [[nodiscard]] std::filesystem::path caches() const { return dataFolder / "caches"; }

    /// The deploys that are kept for back ends which publish by a command.
    [[nodiscard]] std::filesystem::path kept() const { return dataFolder / "kept"; }

    [[nodiscard]] std::filesystem::path secretsKey() const { return dataFolder / "secrets.key"; }

    /// Links to the logs that the database does not have whole yet.
    [[nodiscard]] std::filesystem::path unsentLogs() const { return dataFolder / "unsent-logs"; }

    /// The latest commit that has been seen of each shared database.
    [[nodiscard]] std::filesystem::path lastSeen() const { return dataFolder / "last-seen"; }

    /// The folder of a build's latest hand-off. Build ids are unique only within one database.
    [[nodiscard]] std::filesystem::path handOffFolderOf(const std::string& database,
                                                        const Build& build) const;

    /// What tells this data folder from any other; made on first use.
    [[nodiscard]] Result<std::string> node() const;
};

} // namespace headgate
