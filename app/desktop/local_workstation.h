#pragma once

#include "app/os/home.h"
#include "app/secrets/reading/secret_reader.h"
#include "app/store/database.h"
#include "app/store/postgres_history.h"
#include "models/ports/workstation.h"

namespace headgate {

class LocalWorkstation final : public Workstation {
public:
    LocalWorkstation(Home home, Database database, Keychain& keychain)
        : home_(std::move(home)), database_(std::move(database)), secrets_{home_.configFolder, &keychain} {}

    [[nodiscard]] std::vector<KindForm> backendForms() const override;
    [[nodiscard]] std::vector<KindForm> forgeForms() const override;
    Result<Config> config() override;
    Result<> editConfig(const std::function<void(Config&)>& change) override;
    Result<std::string> provideCommand(const CommandSetup& setup, const std::string& site) override;
    Result<std::vector<SetVariables::Item>> readVariables(const std::string& file) override;
    std::string sealingKey() override;
    [[nodiscard]] Result<SetVariables> seal(SetVariables command, const State& state, Time now,
                                            const std::string& localKey) const override;
    Result<LogPiece> readLog(const std::string& database, const Build& build, std::int64_t offset,
                             std::int64_t most) override;
    Result<LogExcerpt> readExcerpt(const std::string& database, const Build& build) override;
    Result<Import> readImport(ImportKind kind, const std::string& file,
                              const std::function<void(std::size_t, std::size_t)>& progress) override;
    Result<Import> readProjects(const std::string& backend, const std::string& app) override;
    Result<Receipt> importInSlices(const Command& import, const Actor& actor) override;
    Result<Trace> readTrace(const std::string& file, std::optional<Duration> duration) override;
    Result<> saveBackend(const ServiceConfig& backend) override;
    Result<> saveForge(const ServiceConfig& forge) override;
    Result<std::string> testForge(const ServiceConfig& forge, const std::string& token) override;
    Result<> saveDatabase(const DatabaseProfile& profile) override;
    Result<std::string> testBackend(const ServiceConfig& backend, const std::string& token) override;
    Result<std::string> testDatabase(const DatabaseProfile& profile, const std::string& password) override;
    Result<Glance> glanceAt(const std::string& profile) override;
    Result<std::string> testWebhooks() override;
    Result<std::string> testToken(const std::string& token) override;
    Result<std::string> testAlerts() override;
    Result<> exportBuilds(const std::vector<BuildView>& builds, const std::string& file) override;
    void lowerThreadPriority() override;
    Result<FleetSettings> readSettings(const std::string& file) override;
    Result<> exportSettings(const FleetSettings& settings, const std::string& file) override;
    Result<> exportUsage(const std::vector<UsageRow>& rows, UsageBy by, const std::string& file) override;
    Result<> exportTimeline(History& history, Time from, Time to, const std::string& file) override;

    [[nodiscard]] std::vector<KindForm> checkForms() const override;
    Result<> saveCheck(const ServiceConfig& check) override;
    Result<std::string> testCheck(const ServiceConfig& check, const std::optional<CheckSubject>& example,
                                  const std::string& token) override;
    [[nodiscard]] Check describeCheck(const ServiceConfig& check) const override;

private:
    Home home_;
    Database database_;
    SecretReader secrets_;
    PostgresHistory logs_{database_};
};

} // namespace headgate
