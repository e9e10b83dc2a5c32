#include "app/checks/kinds.h"
#include "app/cli/options.h"
#include "app/cli/shell.h"
#include "app/cli/verbs.h"
#include "app/events/receiver.h"
#include "app/forges/kinds.h"
#include "app/os/environment.h"
#include "app/secrets/sealing/key_pair.h"
#include "app/service/connection_tests.h"
#include "app/store/administration.h"
#include "app/store/glance.h"
#include "models/core/controls/restores.h"
#include "models/core/insight/diagnosis.h"

namespace headgate::cli {

namespace {

class Doctor {
public:
    explicit Doctor(Shell& shell) : shell_(shell), listing_{{"CHECK", "RESULT", "FINDING"}} {}

    void run() {
        shell_.database();
        auto installation = Installation::open(shell_.home());
        if (installation && installation->configFault) {
            installation = fail(Error(*installation->configFault));
        }
        note("configuration",
             installation
                 ? Result<std::string>(fmt::format("{} {}.", installation->home.configFile().string(),
                                                   std::filesystem::exists(installation->home.configFile())
                                                       ? "is valid"
                                                       : "does not exist, so the defaults apply"))
                 : fail(installation.error()));
        if (const auto limits = limitsFromEnvironment(); !limits) {
            note("environment", fail(limits.error()));
        }
        if (installation) {
            if (note("database", checkDatabase(shell_.database().installation().database))) {
                checkScheduling();
                tryChecks(*installation);
                checkSecretsKey(*installation);
            }
            checkConnections(*installation);
        }
        shell_.print({.list = listing_});
        if (faults_ > 0) {
            throw Silent{};
        }
    }

private:
    void add(const std::string& check, const std::string& result, const std::string& text) {
        listing_.add({{"check", check}, {"result", result}, {"text", text}}, {check, result, text});
    }

    bool note(const std::string& check, const Result<std::string>& found) {
        add(check, found ? "ok" : "mend", found ? *found : found.error().message);
        faults_ += found ? 0 : 1;
        return found.has_value();
    }

    void checkScheduling() {
        const State& state = shell_.database().state();
        if (state.lease.alive(shell_.database().now())) {
            add("scheduler", "ok", describeLeader(state, shell_.database().now()) + " leads.");
        }
        for (const Diagnosis& diagnosis : diagnose(state, shell_.database().now())) {
            add(diagnosis.trouble == Trouble::NoScheduler ? "scheduler" : "builds", "note", diagnosis.text);
        }
        std::set<std::string> missing;
        for (const auto& [id, site] : state.all<Site>()) {
            if (!site.removed && !shell_.database().installation().config.backend(site.backend) &&
                !(state.backendNamed(site.backend)->configured &&
                  state.lease.alive(shell_.database().now())) &&
                missing.insert(site.backend).second) {
                note("back end " + site.backend, fail(Fault::NotFound,
                                                      "{} uses it, but neither this machine nor a running "
                                                      "scheduler has it. Add [backends.{}] to headgate.toml.",
                                                      site.name, site.backend));
            }
        }
    }

    void tryChecks(const Installation& installation) {
        const Config& config = installation.config;
        for (const ServiceConfig& check : config.checks) {
            note("check " + check.name,
                 tryCheck(check, config, {installation.home.configFolder},
                          exampleFor(shell_.database().state(), describeCheck(check))));
        }
    }

    void checkSecretsKey(const Installation& installation) {
        const auto& sealed = shell_.database().state().releases().secretsByKey;
        if (sealed.empty() && installation.config.secretsKey.empty()) {
            return;
        }
        const auto key =
            KeyPair::read(installation.home, installation.config, {installation.home.configFolder}, false);
        int locked = 0;
        for (const auto& [publicKey, count] : sealed) {
            locked += key && key->publicKey() == publicKey ? 0 : count;
        }
        if (!key && key.error().fault == Fault::NotFound && !installation.database.isEmbedded()) {
            add("secrets", "note", key.error().message + " Only a machine that schedules needs it.");
        } else if (key && locked > 0) {
            note("secrets", fail(Fault::Invalid,
                                 "This machine's key does not open {}. Put the right key back, or set again "
                                 "those that headgate vars marks.",
                                 counted(static_cast<std::size_t>(locked), "secret")));
        } else {
            note("secrets",
                 key ? Result<std::string>("This machine's key opens every secret.") : fail(key.error()));
        }
    }

