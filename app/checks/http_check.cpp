#include "app/checks/probe.h"
#include "app/net/client/web_client.h"
#include "models/core/base/commits.h"
#include "models/core/base/patterns.h"
#include "models/core/base/text.h"

#include <QDeadlineTimer>
#include <QUrl>

#include <list>

namespace headgate {

namespace {

/// Reads a page as it arrives, and keeps only as much as a match of `contains` could span.
class HttpProbe final : public Probe {
public:
    explicit HttpProbe(const ProbeParts& parts) : config_(parts.config), timeout_(parts.timeout()) {}

    void run(const CheckSubject& subject, Done done) override {
        std::string wanted = config_.text("contains");
        // A page may show a hash in full or in short.
        const std::string commit = isHash(subject.commit) && wanted.ends_with("{commit}")
                                       ? shortCommit(subject.commit)
                                       : subject.commit;
        if (commit.empty() && wanted.find("{commit}") != std::string::npos) {
            done({Finding::Kind::NoData, "The commit to look for is not known."});
            return;
        }
        wanted = replaced(replaced(replaced(wanted, "{commit}", commit), "{branch}", subject.branch),
                          "{site}", subject.site);
        std::string address = subject.url;
        if (const std::string path = config_.text("path"); !path.empty()) {
            address.erase(address.find_last_not_of('/') + 1);
            address += (path.starts_with('/') ? "" : "/") + path;
        }
        visits_.push_front({QByteArray::fromStdString(wanted), std::move(done), QDeadlineTimer(timeout_)});
        request(visits_.begin(), QUrl(QString::fromStdString(address)));
    }

private:
    static constexpr qint64 mostBytes = 16 << 20;
    static constexpr int mostRedirects = 5;

    struct Visit {
        QByteArray wanted;
        Done done;
        QDeadlineTimer deadline;
        QUrl url;
        int redirects = 0;
        qint64 bytes = 0;
        bool found = false;
        QByteArray tail;
        WebClient::Stream stream;
    };

    using Place = std::list<Visit>::iterator;

    [[nodiscard]] bool mayContact(const QUrl& url) const {
        const std::string host = url.host(QUrl::EncodeUnicode).toStdString();
        const std::string withPort = fmt::format("{}:{}", host, url.port(url.scheme() == "https" ? 443 : 80));
        return url.isValid() && (url.scheme() == "http" || url.scheme() == "https") &&
               url.userInfo().isEmpty() &&
               std::ranges::any_of(config_.words("hosts"), [&](const std::string& pattern) {
                   return fits(foldCase(pattern), host) || fits(foldCase(pattern), withPort);
               });
    }

    void request(Place visit, const QUrl& url) {
        if (!mayContact(url)) {
            end(visit, Finding::Kind::NoData,
                fmt::format("{} {} is not among the check's hosts, so it was not contacted.",
                            visit->redirects > 0 ? "It redirects, and" : "The host",
                            quote(url.adjusted(QUrl::RemoveUserInfo).authority().toStdString())));
            return;
        }
        visit->url = url;
        visit->stream = client_.stream(
            {.url = url.toEncoded().toStdString(), .patience = Duration(visit->deadline.remainingTime())},
            [this, visit](const QByteArray& piece) { read(visit, piece); },
            [this, visit](const WebReply& reply) { judge(visit, reply); });
    }

    static void search(Visit& visit, const QByteArray& piece) {
        visit.bytes += piece.size();
        if (!visit.found && !visit.wanted.isEmpty()) {
            visit.tail += piece;
            visit.found = visit.tail.contains(visit.wanted);
            visit.tail = visit.tail.right(visit.wanted.size());
        }
    }

    void read(Place visit, const QByteArray& piece) {
        search(*visit, piece);
        if (visit->bytes > mostBytes) {
            end(visit, Finding::Kind::Failed, "The page is larger than 16 MiB.");
        }
    }

    void judge(Place visit, const WebReply& reply) {
        const auto statuses = config_.get<std::vector<int>>("status");
        const bool expected = statuses.empty() ? reply.ok() : std::ranges::count(statuses, reply.status) > 0;
        if (!expected && reply.status / 100 == 3 && !reply.header("location").isEmpty() &&
            ++visit->redirects <= mostRedirects) {
            request(visit, visit->url.resolved(QUrl::fromEncoded(reply.header("location"))));
            return;
        }
        search(*visit, reply.body);
        const std::string answer = fmt::format("HTTP {}", reply.status);
        if (reply.status == 0) {
            end(visit, Finding::Kind::Failed, capitalised(reply.words()) + '.');
        } else if (!expected) {
            end(visit, Finding::Kind::Failed,
                answer + (visit->redirects > mostRedirects ? ", after five redirects." : "."));
        } else if (statuses.empty() && visit->bytes == 0) {
            end(visit, Finding::Kind::Failed, answer + ", with an empty page.");
        } else if (!visit->wanted.isEmpty() && !visit->found) {
            end(visit, Finding::Kind::Failed,
                fmt::format("{}, without {}.", answer, quote(visit->wanted.toStdString())));
        } else {
            end(visit, Finding::Kind::Passed, answer + '.');
        }
    }

    void end(Place visit, Finding::Kind kind, std::string words) {
        const Done done = std::move(visit->done);
        visits_.erase(visit);
        done({kind, std::move(words)});
    }

    ServiceConfig config_;
    Duration timeout_;
    WebClient client_;
    std::list<Visit> visits_;
};

} // namespace

CheckKind httpCheckKind() {
    using enum ConfigKey::Type;
    return {.form = {"http",
                     "A request to the site",
                     {{"hosts", Words, "Hosts it may contact", "*.example.org", true},
                      {"path", Text, "Path", "/version"},
                      {"status", Numbers, "Statuses that pass", "200, 401"},
                      {"contains", Text, "The page must hold", "{commit}"}}},
            .makeProbe = [](const ProbeParts& parts) -> std::unique_ptr<Probe> {
                return std::make_unique<HttpProbe>(parts);
            },
            .needsAddress = true};
}

} // namespace headgate
