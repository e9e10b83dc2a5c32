#pragma once

#include "models/core/commands/context.h"
#include "models/core/commands/selection.h"

namespace headgate {

// A change to more builds than `mostAtOnce` is recorded as a control, and worked off a slice in each cycle,
// so that other sites do not wait for it.

/// Records the cancellation or promotion of these waiting builds, in the order of their ids. Given the
/// filter that chose them, it need not store each id.
ControlId beginSweep(const Context& context, ControlKind kind, const std::vector<BuildId>& builds,
                     const BuildFilter* filter, std::string_view reason);

/// Returns the cancellation that has yet to reach this build, or null.
const Control* cancellationOf(const State& state, const Build& build);

/// Cancels at once the builds that a sweep has yet to reach and that would stand in a new request's way.
void sweepAhead(Draft& draft, SiteId site, const std::string& branch, Action action);

/// Keeps a build that a request has just joined out of the cancellations that began before.
void spareFromSweeps(Draft& draft, BuildId id);

/// Works off one slice of the sweep that has least left.
void workOffSweeps(const Context& context);

/// Returns a message such as "Cancelled by ana: runaway bot".
std::string signedBy(std::string_view what, std::string_view who, std::string_view reason);

} // namespace headgate
