#pragma once

#include "app/checks/check_runner.h"
#include "models/ports/operations.h"

#include <QThread>

namespace headgate {

/// While this process leads, runs the checks of headgate.toml and tells the engine what they saw. It has a
/// thread of its own, so that no site can slow a build.
class CheckHost final : public Observer {
public:
    CheckHost(SecretReader secrets, Candidate self, std::function<Config()> config);
    ~CheckHost() override;

    /// Before the engine starts.
    void start(Operations& operations);
    /// After the engine has stopped, and before it is destroyed.
    void finish();

    void connected(const Identity& /*identity*/) override {}

    void updated(const std::shared_ptr<const Update>& update, const State& state) override;
    void lost(const std::string& why) override;

private:
    /// Calls off every look, takes the configuration as it is now, and asks the engine what is due.
    void restart(bool leading);
    /// Runs on the engine's thread.
    void pass(const State& state, Time now, const auto& assessments);

    template <class Work>
    void post(Work work, Qt::ConnectionType type = Qt::QueuedConnection) {
        QMetaObject::invokeMethod(&anchor_, std::move(work), type);
    }

    SecretReader secrets_;
    Candidate self_;
    std::function<Config()> config_;
    Operations* operations_ = nullptr;
    bool toldLeading_ = false; ///< Used only on the engine's thread.

    // Used only on the checks' thread.
    bool leading_ = false;
    bool needsRestart_ = false;
    std::vector<ServiceConfig> configured_;
    std::optional<CheckRunner> runner_;
    QTimer* review_ = nullptr;

    QThread thread_;
    QObject anchor_;
};

} // namespace headgate
