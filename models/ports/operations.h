#pragma once

#include "models/core/cycle/cycle.h"
#include "models/ports/store.h"

#include <functional>
#include <memory>

namespace headgate {

struct Order {
    Command command;
    Actor actor;

    /// Called on the engine's thread, once the command is durable or has failed. An order without one is news
    /// from a back end, which nobody could send again: it is kept and retried until the database has it.
    std::function<void(Result<Receipt>)> done;
    bool dryRun = false; ///< Answers with what the command would do, and stores nothing.
};

/// What front ends ask of the engine. Callable from any thread; no call blocks.
class Operations {
public:
    virtual ~Operations() = default;

    virtual void execute(Order order) = 0;

    /// Runs `look` on the engine's thread, so it must be brief. The state is null while the database is lost.
    virtual void inspect(std::function<void(const State*, Time now)> look) = 0;
};

/// Hears, on the engine's thread, what the engine learns.
class Observer {
public:
    virtual ~Observer() = default;

    virtual void connected(const Identity& identity) = 0;

    /// At least once a second while the database answers, even if nothing changed. `state` has the
    /// update in it, and may be copied but not kept.
    virtual void updated(const std::shared_ptr<const Update>& update, const State& state) = 0;
    virtual void lost(const std::string& why) = 0;
};

} // namespace headgate
