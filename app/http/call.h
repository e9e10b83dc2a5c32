#pragma once

#include "app/http/fields.h"
#include "app/wire/json.h"
#include "models/ports/config.h"
#include "models/ports/history.h"
#include "models/ports/operations.h"
#include "models/support/worker.h"

namespace headgate::http {

/// What routes work with. It outlives the engine's thread, and `reader` is the only user of `history`.
struct Resources {
    Operations* operations = nullptr;
    History& history;
    std::function<Config()> config;
    Worker reader;
    std::atomic<int> reads = 0;
};

/// One authorised request. Each step names the next, and none of them blocks the server or the engine.
class Call : public std::enable_shared_from_this<Call> {
public:
    Call(Resources& resources, const Request& request, Actor actor, std::string argument, Respond respond);

    Fields fields;
    const std::string argument; ///< What the route's * stood for.

    /// The argument as a number.
    [[nodiscard]] std::int64_t id() const;

    [[nodiscard]] LocalBackends localBackends() const { return resources_.config().backendNames(); }

    [[nodiscard]] const Actor& actor() const { return actor_; }

    /// Answers with what `present` makes of the receipt, once the command is durable.
    void execute(Command command, int status = 200, const std::function<Json(const Receipt&)>& present = {});
    /// On the engine's thread, so `look` must be brief.
    void inspect(std::function<void(Call&, const State&, Time)> look);
    void read(std::function<void(Call&, History&)> work);

    void answer(Response response) const { respond_(std::move(response)); }

    void answer(const Json& json) const { respond_({200, dump(json)}); }

private:
    void guarded(const std::function<void()>& step) const;

    Resources& resources_;
    Actor actor_;
    Respond respond_;
    std::string route_;
    std::string idempotencyKey_; ///< After the token's name, so that two clients' keys never meet.
};

struct Route {
    std::string_view method;
    std::string_view pattern; ///< With at most one *.
    std::optional<Role> role; ///< Whom it is for besides operators; anyone with a token if none is named.
    void (*serve)(Call&);
};

// Each group of routes has a file of its own.
std::vector<Route> buildRoutes();
std::vector<Route> controlRoutes();
std::vector<Route> siteRoutes();
void serveMetrics(Call& call);

/// `limit`, from 1 to 1000.
int pageSize(Fields& fields);

} // namespace headgate::http
