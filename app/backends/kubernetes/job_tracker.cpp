#include "app/backends/kubernetes/job_tracker.h"

#include "app/backends/build_variables.h"
#include "app/backends/ending.h"
#include "app/net/client/classification.h"
#include "app/runner/hand_off_folder.h"

namespace headgate::kubernetes {

using Kind = Report::Kind;

WebRequest deletionOf(const std::string& name, const std::string& uid) {
    return {.verb = "DELETE",
            .url = jobsPath + '/' + name,
            .body = QByteArray::fromStdString(
                dump({{"propagationPolicy", "Foreground"}, {"preconditions", {{"uid", uid}}}}))};
}

JobTracker::JobTracker(const Surroundings& around, const Job& job)
    : around_(around),
      logFile_(HandOffFolder(around.parts.home.handOffFolderOf(job.database, job.build)).log()) {
    update(job);
}

JobTracker::~JobTracker() {
    if (log_ && !logFinished_) {
        around_.parts.logs.finish(LogId::of(job_.build), logFile_, {});
    }
}

void JobTracker::update(const Job& job) {
    if (!job.fresh && job.term != job_.term) {
        mayExist_ = true;
        formerLeaderStops_.setRemainingTime(around_.parts.timings.formerLeader);
    }
    job_ = job;
}

void JobTracker::report(Report news) {
    over_ = news.kind != Kind::Processing && news.kind != Kind::InDoubt;
    news.message = withoutSecrets(news.message);
    around_.parts.sink(std::move(news));
}

void JobTracker::call(WebRequest request, Then then) {
    if (calling_ || !nextCall_.hasExpired() || !around_.parts.permit.valid()) {
        return;
    }
    calling_ = true;
    callClock_.start();
    request.patience = around_.parts.timings.patience;
    request.stillAllowed = [&permit = around_.parts.permit] { return permit.valid(); };
    around_.client.send(request, [weak = weak_from_this(), then](const WebReply& reply) {
        if (const auto self = weak.lock()) {
            const DriverTimings& timings = self->around_.parts.timings;
            self->calling_ = false;
            // After a success, the watches should tell the rest.
            self->nextCall_.setRemainingTime(
                reply.ok() ? (self->sighted_ ? timings.retry : timings.lookAgain)
                           : std::max(backOff(++self->failures_, timings.retry, 30 * timings.retry),
                                      std::min<Duration>(reply.retryAfter.value_or(0ms), 1min)));
            ((*self).*then)(reply);
        }
    });
}

void JobTracker::noteTrouble(const std::string& words) {
    if (!over_ && !mayExist_ && !calling_) {
        report(reportOn(job_, Kind::PlatformTrouble, words));
    }
}

void JobTracker::advance(const Sighting& seen, const std::string& event) {
    // If the back end has been moved meanwhile, nothing here says what became of the build.
    if (over_ ||
        (!job_.build.reference.empty() && job_.build.reference != around_.client.space() + '/' + name())) {
        return;
    }
    const PodSighting* pod = seen.pod();
    if (!seen.existed && !pod) {
        awaitJob();
        return;
    }
    if (pod && pod->began && !std::exchange(running_, true)) {
        Report news = reportOn(job_, Kind::Processing);
        news.reference = around_.client.space() + '/' + name();
        news.handOff = handOffTook_;
        report(news);
        withdrawing_ = withdrawing_ && seen.deleting;
    }
    const bool logIsWhole = readLog(seen);
    if (!std::exchange(sighted_, true)) {
        nextCall_ = {};
    }
    if (seen.quiet()) {
        if (logIsWhole) {
            conclude(seen);
        }
    } else if (job_.build.stop != Stop::None || withdrawing_) {
        if (seen.exists && !seen.deleting) {
            call(deletionOf(name(), seen.uid), &JobTracker::deleted);
        } else if (!seen.exists && pod &&
                   !pod->disrupted) { // Someone has deleted its Job, and left it running.
            call({.verb = "DELETE", .url = podsPath + '/' + pod->name}, &JobTracker::deleted);
        }
    } else if (!running_) {
        provideVariables(seen);
        awaitStart(pod, event);
    }
}

void JobTracker::awaitJob() {
    if (calling_) {
        return; // The Job may be on its way.
    }
    const bool stopping = job_.build.stop != Stop::None;
    if (stopping && !mayExist_) {
        report(reportOn(job_, Kind::Absent));
    } else if (stopping || job_.build.heardAt || refusal_) {
        if (formerLeaderStops_.hasExpired() || refusal_) {
            call({.verb = "GET", .url = jobsPath + '/' + name()}, &JobTracker::lookedUp);
        }
    } else if (!(job_.paused && mayExist_)) {
        create();
    }
}

// Only a Job that exists can own a Secret. Its pod waits for the Secret, which follows within moments.
void JobTracker::provideVariables(const Sighting& seen) {
    if (job_.variables.empty() || secretMade_ || !seen.exists || !nextSecret_.hasExpired() ||
        !around_.parts.permit.valid()) {
        return;
    }
    const DriverTimings& timings = around_.parts.timings;
    if (secretIsNew_ == QDeadlineTimer()) {
        secretIsNew_.setRemainingTime(timings.noRoom / 5);
    }
    nextSecret_.setRemainingTime(timings.patience);
    around_.client.send({.url = secretsPath,
                         .body = QByteArray::fromStdString(dump(secretFor(job_, around_.owner, seen.uid))),
                         .patience = timings.patience},
                        [weak = weak_from_this(), retry = timings.retry](const WebReply& reply) {
                            // One that exists already may be that of an earlier Job, and about to be deleted.
                            if (const auto self = weak.lock()) {
                                self->secretMade_ = reply.ok();
                                self->nextSecret_.setRemainingTime(retry);
                                self->secretRefusal_ =
                                    reply.status == 403 || reply.status == 422
                                        ? "The Secret with its variables was refused: " + reply.words()
                                        : "";
                            }
                        });
}

void JobTracker::create() {
    if (!around_.jobTemplate) {
        noteTrouble(around_.jobTemplate.error().message);
        return;
    }
    const std::string callback =
        job_.build.publishing == Publishing::Unasked ? "" : callbackOf(job_, around_.ownAddress);
    call({.url = jobsPath + "?fieldValidation=Strict",
          .body = QByteArray::fromStdString(
              dump(around_.jobTemplate->manifestFor(job_, around_.owner, callback)))},
         &JobTracker::created);
}

void JobTracker::created(const WebReply& reply) {
    const Kind kind = Classification::of(reply).kind;
    if (kind == Kind::Accepted) {
        mayExist_ = true;
        handOffTook_ = Duration(callClock_.elapsed());
    } else if (kind == Kind::InDoubt || (mayExist_ && reply.status == 0)) {
        mayExist_ = true;
        report(reportOn(job_, Kind::InDoubt, reply.words()));
    } else {
        // With its quota full, the cluster also refuses the repeat of a Job that it has.
        refusal_ = reply;
        nextCall_ = {};
        if (!mayExist_ && reply.status != 409) {
            lookedUp({.status = 404});
        }
    }
}

void JobTracker::lookedUp(const WebReply& reply) {
    if (reply.ok() && textAt(jsonOf(reply.body), "/metadata/labels/" + ownerLabel) != around_.owner) {
        report(reportOn(job_, job_.build.heardAt ? Kind::Failed : Kind::BuildRefused,
                        fmt::format("The Job {} is not Headgate's, and was left alone.", name())));
    } else if (reply.status != 404) {
        mayExist_ = true;
    } else if (job_.build.heardAt || job_.build.stop != Stop::None) {
        Report news = reportOn(job_, job_.build.heardAt ? Kind::Failed : Kind::Absent,
                               "Its Job has gone from the cluster, without a result.");
        news.lost = true;
        report(news);
    } else if (const auto refusal = std::exchange(refusal_, std::nullopt);
               refusal && refusal->status != 409 && formerLeaderStops_.hasExpired()) {
        // Every build has the same template, so a refusal is never the fault of one.
        Report news =
            reportOn(job_, Kind::PlatformTrouble,
                     around_.jobTemplate ? around_.jobTemplate->locate(refusal->words()) : refusal->words());
        news.retryAfter = refusal->retryAfter;
        report(news);
    }
}

void JobTracker::deleted(const WebReply& /*reply*/) {}

void JobTracker::awaitStart(const PodSighting* pod, const std::string& event) {
    if (!secretRefusal_.empty()) {
        blockedBy_ = secretRefusal_;
        withdrawing_ = true;
        return;
    }
    const std::string words = pod ? pod->words : event;
    if (!secretIsNew_.hasExpired() &&
        words.find(fmt::format("secret \"{}\" not found", name())) != std::string::npos) {
        return;
    }
    if (!words.empty() && std::exchange(blockedBy_, words).empty()) {
        withdrawAt_.setRemainingTime(around_.parts.timings.noRoom);
        report(reportOn(job_, Kind::InDoubt, words));
    }
    withdrawing_ = !words.empty() && ((pod && pod->hopeless) || withdrawAt_.hasExpired());
}

bool JobTracker::readLog(const Sighting& seen) {
    const PodSighting* pod = seen.pod();
    if (!log_ && pod && !pod->logOf.empty()) {
        std::vector<std::string> secrets = knownSecrets();
        std::ranges::move(job_.secrets(), std::back_inserter(secrets));
        std::ranges::copy(around_.jobTemplate ? around_.jobTemplate->secrets() : std::vector<std::string>(),
                          std::back_inserter(secrets));
        secrets.push_back(callbackOf(job_, "").substr(callbackOf(job_, "").rfind('/') + 1));
        std::ignore = HandOffFolder(logFile_.parent_path()).create();
        log_.emplace(around_.client, around_.parts.timings,
                     fmt::format("{}/{}/log?container={}", podsPath, pod->name, pod->logOf), logFile_,
                     secrets);
        around_.parts.logs.follow(LogId::of(job_.build), logFile_);
    }
    return !log_ || log_->advance(pod->ended, pod->gone);
}

void JobTracker::conclude(const Sighting& seen) {
    const PodSighting* pod = seen.pod();
    const bool ran = job_.build.heardAt || (pod && pod->began) || seen.complete;
    if (!ran) {
        // It goes back to wait. Its name must be free before that.
        blockedBy_ = !blockedBy_.empty() ? blockedBy_
                     : pod && !pod->waitsFor.empty()
                         ? "Its pod did not get past " + pod->waitsFor + ". See its events."
                     : pod ? pod->words
                           : seen.failure;
        if (!seen.exists) {
            report(reportOn(
                job_, blockedBy_.empty() || job_.build.unwanted() ? Kind::Absent : Kind::PlatformTrouble,
                blockedBy_));
        } else if (!seen.deleting) {
            call(deletionOf(name(), seen.uid), &JobTracker::deleted);
        }
        return;
    }
    Report news =
        reportOn(job_, (pod && pod->ended ? pod->succeeded : seen.complete) ? Kind::Succeeded : Kind::Failed);
    news.commit = pod ? pod->commit : "";
    news.url = pod ? withoutSecrets(pod->url) : "";
    if (news.kind == Kind::Failed) {
        const bool overdue = seen.failure.starts_with("DeadlineExceeded");
        news.lost = !overdue && (!pod || pod->disrupted);
        news.message = withoutSecrets(overdue ? seen.failure + '.'
                                      : !pod  ? "Its pod has gone from the cluster, without a result."
                                              : pod->words);
        news.toldByLog = !overdue && !news.lost;
    }
    over_ = logFinished_ = true;
    reportEndAfterLog(around_.parts.logs, job_.build, logFile_, std::move(news), around_.parts.sink,
                      [folder = logFile_.parent_path()] { removeTree(folder); });
}

} // namespace headgate::kubernetes
