#include "app/cli/shell.h"

#include "app/cli/arguments.h"
#include "app/cli/verbs.h"
#include "app/formats/status.h"
#include "app/service/large_imports.h"
#include "app/store/postgres_history.h"
#include "app/store/postgres_store.h"
#include "models/core/base/text.h"
#include "models/core/fleet/imports.h"
#include "models/support/zones.h"

namespace headgate::cli {

Shell::Shell()
    : root_("Headgate keeps one noisy site, and bulk work, from backing up everyone's builds.", "headgate") {
    root_.set_version_flag("--version", "headgate " HEADGATE_VERSION);
    root_.add_flag("--json", json_, "Print JSON");
    root_.add_flag("--demo", demo_, "Use the demo's own data folder");
    root_.require_subcommand(0, 1);
    addServeVerbs(*this);
    addBuildVerbs(*this);
    addSiteVerbs(*this);
    addLimitVerbs(*this);
    addControlVerbs(*this);
    addPassVerbs(*this);
    addFleetVerbs(*this);
    addReleaseVerbs(*this);
    addTeamVerbs(*this);
    addSimulateVerb(*this);
    addAccessVerbs(*this);
    addUpkeepVerbs(*this);
    addManualVerbs(*this);
}

CLI::App& Shell::group(const std::string& name, const std::string& description) {
    CLI::App* group = root_.add_subcommand(name, description)->require_subcommand(1);
    group->add_flag("--json", json_, "Print JSON");
    return *group;
}

CLI::App& Shell::verb(CLI::App& parent, const std::string& name, const std::string& description,
                      std::function<void()> action) {
    CLI::App* verb = parent.add_subcommand(name, description)->require_subcommand(0);
    verb->add_flag("--json", json_, "Print JSON");
    verb->add_flag("--demo", demo_, "Use the demo's own data folder");
    verb->callback([this, action = std::move(action)] { chosen_ = action; });
    return *verb;
}

void Shell::addKeyOption(CLI::App& verb) {
    verb.add_option("--idempotency-key", key_,
                    "A repeat with the same key changes nothing, and gets the first answer")
        ->type_name("KEY")
        ->check([](const std::string& key) {
            return plainLine(key, 255) == key ? "" : "Give at most 255 bytes of text";
        });
}

int Shell::run(int argc, const char* const* argv) {
    try {
        const std::span words(argv + 1, argv + argc);
        checkArguments(root_, words);
        root_.parse(argc, argv);
        for (const std::string_view word : words) {
            fingerprint_ += word == "--json" ? "" : plainLine(word) + '\n';
        }
        if (!chosen_) {
            fmt::print(stderr, "{}", root_.help());
            return 2;
        }
        chosen_();
        return std::fflush(stdout) == 0 ? 0 : 1;
    } catch (const CLI::Success& shown) {
        return root_.exit(shown);
    } catch (const CLI::ParseError& error) {
        json_ = std::count(argv, argv + argc, std::string_view("--json")) > 0;
        return refuse(
            {Fault::Invalid, fmt::format("{}. Add --help to see the usage.", plainLine(error.what()))}, 2);
    } catch (const Refusal& refusal) {
        return refuse(refusal.error, 1);
    } catch (const Silent&) {
        return 1;
    } catch (const CommitUnknown& error) {
        return refuse(
            {Fault::Unavailable,
             fmt::format("{} The change may have been stored: look before you repeat it.", error.what())},
            1);
    } catch (const std::exception& error) {
        return refuse({Fault::Unavailable, error.what()}, 1);
    }
}

int Shell::refuse(const Error& error, int status) const {
    say("headgate: " + error.message, stderr);
    if (json_) {
        fmt::print("{}\n", dump(toJson(error)));
    }
    return status;
}

Home Shell::home() const {
    const Home own = orRefuse(Home::fromEnvironment());
    return demo_ ? own.demo() : own;
}

const Installation& Shell::installation() {
    if (!installation_) {
        installation_ = orRefuse(Installation::open(home()));
        if (installation_->configFault) {
            say(fmt::format("headgate: warning: {} Going on without that file.",
                            installation_->configFault->message),
                stderr);
        }
    }
    return *installation_;
}

const Config& Shell::config() {
    if (!installation_) {
        installation_ = orRefuse(Installation::open(home()));
    }
    if (installation_->configFault) {
        throw Refusal{*installation_->configFault};
    }
    return installation_->config;
}

PostgresStore& Shell::store() {
    if (!store_) {
        store_ = std::make_unique<PostgresStore>(installation().database);
    }
    return *store_;
}

Relay& Shell::relay() {
    return relay_ ? *relay_ : relay_.emplace(installation().database);
}

Ledger& Shell::ledger() {
    return ledger_ ? *ledger_ : ledger_.emplace(store(), systemZoneOffset);
}

const Identity& Shell::identity() {
    if (!identity_) {
        identity_ = store().identity();
    }
    return *identity_;
}

History& Shell::history() {
    if (!history_) {
        history_ = std::make_unique<PostgresHistory>(installation().database);
    }
    return *history_;
}

const State& Shell::state() {
    if (!ledger().loaded()) {
        ledger().refresh();
    }
    if (ledger().inDoubt() && identity().canOperate) {
        ledger().transact({}); // What is shown must have the hold in it.
    }
    const auto lapse = nextDeadline(ledger().state(), ledger().now(), Duties::follower());
    if (!lapse || lapse > ledger().now()) {
        return ledger().state();
    }
    if (!lapsed_) {
        Cycle cycle(lapsed_.emplace(ledger().state()), ledger().now(), systemZoneOffset);
        cycle.settle(Duties::follower());
        cycle.keep();
    }
    return *lapsed_;
}

const State& Shell::state(const Excerpt& excerpt) {
    if (!excerpt_) {
        Update read = store().readExcerpt(excerpt);
        if (read.continuity != Continuity::Unbroken && identity().canOperate) {
            ledger().transact({});
            read = store().readExcerpt(excerpt);
        }
        now_ = read.now;
        excerpt_.emplace().apply(read.changes);
        excerpt_->lease = read.lease;
        Cycle(*excerpt_, read.now, systemZoneOffset).keep(); // Lapses what is overdue.
    }
    return *excerpt_;
}

Time Shell::now() {
    if (ledger().loaded()) {
        return ledger().now();
    }
    if (!now_) {
        relay().hasLeader();
        now_ = relay().now();
    }
    return *now_;
}

std::string Shell::status() {
    if (const auto fromLeader = relay().status()) {
        return identity().canReadLogs ? *fromLeader : withoutLogLines(*fromLeader);
    }
    const State& own = state();
    return describeStatus(own, now());
}

Actor Shell::actor() {
    return {identity().user, Channel::CommandLine};
}

Receipt Shell::relayed(const Command& command, Relay::Mode mode) {
    return orRefuse(
        relay().await(relay().post({command}, actor(), mode).front(), [this] { ledger().transact({}); }));
}

Command Shell::keyed(Command command) {
    return withKey(std::move(command), key_.empty() ? "" : fmt::format("user {} {}", actor().name, key_),
                   fingerprint_);
}

Receipt Shell::execute(Command command, const std::function<void(std::size_t, std::size_t)>& progress) {
    orRefuse(identity().mayOperate());
    command = keyed(std::move(command));
    if (relay().hasLeader()) {
        return needsSlices(command) ? orRefuse(importInSlices(
                                          installation().database, command, actor(),
                                          [this] { ledger().transact({}); }, progress))
                                    : relayed(command, Relay::Mode::Apply);
    }
    Receipt receipt = orRefuse(ledger().execute(std::move(command), actor()));
    while (ledger().hasChores() && !ledger().state().lease.alive(ledger().now())) {
        ledger().transact({});
    }
    if (receipt.sweep && !ledger().state().find(*receipt.sweep)) {
        receipt.sweep.reset();
    }
    return receipt;
}

Receipt Shell::preview(const Command& command) {
    if (needsSlices(command)) {
        return orRefuse(checkImport(installation().database, command, actor()));
    }
    return identity().canOperate && relay().hasLeader() ? relayed(command, Relay::Mode::DryRun)
                                                        : orRefuse(ledger().preview(command, actor()));
}

void Shell::report(const Receipt& receipt, const Json& subject) const {
    if (json_) {
        fmt::print("{}\n", dump(subject.is_null() ? toJson(receipt) : subject, 2));
        return;
    }
    say(receipt.summary);
    constexpr std::size_t mostShown = 20;
    for (const BuildView& view : std::span(receipt.views).first(std::min(receipt.views.size(), mostShown))) {
        say(fmt::format("  {} is {}", label(view.build.id), nameOf(view.build.state)));
        for (const Reason& reason : view.reasons) {
            say("    " + reason.text);
        }
    }
    for (const std::string& line : detailsOf(receipt)) {
        say("  " + line);
    }
    for (const AuditId entry : receipt.undoable) {
        say(fmt::format("  To reverse it: headgate undo {}", entry.value));
    }
}

Listing Shell::listing(std::vector<std::string> headings, std::string whenEmpty) const {
    return {json_, std::move(headings), std::move(whenEmpty)};
}

} // namespace headgate::cli
