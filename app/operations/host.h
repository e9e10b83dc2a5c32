#pragma once

#include "app/operations/tallies.h"
#include "app/store/excerpt.h"
#include "models/ports/history.h"
#include "models/ports/import.h"
#include "models/ports/operations.h"

namespace headgate::ops {

/// What operations run on: a server's engine, or the command line's own connection to the database. The first
/// three calls may do their work later, on another thread.
class Host {
public:
    enum class Pace { Quick, Slow };

    virtual ~Host() = default;

    virtual void execute(Order order) = 0;

    /// `enough` says which rows `look` needs, so that a host without the state need not load it all. The
    /// state is null while the database is lost.
    virtual void inspect(const std::optional<Excerpt>& enough,
                         std::function<void(const State*, Time)> look) = 0;

    /// A slow read, such as a report, delays no quick one.
    virtual void read(Pace pace, std::function<void(History&)> work) = 0;

    /// The text of describeStatus(), if the leader can give it for less than loading the state would cost.
    virtual std::optional<std::string> statusFromLeader() { return std::nullopt; }

    /// Only a server counts, so this is null elsewhere.
    [[nodiscard]] virtual const Tallies* tallies() const { return nullptr; }

    /// What the console calls this installation.
    virtual std::string label() = 0;
    /// Where others reach the HTTP server; empty if the configuration does not say.
    virtual std::string address() = 0;
    virtual LocalBackends localBackends() = 0;
    /// The public half of this machine's key for secrets; empty if it has none.
    virtual std::string sealingKey() = 0;

    /// Why the builds of a site that was just saved cannot run; empty if they can.
    virtual std::string whyUnrunnable(const SiteView& view) = 0;

    /// The most items that a page may have.
    [[nodiscard]] virtual int longestPage() const = 0;

    // These three block.
    virtual Result<LogExcerpt> readExcerpt(const Build& build) = 0;
    virtual Result<LogPiece> readLog(const Build& build, std::int64_t offset) = 0;
    virtual Result<Import> readProjects(const std::string& backend, const std::string& app) = 0;
};

} // namespace headgate::ops
