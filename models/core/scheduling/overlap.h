#pragma once

#include "models/core/state/draft.h"

namespace headgate {

// These rules decide what becomes of a build when a newer commit of its branch arrives.

/// Under the overlap `replace`, stops the builds of the waiting build's branch that have only just begun.
void makeWayFor(Draft& draft, BuildId waiting);

/// Lets the newest build that asks publish, on each branch where none is publishing, and stops the older
/// ones.
void grantTurnsToPublish(Draft& draft);

/// Whether a newer commit of its branch is in progress, or live.
bool hasNewerBuild(const State& state, const Build& build);

/// The answer to a builder that has asked for its turn to publish.
enum class Turn { Go, Wait, Skip };

constexpr auto enumNames(Turn) {
    return spelled("go", "wait", "skip");
}

inline Turn turnOf(const Build& build) {
    return !build.inProgress() || build.stop != Stop::None ? Turn::Skip
           : build.publishing == Publishing::Granted       ? Turn::Go
                                                           : Turn::Wait;
}

} // namespace headgate
