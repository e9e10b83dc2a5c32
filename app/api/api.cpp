#include "app/api/api.h"

#include "app/secrets/reading/signing.h"
#include "models/core/scheduling/overlap.h"
#include "models/support/secrets.h"

namespace headgate::http {

namespace {

[[noreturn]] void reject(int status, const std::string& message) {
    throw Rejection{refusal(status, message)};
}

/// What the pattern's * stands for; none if the path does not fit.
std::optional<std::string> match(std::string_view pattern, std::string_view path) {
    const std::size_t star = pattern.find('*');
    if (star == std::string_view::npos) {
        return pattern == path ? std::optional("") : std::nullopt;
    }
    if (path.size() < pattern.size() || !path.starts_with(pattern.substr(0, star)) ||
        !path.ends_with(pattern.substr(star + 1))) {
        return std::nullopt;
    }
    return QByteArray::fromPercentEncoding(
               QByteArray(path.data() + star, std::ssize(path) - std::ssize(pattern) + 1))
        .toStdString();
}

/// Errors, alerts and halts quote a line of a log, which not every token may read.
Respond respondingTo(const Token& token, Respond respond) {
    if (token.readsEveryLog()) {
        return respond;
    }
    return [respond = std::move(respond)](Response response) {
        response.body = withoutLogLines(std::move(response.body));
        respond(std::move(response));
    };
}

} // namespace

Api::Api(History& history, SecretReader secrets, Machine machine)
    : secrets_(std::move(secrets)), resources_{.history = history, .machine = std::move(machine)} {}

void Api::finish() {
    verifier_.stop();
    resources_.quickReader.worker.stop();
    resources_.slowReader.worker.stop();
    resources_.importer.stop();
}

const std::vector<Route>& Api::routes() {
    static const std::vector<Route> all = [] {
        std::vector<Route> joined;
        for (const auto& group : {buildRoutes(), controlRoutes(), siteRoutes(), fleetRoutes(),
                                  releaseRoutes(), teamRoutes(), accessRoutes()}) {
            joined.insert(joined.end(), group.begin(), group.end());
        }
        return joined;
    }();
    return all;
}

std::variant<std::size_t, Response> Api::admit(const Request& head) {
    try {
        return route(head).mostBytes;
    } catch (const Rejection& rejection) {
        return rejection.response;
    }
}

void Api::handle(Request request, Respond respond) {
    try {
        const Admitted admitted =
            route(request); // Again, as the token may have been revoked while the body came.
        admitted.serve(std::move(request), respond);
    } catch (const Rejection& rejection) {
        respond(rejection.response);
    }
}

Api::Admitted Api::route(const Request& head) {
    const std::string_view path = head.path();
    const std::scoped_lock lock(mutex_);
    if (path == "/healthz" && (head.method == "GET" || head.method == "HEAD")) {
        return {0, [reachable = reachable_](const Request&, const Respond& respond) {
                    respond({200, dump({{"status", "ok"}, {"database", reachable}})});
                }};
    }
    if (path == "/readyz" && (head.method == "GET" || head.method == "HEAD")) {
        if (!reachable_ || !canStore_ || heardLately_.hasExpired() || !lostLately_.hasExpired()) {
            reject(503, "A request could not be stored now.");
        }
        return {0,
                [](const Request&, const Respond& respond) { respond({200, dump({{"status", "ready"}})}); }};
    }
    if (!loaded_) {
        reject(503, "Headgate has not reached its database yet.");
    }
    if (const auto forge = parseEnum<WebhookKind>(match("/v1/webhooks/*", path).value_or(""));
        forge && head.method == "POST") {
        return routeWebhook(head, *forge);
    }
    if (const auto rest = match("/v0/build/*", path); rest && head.method == "POST") {
        return routeCallback(*rest);
    }

    bool otherMethod = false;
    for (const Route& candidate : routes()) {
        const auto argument = match(candidate.pattern, path);
        otherMethod = otherMethod || argument;
        if (!argument || candidate.method != head.method) {
            continue;
        }
        const Token token = tokenOf(head);
        if (candidate.role && !includes(token.role, *candidate.role)) {
            reject(403, fmt::format("This needs the {} role, and the token {} has the role {}.",
                                    nameOf(*candidate.role), token.name, nameOf(token.role)));
        }
        const Actor actor{.name = "token " + token.name, .via = Channel::Http, .confinedTo = token.scope};
        if (actor.confined() && candidate.reach != Route::Reach::OwnSites) {
            reject(403, fmt::format("The token {} is confined to {}, and this concerns all sites.",
                                    token.name, describe(token.scope)));
        }
        const auto serve = [this, &candidate, argument, actor, token,
                            database = database_](const Request& request, const Respond& respond) {
            try {
                const auto call = std::make_shared<Call>(resources_, request, actor, *argument,
                                                         respondingTo(token, respond), database);
                call->token = token;
                candidate.serve(*call);
            } catch (const Rejection& rejection) {
                respond(rejection.response);
            } catch (const StoreError& error) {
                respond(refusal(503, error.what()));
            }
        };
        if (!candidate.takesFiles) {
            return {mostBodyBytes, serve};
        }
        return {mostFileBytes, [this, serve](Request request, const Respond& respond) {
                    resources_.importer.post(
                        [serve, respond, held = std::make_shared<const Request>(std::move(request))] {
                            serve(*held, respond);
                        });
                }};
    }
    otherMethod ? reject(405, fmt::format("{} is not a method of this address.", quote(head.method)))
                : reject(404, "There is nothing at this address.");
    return {};
}

Token Api::tokenOf(const Request& head) {
    constexpr std::string_view scheme = "bearer ";
    const std::string given = head.header("authorization");
    if (foldCase(given.substr(0, scheme.size())) != scheme) {
        reject(401, "Send a token: Authorization: Bearer TOKEN. headgate token create makes one.");
    }
    const auto found = tokens_.find(hashOfToken(trimmed(std::string_view(given).substr(scheme.size()))));
    if (found == tokens_.end()) {
        reject(401, "The token is not known, or has been revoked.");
    }
    return found->second;
}

Api::Admitted Api::routeWebhook(const Request& head, WebhookKind forge) {
    if (head.header(proofHeaderOf(forge)).empty()) {
        reject(401, fmt::format("There is no {} header. Give the forge's webhook a secret.",
                                proofHeaderOf(forge)));
    }
    // Hashing and parsing 25 MB takes too long for the server's thread.
    return {mostWebhookBytes, [this, forge](Request request, const Respond& respond) {
                verifier_.post(
                    [this, forge, respond, request = std::make_shared<const Request>(std::move(request))] {
                        receive(forge, *request, respond);
                    });
            }};
}

void Api::receive(WebhookKind forge, const Request& request, const Respond& respond) {
    if (rereadSecret_.hasExpired()) {
        secret_ = secrets_.read(resources_.machine.config().webhookSecret, webhookKey);
        rereadSecret_.setRemainingTime(1s);
    }
    if (!secret_) {
        respond(refusal(
            403,
            "Webhooks are refused, because Headgate has no secret to check them with. Run headgate doctor."));
        return;
    }
    auto push = readWebhook(forge, request, *secret_);
    if (!push) {
        respond(push.error().fault == Fault::Forbidden ? refusal(401, push.error().message)
                                                       : refusal(push.error()));
        return;
    }
    resources_.operations->execute({std::move(*push),
                                    {std::string(nameOf(forge)), Channel::Http},
                                    [respond](const Result<Receipt>& receipt) {
                                        respond(receipt ? Response{200, dump(toJson(*receipt->delivery))}
                                                        : refusal(receipt.error()));
                                    }});
}

void Api::takeLog(BuildId id, std::int64_t tag, const Request& request, const Respond& respond) {
    constexpr int mostWaiting = 50;
    bool valid = true;
    const auto offset = request.headers.contains("log-offset")
                            ? std::optional<std::int64_t>(
                                  QByteArray::fromStdString(request.header("log-offset")).toLongLong(&valid))
                            : std::nullopt;
    if (!valid || offset.value_or(0) < 0 || offset > std::int64_t{1} << 60) {
        reject(400, "Log-Offset must be a number of bytes.");
    }
    if (resources_.postedLogs.use_count() > mostWaiting) {
        reject(503, "Too many logs are waiting to be stored. Try again shortly.");
    }
    std::make_shared<Call>(resources_, Request{}, Actor::scheduler(), "", respond)
        ->inspect([=, text = request.body, waiting = resources_.postedLogs](Call& self, const State& state,
                                                                            Time) {
            const Build* build = state.find(id);
            if (!build || !build->inProgress() || build->tag != tag || build->backendKind != "http") {
                reject(409,
                       "That build is not in progress on a remote builder. Post its log before its result.");
            }
            self.machine().logs->post(LogId::of(*build), text, offset, [respond, waiting](bool stored) {
                respond(stored ? Response{200, "{}"} : refusal(503, "The log could not be stored."));
            });
        });
}

Api::Admitted Api::routeCallback(std::string_view idAndToken) {
    const bool isLog = idAndToken.ends_with("/log");
    idAndToken.remove_suffix(isLog ? 4 : 0);
    const BuildId id{std::strtoll(std::string(idAndToken).c_str(), nullptr, 10)};
    const std::int64_t tag = tagOfToken(idAndToken.substr(idAndToken.rfind('/') + 1));
    if (callbackKey_.empty() || !sameSecret(idAndToken, fmt::format("{}/status/{}", id.value,
                                                                    callbackToken(callbackKey_, id, tag)))) {
        reject(403, "This is not the callback address of that build.");
    }
    if (isLog) {
        return {mostBodyBytes, [this, id, tag](const Request& request, const Respond& respond) {
                    takeLog(id, tag, request, respond);
                }};
    }
    return {mostBodyBytes, [this, id, tag](const Request& request, Respond respond) {
                const auto call =
                    std::make_shared<Call>(resources_, Request{}, Actor::scheduler(), "", std::move(respond));
                call->inspect([tag, report = orReject(readStatusCallback(id, request))](
                                  Call& self, const State& state, Time) mutable {
                    const Build* build = state.find(report.build);
                    if (build && build->backendKind == "kubernetes" &&
                        report.kind != Report::Kind::ReadyToPublish) {
                        reject(400, "A pod only asks for its turn, with the status ready. Its exit status is "
                                    "its result.");
                    }
                    report.attempt = build ? build->attempt : 0;
                    report.tag = tag;
                    self.execute(
                        report, 200,
                        [asks = report.kind == Report::Kind::ReadyToPublish](const Receipt& receipt) {
                            return asks ? Json{{"publish", nameOf(receipt.views.empty()
                                                                      ? Turn::Skip
                                                                      : turnOf(receipt.views.front().build))}}
                                        : Json::object();
                        });
                });
            }};
}

void Api::connected(const Identity& identity) {
    const std::scoped_lock lock(mutex_);
    callbackKey_ = identity.callbackKey;
    database_ = identity.database;
    canStore_ = identity.canOperate;
}

void Api::updated(const std::shared_ptr<const Update>& update, const State& /*state*/) {
    const std::scoped_lock lock(mutex_);
    loaded_ = reachable_ = true;
    heardLately_.setRemainingTime(leaseLength);
    if (update->snapshot) {
        tokens_.clear();
    }
    for (const Token& token : update->changes.of<Token>()) {
        if (token.live()) {
            tokens_[token.hash] = token;
        } else {
            tokens_.erase(token.hash);
        }
    }
}

void Api::lost(const std::string& /*why*/) {
    const std::scoped_lock lock(mutex_);
    reachable_ = false;
    lostLately_.setRemainingTime(1s);
}

} // namespace headgate::http
