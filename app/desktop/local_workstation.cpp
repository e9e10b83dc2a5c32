#include "app/desktop/local_workstation.h"

#include "app/backends/command/log_files.h"
#include "app/backends/explanations.h"
#include "app/backends/kinds.h"
#include "app/checks/kinds.h"
#include "app/config/config_edit.h"
#include "app/config/config_file.h"
#include "app/config/fleet_file.h"
#include "app/forges/kinds.h"
#include "app/formats/exports.h"
#include "app/import/env_file.h"
#include "app/import/import_file.h"
#include "app/import/trace_file.h"
#include "app/os/text_file.h"
#include "app/secrets/sealing/key_pair.h"
#include "app/service/alert_poster.h"
#include "app/service/backend_setup.h"
#include "app/service/connection_tests.h"
#include "app/service/installation.h"
#include "app/service/large_imports.h"
#include "app/store/glance.h"
#include "models/core/base/names.h"

#include <thread>

#include <sys/resource.h>
#include <unistd.h>

namespace headgate {

std::vector<KindForm> LocalWorkstation::backendForms() const {
    return headgate::backendForms();
}

Result<Config> LocalWorkstation::config() {
    return readConfig(home_.configFile());
}

Result<> LocalWorkstation::editConfig(const std::function<void(Config&)>& change) {
    return headgate::editConfig(home_.configFile(), change);
}

Result<std::vector<SetVariables::Item>> LocalWorkstation::readVariables(const std::string& file) {
    const auto text = readTextFile(file, 1);
    HEADGATE_TRY(text);
    return parseEnvFile(*text);
}

std::string LocalWorkstation::sealingKey() {
    const auto current = config();
    const auto key =
        current ? KeyPair::read(home_, *current, secrets_, database_.isEmbedded()) : fail(current.error());
    return key ? key->publicKey() : "";
}

Result<SetVariables> LocalWorkstation::seal(SetVariables command, const State& state, Time now,
                                            const std::string& localKey) const {
    return sealed(std::move(command), state, now, Scope::all(), localKey);
}

Result<std::string> LocalWorkstation::provideCommand(const CommandSetup& setup, const std::string& site) {
    const auto backend = backendForCommand(home_, setup, site);
    HEADGATE_TRY(backend);
    HEADGATE_TRY(saveBackend(*backend));
    return backend->name;
}

Result<LogPiece> LocalWorkstation::readLog(const std::string& database, const Build& build,
                                           std::int64_t offset, std::int64_t most) {
    return headgate::readLog(logs_, home_, database, build, offset, most);
}

Result<LogExcerpt> LocalWorkstation::readExcerpt(const std::string& database, const Build& build) {
    return excerptOf(logs_, build, readLog(database, build, 0, mostLogBytes));
}

Result<Import> LocalWorkstation::readImport(ImportKind kind, const std::string& file,
                                            const std::function<void(std::size_t, std::size_t)>& progress) {
    return headgate::readImport(kind, file, progress);
}

Result<Import> LocalWorkstation::readProjects(const std::string& backend, const std::string& app) {
    const auto current = config();
    HEADGATE_TRY(current);
    return headgate::readProjects(home_, *current, secrets_, backend, app);
}

Result<Receipt> LocalWorkstation::importInSlices(const Command& import, const Actor& actor) {
    try {
        // With no leader, the console's own engine works the slices off.
        return headgate::importInSlices(database_, import, actor, [] { std::this_thread::sleep_for(50ms); });
    } catch (const StoreError& error) {
        return fail({Fault::Unavailable, error.what()});
    }
}

Result<Trace> LocalWorkstation::readTrace(const std::string& file, std::optional<Duration> duration) {
    return headgate::readTrace(file, duration);
}

Result<> LocalWorkstation::saveBackend(const ServiceConfig& backend) {
    return headgate::saveBackend(home_, backend);
}

Result<> LocalWorkstation::saveDatabase(const DatabaseProfile& profile) {
    if (!checkBackendName(profile.name) || profile.url.empty()) {
        return fail(Fault::Invalid,
                    "Give an address, and a name of letters, digits, dots, dashes and underscores.");
    }
    try {
        if (!splitPassword(profile.url).second.empty()) {
            return fail(Fault::Invalid, "Take the password out of the address, which is saved as plain text, "
                                        "and type it as the password.");
        }
    } catch (const StoreError& error) {
        return fail({Fault::Invalid, error.what()});
    }
    return editConfig([&](Config& edited) { putByName(edited.databases, profile); });
}

Result<std::string> LocalWorkstation::testBackend(const ServiceConfig& backend, const std::string& token) {
    return checkBackend(home_, secrets_, backend, token);
}

Result<std::string> LocalWorkstation::testDatabase(const DatabaseProfile& profile,
                                                   const std::string& password) {
    const auto secret = password.empty() && profile.passwordInKeychain
                            ? secrets_.keychain->lookUp(databaseKey(profile.name))
                            : password;
    HEADGATE_TRY(secret);
    if (profile.url.empty()) {
        return fail(Fault::Invalid, "Give the database's address.");
    }
    return checkDatabase(Database::shared(profile.url, *secret));
}

Result<Glance> LocalWorkstation::glanceAt(const std::string& profile) {
    const auto installation = Installation::open(home_);
    HEADGATE_TRY(installation);
    if (profile.empty()) {
        // An embedded database runs only while it is in use, and a glance must not start it.
        return installation->database.isEmbedded() ? fail(Fault::NotFound, "It is not running.")
                                                   : headgate::glanceAt(installation->database);
    }
    const auto& profiles = installation->config.databases;
    const auto chosen = std::ranges::find(profiles, profile, &DatabaseProfile::name);
    if (chosen == profiles.end()) {
        return fail(Fault::NotFound, "It is no longer in headgate.toml.");
    }
    const auto password =
        chosen->passwordInKeychain ? secrets_.keychain->lookUpQuietly(databaseKey(profile)) : "";
    HEADGATE_TRY(password);
    return headgate::glanceAt(Database::shared(chosen->url, *password));
}

Result<std::string> LocalWorkstation::testWebhooks() {
    const auto current = config();
    HEADGATE_TRY(current);
    return checkWebhooks(*current, secrets_);
}

Result<std::string> LocalWorkstation::testToken(const std::string& token) {
    const auto current = config();
    HEADGATE_TRY(current);
    return checkToken(*current, token);
}

Result<std::string> LocalWorkstation::testAlerts() {
    const auto current = config();
    HEADGATE_TRY(current);
    const auto url = secrets_.read(current->alertUrl, alertKey);
    HEADGATE_TRY(url);
    HEADGATE_TRY(postToChat(*url, "this is a test of alerts."));
    return "The chat took a test message.";
}

Result<> LocalWorkstation::exportBuilds(const std::vector<BuildView>& builds, const std::string& file) {
    return writeFile(file, buildsAsCsv(builds));
}

// Linux ignores Qt's thread priorities, but keeps a niceness for each thread. A new one inherits it.
void LocalWorkstation::lowerThreadPriority() {
    constexpr int lower = 5;
    const int ofWindow = ::getpriority(PRIO_PROCESS, static_cast<id_t>(::getpid()));
    ::setpriority(PRIO_PROCESS, static_cast<id_t>(::gettid()), ofWindow + lower);
}

Result<FleetSettings> LocalWorkstation::readSettings(const std::string& file) {
    const auto text = readTextFile(file, 64);
    HEADGATE_TRY(text);
    return parseFleetFile(*text);
}

Result<> LocalWorkstation::exportSettings(const FleetSettings& settings, const std::string& file) {
    return writeFile(file, writeFleetFile(settings));
}

Result<> LocalWorkstation::exportUsage(const std::vector<UsageRow>& rows, UsageBy by,
                                       const std::string& file) {
    return writeFile(file, usageAsCsv(rows, by));
}

Result<> LocalWorkstation::exportTimeline(History& history, Time from, Time to, const std::string& file) {
    const Timeline timeline = Timeline::gather(history, from, to);
    return writeFile(file, foldCase(file).ends_with(".csv") ? timeline.csv() : timeline.markdown());
}

std::vector<KindForm> LocalWorkstation::forgeForms() const {
    return headgate::forgeForms();
}

Result<> LocalWorkstation::saveForge(const ServiceConfig& forge) {
    if (!checkBackendName(forge.name)) {
        return fail(Fault::Invalid, "Name the forge, with letters, digits, dots, dashes and underscores.");
    }
    return editConfig([&](Config& config) { putByName(config.forges, forge); });
}

Result<std::string> LocalWorkstation::testForge(const ServiceConfig& forge, const std::string& token) {
    return checkForge(forge, secrets_, token);
}

std::vector<KindForm> LocalWorkstation::checkForms() const {
    return headgate::checkForms();
}

Check LocalWorkstation::describeCheck(const ServiceConfig& check) const {
    return headgate::describeCheck(check);
}

Result<> LocalWorkstation::saveCheck(const ServiceConfig& check) {
    if (!checkBackendName(check.name)) {
        return fail(Fault::Invalid, "Name the check, with letters, digits, dots, dashes and underscores.");
    }
    return editConfig([&](Config& config) { putByName(config.checks, check); });
}

Result<std::string> LocalWorkstation::testCheck(const ServiceConfig& check,
                                                const std::optional<CheckSubject>& example,
                                                const std::string& token) {
    const auto current = config();
    HEADGATE_TRY(current);
    return tryCheck(check, *current, secrets_, example, token);
}

} // namespace headgate
