#pragma once

#include "app/os/home.h"
#include "app/secrets/reading/secret_reader.h"
#include "models/core/commands/variable_commands.h"
#include "models/core/state/state.h"

#include <array>

namespace headgate {

/// The schedulers' key. Anyone can seal a secret to its public half, and only a scheduler can open it.
class KeyPair {
public:
    /// Reads the key from where the configuration says, or else from the data folder. With `mayMake`, one is
    /// made there if there is none. The fault is NotFound only if no key was ever set up.
    static Result<KeyPair> read(const Home& home, const Config& config, const SecretReader& secrets,
                                bool mayMake);

    /// Returns the public half, in base64.
    [[nodiscard]] std::string publicKey() const;

    /// Opens a secret. It fails for one of another key, or of another scope or name than its row has.
    [[nodiscard]] Result<std::string> open(const Variable& secret) const;

private:
    std::array<unsigned char, 32> public_{};
    std::array<unsigned char, 32> secret_{};
};

/// Checks a command's values, and turns them into secrets. `localKey` is this machine's public key, or empty.
Result<SetVariables> sealed(SetVariables command, const State& state, Time now, const Scope& confinement,
                            const std::string& localKey);

} // namespace headgate
