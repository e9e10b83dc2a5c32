#pragma once

#include "app/operations/call.h"
#include "app/operations/form.h"

namespace headgate::ops {

/// One thing that can be asked of Headgate, through its verb or its route.
struct Operation {
    using Serve = std::function<void(Call&)>;

    About about;
    std::vector<Parameter> parameters;

    /// Checks the values, and returns the work that they ask for. Throws a Refusal, and touches nothing.
    std::function<Serve(FormReader&)> read;

    [[nodiscard]] std::string_view method() const { return about.route.substr(0, about.route.find(' ')); }

    [[nodiscard]] std::string_view path() const { return about.route.substr(about.route.find(' ') + 1); }

    [[nodiscard]] bool changes() const { return method() != "GET"; }

    /// Null if it has no such field.
    [[nodiscard]] const Parameter* parameter(std::string_view name) const;

    /// Answers through the call, also with a refusal.
    void run(const Values& values, Call& call) const;
};

inline constexpr Field dryRunField("dry_run", "Only say what it would do", Field::Granted);

/// Every operation: the commands of the core that declare one, and those of this folder.
const std::vector<Operation>& allOperations();

/// Sends a command to the core, with what only its host and its asker can tell.
template <class Kind>
void executeCommand(Kind command, const About& about, Call& call) {
    if constexpr (requires { command.localBackends; }) {
        command.localBackends = call.host.localBackends();
    }
    if constexpr (requires { command.confirmShedding; }) {
        command.confirmShedding =
            command.confirmShedding || call.dryRun; // A dry run lists what it would shed.
    }
    if constexpr (requires { command.criteria; }) {
        if (const Id<Token> submitter = call.asker.actor.submitter(); submitter != Id<Token>{}) {
            command.criteria.submitter = submitter;
        }
    }
    call.execute(std::move(command),
                 [about](const Call& done, Receipt& receipt) { return present(about, done, receipt); });
}

/// Makes an operation of a struct with `about` and `fields`. One that is not a command of the core has
/// `serve` too.
template <class Kind>
Operation declare(const Kind& blank = {}, const About& about = Kind::about) {
    FormDescriber describer;
    Kind::fields(blank, describer);
    Operation operation{about, std::move(describer.parameters),
                        [blank, about](FormReader& reader) -> Operation::Serve {
                            Kind asked = blank;
                            Kind::fields(asked, reader);
                            return [asked = std::move(asked), about](Call& call) {
                                if constexpr (requires { asked.serve(call); }) {
                                    asked.serve(call);
                                } else {
                                    executeCommand(asked, about, call);
                                }
                            };
                        }};
    if (operation.changes()) {
        operation.parameters.push_back({dryRunField, Parameter::Type::Flag});
    }
    return operation;
}

// Each file of this folder lists its own.
std::vector<Operation> buildQueries();
std::vector<Operation> siteQueries();
std::vector<Operation> environmentQueries();
std::vector<Operation> controlQueries();
std::vector<Operation> historyQueries();
std::vector<Operation> rolloutQueries();
std::vector<Operation> metricsQueries();
std::vector<Operation> fileOperations();
std::vector<Operation> tokenOperations();
std::vector<Operation> variableOperations();
std::vector<Operation> approvalQueries();
std::vector<Operation> hookOperations();
std::vector<Operation> destinationQueries();
std::vector<Operation> incidentQueries();

} // namespace headgate::ops
