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
    /// A repeating window counts these minutes by the clocks of `zone`, from midnight or, if weekly,
    /// from the start of Monday.
    int fromMinute = 0;
    int untilMinute = 0;
    std::string zone;
    std::string owner;
    std::string reason;
    /// This lists the start and the end of each coming opening, in turn. The list reaches past any forecast,
    /// because a forecast knows no time zones.
    std::vector<Time> coming;
    /// The latest opening was due at this time. It is kept so that no opening happens twice.
    std::optional<Time> lastOpening;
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
