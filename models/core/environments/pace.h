#pragma once

#include "models/core/state/draft.h"

namespace headgate {

/// Compares a deploy that has succeeded with its branch's usual time. Call it before that time is updated.
void notePace(Draft& draft, const Build& deploy);

/// Returns a branch's usual time after one more deploy. A slow one moves it only a little, or slowness would
/// be usual at once.
inline Duration usualAfter(std::optional<Duration> usual, Duration took) {
    return usual && isSlow(took, *usual) ? *usual + std::max<Duration>(*usual, took / 4) / 16
                                         : (usual.value_or(took) * 3 + took) / 4;
}

} // namespace headgate
