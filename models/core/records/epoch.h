#pragma once

#include "models/core/base/ids.h"
#include "models/core/base/time.h"

namespace headgate {

/// The life of a database from one restore to the next. The original may have run on after the backup was
/// made, so nothing that it could have named or handed out is trusted.
struct Epoch {
    /// Also the lowest id that a build, control, audit entry or instance's name gets from now on. It is taken
    /// from the clock, so that two restores of one backup differ too.
    Id<Epoch> id;
    Time at;
    SiteId lastSite;     ///< The newest site in the backup.
    bool copied = false; ///< The data folder was copied, rather than a backup restored.
    bool begun = false;  ///< Its hold has been put in force.

    bool operator==(const Epoch&) const = default;
};

} // namespace headgate
