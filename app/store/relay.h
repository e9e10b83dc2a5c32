#pragma once

#include "app/store/database.h"
#include "models/ports/store.h"

namespace headgate {

/// Has the leader apply commands, so that a front end need not load the state. A command is answered in the
/// transaction that applies it, so it is applied once, whoever leads by then. Any call may throw StoreError.
class Relay {
public:
    enum class Mode { Apply, DryRun, Slices };

    explicit Relay(const Database& database);

    /// Whether a scheduler of this version leads.
    bool hasLeader();

    /// The database's clock, as of the last hasLeader().
    [[nodiscard]] Time now() const { return now_; }

    /// Stores the commands, all or none, and returns their numbers.
    std::vector<std::int64_t> post(const std::vector<Command>& commands, const Actor& actor, Mode mode);

    /// Waits for a command's result. While no scheduler leads it calls `standIn`, which must do a round of
    /// the leader's chores.
    Result<Receipt> await(std::int64_t number, const std::function<void()>& standIn);

    /// The leader's status, from after this call; none if no leader gives it.
    std::optional<std::string> status();

private:
    void waitForNews();

    std::unique_ptr<Connection> connection_;
    Time now_;
};

} // namespace headgate
