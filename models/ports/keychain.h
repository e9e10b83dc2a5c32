#pragma once

#include "models/core/base/result.h"

#include <functional>

namespace headgate {

/// The desktop's store of secrets. Only the console has one.
class Keychain {
public:
    virtual ~Keychain() = default;

    /// From any thread, without blocking. A secret that is not in memory yet is fetched, or asked of the
    /// user, for a later call to find.
    virtual Result<std::string> lookUp(const std::string& key) = 0;

    /// The same for a secret that nobody has asked for: the user is not asked to type it.
    virtual Result<std::string> lookUpQuietly(const std::string& key) = 0;

    /// From the GUI thread, where `done` runs too. If this fails, the secret still serves until the program
    /// ends.
    virtual void store(const std::string& key, const std::string& secret,
                       std::function<void(Result<>)> done) = 0;
};

// The keys, which also tell a user what is being asked for.
inline std::string backendKey(const std::string& name) {
    return "token of back end " + name;
}

inline std::string forgeKey(const std::string& name) {
    return "token of forge " + name;
}

inline std::string checkKey(const std::string& name) {
    return "token of check " + name;
}

inline std::string databaseKey(const std::string& name) {
    return "password of database " + name;
}

inline const std::string webhookKey = "webhook secret";
inline const std::string alertKey = "address for alerts";
inline const std::string secretsKeyName = "key for secrets";

} // namespace headgate
