#pragma once

#include "models/core/base/enums.h"
#include "models/core/base/ids.h"
#include "models/core/base/time.h"
#include "models/core/records/gate.h"

#include <optional>
#include <string>
#include <vector>

namespace headgate {

enum class Pass { Pending, Redeploy, Prewarm, Nightly };

constexpr auto enumNames(Pass) {
    return spelled("pending", "redeploy", "prewarm", "nightly");
}

/// Each gate has a pass of its name.
constexpr Pass passOf(Gate gate) {
    return *parseEnum<Pass>(nameOf(gate));
}

/// When a pass runs: at an interval or, for the nightly pass, at a time of day.
struct Cadence {
    int everyMinutes = 0;
    int minuteOfDay = 0;
    std::string zone = "UTC";

    bool operator==(const Cadence&) const = default;
};

struct Schedule {
    Id<Schedule> id;
    Pass pass = Pass::Pending;
    Cadence cadence;
    std::optional<Time> nextRunAt; ///< This is unset until a leader has seen the schedule.

    static Id<Schedule> idOf(Pass pass) { return {static_cast<std::int64_t>(pass) + 1}; }

    bool operator==(const Schedule&) const = default;
};

/// The record of one run of a pass.
struct PassRun {
    Id<PassRun> id;
    Pass pass = Pass::Pending;
    Time at;
    std::string actor;
    std::string summary;
    std::vector<std::string> chosen; ///< A line for each build that it recorded.
    std::vector<std::string> left;   ///< A line for each reason to leave the rest.

    /// Whether this was a scheduled run that found nothing worth showing.
    [[nodiscard]] bool idle() const {
        return chosen.empty() && actor == "scheduler" && (pass != Pass::Redeploy || left.empty());
    }

    static bool live() { return false; }

    bool operator==(const PassRun&) const = default;
};

} // namespace headgate
