#include "app/forges/rest_client.h"

#include "app/formats/json.h"
#include "app/import/forge_json.h"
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

constexpr std::size_t fullPage = 100;

ForgeAnswer<ForgeListing> branchesIn(const WebReply& reply) {
    const JsonValue list = reply.json();
    // Gitea answers null for a repository with no commit yet.
    if (!list.isList() && reply.body.trimmed() != "null") {
        return unreadable("the answer is not a list of branches");
    }
    ForgeListing part;
    for (const JsonValue& branch : list.items()) {
        const std::string commit = branch["commit"]["sha"].text() + branch["commit"]["id"].text();
        if (commit.empty() || commit.size() > 64) {
            return unreadable("the answer has a branch without its commit");
        }
        part.heads[branch["name"].text().substr(0, 256)] = commit;
    }
    return part;
}

ForgeAnswer<ForgeListing> defaultBranchIn(const WebReply& reply) {
    const JsonValue repository = reply.json();
    if (repository.isNull()) {
        return unreadable("the answer is not a repository");
    }
    return ForgeListing{.defaultBranch = repository["default_branch"].text().substr(0, 256)};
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

std::string RestClient::pullsUrl(const std::string& path) const {
    return repositoryUrl(path) + (isGitLab_ ? "/merge_requests" : "/pulls");
}

PullRequest RestClient::pullFrom(const JsonValue& json) const {
    PullRequest pull = isGitLab_ ? mergeRequestFrom(json) : pullRequestFrom(json);
    pull.title = plainLine(pull.title, 255);
    return pull;
}

void RestClient::send(const std::string& url, const QByteArray& body, const WebClient::Done& done,
                      const QByteArray& etag, int redirects) {
    WebRequest request{.verb = body.isEmpty() ? "GET" : "POST",
                       .url = url,
                       .body = body,
                       .patience = 20s,
                       .mostReplyBytes = Heads::mostReplyBytes};
    if (!etag.isEmpty()) {
        request.headers["If-None-Match"] = etag.toStdString();
    }
    bearer_.send(request, [=, this](const WebReply& reply) {
        if (body.isEmpty()) {
            // Only GitHub leaves an unchanged answer out of its count, and only with a token.
            countRequest(reply.status == 304 && hasToken_ && !isGitLab_ && !isGitea());
        }
        const std::string target = QUrl(QString::fromStdString(url))
                                       .resolved(QUrl::fromEncoded(reply.header("location")))
                                       .toEncoded()
                                       .toStdString();
        if (reply.status / 100 == 3 && reply.status != 304 && redirects > 0 &&
            target.starts_with(api_ + '/')) {
            send(target, body, done, etag, redirects - 1);
        } else {
            done(reply);
        }
    });
}

void RestClient::readPage(const std::string& path, const std::string& url, const ReadPart& read,
                          const Done<Page>& done) {
    const auto answered = [=, this](const WebReply& reply) {
        std::map<std::string, Page>& known = pages_[path];
        if (reply.status == 304 && known.contains(url)) {
            done(known.at(url));
            return;
        }
        known.erase(url);
        auto part = reply.ok() ? read(reply) : faultOf(reply);
        if (!part) {
            done(tl::unexpected(part.error()));
            return;
        }
        const Page page{std::move(*part),
                        reply.header("link").contains("rel=\"next\"") ||
                            !reply.header("x-next-page").isEmpty(),
                        reply.header("etag")};
        // A full last page keeps its ETag when another page comes after it.
        const bool full =
            page.part.heads.size() + (page.part.pulls ? page.part.pulls->size() : 0) >= fullPage;
        if (!page.etag.isEmpty() && page.etag.size() < 200 && (page.more || !full)) {
            known[url] = page;
        }
        done(page);
    };
    const std::map<std::string, Page>& known = pages_[path];
    send(url, {}, answered, known.contains(url) ? known.at(url).etag : QByteArray());
}

void RestClient::readPages(const std::string& path, const std::string& url, int number, const ReadPart& read,
                           Heads heads, const Done<Heads>& done) {
    constexpr int mostPages = 500;
    const std::string size = isGitea() ? "limit=50" : fmt::format("per_page={}", fullPage);
    readPage(path, fmt::format("{}{}&page={}", url, size, number), read,
             [=, this, heads = std::move(heads)](const ForgeAnswer<Page>& page) mutable {
                 if (!page) {
                     done(tl::unexpected(page.error()));
                     return;
                 }
                 heads.heads.insert(page->part.heads.begin(), page->part.heads.end());
                 if (heads.pulls) {
                     std::ranges::copy(*page->part.pulls, std::back_inserter(*heads.pulls));
                 }
                 if (heads.heads.size() > Heads::mostBranches ||
                     (heads.pulls && heads.pulls->size() > Heads::mostPulls) ||
                     (page->more && number >= mostPages)) {
                     done(tl::unexpected(
                         ForgeFault{ForgeFault::Kind::Refused, heads.pulls ? "it has over 1,000 that are open"
                                                                           : "it has over 10,000 branches"}));
                 } else if (page->more) {
                     readPages(path, url, number + 1, read, std::move(heads), done);
                 } else {
                     done(std::move(heads));
                 }
             });
}

void RestClient::readHeads(const std::string& path, bool withPulls, Done<Heads> done) {
    // The default branch is read after the heads, so that a renamed one is never taken for an ordinary
    // branch.
    readPages(path, branchesUrl(path) + '?', 1, branchesIn, {}, [=, this](ForgeAnswer<Heads> heads) {
        if (!heads) {
            done(std::move(heads));
            return;
        }
        readPage(path, repositoryUrl(path), defaultBranchIn,
                 [=, this, heads = std::move(*heads)](const ForgeAnswer<Page>& page) mutable {
                     if (!page) {
                         done(tl::unexpected(page.error()));
                         return;
                     }
                     heads.defaultBranch = page->part.defaultBranch;
                     if (withPulls) {
                         addPulls(path, heads, done);
                     } else {
                         done(std::move(heads));
                     }
                 });
    });
}

void RestClient::addPulls(const std::string& path, const Heads& heads, const Done<Heads>& done) {
    const auto pullsIn = [this](const WebReply& reply) -> ForgeAnswer<ForgeListing> {
        const JsonValue list = reply.json();
        ForgeListing part{.pulls = std::vector<PullRequest>()};
        for (const JsonValue& item : list.items()) {
            part.pulls->push_back(pullFrom(item));
        }
        if (!list.isList() || std::ranges::count(*part.pulls, 0, &PullRequest::number) > 0) {
            return unreadable("the answer is not a list of pull requests");
        }
        // A forge lists a new pull request before it has worked out its head.
        std::erase_if(*part.pulls, [](const PullRequest& pull) { return pull.headCommit.empty(); });
        return part;
    };
    readPages(path, pullsUrl(path) + (isGitLab_ ? "?state=opened&" : "?state=open&"), 1, pullsIn,
              {{.pulls = std::vector<PullRequest>()}},
              [heads = Heads(heads), done](const ForgeAnswer<Heads>& listed) mutable {
                  // A token that may not read pull requests must not keep the branches from being followed.
                  heads.pulls = listed ? listed->pulls : std::nullopt;
                  heads.pullsFault = listed ? std::nullopt : std::optional(listed.error());
                  done(std::move(heads));
              });
}

void RestClient::readPull(const std::string& path, int number, Done<std::optional<PullRequest>> done) {
    send(fmt::format("{}/{}", pullsUrl(path), number), {}, [=, this](const WebReply& reply) {
        if (const PullRequest pull = pullFrom(reply.json()); reply.ok() && pull.number == number) {
            done(pull);
        } else if (reply.status == 404) {
            done(std::nullopt);
        } else {
            done(reply.ok() ? unreadable("the answer is not a pull request") : faultOf(reply));
        }
    });
}

void RestClient::readCommits(const std::string& path, const std::string& commit,
                             Done<std::vector<ListedCommit>> done) {
    const char* query = isGitLab_   ? "/repository/commits?ref_name={}&per_page={}"
                        : isGitea() ? "/commits?sha={}&limit={}&stat=false&files=false&verification=false"
                                    : "/commits?sha={}&per_page={}";
    send(repositoryUrl(path) + fmt::format(fmt::runtime(query), escaped(commit), ListedCommit::mostListed),
         {}, [done = std::move(done)](const WebReply& reply) {
             if (!reply.ok()) {
                 done(faultOf(reply));
                 return;
             }
             std::vector<ListedCommit> commits;
             for (const JsonValue& item : reply.json().items()) {
                 ListedCommit& listed = commits.emplace_back(
                     ListedCommit{item["sha"].text() + item["id"].text(), {}, commitFactsFrom(item)});
                 for (const JsonValue& parent :
                      item[item["parent_ids"].exists() ? "parent_ids" : "parents"].items()) {
                     listed.parents.push_back(parent.isText() ? parent.text() : parent["sha"].text());
                 }
             }
             done(std::move(commits));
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

void RestClient::readItems(const std::string& url, const char* key, int page, std::vector<JsonValue> items,
                           const Done<std::vector<JsonValue>>& done) {
    constexpr int mostPages = 20;
    const std::string size = isGitea() ? "limit=50" : fmt::format("per_page={}", fullPage);
    send(fmt::format("{}?{}&page={}", url, size, page), {},
         [=, this, items = std::move(items)](const WebReply& reply) mutable {
             const JsonValue list = key ? reply.json()[key] : reply.json();
             if (!reply.ok() || !list.isList()) {
                 done(reply.ok() ? unreadable("the answer is not a list of CI results") : faultOf(reply));
                 return;
             }
             std::ranges::move(list.items(), std::back_inserter(items));
             if (!reply.header("link").contains("rel=\"next\"") && reply.header("x-next-page").isEmpty()) {
                 done(std::move(items));
             } else if (page < mostPages) {
                 readItems(url, key, page + 1, std::move(items), done);
             } else {
                 done(unreadable("the commit has too many CI results"));
             }
         });
}

void RestClient::readCi(const std::string& path, const std::string& commit,
                        const Done<std::vector<CiResult>>& done) {
    using Items = ForgeAnswer<std::vector<JsonValue>>;
    const std::string url =
        repositoryUrl(path) + (isGitLab_ ? "/repository/commits/" : "/commits/") + escaped(commit);
    const bool gitHub = !isGitLab_ && !isGitea();
    readItems(url + (gitHub ? "/status" : "/statuses"), gitHub ? "statuses" : nullptr, 1, {},
              [=, this](const Items& statuses) {
                  if (!statuses || isGitLab_) {
                      done(statuses ? ForgeAnswer<std::vector<CiResult>>(ciResultsOfJobs(*statuses))
                                    : tl::unexpected(statuses.error()));
                      return;
                  }
                  std::vector<CiResult> results; // Gitea lists every status that a context has had.
                  std::ranges::transform(*statuses, std::back_inserter(results), ciResultFrom);
                  std::ranges::sort(results, std::greater(),
                                    [](const CiResult& each) { return std::tie(each.name, each.serial); });
                  results.erase(std::ranges::unique(results, {}, &CiResult::name).begin(), results.end());
                  if (!gitHub) {
                      done(results);
                      return;
                  }
                  readItems(url + "/check-runs", "check_runs", 1, {}, [=](const Items& runs) mutable {
                      // Some kinds of token may not read check runs. Those can still come by webhook.
                      if (!runs && runs.error().kind != ForgeFault::Kind::Passing) {
                          done(tl::unexpected(runs.error()));
                          return;
                      }
                      std::ranges::transform(runs.value_or(std::vector<JsonValue>()),
                                             std::back_inserter(results), ciResultFrom);
                      done(results);
                  });
              });
}

void RestClient::contains(const std::string& path, const std::string& head, const std::string& commit,
                          const Done<bool>& done) {
    // The comparison lists what the commit has and the head lacks.
    const char* query = isGitLab_ ? "/repository/compare?from={}&to={}" : "/compare/{}...{}";
    send(repositoryUrl(path) + fmt::format(fmt::runtime(query), escaped(head), escaped(commit)), {},
         [done](const WebReply& reply) {
             const JsonValue comparison = reply.json();
             if (reply.status == 404 || (reply.ok() && comparison["commits"].exists())) {
                 done(reply.ok() && comparison["commits"].items().empty() &&
                      comparison["total_commits"].integer().value_or(0) == 0);
             } else {
                 done(reply.ok() ? unreadable("the answer is not a comparison") : faultOf(reply));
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
    const char* probe = isGitLab_   ? "/projects?per_page=1&simple=true"
                        : isGitea() ? "/repos/search?limit=1"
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
