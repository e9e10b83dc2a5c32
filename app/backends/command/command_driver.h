#pragma once

#include "app/backends/kinds.h"
#include "app/net/client/bearer_client.h"
#include "app/runner/hand_off_folder.h"

#include <QDeadlineTimer>
#include <QProcessEnvironment>
#include <QTimer>

#include <set>

namespace headgate {

/// Runs each build as a child of a headgate-runner, and learns its fate from its HandOffFolder.
class CommandDriver final : public Driver {
public:
    explicit CommandDriver(const DriverParts& parts);

    void configure(const ServiceConfig* config, const Config& whole) override;
    [[nodiscard]] std::string fault() const override;
    void follow(const Job& job) override;
    void drop(BuildId build) override;

private:
    struct Followed {
        Job job;
        HandOffFolder handOff;
        QDeadlineTimer claimBy;        ///< Until then the runner that we launched may still make its claim.
        std::optional<Report> refusal; ///< This is what to report if no runner makes that claim.
        bool neverLaunched = false;
        bool seenRunning = false;
        bool seenAsking = false;
        bool logFinished = false;
        bool postponed = false;
        bool over = false;
    };

    /// A forge's token may take a while to get.
    void launchWithToken(const Job& job);
    /// Returns a refusal if no runner was started.
    [[nodiscard]] std::optional<Report> launch(const Job& job, const HandOffFolder& handOff,
                                               const std::string& token) const;
    void poll();
    std::optional<Report> look(Followed& followed);

    Home home_;
    std::string node_;
    SecretReader secrets_;
    const std::set<std::string>& secretVariables_;
    LogSink& logs_;
    Sink sink_;
    std::optional<ServiceConfig> config_;
    Config whole_;
    mutable Result<> sandbox_; ///< This is what came of trying it last.
    mutable QDeadlineTimer trySandboxAt_;
    QProcessEnvironment environment_;
    std::map<BuildId, Followed> followed_;
    std::map<std::string, BearerClient> forgeTokens_;
    QTimer timer_;
};

} // namespace headgate
