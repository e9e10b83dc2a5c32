#pragma once

#include "app/backends/driver.h"
#include "app/os/home.h"
#include "app/secrets/sealing/key_pair.h"
#include "models/ports/keychain.h"
#include "models/ports/logs.h"

#include <QDeadlineTimer>
#include <QThread>

#include <mutex>
#include <set>

namespace headgate {

/// The back ends of headgate.toml, on a thread of their own. It follows edits to the file.
class BackendHost final : public Builders {
public:
    struct Setup {
        Home home;
        std::string node;
        LogSink& logs;
        Config config;
        std::map<LimitKey, int> limits; ///< From the environment.
        Keychain* keychain = nullptr;
        DriverTimings timings;
        /// Hears the file's content twice a second, on the back ends' thread, and returns what is in effect.
        std::function<Config(Config, bool leading)> adapt = [](Config same, bool) { return same; };
        bool makesKey = false; ///< An embedded database makes its own key for secrets.
    };

    explicit BackendHost(Setup setup);
    ~BackendHost() override;

    void reportTo(Sink sink) override;
    [[nodiscard]] std::shared_ptr<const Announce> offer() const override;
    void lead(bool leading, const std::string& database) override;
    void allowSending(std::chrono::steady_clock::time_point readAt, Duration left) override;
    void follow(const Job& job) override;
    void drop(BuildId build) override;

    /// Returns the public half of this machine's key for secrets, or an empty text. From any thread.
    [[nodiscard]] std::string sealingKey() const;
    /// Returns the values of a build's secrets, so that they can be hidden. From any thread.
    [[nodiscard]] std::vector<std::string> secretsOf(const State& state, const Build& build) const;

private:
    using DriverKey = std::pair<std::string, std::string>; ///< A back end's name, and its kind.

    void reload();
    void configure();
    void publishOffer();
    void readKey();
    [[nodiscard]] Result<std::string> valueOf(const Variable& variable) const;
    [[nodiscard]] Result<> openVariables(Job& job);
    Driver& driverFor(const DriverKey& key);
    void report(Command command);

    template <class Work>
    void post(Work work, Qt::ConnectionType type = Qt::QueuedConnection) {
        QMetaObject::invokeMethod(&anchor_, std::move(work), type);
    }

    // Used only on the back ends' thread.
    Setup setup_;
    Config inEffect_;
    std::string configFault_;
    std::set<std::string> secretVariables_; ///< One stays a secret after the file has ceased to name it.
    std::optional<std::string> leadingIn_;  ///< The database, while this process leads.
    SendPermit permit_;
    std::map<DriverKey, std::unique_ptr<Driver>> drivers_;
    std::map<BuildId, Driver*> routes_;
    QDeadlineTimer readKeyAt_;
    std::string keyFault_;

    mutable std::mutex mutex_;
    Sink sink_;
    std::shared_ptr<const Announce> offer_;
    std::optional<KeyPair> key_;
    std::map<BuildId, std::vector<std::string>> secretsOfBuilds_;

    QThread thread_;
    QObject anchor_;
};

} // namespace headgate
