#pragma once

#include "models/core/checks/subjects.h"
#include "models/core/cycle/cycle.h"
#include "models/core/insight/views.h"
#include "models/ports/config.h"
#include "models/ports/glance.h"
#include "models/ports/history.h"
#include "models/ports/import.h"
#include "models/ports/logs.h"

#include <functional>

namespace headgate {

/// The machine that the console runs on: its configuration, logs and files. These calls block, so the
/// console makes them off the GUI thread.
class Workstation {
public:
    virtual ~Workstation() = default;

    // These four do not block.
    [[nodiscard]] virtual std::vector<KindForm> forgeForms() const = 0;
    [[nodiscard]] virtual std::vector<KindForm> backendForms() const = 0;
    [[nodiscard]] virtual std::vector<KindForm> checkForms() const = 0;
    [[nodiscard]] virtual Check describeCheck(const ServiceConfig& check) const = 0;

    virtual Result<Config> config() = 0;
    virtual Result<> editConfig(const std::function<void(Config&)>& change) = 0;

    /// Finds or adds such a command back end, and returns its name.
    virtual Result<std::string> provideCommand(const CommandSetup& setup, const std::string& site) = 0;

    virtual Result<std::vector<SetVariables::Item>> readVariables(const std::string& file) = 0;
    /// Returns the public half of this machine's key for secrets, or an empty text if it has none.
    virtual std::string sealingKey() = 0;
    /// Turns the command's values into secrets. This does not block.
    [[nodiscard]] virtual Result<SetVariables> seal(SetVariables command, const State& state, Time now,
                                                    const std::string& localKey) const = 0;

    virtual Result<LogPiece> readLog(const std::string& database, const Build& build, std::int64_t offset,
                                     std::int64_t most) = 0;
    virtual Result<LogExcerpt> readExcerpt(const std::string& database, const Build& build) = 0;
    virtual Result<Import> readImport(ImportKind kind, const std::string& file,
                                      const std::function<void(std::size_t, std::size_t)>& progress) = 0;

    /// A back end's projects as sites or, given an app, as its instances.
    virtual Result<Import> readProjects(const std::string& backend, const std::string& app) = 0;
    /// Checks and records a large import, and waits while it is worked off.
    virtual Result<Receipt> importInSlices(const Command& import, const Actor& actor) = 0;
    virtual Result<Trace> readTrace(const std::string& file, std::optional<Duration> duration) = 0;

    /// Checks a back end as far as can be done without using it, and writes it to the configuration.
    virtual Result<> saveBackend(const ServiceConfig& backend) = 0;
    virtual Result<> saveForge(const ServiceConfig& forge) = 0;
    virtual Result<> saveCheck(const ServiceConfig& check) = 0;
    virtual Result<> saveDatabase(const DatabaseProfile& profile) = 0;

    // Connection tests, which change nothing. Each says what it found, or what to mend. A secret that is
    // given is used instead of the stored one.
    virtual Result<std::string> testBackend(const ServiceConfig& backend, const std::string& token) = 0;
    virtual Result<std::string> testForge(const ServiceConfig& forge, const std::string& token) = 0;
    virtual Result<std::string> testCheck(const ServiceConfig& check,
                                          const std::optional<CheckSubject>& example,
                                          const std::string& token) = 0;
    virtual Result<std::string> testDatabase(const DatabaseProfile& profile, const std::string& password) = 0;
    /// Reads only its troubles, and never upgrades it. An empty profile is the one that the environment
    /// gives.
    virtual Result<Glance> glanceAt(const std::string& profile) = 0;
    virtual Result<std::string> testWebhooks() = 0;
    virtual Result<std::string> testToken(const std::string& token) = 0;
    /// Posts a message that says that it is a test.
    virtual Result<std::string> testAlerts() = 0;

    virtual Result<FleetSettings> readSettings(const std::string& file) = 0;
    virtual Result<> exportSettings(const FleetSettings& settings, const std::string& file) = 0;

    virtual Result<> exportBuilds(const std::vector<BuildView>& builds, const std::string& file) = 0;

    virtual Result<> exportUsage(const std::vector<UsageRow>& rows, UsageBy by, const std::string& file) = 0;
    /// As CSV if the file's name ends in .csv, and otherwise as Markdown.
    virtual Result<> exportTimeline(History& history, Time from, Time to, const std::string& file) = 0;

    /// From now on, the calling thread gives way to the window's when cores are short.
    virtual void lowerThreadPriority() = 0;
};

} // namespace headgate
