#pragma once

#include "app/backends/driver.h"
#include "app/os/home.h"
#include "app/runner/hand_off_folder.h"
#include "models/ports/logs.h"

#include <QDeadlineTimer>
#include <QProcessEnvironment>
#include <QTimer>

#include <set>

namespace headgate {

/// Runs each build as a child of a headgate-runner, and learns its fate from its HandOffFolder.
class CommandDriver final : public Driver {
public:
    /// `secretVariables` are kept from builds. The set is read again at each configure().
    CommandDriver(Home home, std::string node, const std::set<std::string>& secretVariables, LogSink& logs,
                  Sink sink);

    void configure(const ServiceConfig* config, const Config& whole) override;
    [[nodiscard]] std::string fault() const override;
    void follow(const Job& job) override;
    void drop(BuildId build) override;

private:
    struct Followed {
        Job job;
        HandOffFolder handOff;
        QDeadlineTimer claimBy; ///< Until then the runner that we launched may still make its claim.
        std::string launchFault;
        bool neverLaunched = false;
        bool seenRunning = false;
        bool seenAsking = false;
        bool logFinished = false;
        bool over = false;
    };

    [[nodiscard]] Result<> launch(const Job& job, const HandOffFolder& handOff) const;
    void poll();
    std::optional<Report> look(Followed& followed);

    Home home_;
    std::string node_;
    const std::set<std::string>& secretVariables_;
    LogSink& logs_;
    Sink sink_;
    std::optional<ServiceConfig> config_;
    QProcessEnvironment environment_;
    std::map<BuildId, Followed> followed_;
    QTimer timer_;
};

/// The program of a command back end, as an absolute path, or why it or that of its publish step cannot be
/// run.
Result<std::filesystem::path> findProgram(const Home& home, const ServiceConfig& config);

} // namespace headgate
