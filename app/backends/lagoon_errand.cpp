#include "app/backends/lagoon_errand.h"

namespace headgate::lagoon {

using Kind = Report::Kind;
using enum Answer::Kind;

Errand::Errand(Job job, Client& client, const Pace& pace, const Sink& sink)
    : job_(std::move(job)),
      client_(client),
      pace_(pace),
      sink_(sink),
      deployment_{.name = job_.build.reference} {
    if (job_.build.action == Action::Remove) {
        stage_ = Stage::Remove;
    } else if (!deployment_.name.empty()) {
        stage_ = Stage::Follow;
    } else if (!job_.fresh) {
        stage_ = Stage::LookUp;
    } else {
        stage_ = job_.build.action == Action::Create ? Stage::AddProject : Stage::Deploy;
    }
}

std::string Errand::mark() const {
    return markPrefix(job_.database) + std::to_string(job_.build.id.value);
}

QString Errand::gitUrl() const {
    return QString::fromStdString(client_.config().gitUrl)
        .replace("{app}", QString::fromStdString(slugOf(job_.app, "app")));
}

QJsonObject Errand::projectName() const {
    return {{"name", QString::fromStdString(job_.site)}};
}

void Errand::call(const char* operation, const QJsonObject& variables, Then then, QDeadlineTimer sendBy) {
    calling_ = true;
    callClock_.start();
    client_.call(
        operation, variables,
        [weak = weak_from_this(), then](const Answer& answer) {
            if (const auto self = weak.lock(); self && self->stage_ != Stage::Over) {
                self->calling_ = false;
                ((*self).*then)(answer);
            }
        },
        sendBy);
}

void Errand::report(Kind kind, const std::string& message, const Answer* answer) {
    Report news = reportOn(job_, kind, message);
    news.reference = deployment_.name;
    news.retryAfter = answer ? answer->retryAfter : std::nullopt;
    news.handOff =
        answer && kind == Kind::Accepted ? std::optional(Duration(callClock_.elapsed())) : std::nullopt;
    if (kind != Kind::Accepted && kind != Kind::Queued && kind != Kind::Processing &&
        kind != Kind::Troubled) {
        stage_ = Stage::Over;
    }
    said_ = kind;
    sink_(news);
}

void Errand::advance() {
    if (calling_ || !nextCall_.hasExpired()) {
        return;
    }
    // A hand-off has not timed out if Lagoon has it queued or running. Our report of that lifts the stop.
    const bool reprieved = job_.build.stop == Stop::Timeout && !job_.build.processingAt &&
                           (deployment_.status == "queued" || deployment_.status == "running");
    const bool stopping = job_.build.stop != Stop::None && !reprieved;
    if (stage_ == Stage::AddProject || stage_ == Stage::Deploy) {
        stopping ? report(Kind::Absent) : begin();
    } else if (stage_ == Stage::LookUp) {
        call(project, projectName(), &Errand::lookedUp);
    } else if (stage_ == Stage::Remove && stopping) {
        report(Kind::Stopped);
    } else if (stage_ == Stage::Remove) {
        call(project, projectName(), &Errand::removalRead);
    } else if (stage_ == Stage::Follow && std::exchange(left_, false)) {
        const QJsonObject input{{"project", QString::fromStdString(job_.site)},
                                {"environment", QString::fromStdString(job_.build.branch)},
                                {"name", QString::fromStdString(deployment_.name)}};
        call(one, {{"input", input}}, &Errand::deploymentRead);
    } else if (stage_ == Stage::Follow && stopping && deployment_.id != 0 && nextCancel_.hasExpired()) {
        call(cancel, {{"input", QJsonObject{{"deployment", QJsonObject{{"id", deployment_.id}}}}}},
             &Errand::cancelRequested);
    }
}

void Errand::begin() {
    const QString branch = QString::fromStdString(job_.build.branch);
    if (stage_ == Stage::Deploy) {
        QJsonObject input{{"project", projectName()},
                          {"branchName", branch},
                          {"bulkName", QString::fromStdString(mark())},
                          {"returnData", true}};
        if (!job_.build.commit.empty()) {
            input["branchRef"] = QString::fromStdString(job_.build.commit);
        }
        call(deploy, {{"input", input}}, &Errand::deployed, QDeadlineTimer(job_.sendBy));
    } else if (const auto target = client_.config().kubernetes; target && !gitUrl().isEmpty()) {
        const QJsonObject input{{"name", QString::fromStdString(job_.site)},
                                {"gitUrl", gitUrl()},
                                {"productionEnvironment", branch},
                                {"kubernetes", *target}};
        call(addProject, {{"input", input}}, &Errand::projectAdded);
    } else {
        report(Kind::Failed,
               "To create projects, give the back end a git_url and a kubernetes in headgate.toml.");
    }
}

void Errand::projectAdded(const Answer& answer) {
    if (answer.kind == Data) {
        stage_ = Stage::Deploy;
        advance();
    } else if (answer.kind == Declined && answer.words.find("Project already exists") != std::string::npos) {
        call(project, projectName(), &Errand::existingProjectRead);
    } else {
        // Even in doubt nothing was deployed, and the next hand-off finds the project if it was made.
        report(answer.kind == Declined ? Kind::Failed : Kind::Refused, answer.words, &answer);
    }
}

void Errand::existingProjectRead(const Answer& answer) {
    const bool retrying = job_.build.attempt > 1 || job_.build.retryOf;
    const bool ours =
        retrying && answer.result["gitUrl"] == gitUrl() &&
        std::ranges::all_of(answer.result["environments"].toArray(), [&](const QJsonValue& environment) {
            return Deployment::from(environment["deployments"][0])
                .mark.starts_with(markPrefix(job_.database));
        });
    if (answer.kind == Refused || answer.kind == InDoubt) {
        report(Kind::Refused, answer.words, &answer);
    } else if (ours) {
        stage_ = Stage::Deploy;
        advance();
    } else {
        report(Kind::Failed, "Project already exists, and Headgate did not make it. Removing this instance "
                             "would destroy that project.");
    }
}

void Errand::deployed(const Answer& answer) {
    if (stage_ == Stage::Follow) {
        return; // The list of live deployments showed it first.
    }
    if (answer.kind == Data && answer.result.isString() && answer.result != "success") {
        deployment_.name = plainLine(answer.result.toString().toStdString(), 255);
        stage_ = Stage::Follow;
        report(Kind::Accepted, {}, &answer);
    } else if (answer.kind == Declined || answer.kind == Refused) {
        report(answer.kind == Declined ? Kind::Failed : Kind::Refused, answer.words, &answer);
    } else {
        stage_ = Stage::LookUp;
        nextCall_.setRemainingTime(pace_.lookAgain);
        report(Kind::Troubled, answer.words, &answer);
    }
}

void Errand::lookedUp(const Answer& answer) {
    for (const QJsonValue environment : answer.result["environments"].toArray()) {
        for (const QJsonValue json : environment["deployments"].toArray()) {
            if (const Deployment deployment = Deployment::from(json); deployment.mark == mark()) {
                see(deployment);
                return;
            }
        }
    }
    if (stage_ != Stage::LookUp) {
        return;
    }
    nextCall_.setRemainingTime(pace_.lookAgain);
    if ((answer.kind == Data || answer.absent()) && ++absences_ >= lookUpsBeforeAbsent) {
        report(Kind::Absent);
    }
}

void Errand::observe(const std::vector<Deployment>& live) {
    if (stage_ == Stage::Over || stage_ == Stage::Remove) {
        return;
    }
    const auto found = std::ranges::find_if(live, [&](const Deployment& d) {
        return deployment_.name.empty() ? d.mark == mark() : d.name == deployment_.name;
    });
    left_ = found == live.end() && stage_ == Stage::Follow;
    if (found != live.end()) {
        see(*found);
    }
}

void Errand::see(const Deployment& deployment) {
    const bool changed = deployment.status != deployment_.status;
    deployment_ = deployment;
    stage_ = Stage::Follow;
    absences_ = 0;
    nextCall_ = {};
    if (deployment.status == "complete") {
        report(Kind::Succeeded);
    } else if (deployment.status == "failed" || deployment.status == "error") {
        report(Kind::Failed,
               fmt::format("Lagoon says that {} ended as {}.", deployment.name, deployment.status));
    } else if (deployment.status == "cancelled") {
        report(Kind::Stopped, fmt::format("{} was cancelled on Lagoon.", deployment.name));
    } else if (deployment.status == "queued") {
        report(Kind::Queued); // Each time, because that is what keeps its time-out from running.
    } else if (changed) {
        report(deployment.status == "running" ? Kind::Processing : Kind::Accepted);
    }
}

void Errand::deploymentRead(const Answer& answer) {
    if (answer.result.isObject()) {
        see(Deployment::from(answer.result));
    } else if (answer.absent() || answer.kind == Declined) {
        nextCall_.setRemainingTime(pace_.lookAgain);
        if (++absences_ >= lookUpsBeforeAbsent) {
            report(Kind::Failed, fmt::format("Lagoon no longer knows of {}.", deployment_.name));
        }
    }
}

// "success" only means that it was asked for. The polling shows whether it happened.
void Errand::cancelRequested(const Answer& /*answer*/) {
    nextCancel_.setRemainingTime(pace_.lookAgain);
}

void Errand::removalRead(const Answer& answer) {
    nextCall_.setRemainingTime(pace_.poll);
    const bool begun = said_ || job_.build.heardAt;
    // At first, "Unauthorized" may well mean what it says, and then the project is still there.
    if (answer.absent() && (begun || answer.kind == Data || !job_.fresh)) {
        report(Kind::Succeeded);
    } else if (answer.kind == Declined || (answer.kind != Data && !begun)) {
        report(answer.kind == Declined ? Kind::Failed : Kind::Refused, answer.words, &answer);
    } else if (answer.kind == Data && (begun || job_.fresh || !job_.paused)) {
        if (!said_) {
            report(Kind::Processing);
        }
        const QString site = QString::fromStdString(job_.site);
        const QJsonArray environments = answer.result["environments"].toArray();
        if (environments.empty()) {
            call(deleteProject, {{"input", QJsonObject{{"project", site}}}}, &Errand::removalRequested);
        }
        // Deleting an environment is answered before it happens, and the project can go only afterwards.
        for (const QJsonValue environment : environments) {
            if (!calling_ && deleted_.insert(environment["name"].toString()).second) {
                call(deleteEnvironment,
                     {{"input", QJsonObject{{"project", site}, {"name", environment["name"]}}}},
                     &Errand::removalRequested);
            }
        }
    }
}

void Errand::removalRequested(const Answer& answer) {
    if (answer.kind == Declined) {
        report(Kind::Failed, answer.words);
    } else if (answer.kind != Data) {
        deleted_.clear();
    }
}

} // namespace headgate::lagoon
