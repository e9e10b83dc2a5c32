#include "app/backends/lagoon/deployment_tracker.h"

#include "models/core/base/names.h"

namespace headgate::lagoon {

using Kind = Report::Kind;

constexpr const char* leftAlone = "Lagoon's project of this name was left alone: Headgate did not make it.";

DeploymentTracker::DeploymentTracker(Job job, Client& client, const DriverTimings& timings, Sink sink)
    : job_(std::move(job)),
      client_(client),
      timings_(timings),
      sink_(std::move(sink)),
      deployment_{.name = job_.build.reference} {
    if (!traitsOf(job_.build.action).deploys) {
        stage_ = Stage::Remove;
    } else if (!deployment_.name.empty()) {
        stage_ = Stage::Follow;
    } else if (!job_.fresh) {
        stage_ = Stage::LookUp;
    } else {
        stage_ = job_.build.action == Action::Create ? Stage::AddProject : Stage::Deploy;
    }
}

std::string DeploymentTracker::mark() const {
    return markPrefix(job_.database) + handOffKey(job_.build);
}

std::string DeploymentTracker::gitUrl() const {
    return QString::fromStdString(client_.config().text("git_url"))
        .replace("{app}", QString::fromStdString(slugOf(job_.app, "app")))
        .toStdString();
}

Json DeploymentTracker::projectName() const {
    return {{"name", job_.site}};
}

void DeploymentTracker::call(const char* operation, const Json& variables, Then then) {
    calling_ = true;
    callClock_.start();
    client_.call(operation, variables, [weak = weak_from_this(), then](const Answer& answer) {
        if (const auto self = weak.lock(); self && self->stage_ != Stage::Over) {
            self->calling_ = false;
            ((*self).*then)(answer);
        }
    });
}

void DeploymentTracker::report(Kind kind, const std::string& message, const Answer* answer) {
    Report news = reportOn(job_, kind, message);
    news.reference = deployment_.name;
    news.step = deployment_.step;
    news.link = deployment_.link;
    news.url = deployment_.route;
    news.unclear = answer && answer->unclear;
    news.nameTaken = nameTaken_;
    news.toldByLog =
        kind == Kind::Failed && (deployment_.status == "failed" || deployment_.status == "error");
    news.retryAfter = answer ? answer->retryAfter : std::nullopt;
    news.handOff =
        answer && kind == Kind::Accepted ? std::optional(Duration(callClock_.elapsed())) : std::nullopt;
    if (kind != Kind::Accepted && kind != Kind::Queued && kind != Kind::Processing && kind != Kind::InDoubt) {
        stage_ = Stage::Over;
    }
    said_ = kind;
    sink_(news);
}

void DeploymentTracker::refuse(const Answer& answer) {
    report(answer.kind == Kind::InDoubt ? Kind::PlatformTrouble : answer.kind, answer.words, &answer);
}

void DeploymentTracker::advance() {
    if (calling_ || !client_.maySend() || !nextCall_.hasExpired()) {
        return;
    }
    // Our report of a deployment that is queued or running may be about to lift the time-out.
    const bool reprieved = said_ && !deployment_.name.empty() && liftsTimeout(job_.build, *said_);
    const bool stopping = job_.build.stop != Stop::None && !reprieved;
    if (stage_ <= Stage::Deploy) {
        if (stopping) {
            report(Kind::Absent);
        } else {
            begin();
        }
    } else if (stage_ == Stage::LookUp) {
        call(project, projectName(), &DeploymentTracker::lookedUp);
    } else if (stage_ == Stage::Remove && stopping) {
        report(Kind::Stopped);
    } else if (stage_ == Stage::Remove && job_.ownership == Ownership::Foreign) {
        report(Kind::Succeeded, leftAlone);
    } else if (stage_ == Stage::Remove) {
        call(project, projectName(), &DeploymentTracker::removalRead);
    } else if (stage_ == Stage::Follow && std::exchange(left_, false)) {
        const Json input{
            {"project", job_.site}, {"environment", job_.build.branch}, {"name", deployment_.name}};
        call(one, {{"input", input}}, &DeploymentTracker::deploymentRead);
    } else if (stage_ == Stage::Follow && stopping && deployment_.id != 0 && nextCancel_.hasExpired()) {
        call(cancel, {{"input", Json{{"deployment", Json{{"id", deployment_.id}}}}}},
             &DeploymentTracker::cancelRequested);
    }
}

void DeploymentTracker::begin() {
    if (stage_ != Stage::Deploy) {
        if (stage_ == Stage::AddProject) {
            addProject();
        } else {
            furnish();
        }
        return;
    }
    const Build& build = job_.build;
    const char* operation = deploy;
    Json input{{"bulkName", mark()}, {"returnData", true}};
    for (const OpenVariable& variable : job_.variables) {
        input["buildVariables"].push_back({{"name", variable.name}, {"value", variable.value}});
    }
    if (const auto& pull = job_.pullRequest) {
        operation = deployPullRequest;
        input.update(
            {{"project", projectName()},
             {"number", pull->number},
             {"title", pull->title},
             {"headBranchName", pull->headBranch},
             {"headBranchRef", build.commit.empty() ? pull->headCommit : build.commit},
             {"baseBranchName", pull->baseBranch},
             {"baseBranchRef", pull->baseCommit.empty() ? "origin/" + pull->baseBranch : pull->baseCommit}});
    } else if (build.source == Source::Redeploy && build.commit.empty()) {
        // Deploying the branch would turn a promoted environment into a branch build.
        operation = redeploy;
        input["environment"] = {{"name", build.branch}, {"project", projectName()}};
    } else {
        input.update({{"project", projectName()}, {"branchName", build.branch}});
        if (!build.commit.empty()) {
            input["branchRef"] = build.commit;
        }
    }
    call(operation, {{"input", input}}, &DeploymentTracker::deployed);
}

void DeploymentTracker::addProject() {
    const auto target = client_.config().number("kubernetes");
    const auto key = client_.deployKey();
    if (!target || gitUrl().empty()) {
        report(Kind::BuildRefused,
               "To create projects, give the back end a git_url and a kubernetes in headgate.toml.");
        return;
    }
    if (!key) {
        report(Kind::PlatformTrouble, key.error().message);
        return;
    }
    Json input{{"name", job_.site},
               {"gitUrl", gitUrl()},
               {"productionEnvironment", job_.build.branch},
               {"kubernetes", *target}};
    if (!key->empty()) {
        input["privateKey"] = *key;
    }
    if (const auto organization = client_.config().number("organization")) {
        input["organization"] = *organization;
    }
    call(lagoon::addProject, {{"input", input}}, &DeploymentTracker::projectAdded);
}

void DeploymentTracker::projectAdded(const Answer& answer) {
    if (answer.hasData()) {
        stage_ = Stage::Furnish;
        advance();
    } else if (answer.words.find("Project already exists") != std::string::npos) {
        call(project, projectName(), &DeploymentTracker::existingProjectRead);
    } else {
        // Even in doubt nothing was deployed, and the next hand-off finds the project if it was made.
        refuse(answer);
    }
}

void DeploymentTracker::furnish() {
    const std::string group = client_.config().text("group");
    const std::vector<std::string> variables = client_.config().words("variables");
    if (furnishings_ < variables.size()) {
        const QString variable = QString::fromStdString(variables[furnishings_])
                                     .replace("{site}", job_.site.c_str())
                                     .replace("{app}", slugOf(job_.app, "app").c_str());
        const Json input{{"project", job_.site},
                         {"name", variable.section('=', 0, 0).toStdString()},
                         {"value", variable.section('=', 1).toStdString()},
                         {"scope", "GLOBAL"}};
        call(setVariable, {{"input", input}}, &DeploymentTracker::furnished);
    } else if (furnishings_ == variables.size() && !group.empty()) {
        call(addGroup,
             {{"input", Json{{"project", projectName()}, {"groups", Json::array({Json{{"name", group}}})}}}},
             &DeploymentTracker::furnished);
    } else {
        stage_ = Stage::Deploy;
        advance();
    }
}

void DeploymentTracker::furnished(const Answer& answer) {
    if (answer.hasData() || answer.words.find("already") != std::string::npos) {
        ++furnishings_;
        advance();
    } else {
        refuse(answer);
    }
}

bool DeploymentTracker::madeByUs(const JsonValue& project) const {
    return job_.ownership != Ownership::Foreign && project["gitUrl"].text() == gitUrl() &&
           std::ranges::all_of(project["environments"].items(), [&](const JsonValue& environment) {
               return Deployment::from(environment["deployments"].at(0))
                   .mark.starts_with(markPrefix(job_.database));
           });
}

void DeploymentTracker::existingProjectRead(const Answer& answer) {
    const bool waitedInABackup = job_.build.id.value < job_.build.epoch;
    const bool retrying = job_.build.attempt > 1 || job_.build.retryOf || waitedInABackup;
    if (retrying && !answer.hasData()) {
        refuse(answer);
    } else if (retrying && madeByUs(answer.result)) {
        stage_ = Stage::Furnish;
        advance();
    } else {
        nameTaken_ = true;
        report(Kind::BuildRefused,
               "Project already exists, and Headgate did not make it. Remove this instance: "
               "the project will be left alone.");
    }
}

void DeploymentTracker::deployed(const Answer& answer) {
    if (stage_ == Stage::Follow) {
        return; // The list of live deployments showed it first.
    }
    if (answer.hasData() && answer.result.isText() && answer.result.text() != "success") {
        deployment_.name = plainLine(answer.result.text(), 255);
        stage_ = Stage::Follow;
        report(Kind::Accepted, {}, &answer);
    } else if (answer.unknownError) {
        stage_ = Stage::LookUp;
        unknownError_ = answer;
        advance();
    } else if (answer.kind == Kind::BuildRefused || answer.kind == Kind::PlatformTrouble) {
        refuse(answer);
    } else {
        stage_ = Stage::LookUp;
        nextCall_.setRemainingTime(timings_.lookAgain);
        report(Kind::InDoubt, answer.words, &answer);
    }
}

bool DeploymentTracker::seeOwnDeployment(const JsonValue& project) {
    for (const JsonValue& environment : project["environments"].items()) {
        for (const JsonValue& json : environment["deployments"].items()) {
            if (const Deployment deployment = Deployment::from(json);
                deployment_.name.empty() ? deployment.mark == mark() : deployment.name == deployment_.name) {
                see(deployment);
                return true;
            }
        }
    }
    return false;
}

void DeploymentTracker::lookedUp(const Answer& answer) {
    if (seeOwnDeployment(answer.result) || stage_ != Stage::LookUp) {
        return;
    }
    nextCall_.setRemainingTime(timings_.lookAgain);
    if (!answer.hasData()) {
        report(Kind::InDoubt, answer.words, &answer);
    } else if (unknownError_) {
        refuse(*unknownError_); // Lagoon had finished with the request, so one look is enough.
    } else if (++absences_ >= lookUpsBeforeAbsent) {
        report(Kind::Absent);
    }
}

void DeploymentTracker::observe(const std::vector<Deployment>& live) {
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

void DeploymentTracker::see(const Deployment& deployment) {
    const bool changed = deployment.status != deployment_.status || deployment.step != deployment_.step;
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

void DeploymentTracker::deploymentRead(const Answer& answer) {
    if (answer.result.isObject()) {
        see(Deployment::from(answer.result));
    } else {
        call(project, projectName(), &DeploymentTracker::lostDeploymentSought);
    }
}

// An error may pass. Only the project's own list, or its absence, shows that a deployment is gone.
void DeploymentTracker::lostDeploymentSought(const Answer& answer) {
    if (seeOwnDeployment(answer.result)) {
        return;
    }
    nextCall_.setRemainingTime(timings_.lookAgain);
    if (answer.hasData() && ++absences_ >= lookUpsBeforeAbsent) {
        report(Kind::Failed, fmt::format("Lagoon no longer knows of {}.", deployment_.name));
    }
}

// "success" only means that it was asked for. The polling shows whether it happened.
void DeploymentTracker::cancelRequested(const Answer& /*answer*/) {
    nextCancel_.setRemainingTime(timings_.lookAgain);
}

void DeploymentTracker::removalRead(const Answer& answer) {
    nextCall_.setRemainingTime(timings_.poll);
    const bool begun = said_ == Kind::Processing || job_.build.heardAt;
    if (answer.absent()) {
        report(Kind::Succeeded);
    } else if (!answer.hasData()) {
        if (job_.fresh && !begun) {
            refuse(answer);
        } else {
            report(begun ? Kind::Processing : Kind::InDoubt, answer.words, &answer);
        }
    } else if (!begun && job_.ownership == Ownership::Unproven && !madeByUs(answer.result)) {
        report(Kind::Succeeded, leftAlone);
    } else if (begun || job_.fresh || !job_.paused) {
        if (job_.build.action == Action::Teardown) {
            requestTeardown(answer.result);
        } else {
            requestRemoval(answer.result);
        }
    }
}

void DeploymentTracker::requestTeardown(const JsonValue& project) {
    const std::string& name = job_.build.branch;
    const auto isIt = [&](const JsonValue& other) { return madeSafe(other.text()) == madeSafe(name); };
    if (isIt(project["productionEnvironment"]) || isIt(project["standbyProductionEnvironment"]) ||
        std::ranges::any_of(project["environments"].items(), [&](const JsonValue& environment) {
            return isIt(environment["name"]) &&
                   foldCase(environment["environmentType"].text()) != "development";
        })) {
        report(Kind::Failed,
               fmt::format("{} was left alone: Lagoon has it as a production environment.", name));
    } else if (std::ranges::none_of(project["environments"].items(), [&](const JsonValue& environment) {
                   return environment["name"].text() == name;
               })) {
        report(Kind::Succeeded);
    } else if (deleted_.insert(name).second) {
        call(deleteEnvironment, {{"input", Json{{"project", job_.site}, {"name", name}}}},
             &DeploymentTracker::removalRequested);
    }
}

void DeploymentTracker::requestRemoval(const JsonValue& project) {
    const std::string& site = job_.site;
    const std::vector<JsonValue> environments = project["environments"].items();
    if (environments.empty()) {
        call(deleteProject, {{"input", Json{{"project", site}}}}, &DeploymentTracker::removalRequested);
    }
    // Deleting an environment is answered before it happens, and the project can go only afterwards.
    for (const JsonValue& environment : environments) {
        if (!calling_ && deleted_.insert(environment["name"].text()).second) {
            call(deleteEnvironment,
                 {{"input", Json{{"project", site}, {"name", environment["name"].text()}}}},
                 &DeploymentTracker::removalRequested);
        }
    }
}

void DeploymentTracker::removalRequested(const Answer& answer) {
    const bool untouched = job_.fresh && said_ != Kind::Processing;
    const bool certainlyRefused = !answer.hasData() && answer.kind != Kind::InDoubt && !answer.unknownError;
    if (!answer.hasData()) {
        deleted_.clear();
    }
    if (untouched && certainlyRefused) {
        refuse(answer);
    } else {
        report(answer.kind == Kind::BuildRefused ? Kind::Failed : Kind::Processing, answer.words);
    }
}

} // namespace headgate::lagoon
