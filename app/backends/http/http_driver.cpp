#include "app/backends/http/http_driver.h"

#include "app/backends/build_variables.h"
#include "app/formats/json.h"
#include "app/net/client/classification.h"
#include "app/secrets/reading/signing.h"
#include "models/core/state/limits.h"

#include <QElapsedTimer>

namespace headgate {

using Kind = Report::Kind;

HttpDriver::HttpDriver(SecretReader secrets, DriverTimings timings, const SendPermit& permit, Sink sink)
    : timings_(timings), permit_(permit), sink_(std::move(sink)), client_(std::move(secrets)) {
    timer_.setInterval(timings.retry / 2);
    timer_.callOnTimeout([this] { proceed(); });
}

void HttpDriver::proceed() {
    for (auto& [id, followed] : followed_) {
        advance(followed);
    }
}

void HttpDriver::configure(const ServiceConfig* config, const Config& whole) {
    ownAddress_ = whole.address();
    if (config) { // Otherwise the last address still serves to cancel what is in progress.
        url_ = config->text("url");
        client_.configure(config->token(), backendKey(config->name));
    }
}

std::string HttpDriver::fault() const {
    return ownAddress_.empty()
               ? "its builder has no address to report to. Set listen under [http], or give --listen"
               : "";
}

void HttpDriver::follow(const Job& job) {
    Followed& followed = followed_.try_emplace(job.build.id, Followed{.inDoubt = !job.fresh}).first->second;
    if (job.term != followed.job.term && !job.fresh && !job.build.heardAt) {
        followed.inDoubt = true; // Another leader may have sent it meanwhile.
        followed.refused = false;
        followed.formerLeaderStops.setRemainingTime(timings_.formerLeader);
    }
    followed.job = job;
    followed.accepted = followed.accepted || job.build.heardAt;
    if (!timer_.isActive()) { // Starting it again would put off its next tick.
        timer_.start();
    }
    advance(followed);
}

void HttpDriver::drop(BuildId build) {
    followed_.erase(build);
    if (followed_.empty()) {
        timer_.stop();
    }
}

void HttpDriver::advance(Followed& followed) {
    const Job& job = followed.job;
    if (!job.leading || !permit_.valid() || url_.empty() || followed.over || followed.calling ||
        !followed.nextTry.hasExpired()) {
        return;
    }
    const std::string id = std::to_string(job.build.id.value);
    if (job.build.stop != Stop::None) {
        followed.cancelIsFinal = followed.accepted || followed.formerLeaderStops.hasExpired();
        QUrl target(QString::fromStdString(url_));
        target.setPath(target.adjusted(QUrl::StripTrailingSlash).path().append('/').replace("//", "/") +
                       QString::fromStdString(id));
        call(followed,
             {.verb = "DELETE",
              .url = target.toEncoded().toStdString(),
              .headers = {{"Idempotency-Key", handOffKey(job.build)}}},
             &HttpDriver::cancelled);
    } else if (!followed.accepted && !followed.refused && !(job.paused && followed.inDoubt) &&
               !ownAddress_.empty()) {
        Json body{{"id", job.build.id.value},
                  {"site", job.site},
                  {"branch", job.build.branch},
                  {"commit", job.build.commit.empty() ? Json() : Json(job.build.commit)},
                  {"action", nameOf(job.build.action)},
                  {"status_callback", callbackOf(job, ownAddress_)}};
        for (const OpenVariable& variable : job.variables) {
            body["variables"][variable.name] = variable.value;
        }
        if (const auto& pull = job.pullRequest) {
            body["pull_request"] = {{"number", pull->number},
                                    {"title", pull->title},
                                    {"head_branch", pull->headBranch},
                                    {"base_branch", pull->baseBranch}};
        }
        call(followed,
             {.url = url_,
              .headers = {{"Idempotency-Key", handOffKey(job.build)}},
              .body = QByteArray::fromStdString(dump(body))},
             &HttpDriver::handedOff);
    }
}

void HttpDriver::call(Followed& followed, WebRequest request,
                      void (HttpDriver::*then)(Followed&, const WebReply&, Duration)) {
    followed.calling = true;
    request.patience = timings_.patience;
    request.stillAllowed = [this] { return permit_.valid(); };
    QElapsedTimer clock;
    clock.start();
    client_.send(request,
                 [this, then, clock, id = followed.job.build.id, attempt = followed.job.build.attempt,
                  tag = followed.job.build.tag](const WebReply& reply) {
                     if (const auto found = followed_.find(id); found != followed_.end() &&
                                                                found->second.job.build.attempt == attempt &&
                                                                found->second.job.build.tag == tag) {
                         found->second.calling = false;
                         (this->*then)(found->second, reply, Duration(clock.elapsed()));
                     }
                 });
}

void HttpDriver::handedOff(Followed& followed, const WebReply& reply, Duration took) {
    const auto [kind, unclear] = Classification::of(reply);
    Report report = reportOn(followed.job, kind,
                             (kind == Kind::BuildRefused ? "The builder refused it: " : "") + reply.words());
    report.unclear = unclear;
    if (kind == Kind::Accepted) {
        followed.accepted = true;
        report = reportOn(followed.job, Kind::Accepted);
        report.handOff = took;
    } else if (kind == Kind::InDoubt ||
               (followed.inDoubt && (kind == Kind::PlatformTrouble || reply.status == 409))) {
        // A refusal now does not tell what became of the earlier request.
        followed.inDoubt = true;
        retryLater(followed, reply);
        report = reportOn(followed.job, Kind::InDoubt, reply.words());
    } else {
        // Not `over`: if the builder reported on it all the same, the refusal is ignored and a cancel must
        // still go.
        followed.refused = true;
        report.term = followed.job.term;
    }
    report.retryAfter = reply.retryAfter;
    sink_(report);
}

void HttpDriver::cancelled(Followed& followed, const WebReply& reply, Duration /*took*/) {
    const bool confirmed = reply.ok() || reply.status == 404 || reply.status == 410;
    if (confirmed && !followed.cancelIsFinal) {
        followed.nextTry = followed.formerLeaderStops;
    } else if (confirmed) {
        followed.over = true;
        sink_(reportOn(followed.job, Kind::Stopped));
    } else {
        retryLater(followed, reply);
    }
}

void HttpDriver::retryLater(Followed& followed, const WebReply& reply) const {
    followed.nextTry.setRemainingTime(
        std::max(backOff(++followed.failures, timings_.retry, 60 * timings_.retry),
                 std::min<Duration>(reply.retryAfter.value_or(0ms), 5min)));
}

} // namespace headgate
