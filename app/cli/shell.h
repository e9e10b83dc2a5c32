#pragma once

#include "app/cli/database_client.h"
#include "app/cli/printing.h"

#include <CLI/CLI.hpp>

namespace headgate::cli {

/// Ends a verb with exit status 1, when it has already said what is wrong.
struct Silent {};

/// What the verbs share: the parser, the client once one of them needs it, and the output.
class Shell {
public:
    Shell();

    /// Returns the exit status.
    int run(int argc, const char* const* argv);

    CLI::App& root() { return root_; }

    /// Adds a verb such as "site add", whose `action` runs once its options have been parsed.
    CLI::App& verb(std::string_view words, std::string_view description, std::function<void()> action);

    /// Storage for a verb's options, which lasts as long as the shell.
    template <class Options, class... Arguments>
    Options& make(Arguments&&... arguments) {
        auto made = std::make_shared<Options>(std::forward<Arguments>(arguments)...);
        storage_.push_back(made);
        return *made;
    }

    [[nodiscard]] bool json() const { return json_; }

    [[nodiscard]] Home home() const;

    /// The server if HEADGATE_SERVER names one, and otherwise the database.
    Client& client();
    /// For what only works on the database, or on this machine. It refuses if a server was named.
    DatabaseClient& database(std::string_view what = "This verb");

    void print(ops::Reply reply) const { cli::print(std::move(reply), json_); }

    /// Prints what a verb that is no operation did. As JSON it prints `subject`, if there is one.
    void report(const Receipt& receipt, const Json& subject = {}) const;

private:
    int refuse(const Error& error, int status) const;

    CLI::App root_;
    bool json_ = false;
    bool demo_ = false;
    std::vector<std::shared_ptr<void>> storage_;
    std::function<void()> chosen_;
    std::string fingerprint_;
    std::optional<DatabaseClient> database_;
    std::unique_ptr<Client> server_;
};

} // namespace headgate::cli
