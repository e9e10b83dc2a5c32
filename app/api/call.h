#pragma once

#include "app/api/fields.h"
#include "app/formats/json.h"
#include "models/core/access/confinement.h"
#include "models/ports/config.h"
#include "models/ports/history.h"
#include "models/ports/import.h"
#include "models/ports/operations.h"
#include "models/support/worker.h"

namespace headgate::http {

/// What routes need of the machine that serves them. All but `config` block.
struct Machine {
    std::function<Config()> config;
    std::function<Result<LogPiece>(const std::string& database, const Build&, std::int64_t offset)> readLog;
    LogSink* logs = nullptr;
    std::function<Result<Import>(const std::string& backend, const std::string& app)> readProjects;
    std::function<Result<Receipt>(const Command&, const Actor&, bool dryRun)> importInSlices;
};

/// A thread that reads the history, with the number of reads that wait for it.
struct Reader {
    std::atomic<int> waiting = 0;
    Worker worker;
};

/// What routes work with. It outlives the engine's thread.
struct Resources {
    Operations* operations = nullptr;
    History& history;
    Machine machine;
    Reader quickReader;
    Reader slowReader; ///< For reports, which read as many builds as their span has.
    Worker importer;
    std::shared_ptr<void> postedLogs =
        std::make_shared<int>(); ///< Each that waits holds a copy, and so is counted.
};

/// One authorised request. Each step names the next, and none of them blocks the server or the engine.
class Call : public std::enable_shared_from_this<Call> {
public:
    Call(Resources& resources, const Request& request, Actor actor, std::string argument, Respond respond,
         std::string database = {});

    Fields fields;
    const std::string argument; ///< What the route's * stood for.

    const std::string database;
    Token token; ///< The caller's.

    [[nodiscard]] const Machine& machine() const { return resources_.machine; }

    /// For a command whose answer cannot be given twice.
    void ignoreKey() { idempotencyKey_.clear(); }

    /// The argument as one of an enum's names. `noun` is what they are.
    template <NamedEnum E>
    [[nodiscard]] E choice(std::string_view noun) const {
        const auto chosen = parseEnum<E>(argument);
        if (!chosen) {
            throw Rejection{refusal(404, fmt::format("There is no {} named {}. Use one of {}.", noun,
                                                     quote(argument), fmt::join(enumNames(E{}), ", ")))};
        }
        return *chosen;
    }

    /// The argument as a number.
    [[nodiscard]] std::int64_t id() const;

    [[nodiscard]] LocalBackends localBackends() const { return resources_.machine.config().backendNames(); }

    [[nodiscard]] const Actor& actor() const { return actor_; }

    [[nodiscard]] const Scope& confinement() const { return actor_.confinedTo; }

    /// A build as this caller may see it.
    [[nodiscard]] Json shown(const BuildView& view) const {
        return toJson(actor_.confined() ? hidingOthers(view) : view);
    }

    /// Answers with what `present` makes of the receipt, once the command is durable; or, with the field
    /// `dry_run`, of what it would do.
    void execute(Command command, int status = 200, const std::function<Json(const Receipt&)>& present = {});
    /// On the engine's thread, so `look` must be brief.
    void inspect(std::function<void(Call&, const State&, Time)> look);

    void read(std::function<void(Call&, History&)> work) { readOn(resources_.quickReader, std::move(work)); }

    /// As read(), for work that may take seconds.
    void readSlowly(std::function<void(Call&, History&)> work) {
        readOn(resources_.slowReader, std::move(work));
    }

    [[nodiscard]] bool dryRun();

    void answer(Response response) const { respond_(std::move(response)); }

    void answer(const Json& json) const { respond_({200, dump(json)}); }

private:
    void readOn(Reader& reader, std::function<void(Call&, History&)> work);
    void guarded(const std::function<void()>& step) const;

    Resources& resources_;
    Actor actor_;
    Respond respond_;
    std::string route_;
    std::optional<bool> dryRun_;
    std::string idempotencyKey_; ///< After the token's name, so that two clients' keys never meet.
};

struct Route {
    /// A confined token may use only the routes that keep each caller to its own sites.
    enum class Reach { AllSites, OwnSites };
    std::string_view method;
    std::string_view pattern; ///< With at most one *.
    std::optional<Role> role; ///< The least that it needs; any token will do if none is named.
    void (*serve)(Call&);
    Reach reach = Reach::AllSites;
    bool takesFiles = false; ///< Its body may be large, so it is served on a thread that may block.
};

// Each group of routes has a file of its own.
std::vector<Route> buildRoutes();
std::vector<Route> controlRoutes();
std::vector<Route> siteRoutes();
std::vector<Route> fleetRoutes();
std::vector<Route> releaseRoutes();
std::vector<Route> teamRoutes();
std::vector<Route> accessRoutes();
void serveMetrics(Call& call);

/// `limit`, from 1 to 1000.
int pageSize(Fields& fields);

} // namespace headgate::http
