#pragma once

#include "models/core/base/time.h"

#include <algorithm>
#include <optional>
#include <vector>

namespace headgate {

/// The recent starts that a gate or a ramp counts. It rolls, so no span of its length exceeds the limit
/// and idle time banks nothing.
struct RollingWindow {
    std::vector<Time> starts; ///< The starts are listed oldest first.

    [[nodiscard]] int used(Time now, Duration length) const {
        return static_cast<int>(starts.end() - std::ranges::upper_bound(starts, now - length));
    }

    /// Returns when a full window will have fewer than `limit` starts left. A limit of 0 never opens.
    [[nodiscard]] std::optional<Time> opensAt(int limit, Duration length) const {
        if (limit <= 0 || std::ssize(starts) < limit) {
            return std::nullopt;
        }
        return *(starts.end() - limit) + length;
    }

    void record(Time now, Duration length) {
        starts.erase(starts.begin(), std::ranges::upper_bound(starts, now - length));
        starts.insert(std::ranges::upper_bound(starts, now), now);
    }

    /// Gives back a start that turned out not to happen.
    void refund(Time start) {
        if (const auto found = std::ranges::find(starts, start); found != starts.end()) {
            starts.erase(found);
        }
    }

    bool operator==(const RollingWindow&) const = default;
};

} // namespace headgate
