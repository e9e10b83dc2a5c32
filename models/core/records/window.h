#pragma once

#include "models/core/base/enums.h"
#include "models/core/base/ids.h"
#include "models/core/base/time.h"
#include "models/core/records/scope.h"

#include <optional>
#include <string>
#include <vector>

namespace headgate {

enum class Repeat { Once, Daily, Weekly };

constexpr auto enumNames(Repeat) {
    return spelled("once", "daily", "weekly");
}

/// A pause that is planned. Each time that it opens, it puts a control in force until its end.
struct Window {
    Id<Window> id;
    std::string name;
    Scope scope;
    bool productionOnly = false;
    std::optional<int> ramp;
    Repeat repeat = Repeat::Once;
    /// Of one that repeats: by the clocks of `zone`, since midnight or, if it is weekly, since Monday began.
    int fromMinute = 0;
    int untilMinute = 0;
    std::string zone;
    std::string owner;
    std::string reason;
    /// The start and the end of each coming opening, in turn. They reach past any forecast, which knows no
    /// zones.
    std::vector<Time> coming;
    std::optional<Time> lastOpening; ///< When the latest one was due, so that it opens once only.
    std::optional<ControlId> control;
    bool removed = false;

    [[nodiscard]] bool live() const { return !removed; }

    /// Whether it opens only once, and that opening has passed.
    [[nodiscard]] bool isOver(Time now) const {
        return repeat == Repeat::Once && coming.size() >= 2 && coming[1] <= now;
    }

    bool operator==(const Window&) const = default;
};

} // namespace headgate