    void checkConnections(const Installation& installation) {
        const Config& config = installation.config;
        const SecretReader secrets{installation.home.configFolder};
        for (const ServiceConfig& backend : config.backends) {
            note("back end " + backend.name, checkBackend(installation.home, secrets, backend));
        }
        for (const ServiceConfig& forge : config.forges) {
            note("forge " + forge.name, checkForge(forge, secrets));
        }
        for (const EventsConfig& each : config.events) {
            const auto receiver = Receiver::of(each, secrets, "");
            note("events " + each.name,
                 receiver ? Result<std::string>(
                                "Its address and secret are sound. To try it: headgate destination test " +
                                each.name)
                          : fail(receiver.error()));
        }
        if (config.backends.empty()) {
            add("back ends", "note",
                "This machine has none. headgate site add NAME --run COMMAND makes one.");
        }
        const auto secret = secrets.read(config.webhookSecret, webhookKey);
        if (config.address().empty()) {
            add("webhooks", "note",
                "headgate.toml has no listen under [http], so the server is off unless serve is given "
                "--listen.");
        } else if (!secret && config.webhookSecret == Config().webhookSecret) {
            add("webhooks", "note", secret.error().message + " Until then webhooks are refused.");
        } else {
            note("webhooks", checkWebhooks(config, secrets));
        }
        if (const auto chat = secrets.read(config.alertUrl, alertKey);
            chat || config.alertUrl != Config().alertUrl) {
            note("alerts", chat ? Result<std::string>("There is an address to send them to.") : chat);
        }
        for (const DatabaseProfile& profile : config.databases) {
            if (!profile.passwordInKeychain) {
                note("profile " + profile.name, checkDatabase(Database::shared(profile.url)));
            }
        }
    }

    Shell& shell_;
    ops::Listing listing_;
    int faults_ = 0;
};

void announceRestore(Shell& shell) {
    shell.database().ledger().transact({}); // The first write puts the hold in force.
    const State& state = shell.database().ledger().state();
    const auto count = [](auto number, std::string_view noun) {
        return counted(static_cast<std::size_t>(number), noun);
    };
    Receipt receipt{
        {.summary = fmt::format("Restored {}, with {} unfinished", count(state.all<Site>().size(), "site"),
                                count(state.all<Build>().size(), "build"))}};
    const Control* hold = state.restoreHold();
    if (!hold) {
        shell.report(receipt); // An operator was quicker.
        return;
    }
    const std::size_t instances = instancesHeldByRestore(state).size();
    receipt.notes = {
        fmt::format("Control {} holds back the passes, teardowns, {} and {}: they may have moved on since "
                    "the backup.",
                    hold->id.value, count(state.load().waiting(), "waiting build"),
                    count(instances, "unclaimed instance")),
        "New requests run as usual. Cancel the builds that you no longer want, and then:",
        fmt::format("  headgate control end {}{}", hold->id.value, instances > 0 ? " --keep-claimed" : "")};
    if (instances > 0) {
        receipt.notes.emplace_back(
            "Give --return-to-pool instead if you know that nobody has claimed one since.");
    }
    if (state.load().inProgress > 0) {
        receipt.notes.push_back(fmt::format("In progress in the backup: {}. If a back end no longer knows "
                                            "one, free its slot with headgate release.",
                                            count(state.load().inProgress, "build")));
    }
    Json json = toJson(receipt);
    json["control"] = hold->id.value;
    shell.report(receipt, json);
}

void addBackup(Shell& shell) {
    auto& file = shell.make<std::string>();
    shell
        .verb("backup", "Write everything in the database to a file",
              [&] {
                  orRefuse(backUp(shell.database().installation().database, file));
                  Receipt receipt{{.summary = "Backed up to " + file}};
                  if (!shell.database().state(Excerpt::ofSecrets()).releases().secretsByKey.empty()) {
                      receipt.notes.push_back(
                          fmt::format("It leaves out the key that opens its secrets. Keep a copy of that "
                                      "apart from it; by default it is {}.",
                                      shell.home().secretsKey().string()));
                  }
                  shell.report(receipt);
              })
        .add_option("FILE", file, "It is replaced, and only you can read it")
        ->required();
    shell
        .verb("restore", "Fill an empty database from a backup",
              [&] {
                  orRefuse(restore(shell.database().installation().database, file));
                  announceRestore(shell);
              })
        .add_option("FILE", file, "What headgate backup wrote")
        ->required();
}

void listInstallations(Shell& shell) {
    ops::Listing listing{{"NAME", "TROUBLES", "THE OLDEST"}, "headgate.toml has no [databases.NAME]."};
    for (const DatabaseProfile& profile : shell.database().config().databases) {
        const auto glance = glanceAt(Database::shared(profile.url));
        const std::string text = glance ? glance->oldest : glance.error().message;
        listing.add(
            {{"name", profile.name}, {"troubles", glance ? Json(glance->troubles) : Json()}, {"text", text}},
            {profile.name, glance ? glance->inWords() : "unknown", text});
    }
    shell.print({.list = std::move(listing)});
}

} // namespace

void addUpkeepVerbs(Shell& shell) {
    shell.verb("doctor", "Test the configuration and every connection, and say what to mend",
               [&] { Doctor(shell).run(); });
    shell.verb("installations", "List the databases of headgate.toml, each with its troubles",
               [&] { listInstallations(shell); });
    addBackup(shell);
}

} // namespace headgate::cli
