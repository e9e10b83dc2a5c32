#include "app/api/api.h"

#include "app/api/build_page.h"
#include "app/api/refusals.h"
#include "app/secrets/masking/masker.h"
#include "app/secrets/reading/signing.h"
#include "models/core/access/rights.h"
#include "models/core/base/log_line.h"
#include "models/core/scheduling/overlap.h"
#include "models/support/secrets.h"

namespace headgate::http {

namespace {

/// Lets a route that is no operation use the engine. `reply` gives its JSON.
std::shared_ptr<ops::Call> schedulersCall(EngineHost& host, Respond respond) {
    return std::make_shared<ops::Call>(host, ops::Asker{Actor::scheduler()},
                                       [respond = std::move(respond)](const Result<ops::Reply>& reply) {
                                           respond(reply ? Response{200, dump(reply->json)}
                                                         : refusal(reply.error()));
                                       });
}

} // namespace

Api::Api(History& history, SecretReader secrets, Machine machine)
    : secrets_(std::move(secrets)), host_(history, std::move(machine)) {}

void Api::finish() {
    verifier_.stop();
    host_.stop();
    fileReader_.stop();
}

const std::vector<Api::OpenRoute>& Api::openRoutes() {
    static const std::vector<OpenRoute> all{
        {{"GET /healthz", nullptr},
         "Whether the process answers, its version, and whether the database answers too",
         &Api::admitHealth},
        {{"GET /readyz", nullptr}, "Whether a request could be stored now", &Api::admitReadiness},
        {{"GET /pages/{site}/{id}/{token}", nullptr},
         "Show a build's page, in HTML, to whoever has its address from a commit status",
         &Api::admitPage},
        {{"POST /v1/webhooks/{forge}", nullptr},
         "Take a webhook of github, gitlab or gitea, proved by X-Hub-Signature-256, X-Gitlab-Token or "
         "X-Gitea-Signature",
         &Api::admitWebhook,
         "Delivery"},
        {{"POST /hooks/{token}", nullptr},
         "Rebuild a hook's environment, whatever the body",
         &Api::admitHook},
        {{"POST /v0/build/{id}/status/{token}", nullptr},
         "Take a remote builder's report. For the status ready, the answer's field publish is go, wait or "
         "skip",
         &Api::admitReport,
         "",
         {{"status", "processing, ready, success or error"},
          {"message", "Why, in base64"},
          {"commit_sha", "The commit that was built"},
          {"url", "Where the site is served"}}},
        {{"POST /v0/build/{id}/status/{token}/log", nullptr},
         "Add whole lines to a remote builder's log; with the header Log-Offset, a repeat adds nothing",
         &Api::admitLog}};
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
    const std::scoped_lock lock(mutex_);
    for (const OpenRoute& open : openRoutes()) {
        const bool sameMethod = open.route.method == (head.method == "HEAD" ? "GET" : head.method);
        if (const auto path = sameMethod ? open.route.match(head.path()) : std::nullopt) {
            return (this->*open.admit)(head, *path);
        }
    }
    requireLoaded();
    bool otherMethod = false;
    for (const Route& candidate : operationRoutes()) {
        const auto path = candidate.match(head.path());
        if (path && candidate.method == head.method) {
            return admitOperation(head, candidate, *path);
        }
        otherMethod = otherMethod || path;
    }
    if (otherMethod) {
        reject(405, fmt::format("{} is not a method of this address.", quote(head.method)));
    }
    reject(404, "There is nothing at this address.");
}

void Api::requireLoaded() const {
    if (!loaded_) {
        reject(503, "Headgate has not reached its database yet.");
    }
}

Api::Admitted Api::admitOperation(const Request& head, const Route& route, const PathValues& path) {
    const Token token = tokenOf(head);
    orReject(checkRights(token, route.operation->about.rights));
    const auto serve = [this, &route, path, token](const Request& request, const Respond& respond) {
        try {
            serveOperation(route, path, token, request, respond);
        } catch (const Rejection& rejection) {
            respond(rejection.response);
        }
    };
    if (std::ranges::none_of(route.operation->parameters,
                             [](const ops::Parameter& each) { return each.field.is(Field::File); })) {
        return {mostBodyBytes, serve};
    }
    return {mostFileBytes, [this, serve](Request request, const Respond& respond) {
                fileReader_.post(
                    [serve, respond, held = std::make_shared<const Request>(std::move(request))] {
                        serve(*held, respond);
                    });
            }};
}

void Api::serveOperation(const Route& route, const PathValues& path, const Token& token,
                         const Request& request, const Respond& respond) {
    ops::Asker asker{
        {.name = "token " + token.name, .via = Channel::Http, .confinedTo = token.scope, .token = token},
        isFromVerb(request)};
    if (const std::string key = request.header("idempotency-key");
        request.headers.contains("idempotency-key")) {
        orReject(checkNotEmpty("Idempotency-Key", key));
        if (plainLine(key, 255) != key) {
            reject(400, "Idempotency-Key must be text of at most 255 bytes.");
        }
        asker.key = asker.actor.name + ' ' + key;
    }
    const ops::Values values =
        route.valuesOf(request, path, asker.key.empty() ? nullptr : &asker.fingerprint);
    const int status = values.value("dry_run", ops::Values()) == true ? 200 : route.operation->about.status;
    const auto done = [respond, status, target = request.target, isVerb = asker.isVerb,
                       readsLogs = token.readsEveryLog()](Result<ops::Reply> reply) {
        // Errors, alerts and halts quote a line of a log, which not every token may read.
        if (!readsLogs && reply) {
            reply->removeLogLines();
        } else if (!readsLogs) {
            removeLogLine(reply.error().message);
        }
        respond(!reply   ? refusal(reply.error())
                : isVerb ? Response{status, reply->encode(), {{"Content-Type", ops::Reply::mediaType}}}
                         : responseOf(std::move(*reply), status, target));
    };
    route.operation->run(values, *std::make_shared<ops::Call>(host_, std::move(asker), done));
}

Api::Admitted Api::admitHealth(const Request& /*head*/, const PathValues& /*path*/) {
    return {0, [reachable = reachable_](const Request&, const Respond& respond) {
                respond(
                    {200, dump({{"status", "ok"}, {"database", reachable}, {"version", HEADGATE_VERSION}})});
            }};
}

Api::Admitted Api::admitReadiness(const Request& /*head*/, const PathValues& /*path*/) {
    if (!reachable_ || !canStore_ || heardLately_.hasExpired() || !lostLately_.hasExpired()) {
        reject(503, "A request could not be stored now.");
    }
    return {0, [](const Request&, const Respond& respond) { respond({200, dump({{"status", "ready"}})}); }};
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

Api::Admitted Api::admitWebhook(const Request& head, const PathValues& path) {
    requireLoaded();
    if (!parseEnum<WebhookKind>(path.at("forge"))) {
        reject(404, "There is nothing at this address.");
    }
    const WebhookKind forge = *parseEnum<WebhookKind>(path.at("forge"));
    if (head.header(proofHeaderOf(forge)).empty()) {
        const std::string why =
            fmt::format("There is no {} header. Give the forge's webhook a secret.", proofHeaderOf(forge));
        refusedWebhooks_.note(forge, why);
        reject(401, why);
    }
    // Hashing and parsing 25 MB takes too long for the server's thread.
    return {mostWebhookBytes, [this, forge](Request request, const Respond& respond) {
                verifier_.post(
                    [this, forge, respond, request = std::make_shared<const Request>(std::move(request))] {
                        receive(forge, *request, respond);
                    });
            }};
}

Api::Admitted Api::admitHook(const Request& /*head*/, const PathValues& path) {
    requireLoaded();
    const auto hook = hooks_.find(hashOfToken(path.at("token")));
    if (hook == hooks_.end()) {
        reject(404, "This hook is not known, or has been revoked.");
    }
    return {mostWebhookBytes,
            [this, call = CallHook{hook->second, hook->first}](const Request&, const Respond& respond) {
                host_.engine->execute(
                    {call,
                     {fmt::format("hook {}", call.hook.value), Channel::Http},
                     [respond](const Result<Receipt>& receipt) {
                         respond(receipt ? Response{200, dump({{"build", receipt->builds.front().value}})}
                                         : refusal(receipt.error()));
                     }});
            }};
}

void Api::receive(WebhookKind forge, const Request& request, const Respond& respond) {
    if (rereadSecret_.hasExpired()) {
        secret_ = secrets_.read(host_.machine.config().webhookSecret, webhookKey);
        rereadSecret_.setRemainingTime(1s);
    }
    if (!secret_) {
        const std::string why =
            "Webhooks are refused, because Headgate has no secret to check them with. Run headgate doctor.";
        refusedWebhooks_.note(forge, why);
        respond(refusal(403, why));
        return;
    }
    auto push = readWebhook(forge, request, *secret_);
    if (!push) {
        refusedWebhooks_.note(forge, push.error().message);
        respond(push.error().fault == Fault::Forbidden ? refusal(401, push.error().message)
                                                       : refusal(push.error()));
        return;
    }
    host_.engine->execute({std::move(*push),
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
    if (postedLogs_.use_count() > mostWaiting) {
        reject(503, "Too many logs are waiting to be stored. Try again shortly.");
    }
    schedulersCall(host_, respond)
        ->inspect(ops::wholeState, [=, this, text = request.body,
                                    waiting = postedLogs_](ops::Call&, const State& state, Time) {
            const Build* build = state.find(id);
            if (!build || !build->inProgress() || build->tag != tag || build->backendKind != "http") {
                throw ops::Refusal{
                    {Fault::Conflict,
                     "That build is not in progress on a remote builder. Post its log before its result."}};
            }
            host_.machine.logs->post(LogId::of(*build), text, offset, host_.machine.secretsOf(state, *build),
                                     [respond, waiting](bool stored) {
                                         respond(stored ? Response{200, "{}"}
                                                        : refusal(503, "The log could not be stored."));
                                     });
        });
}

std::pair<BuildId, std::int64_t> Api::handOffOf(const PathValues& path) const {
    requireLoaded();
    const BuildId id{std::strtoll(path.at("id").c_str(), nullptr, 10)};
    const std::int64_t tag = tagOfToken(path.at("token"));
    if (callbackKey_.empty() || path.at("id") != std::to_string(id.value) ||
        !sameSecret(path.at("token"), callbackToken(callbackKey_, id, tag))) {
        reject(403, "This is not the callback address of that build.");
    }
    return {id, tag};
}

Api::Admitted Api::admitPage(const Request& head, const PathValues& path) {
    requireLoaded();
    const SiteId site{std::strtoll(path.at("site").c_str(), nullptr, 10)};
    const BuildId id{std::strtoll(path.at("id").c_str(), nullptr, 10)};
    if (callbackKey_.empty() || !sameSecret(head.path(), pathOfBuildPage(callbackKey_, site, id))) {
        reject(404, "There is nothing at this address.");
    }
    return {0, [=, this](const Request&, const Respond& respond) {
                schedulersCall(host_, respond)->read([=](ops::Call& reading, History& history) {
                    reading.inspect(ops::wholeState, [=, stored = history.build(id)](
                                                         ops::Call&, const State& state, Time now) {
                        // A build that has ended since it was read is shown at the next visit.
                        const Build* build = state.find(id) ? state.find(id) : stored ? &*stored : nullptr;
                        if (!build || build->site != site || !state.find(site)) {
                            throw ops::Refusal{{Fault::NotFound, "That build is no longer kept."}};
                        }
                        respond(buildPage(state, *build, now));
                    });
                });
            }};
}

Api::Admitted Api::admitLog(const Request& /*head*/, const PathValues& path) {
    return {mostBodyBytes, [this, handOff = handOffOf(path)](const Request& request, const Respond& respond) {
                takeLog(handOff.first, handOff.second, request, respond);
            }};
}

Api::Admitted Api::admitReport(const Request& /*head*/, const PathValues& path) {
    return {
        mostBodyBytes, [this, handOff = handOffOf(path)](const Request& request, Respond respond) {
            Report report = orReject(readStatusCallback(handOff.first, request));
            report.tag = handOff.second;
            const bool asks = report.kind == Report::Kind::ReadyToPublish;
            schedulersCall(host_, std::move(respond))
                ->inspect(ops::wholeState, [this, report, asks, request](ops::Call& call, const State& state,
                                                                         Time) mutable {
                    const Build* build = state.find(report.build);
                    if (build && build->backendKind == "kubernetes" && !asks) {
                        throw ops::Refusal{{Fault::Invalid, "A pod only asks for its turn, with the status "
                                                            "ready. Its exit status is its result."}};
                    }
                    report.attempt = build ? build->attempt : 0;
                    if (const auto secrets =
                            build ? host_.machine.secretsOf(state, *build) : std::vector<std::string>();
                        !secrets.empty()) {
                        // All secrets are hidden in one pass, as hiding or cutting a part of one would leave
                        // the rest.
                        const Report hidden = *readStatusCallback(report.build, request, secrets);
                        std::tie(report.message, report.url) = std::tie(hidden.message, hidden.url);
                    }
                    const auto answer = [asks](const ops::Call&, const Receipt& receipt) {
                        const Turn turn =
                            receipt.views.empty() ? Turn::Skip : turnOf(receipt.views.front().build);
                        return ops::Reply{.json = asks ? Json{{"publish", nameOf(turn)}} : Json::object()};
                    };
                    if (build && report.kind == Report::Kind::Failed) {
                        host_.machine.logs->explain(
                            *build, report, std::nullopt,
                            [held = call.shared_from_this(), answer](const Report& explained) {
                                held->execute(explained, answer);
                            });
                    } else {
                        call.execute(report, answer);
                    }
                });
        }};
}

void Api::connected(const Identity& identity) {
    const std::scoped_lock lock(mutex_);
    callbackKey_ = identity.callbackKey;
    host_.setDatabase(identity.database);
    canStore_ = identity.canOperate;
}

void Api::updated(const std::shared_ptr<const Update>& update, const State& /*state*/) {
    host_.counted.note(update->changes);
    for (RefusedWebhooks& counted : refusedWebhooks_.takeDue()) {
        host_.engine->execute({std::move(counted), Actor::scheduler(), [](const Result<Receipt>&) {}});
    }
    const std::scoped_lock lock(mutex_);
    loaded_ = reachable_ = true;
    heardLately_.setRemainingTime(leaseLength);
    if (update->snapshot) {
        tokens_.clear();
        hooks_.clear();
    }
    for (const Hook& hook : update->changes.of<Hook>()) {
        if (hook.live()) {
            hooks_[hook.hash] = hook.id;
        } else {
            hooks_.erase(hook.hash);
        }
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
