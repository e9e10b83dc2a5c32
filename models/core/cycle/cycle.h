#pragma once

#include "models/core/commands/context.h"
#include "models/core/insight/release_views.h"
#include "models/core/insight/views.h"

namespace headgate {

/// The duties are what a cycle does of its own accord, beyond its commands.
struct Duties {
    bool starts = false;
    bool timeouts = false;
    bool passes = false;
    bool alerts = false; ///< Reviewing alerts looks at every busy site, so not every cycle does it.
    bool sweeps = false;
    bool statuses = false; ///< Previews and simulations leave this off, because they tell no forge.

    static constexpr Duties follower() { return {}; }

    static constexpr Duties leader() {
        return {.starts = true, .timeouts = true, .passes = true, .sweeps = true};
    }
};

/// An Outcome with the rows that it names, as they stood once the cycle had settled.
struct Receipt : Outcome {
    std::vector<BuildView> views;
    std::optional<InstanceView> instance;
    std::optional<SiteView> siteView;
    std::optional<RolloutView> rolloutView;
};

/// Returns the lines that an outcome has beyond its summary.
std::vector<std::string> detailsOf(const Outcome& outcome);

/// One step of the state machine: commands and a time go in, changes come out.
///
///     Cycle cycle(state, now, zoneOffset);
///     auto outcome = cycle.apply(command, actor);   // any number
///     cycle.settle(Duties::leader());
///     Changes changes = cycle.keep();               // or let it go, and the state is as before
class Cycle {
public:
    Cycle(State& state, Time now, ZoneOffset zoneOffset);

    /// A command that is refused, or that throws, changes nothing.
    Result<Outcome> apply(const Command& command, const Actor& actor, const HistoryRows& history = {});
    void settle(Duties duties);

    /// Records that the database has moved to another server, and has lost nothing.
    void noteSwitchOver();

    [[nodiscard]] Receipt receiptFor(Outcome outcome) const;
    /// Adds the views to a receipt that so far holds only its outcome.
    void addViewsTo(Receipt& receipt) const;

    [[nodiscard]] Draft& draft() { return draft_; }

    Changes keep() { return draft_.keep(); }

private:
    [[nodiscard]] Context asScheduler();

    /// Runs one step of the scheduler's own. If it throws, it is taken back and the others go on.
    template <class Step>
    void attempt(std::string_view name, Step step);

    Draft draft_;
    ZoneOffset zoneOffset_;
    Draft::Mark announcedTo_; ///< The events of all earlier writes have been recorded.
};

/// Returns the next moment at which time alone gives a cycle with these duties something to do.
std::optional<Time> nextDeadline(const State& state, Time now, Duties duties);

} // namespace headgate
