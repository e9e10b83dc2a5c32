#pragma once

#include "app/cli/shell.h"

namespace headgate::cli {

/// The operation with this route, such as "GET /v1/controls".
const ops::Operation& operationAt(std::string_view route);

/// The verb of an operation. Its options are made from the operation's fields, and fill in `values`.
class OperationVerb {
public:
    /// `leftOut` names the fields that get no option, because whoever adds the verb sets them in another way.
    OperationVerb(Shell& givenShell, const ops::Operation& givenOperation, std::string_view words,
                  std::string_view help, const std::vector<std::string_view>& leftOut = {});

    /// Adds the option of a field, and any flag that clears it.
    CLI::Option* addOption(const ops::Parameter& parameter);

    /// Lets the verb stand for a second operation, which its flag or option chooses.
    void addForm(const ops::Operation& other);

    /// Checks the values, reads any file that they name, and asks the client.
    ops::Reply call();

    /// Calls for page after page, and returns them as one list, oldest first. It stops once it has `most` of
    /// the items that count.
    ops::Listing callForPages(int most = unlimited,
                              const std::function<bool(const std::string&)>& counts = {});

    [[nodiscard]] bool isDryRun() const { return values.contains(ops::dryRunField.name); }

    Shell& shell;
    const ops::Operation* operation;
    CLI::App& app;
    ops::Values values = ops::Values::object();
    std::function<void()> action; ///< By default it calls, and prints the reply.

private:
    CLI::Option* addValue(const ops::Parameter& parameter);
    CLI::Option* addChoices(const ops::Parameter& parameter);

    std::string key_;
};

} // namespace headgate::cli
