#include "app/backends/kubernetes/cluster_client.h"

#include <QTimer>

namespace headgate::kubernetes {

void ClusterClient::complete(WebRequest request, std::function<void(const WebRequest&)> use,
                             WebClient::Done failed) {
    const auto go = [this, request = std::move(request), use = std::move(use),
                     failed = std::move(failed)](const Result<>& found) {
        if (!found || (request.stillAllowed && !request.stillAllowed())) {
            failed({.problem = found ? "this scheduler could not renew its lease" : found.error().message,
                    .neverSent = true});
            return;
        }
        WebRequest whole = request;
        whole.url = access_->server +
                    QString::fromStdString(request.url).replace("{}", access_->space.c_str()).toStdString();
        whole.tls = access_->tls;
        whole.serverName = access_->serverName;
        if (!access_->token.empty()) {
            whole.headers["Authorization"] = "Bearer " + access_->token;
        }
        use(whole);
    };
    if (access_ && !access_->renewAt.hasExpired()) {
        QTimer::singleShot(0, &context_, [go] { go({}); });
        return;
    }
    waiting_.emplace_back(go);
    if (finding_.busy()) {
        return;
    }
    finder_.run(
        finding_.next(), [config = config_, folder = configFolder_] { return findAccess(config, folder); },
        [this](Result<Access> found) {
            // Someone's `kubectl config use-context` must not make the builds in progress look lost.
            if (found && access_ &&
                std::tie(found->server, found->space) != std::tie(access_->server, access_->space)) {
                found =
                    fail(Fault::Conflict, "The kubeconfig now leads to another cluster or namespace. Give "
                                          "the back end's context and namespace, or restart the scheduler.");
            }
            if (found) {
                access_ = *found;
            }
            for (const auto& waiter : std::exchange(waiting_, {})) {
                waiter(found ? Result<>() : fail(found.error()));
            }
        });
}

void ClusterClient::noteAnswer(const WebReply& reply) {
    if (reply.status == 401) {
        access_->renewAt = {};
    }
}

void ClusterClient::send(const WebRequest& request, const WebClient::Done& done, bool mayRetry) {
    complete(
        request,
        [=, this](const WebRequest& whole) {
            client_.send(whole, [=, this](const WebReply& reply) {
                noteAnswer(reply);
                if (reply.status == 401 && mayRetry) {
                    send(request, done, false);
                } else {
                    done(reply);
                }
            });
        },
        done);
}

WebClient::Stream ClusterClient::stream(const WebRequest& request,
                                        const std::function<void(const QByteArray&)>& take,
                                        const WebClient::Done& done) {
    auto held = std::make_shared<WebClient::Stream>();
    const std::weak_ptr wanted = held;
    complete(
        request,
        [=, this](const WebRequest& whole) {
            if (const auto slot = wanted.lock()) {
                *slot = client_.stream(whole, take, [this, done](const WebReply& reply) {
                    noteAnswer(reply);
                    done(reply);
                });
            }
        },
        [=](const WebReply& reply) {
            if (!wanted.expired()) {
                done(reply);
            }
        });
    return held;
}

Json jsonOf(const QByteArray& body) {
    Json json = Json::parse(body.begin(), body.end(), nullptr, false);
    return json.is_discarded() ? Json() : json;
}

} // namespace headgate::kubernetes
