#pragma once

#include "app/cli/listing.h"
#include "app/engine/ledger.h"
#include "app/service/installation.h"
#include "app/store/postgres_store.h"
#include "app/store/relay.h"
#include "models/ports/history.h"

#include <CLI/CLI.hpp>

namespace headgate::cli {

/// Ends a verb with exit status 1.
struct Refusal {
    Error error;
};

/// The same, for a verb that has already said what is wrong.
struct Silent {};

template <class T>
T orRefuse(Result<T> result) {
    if (!result) {
        throw Refusal{result.error()};
    }
    if constexpr (!std::is_void_v<T>) {
        return std::move(*result);
    }
}

/// What the verbs share: the parser, the database once one of them needs it, and the output.
class Shell {
public:
    Shell();

    /// Returns the exit status.
    int run(int argc, const char* const* argv);

    CLI::App& root() { return root_; }

    /// A word that only groups verbs, such as `site`.
    CLI::App& group(const std::string& name, const std::string& description);

    /// Adds a verb, whose `action` runs once its options have been parsed.
    CLI::App& verb(CLI::App& parent, const std::string& name, const std::string& description,
                   std::function<void()> action);

    /// Lets a verb that creates something be repeated safely.
    void addKeyOption(CLI::App& verb);

    /// Storage for a verb's options, which lasts as long as the shell.
    template <class Options>
    Options& make() {
        return *static_cast<Options*>(storage_.emplace_back(std::make_shared<Options>()).get());
    }

    [[nodiscard]] bool json() const { return json_; }

    [[nodiscard]] Home home() const;
    /// Warns if headgate.toml cannot be read, so that a typo there never stands between an operator and a
    /// pause.
    const Installation& installation();
    /// For a verb that needs the configuration: refuses if it cannot be read.
    const Config& config();
    const Identity& identity();
    History& history();
    Ledger& ledger();

    /// As it stands now, with lapsed controls gone even if no scheduler has yet removed them.
    const State& state();
    /// The same with only some of the rows. A verb asks for one excerpt.
    const State& state(const Excerpt& excerpt);
    Time now();
    /// The text of describeStatus(), from the leader if there is one.
    std::string status();

    /// By the leader if there is one. `progress` hears how far a large import has got.
    Receipt execute(Command command, const std::function<void(std::size_t, std::size_t)>& progress = {});
    /// Under the verb's --idempotency-key, if it was given one.
    Command keyed(Command command);
    Receipt preview(const Command& command);

    /// Prints what a command did; as JSON, `subject` if there is one.
    void report(const Receipt& receipt, const Json& subject = {}) const;
    [[nodiscard]] Listing listing(std::vector<std::string> headings, std::string whenEmpty) const;

private:
    Actor actor();
    PostgresStore& store();
    Relay& relay();
    Receipt relayed(const Command& command, Relay::Mode mode);

    int refuse(const Error& error, int status) const;

    CLI::App root_;
    bool json_ = false;
    bool demo_ = false;
    std::vector<std::shared_ptr<void>> storage_;
    std::function<void()> chosen_;

    std::optional<Installation> installation_;
    std::unique_ptr<PostgresStore> store_;
    std::optional<Relay> relay_;
    std::unique_ptr<History> history_;
    std::optional<Identity> identity_;
    std::optional<Ledger> ledger_;
    std::optional<State> lapsed_;
    std::optional<State> excerpt_;
    std::optional<Time> now_;
    std::string key_;
    std::string fingerprint_;
};

} // namespace headgate::cli
