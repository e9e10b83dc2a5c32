#pragma once

#include "models/core/commands/history_rows.h"
#include "models/core/cycle/cycle.h"

#include <stdexcept>

namespace headgate {

/// The database failed or cannot be reached. The message is fit to show, and holds no secret.
struct StoreError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The connection failed during a commit, which may or may not have happened.
struct CommitUnknown : StoreError {
    using StoreError::StoreError;
};

/// The database works, and refused what was written. Writing the same again would fail again.
struct StoreRefusal : StoreError {
    using StoreError::StoreError;
};

/// A command that a front end left in the database, so that it need not load the state to apply it.
struct Relayed {
    std::int64_t id = 0;
    Result<Command> command;
    Actor actor;
    bool dryRun = false;
    bool slice = false; ///< Of a large import. One is applied in each cycle, whether or not its asker waits.
};

/// Which database this is, and who we are to it.
struct Identity {
    std::string database; ///< Random, made with the schema.
    std::string user;
    bool canOperate = true;
    bool canReadLogs = true;
    std::string callbackKey; ///< A secret, which a viewer does not get.

    /// PostgreSQL would refuse anyway; this says so in better words.
    Result<> mayOperate() const {
        if (!canOperate) {
            return fail(Fault::Forbidden, "The database user {} may only view. Ask for the operator role.",
                        user);
        }
        return {};
    }
};

/// A commit in the journal.
struct Position {
    std::int64_t sequence = 0;
    /// Tells it from another commit of that number, made after the database went back in time. 0 if unknown.
    std::int64_t stamp = 0;

    /// The stamp is forgotten with the journal's oldest entries, so an unknown one matches any.
    [[nodiscard]] bool matches(const Position& other) const {
        return sequence == other.sequence && (stamp == other.stamp || stamp == 0 || other.stamp == 0);
    }
};

/// What a reader knows of the journal.
struct Bookmark {
    std::optional<Position> loaded; ///< Where its copy of the state stands; none if it has no copy.
    Position seen;                  ///< The latest commit that it knows to have been made.
};

/// Whether the database is the one that its last writer left.
enum class Continuity {
    Unbroken,
    MovedUnderLeader, ///< It is on another server or timeline. Its last leader may return and vouch for it.
    Moved,            ///< The same, with no leader to wait for.
    WentBack,         ///< It lacks a commit that this process or its data folder has seen.
};

/// What has happened since a position in the journal.
struct Update {
    Position position;
    bool snapshot = false; ///< `changes` holds every live row, and replaces what the reader had.
    Changes changes;
    Lease lease;
    bool relayedWaiting = false;
    Time now; ///< By the database's clock, the only one that decisions use.
    Continuity continuity = Continuity::Unbroken;
    bool importing = false; ///< Slices of a large import wait to be applied.
};

/// What one cycle has decided.
struct Decision {
    Edits edits;
    Lease lease;
    Time at;                                                       ///< The moment for which it was decided.
    std::vector<std::pair<std::int64_t, Result<Receipt>>> answers; ///< To relayed commands, by their ids.
};

struct Committed {
    Position position;
    Time now; ///< By the database's clock.
    bool relayedWaiting = false;
};

/// A decision that was made without the lock is refused if it reaches the database later than this.
constexpr Duration decisionLifetime = 2s;

/// The truth. Only one thread uses a Store, except for wake(). Any call may throw StoreError; that ends an
/// open transaction, and the next call connects anew.
class Store {
public:
    virtual ~Store() = default;

    virtual Identity identity() = 0;

    /// A snapshot if the reader has no copy, or the journal does not lead from its copy to the present.
    virtual Update read(const Bookmark& reader) = 0;

    /// As read(), but first becomes the one writer, until commit() or rollBack().
    virtual Update lock(const Bookmark& reader) = 0;
    virtual HistoryRows fetch(const HistoryRequest& wanted) = 0;

    /// The database's clock, reckoned from its last answer without asking. It errs on the early side.
    [[nodiscard]] virtual Time estimatedNow() const = 0;
    /// Whether another process is known to have written since the last read. Does not wait for the database.
    virtual bool othersHaveWritten() = 0;

    /// The relayed commands to apply, oldest first. Only under the lock.
    virtual std::vector<Relayed> takeRelayed() = 0;
    /// Answers a relayed command at once, outside any transaction.
    virtual void answer(std::int64_t relayed, const Result<Receipt>& result) = 0;

    /// Whether the database is so near that writing in two parts costs less than it saves.
    [[nodiscard]] virtual bool isNear() const = 0;
    /// Begins to write the first part of a decision, while its caller goes on deciding. commit() must follow,
    /// with the edits made since.
    virtual void writeAhead(const Decision& firstPart) = 0;

    /// Stores a decision. Without lock(), a guard goes with it: nothing is written, and none is returned,
    /// unless the journal is where it was last read, and this process still holds the lease by the database's
    /// clock.
    virtual std::optional<Committed> commit(const Decision& decision) = 0;
    virtual void rollBack() = 0;

    /// Under the lock: treats the database as restored from a backup, and commits.
    virtual void beginEpoch(EpochCause cause) = 0;
    /// Under the lock: makes the present server the database's own, with the next commit.
    virtual void acceptMove() = 0;

    /// Returns once another process has committed, wake() is called, or the time is up.
    virtual void wait(Duration most) = 0;
    virtual void wake() = 0;

    /// Whether a front end has asked for the leader's status since the last call.
    virtual bool statusWanted() = 0;
    virtual void publishStatus(const std::string& status, Time at) = 0;

    /// Deletes a bounded amount of what has outlived its retention.
    virtual void prune(Time now) = 0;
};

} // namespace headgate
