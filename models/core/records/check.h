#pragma once

#include "models/core/records/environment.h"

namespace headgate {

/// A check of the leader's headgate.toml, as far as the rules need it.
struct Check {
    Id<Check> id;
    std::string name;
    std::string kind;
    std::vector<std::string> sites; ///< With no pattern, it applies to every environment that has an address.
    bool needsAddress = false;
    Duration every = 10s;
    int passes = 3;
    Duration within = 2min;
    bool configured = true;

    [[nodiscard]] bool live() const { return configured; }

    bool operator==(const Check&) const = default;
};

/// What an assessment waits for.
enum class Stage {
    Before,   ///< One look at the site, as its build is handed off.
    Building, ///< The build's end.
    After,    ///< Enough passes in a row, or a failure once the time is up.
    Peers,    ///< A look at other sites.
    Confirm,  ///< One more look at the site, since its peers are well.
    Outage,   ///< Its peers to recover. If it has none, the site itself.
    RollBack, ///< A newer build's end, before it is rolled back.
    Once,     ///< One look, which someone has asked for.
};

constexpr auto enumNames(Stage) {
    return spelled("before", "building", "after", "peers", "confirm", "outage", "roll_back", "once");
}

/// The checking of one deploy, from its hand-off to its verdict.
struct Assessment {
    Id<Assessment> id;
    Id<Environment> environment;
    BuildId build;
    Source source = Source::Manual;
    CompactText commit; ///< The commit is set once it is live, if it is known.
    Time began;         ///< When its build started. A peer has had no deploy since.
    std::int64_t term = 0;
    std::int64_t epoch = 0;
    bool wasWell = false;    ///< The site passed before the deploy, or is new. Only then can it be blamed.
    bool wasFailing = false; ///< Its last deploy had failed, so another failure counts towards no halt.
    bool rebuilt = false;    ///< The deploy left the same commit live.
    bool again = false;      ///< The deploy has had a verdict before.

    Stage stage = Stage::Before;
    int round = 0; ///< Counts its looks, so that the result of an earlier one is recognised.
    Time dueAt;
    Time deadline;
    int passesLeft = 0;
    std::vector<Id<Environment>> peers;

    CheckVerdict verdict = CheckVerdict::Checking;
    std::optional<Time> judgedAt; ///< When the verdict last changed.
    std::optional<Time> endedAt;

    /// Whether its build has succeeded.
    [[nodiscard]] bool deployed() const { return deadline != Time(); }

    /// Whether its checks are to be run at `dueAt`.
    [[nodiscard]] bool looks() const {
        return live() && stage != Stage::Building && stage != Stage::RollBack;
    }

    [[nodiscard]] bool live() const { return !endedAt; }

    bool operator==(const Assessment&) const = default;
};

} // namespace headgate
