#pragma once

#include "models/core/base/text.h"
#include "models/core/cycle/cycle.h"
#include "models/core/state/limits.h"
#include "tests/checkers/safety.h"
#include "tests/support/test.h"

namespace headgate {

/// The core on a virtual clock, as a leader runs it, with every commit checked for safety.
class World {
public:
    /// Sunday 1 March 2026, 10:00 UTC.
    static constexpr Time epoch = std::chrono::sys_days(std::chrono::year(2026) / 3 / 1) + 10h;

    explicit World(const Strings& sites = {}, Time start = epoch);

    State state;
    Time now;
    Duties duties{.starts = true, .timeouts = true};
    /// If set, each build succeeds by itself after so long.
    std::optional<Duration> buildsTake;
    /// In order, each as it was when it started.
    std::vector<Build> started;

    Result<Receipt> attempt(const Command& command, const std::string& who = "ana");
    Receipt run(const Command& command, const std::string& who = "ana",
                std::source_location where = std::source_location::current());
    /// As a token that is confined to this team.
    Result<Receipt> attemptAs(const std::string& team, const Command& command);
    BuildId submit(const std::string& site, const std::string& branch = "main",
                   const std::string& commit = {}, Source source = Source::Push);
    /// Requests branches PREFIX0, PREFIX1 and so on.
    std::vector<BuildId> flood(const std::string& site, int count, Source source = Source::Push,
                               const std::string& prefix = "b");

    void set(const LimitKey& key, std::optional<int> value) { run(SetLimit{key, value}); }

    void report(BuildId id, Report::Kind kind = Report::Kind::Succeeded, const std::string& message = {});
    void advance(Duration span);
    /// Forgets all that is not stored, and stays down for a while.
    void restart(Duration downtime = 1s);

    /// The same, as if all that is stored had come out of a backup. Returns the hold.
    ControlId restore();

    [[nodiscard]] const Record& record() const { return checker_.record(); }

    [[nodiscard]] const Build& operator[](BuildId id) const { return record().all<Build>().at(id); }

    /// Also one that has been removed.
    [[nodiscard]] const Instance& instance(const std::string& name) const;

    /// The codes, joined by spaces.
    [[nodiscard]] std::string reasons(BuildId id) const;
    /// The sites of the builds that were started with this action, joined by spaces.
    [[nodiscard]] std::string startedSites(Action action = Action::Deploy) const;
    /// The troubles' codes, joined by spaces.
    [[nodiscard]] std::string troubles() const;
    [[nodiscard]] int audited(const std::string& action) const;
    /// The most starts from this source in any span of that length.
    [[nodiscard]] int busiest(Source source, Duration length) const;

private:
    std::vector<Result<Receipt>> cycle(const std::vector<Command>& commands, const std::string& who,
                                       const Scope& confinedTo = {});

    SafetyChecker checker_;
};

} // namespace headgate
