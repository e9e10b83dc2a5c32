#pragma once

#include "app/cli/listing.h"
#include "app/engine/ledger.h"
#include "app/host/installation.h"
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

    /// Storage for a verb's options, which lasts as long as the shell.
    template <class Options>
    Options& make() {
        return *static_cast<Options*>(storage_.emplace_back(std::make_shared<Options>()).get());
    }

    [[nodiscard]] bool json() const { return json_; }

    [[nodiscard]] Home home() const;
    const Installation& installation();
    const Identity& identity();
    History& history();
    Ledger& ledger();

    /// As it stands now, with lapsed controls gone even if no scheduler has yet removed them.
    const State& state();
    Time now();

    Receipt execute(Command command);
    Receipt preview(const Command& command);

    /// Prints what a command did; as JSON, `subject` if there is one.
    void report(const Receipt& receipt, const Json& subject = {}) const;
    [[nodiscard]] Listing listing(std::vector<std::string> headings, std::string whenEmpty) const;

private:
    Actor actor();
    int refuse(const Error& error, int status) const;

    CLI::App root_;
    bool json_ = false;
    bool demo_ = false;
    std::vector<std::shared_ptr<void>> storage_;
    std::function<void()> chosen_;

    std::optional<Installation> installation_;
    std::unique_ptr<Store> store_;
    std::unique_ptr<History> history_;
    std::optional<Identity> identity_;
    std::optional<Ledger> ledger_;
    std::optional<State> lapsed_;
};

} // namespace headgate::cli
