#pragma once

#include "models/core/base/text.h"

#include <string>

namespace headgate {

/// How another installation is doing.
struct Glance {
    std::size_t troubles = 0; ///< These have been alerted, and are not snoozed.
    std::string oldest;
    bool paused = false; ///< All its builds are paused or draining.

    [[nodiscard]] std::string inWords() const {
        return (paused ? "paused, " : "") + (troubles == 0 ? "no trouble" : counted(troubles, "trouble"));
    }
};

} // namespace headgate
