#pragma once

#include "app/forges/forge_link.h"
#include "models/core/commands/forge_commands.h"

#include <set>

namespace headgate {

/// Compares one forge's followed repositories with those recorded. Several looks may be under
/// way, so that a slow repository holds up no other.
class Follower {
public:
    /// Answers later, on this thread; with none while the database is out of reach.
    using Fetch =
        std::function<void(const std::string& key, std::function<void(std::optional<RecordedRepository>)>)>;

    Follower(ForgeLink& link, Fetch fetch, std::function<void(Look)> tell)
        : link_(link), fetch_(std::move(fetch)), tell_(std::move(tell)) {}

    /// Each repository as a site spells it, by key. A new one is due at once.
    void follow(const std::map<std::string, std::string>& repositories);
    /// Puts a repository first in line.
    void hurry(const std::string& key);
    /// Begins a look, if one is due.
    void advance();

    /// Says so if the rate limit does not allow a look at each repository within `poll`.
    [[nodiscard]] std::string remark() const;

private:
    struct Followed {
        std::string repository;
        Duration due{};
        bool hurried = false; ///< Since its last look began.
        int failures = 0;     ///< In a row.
    };

    void schedule(const std::string& key, Duration due);
    void read(const std::string& key, const std::string& path, const RecordedRepository& recorded);
    void finish(const std::string& key, const ForgeFault* fault, bool again = false);

    ForgeLink& link_;
    Fetch fetch_;
    std::function<void(Look)> tell_;
    std::map<std::string, Followed> followed_;
    std::set<std::pair<Duration, std::string>> line_;
    std::set<std::string> looking_;
    Duration nextRead_{};
    Duration usualCost_ = link_.pace.betweenReads; ///< Of the forge's allowance, a look takes this much time.
};

} // namespace headgate
