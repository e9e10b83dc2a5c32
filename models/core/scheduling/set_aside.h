#pragma once

#include "models/core/commands/context.h"

#include <exception>

namespace headgate {

// One damaged row, or one fault in a rule, must not stop every build.

/// Raises an alert about a build and, if it waits, ends it as an error. A build in progress keeps its slot.
void setAside(const Context& context, BuildId id, std::string_view why);

/// Sets aside the waiting builds whose rows could not be read.
void setAsideUnreadable(const Context& context);

/// Runs `work`. If it throws, takes back what it wrote, and returns what was thrown.
template <class Work>
std::optional<std::string> failureOf(Draft& draft, Work work) {
    const Draft::Mark before = draft.mark();
    try {
        work();
        return std::nullopt;
    } catch (const std::exception& error) {
        draft.rollBackTo(before);
        return error.what();
    }
}

/// Raises one alert for a step of the scheduler that keeps failing.
void noteFailedStep(const Context& context, std::string_view step, std::string_view why);

} // namespace headgate
