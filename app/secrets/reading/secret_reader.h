#pragma once

#include "models/ports/config.h"
#include "models/ports/keychain.h"

#include <filesystem>
#include <map>

namespace headgate {

/// Fetches secrets from where the configuration says they are. An error never holds the secret.
struct SecretReader {
    std::filesystem::path folder; ///< Relative files and commands are taken to be here.
    Keychain* keychain = nullptr; ///< Null in a program without a desktop.

    /// `key` names the secret. A command may block for 20 s.
    Result<std::string> read(const SecretSource& source, const std::string& key) const;
};

/// What a command prints, if it succeeds within 20 s.
Result<std::string> outputOf(const std::vector<std::string>& command, const std::filesystem::path& folder,
                             const std::map<std::string, std::string>& variables = {});

} // namespace headgate
