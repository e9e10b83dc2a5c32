#pragma once

#include "models/ports/keychain.h"

#include <QObject>

#include <map>
#include <mutex>

namespace headgate {

/// The desktop's keyring, through QtKeychain. A secret that it cannot give is asked of the user and kept in
/// memory. It is never written back unasked: a locked keyring says "not found" of a secret that it has.
class DesktopKeychain final : public QObject, public Keychain {
public:
    using Answer = std::function<void(std::optional<std::string>)>;
    using BuildRequest = std::function<void(const std::string& key, const std::string& why, Answer answer)>;

    /// `space` keeps apart the secrets of different configuration folders.
    DesktopKeychain(std::string space, BuildRequest ask) : space_(std::move(space)), ask_(std::move(ask)) {}

    Result<std::string> lookUp(const std::string& key) override;
    Result<std::string> lookUpQuietly(const std::string& key) override;
    void store(const std::string& key, const std::string& secret,
               std::function<void(Result<>)> done) override;

    /// On the GUI thread. `done` gets none if the user declines.
    void fetch(const std::string& key, const Answer& done = {});

private:
    struct Entry {
        std::optional<std::string> secret;
        bool fetching = false;
        bool wanted = false; ///< Someone needs it, so the user is asked if the keyring lacks it.
        bool triedQuietly = false;
        std::vector<Answer> waiting;
    };

    void settle(const std::string& key, const std::optional<std::string>& secret);
    [[nodiscard]] QString nameOf(const std::string& key) const;

    std::string space_;
    BuildRequest ask_;
    std::mutex mutex_;
    std::map<std::string, Entry> entries_;
};

} // namespace headgate
