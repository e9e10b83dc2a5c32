#pragma once

#include "models/ports/builders.h"
#include "models/ports/config.h"

namespace headgate {

/// The one fault that is no cause for alarm.
constexpr std::string_view startingUp = "it is being contacted for the first time";

/// How a driver spaces its calls to a platform.
struct Pace {
    Duration retry = 1s; ///< After a first failure. It doubles from there.
    Duration poll = 5s;
    Duration patience = 30s;  ///< For one answer.
    Duration lookAgain = 20s; ///< Between look-ups of a hand-off whose reply was lost.
};

/// Sees builds through on one back end. It lives on the back ends' thread, and must never block that
/// thread: one slow back end would then delay the others.
class Driver {
public:
    virtual ~Driver() = default;

    /// Takes the latest configuration. Null if the back end has gone from the file.
    virtual void configure(const BackendConfig* config, const Config& whole) = 0;

    /// Why no build could be handed off now; empty if nothing is known to be wrong.
    [[nodiscard]] virtual std::string fault() const = 0;

    /// The database's id while this process leads, and otherwise none.
    virtual void lead(const std::optional<std::string>& /*database*/) {}

    virtual void follow(const Job& job) = 0;
    virtual void drop(BuildId build) = 0;
};

inline Report reportOn(const Job& job, Report::Kind kind, std::string message = {}) {
    return {.build = job.build.id, .attempt = job.build.attempt, .kind = kind, .message = std::move(message)};
}

} // namespace headgate
