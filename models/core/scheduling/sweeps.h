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

/// The cancellation that has yet to reach this build; null if there is none.
const Control* cancellationOf(const State& state, const Build& build);

/// Before a request: cancels at once what would otherwise stand in its way until a sweep got there.
void sweepAhead(Draft& draft, SiteId site, const std::string& branch, Action action);

/// Keeps a build that a request has just joined out of the cancellations that began before.
void spareFromSweeps(Draft& draft, BuildId id);

/// Works off one slice of the sweep that has least left.
void workOffSweeps(const Context& context);

/// "Cancelled by ana: runaway bot".
std::string signedBy(std::string_view what, std::string_view who, std::string_view reason);

} // namespace headgate
