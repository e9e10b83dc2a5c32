#pragma once

#include "app/secrets/reading/secret_reader.h"
#include "models/core/checks/subjects.h"
#include "models/core/commands/check_commands.h"
#include "models/ports/service_config.h"

#include <functional>
#include <memory>
#include <set>

namespace headgate {

/// Runs one configured check on any number of environments at once.
class Probe {
public:
    using Done = std::function<void(Finding)>;

    virtual ~Probe() = default;

    /// It does not block. `done` runs once on this thread, within the check's time-out, unless the probe is
    /// destroyed first.
    virtual void run(const CheckSubject& subject, Done done) = 0;
};

/// What a probe may need.
struct ProbeParts {
    ServiceConfig config;
    SecretReader secrets;
    std::set<std::string> secretVariables; ///< These are kept from commands.
    std::string token;                     ///< If given, it is used instead of the configured one.

    [[nodiscard]] Duration timeout() const {
        return parseDuration(config.text("timeout")).value_or(config.kind == "command" ? 1min : 10s);
    }
};

/// All that the rest of Headgate knows of one kind of check.
struct CheckKind {
    KindForm form;
    std::unique_ptr<Probe> (*makeProbe)(const ProbeParts&);
    bool needsAddress = false;
};

} // namespace headgate
