#include "app/cli/shell.h"

#include "app/cli/verbs.h"
#include "app/store/postgres_history.h"
#include "app/store/postgres_store.h"
#include "models/core/text.h"
#include "models/qt/zones.h"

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

int Shell::run(int argc, const char* const* argv) {
    try {
        root_.parse(argc, argv);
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
    } catch (const std::runtime_error& error) {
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
    return demo_ ? Home::fromEnvironment().demo() : Home::fromEnvironment();
}

const Installation& Shell::installation() {
    if (!installation_) {
        installation_ = orRefuse(Installation::open(home()));
    }
    return *installation_;
}

Ledger& Shell::ledger() {
    if (!ledger_) {
        store_ = std::make_unique<PostgresStore>(installation().database);
        ledger_.emplace(*store_, systemZoneOffset);
    }
    return *ledger_;
}

const Identity& Shell::identity() {
    if (!identity_) {
        ledger();
        identity_ = store_->identity();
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

Time Shell::now() {
    state();
    return ledger().now();
}

Actor Shell::actor() {
    return {identity().user, Channel::CommandLine};
}

Receipt Shell::execute(Command command) {
    orRefuse(identity().mayOperate());
    return orRefuse(ledger().execute(std::move(command), actor()));
}

Receipt Shell::preview(const Command& command) {
    return orRefuse(ledger().preview(command, actor()));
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
