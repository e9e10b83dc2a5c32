#pragma once

#include "models/core/base/ids.h"
#include "models/core/base/time.h"

#include <optional>

namespace headgate {

/// A point of the charts. It holds until the next sample of its site.
struct Sample {
    Id<Sample> id;
    Time at;
    std::optional<SiteId> site; ///< A sample with no site is of all sites together.
    int inProgress = 0;
    int queued = 0;
    int pending = 0;
    int cap = 0;
    int waitSeconds = 0; ///< The oldest waiting build has waited this long.

    bool open = false; ///< This is the latest sample of a busy site, so another must follow.

    [[nodiscard]] bool live() const { return open; }

    bool operator==(const Sample&) const = default;
};

} // namespace headgate
