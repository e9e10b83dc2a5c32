#include "app/forges/rest_client.h"

#include "app/formats/json.h"
#include "models/core/base/text.h"

#include <QDateTime>
#include <QUrl>

namespace headgate {

namespace {

std::string apiOf(const ServiceConfig& config) {
    std::string url = config.text("url");
    url.erase(url.find_last_not_of('/') + 1);
    if (config.kind == "github") {
        return foldCase(url) == "https://github.com" ? "https://api.github.com" : url + "/api/v3";
    }
    return url + (config.kind == "gitlab" ? "/api/v4" : "/api/v1");
}

std::string escaped(const std::string& text, const QByteArray& kept = {}) {
    return QByteArray::fromStdString(text).toPercentEncoding(kept).toStdString();
}

tl::unexpected<ForgeFault> faultOf(const WebReply& reply) {
    using enum ForgeFault::Kind;
    const bool spent = reply.header("x-ratelimit-remaining") == "0";
    if (reply.status == 429 ||
        (reply.status == 403 && (spent || reply.retryAfter || reply.body.contains("rate limit")))) {
        const auto reset = std::chrono::seconds(qint64{reply.header("x-ratelimit-reset").toUInt()} -
                                                QDateTime::currentSecsSinceEpoch());
        const Duration wait =
            reply.retryAfter.value_or(spent && reset > 0s ? Duration(reset) : Duration(1min));
        return tl::unexpected(ForgeFault{Down, "its rate limit is reached (" + reply.words() + ")", wait});
    }
    // A time-out or a gateway's error may come of one large repository.
    const bool down = reply.neverSent || reply.status == 401 || (reply.status == 503 && reply.retryAfter);
    const bool failing = reply.status == 0 || reply.status >= 502;
    const bool refused = reply.status == 400 || reply.status == 422;
    return tl::unexpected(ForgeFault{down      ? Down
                                     : failing ? Failing
                                     : refused ? Refused
                                               : Passing,
                                     reply.words(), reply.retryAfter});
}

tl::unexpected<ForgeFault> unreadable(const char* words) {
    return tl::unexpected(ForgeFault{ForgeFault::Kind::Passing, words});
}

} // namespace

RestClient::RestClient(const ServiceConfig& config, const SecretReader& secrets, const std::string& token)
    : isGitLab_(config.kind == "gitlab"),
      hasToken_(!config.token().empty() || !token.empty()),
      api_(apiOf(config)),
      bearer_(secrets) {
    bearer_.configure(config.token(), forgeKey(config.name));
    bearer_.useToken(token);
}

std::string RestClient::repositoryUrl(const std::string& path) const {
    return api_ + (isGitLab_ ? "/projects/" + escaped(path) : "/repos/" + escaped(path, "/"));
}

std::string RestClient::branchesUrl(const std::string& path) const {
    return repositoryUrl(path) + (isGitLab_ ? "/repository/branches" : "/branches");
}

void RestClient::send(const std::string& url, const QByteArray& body, const WebClient::Done& done,
                      int redirects) {
    bearer_.send({.verb = body.isEmpty() ? "GET" : "POST",
                  .url = url,
                  .body = body,
                  .patience = 20s,
                  .mostReplyBytes = Heads::mostReplyBytes},
                 [=, this](const WebReply& reply) {
                     const std::string target = QUrl(QString::fromStdString(url))
                                                    .resolved(QUrl::fromEncoded(reply.header("location")))
                                                    .toEncoded()
                                                    .toStdString();
                     if (reply.status / 100 == 3 && redirects > 0 && target.starts_with(api_ + '/')) {
                         send(target, body, done, redirects - 1);
                     } else {
                         done(reply);
                     }
                 });
}

void RestClient::readHeads(const std::string& path, bool withDefaultBranch, Done<Heads> done) {
    if (!withDefaultBranch) {
        readPage(path, 1, {}, done);
        return;
    }
    send(repositoryUrl(path), {}, [=, this](const WebReply& reply) {
        if (reply.ok()) {
            readPage(path, 1, {.defaultBranch = reply.json()["default_branch"].text(), .requests = 1}, done);
        } else {
            done(faultOf(reply));
        }
    });
}

void RestClient::readPage(const std::string& path, int page, Heads heads, const Done<Heads>& done) {

    const std::string size = api_.ends_with("/api/v1") ? "limit=50" : "per_page=100";
    send(fmt::format("{}?{}&page={}", branchesUrl(path), size, page), {},
         [=, this, heads = std::move(heads)](const WebReply& reply) mutable {
             const JsonValue list = reply.json();
             // Gitea answers null for a repository with no commit yet.
             if (!reply.ok() || !(list.isList() || reply.body.trimmed() == "null")) {
                 done(reply.ok() ? unreadable("the answer is not a list of branches") : faultOf(reply));
                 return;
             }
             for (const JsonValue& branch : list.items()) {
                 const std::string commit = branch["commit"]["sha"].text() + branch["commit"]["id"].text();
                 if (commit.empty() || commit.size() > 64) {
                     done(unreadable("the answer has a branch without its commit"));
                     return;
                 }
                 heads.commits[branch["name"].text().substr(0, 256)] = commit;
             }
             ++heads.requests;
             const bool more =
                 reply.header("link").contains("rel=\"next\"") || !reply.header("x-next-page").isEmpty();
             if (heads.commits.size() > Heads::mostBranches || (more && page >= 500)) {
                 done(tl::unexpected(ForgeFault{ForgeFault::Kind::Refused, "it has over 10,000 branches"}));
             } else if (more) {
                 readPage(path, page + 1, std::move(heads), done);
             } else {
                 done(std::move(heads));
             }
         });
}

void RestClient::hasBranch(const std::string& path, const std::string& branch, Done<bool> done) {
    send(branchesUrl(path) + '/' + escaped(branch, isGitLab_ ? "" : "/"), {},
         [branch, done = std::move(done)](const WebReply& reply) {
             // GitHub answers for a renamed branch with its successor.
             if (const JsonValue name = reply.json()["name"];
                 reply.status == 404 || (reply.ok() && name.isText())) {
                 done(reply.ok() && name.text() == branch);
             } else {
                 done(faultOf(reply));
             }
         });
}

void RestClient::postStatus(const std::string& path, const CommitStatus& status, Done<void> done) {
    // GitHub and Gitea have no state for a commit that was never built, and "success" could let it be merged.
    constexpr std::array states{"pending", "pending", "success", "failure", "error", "error"};
    constexpr std::array gitLabStates{"pending", "running", "success", "failed", "canceled", "skipped"};
    Json body{{"state", (isGitLab_ ? gitLabStates : states).at(static_cast<std::size_t>(status.state))},
              {"description", status.text.substr(0, 140)},
              {isGitLab_ ? "name" : "context", plainLine(status.context, 250)}};
    if (isGitLab_) {
        body["ref"] = status.branch;
    }
    if (!status.link.empty() && status.link.size() <= 255) {
        body["target_url"] = status.link;
    }
    sendStatus(path, status.commit, body, done);
}

void RestClient::sendStatus(const std::string& path, const std::string& commit, const Json& body,
                            const Done<void>& done) {
    const bool moved = movedProjects_.contains(path);
    const std::string url = repositoryUrl(moved ? movedProjects_.at(path) : path);
    send(url + "/statuses/" + escaped(commit), QByteArray::fromStdString(dump(body)),
         [=, this](const WebReply& reply) {
             // That is how GitLab says that the commit has this state already, or cannot get it from the one
             // it has.
             const bool stuck = reply.body.contains("Cannot transition status");
             if (stuck && body["state"] == "skipped" && reply.body.contains("from :running")) {
                 Json cancelled = body;
                 cancelled["state"] = "canceled";
                 sendStatus(path, commit, cancelled, done);
             } else if (isGitLab_ && reply.status == 405 && !moved) {
                 // GitLab redirects only a GET to a project that has been renamed. Its id stays the same.
                 send(url, {}, [=, this](const WebReply& project) {
                     if (const auto id = project.json()["id"].integer(); project.ok() && id) {
                         movedProjects_[path] = std::to_string(*id);
                         sendStatus(path, commit, body, done);
                     } else {
                         done(faultOf(project.ok() ? reply : project));
                     }
                 });
             } else if (reply.ok() || stuck) {
                 done({});
             } else {
                 done(faultOf(reply));
             }
         });
}

void RestClient::check(Done<std::string> done) {
    // It needs no right beyond a repository's, so any token that works can read it.
    const char* probe = isGitLab_                   ? "/projects?per_page=1&simple=true"
                        : api_.ends_with("/api/v1") ? "/repos/search?limit=1"
                                                    : "/meta";
    send(api_ + probe, {}, [this, done = std::move(done)](const WebReply& reply) {
        if (!reply.ok() || reply.json().isNull()) {
            done(reply.ok() ? unreadable("the answer is not a forge's") : faultOf(reply));
        } else {
            done(api_ + (hasToken_ ? " accepts the token."
                                   : " answers. With no token it gets no commit statuses, and only public "
                                     "repositories are followed."));
        }
    });
}

} // namespace headgate
