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

/// What has happened since a position in the journal.
struct Update {
    std::int64_t sequence = 0;
    bool snapshot = false; ///< `changes` holds every live row, and replaces what the reader had.
    Changes changes;
    Lease lease;
    bool relayedWaiting = false;
    Time now; ///< By the database's clock, the only one that decisions use.
};

/// The truth. Only one thread uses a Store, except for wake(). Any call may throw StoreError; that ends an
/// open transaction, and the next call connects anew.
class Store {
public:
    virtual ~Store() = default;

    virtual Identity identity() = 0;

    /// A snapshot if there is no position, or the journal no longer reaches back to it.
    virtual Update read(std::optional<std::int64_t> after) = 0;

    /// As read(), but first becomes the one writer, until commit() or rollBack().
    virtual Update lock(std::int64_t after) = 0;
    virtual HistoryRows fetch(const HistoryRequest& wanted) = 0;

    /// The relayed commands to apply in this transaction, oldest first.
    virtual std::vector<Relayed> takeRelayed() = 0;
    /// Becomes visible with the transaction's commit or, outside one, at once.
    virtual void answer(std::int64_t relayed, const Result<Receipt>& result) = 0;
    /// Begins to write what a transaction has changed so far, while its caller goes on deciding. At most once
    /// a transaction, and commit() is still given all the changes. A failure shows at the next call.
    virtual void writeAhead(Changes soFar) = 0;
    /// Returns the new position in the journal.
    virtual std::int64_t commit(const Changes& changes, const Lease& lease) = 0;
    virtual void rollBack() = 0;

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
