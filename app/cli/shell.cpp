#include "app/cli/shell.h"

#include "app/cli/arguments.h"
#include "app/cli/server_client.h"
#include "app/cli/verbs.h"
#include "models/core/base/text.h"

namespace headgate::cli {

Shell::Shell()
    : root_("Headgate keeps one noisy site, and bulk work, from backing up everyone's builds.", "headgate") {
    root_.set_version_flag("--version", "headgate " HEADGATE_VERSION);
    root_.add_flag("--json", json_, "Print JSON");
    root_.add_flag("--demo", demo_, "Use the demo's own data folder");
    root_.require_subcommand(0, 1);
    addOperationVerbs(*this);
    addLimitVerbs(*this);
    addServeVerb(*this);
    addSimulateVerb(*this);
    addRoleVerbs(*this);
    addUpkeepVerbs(*this);
    addManualVerbs(*this);
}

CLI::App& Shell::verb(std::string_view words, std::string_view description, std::function<void()> action) {
    CLI::App* parent = &root_;
    if (const std::size_t space = words.find(' '); space != std::string_view::npos) {
        const std::string group(words.substr(0, space));
        words.remove_prefix(space + 1);
        const auto known = root_.get_subcommands([&](CLI::App* other) { return other->get_name() == group; });
        if (known.empty()) {
            parent = root_.add_subcommand(group, fmt::format("Followed by one of: {}", words))
                         ->require_subcommand(1);
            parent->add_flag("--json", json_, "Print JSON");
        } else {
            parent =
                known.front()->description(fmt::format("{}, {}", known.front()->get_description(), words));
        }
    }
    CLI::App* verb =
        parent->add_subcommand(std::string(words), std::string(description))->require_subcommand(0);
    verb->add_flag("--json", json_, "Print JSON");
    verb->add_flag("--demo", demo_, "Use the demo's own data folder");
    verb->callback([this, action = std::move(action)] { chosen_ = action; });
    return *verb;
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
        return std::fflush(stdout) == 0 && std::ferror(stdout) == 0 ? 0 : 1;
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

Client& Shell::client() {
    if (demo_ || !ServerClient::isAskedFor()) {
        return database();
    }
    if (!server_) {
        server_ = std::make_unique<ServerClient>();
    }
    return *server_;
}

DatabaseClient& Shell::database(std::string_view what) {
    if (!demo_ && ServerClient::isAskedFor()) {
        throw Refusal{
            {Fault::Invalid, fmt::format("{} needs the database, and cannot go through the API. Run it where "
                                         "the database can be reached, without HEADGATE_SERVER.",
                                         what)}};
    }
    return database_ ? *database_ : database_.emplace(home(), fingerprint_);
}

void Shell::report(const Receipt& receipt, const Json& subject) const {
    ops::Reply reply{.lines = {receipt.summary}};
    reply.json = subject.is_null() ? toJson(receipt) : subject;
    for (const std::string& line : detailsOf(receipt)) {
        reply.lines.push_back("  " + line);
    }
    print(std::move(reply));
}

} // namespace headgate::cli
