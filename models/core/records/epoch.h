#pragma once

#include "models/core/base/enums.h"
#include "models/core/base/ids.h"
#include "models/core/base/time.h"

namespace headgate {

/// Says why a database is, or may be, in an earlier state than it once was.
enum class EpochCause {
    Restored, ///< `headgate restore` loaded it from a backup.
    Copied,   ///< Its data folder is a copy.
    WentBack, ///< Its journal lacks a commit that was seen.
    Moved,    ///< It is on another server or timeline, and no leader could confirm that it lost nothing.
};

constexpr auto enumNames(EpochCause) {
    return spelled("restored", "copied", "went-back", "moved");
}

/// The life of a database from one restore to the next. The original may have run on after the backup was
/// made, so nothing that it could have named or handed out is trusted.
struct Epoch {
    /// The epoch's id is also the lowest id that a build, control or audit entry gets from now on. It is
    /// taken from the clock, so that two restores of one backup differ too.
    Id<Epoch> id;
    Time at;
    SiteId lastSite; ///< The newest site in the backup.
    EpochCause cause = EpochCause::Restored;
    bool begun = false; ///< Its hold has been put in force.

    bool operator==(const Epoch&) const = default;
};

} // namespace headgate
