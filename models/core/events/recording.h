#pragma once

#include "models/core/state/draft.h"

namespace headgate {

/// Records the events of all that has changed since the mark, as far as any destination takes them.
void recordEvents(Draft& draft, Draft::Mark since);
/// Adds events to the queue.
void queueEvents(Draft& draft, std::vector<Event> events);

} // namespace headgate
