#include "app/backends/lagoon/lagoon_driver.h"

#include "app/secrets/masking/masker.h"
#include "models/core/state/limits.h"
#include "models/ports/watching.h"

namespace headgate {

LagoonDriver::LagoonDriver(SecretReader secrets, DriverTimings timings, const SendPermit& permit,
                           LogSink& logs, Sink sink)
    : timings_(timings),
      logs_(logs),
      sink_(std::move(sink)),
      client_(std::move(secrets), timings.patience, &permit) {
    timer_.setInterval(timings.poll / 5);
    timer_.callOnTimeout([this] {
        poll();
        proceed();
    });
}

void LagoonDriver::proceed() {
    for (const auto& [id, tracker] : trackers_) {
        tracker->advance();
    }
}

void LagoonDriver::configure(const ServiceConfig* config, const Config& /*whole*/) {
    configured_ = config != nullptr;
    if (config && *config != client_.config()) {
        client_.configure(*config);
        nextPoll_ = {};
    }
}

std::string LagoonDriver::fault() const {
    if (failures_ >= (heard_ ? 3 : 1)) {
        return "Lagoon cannot be read: " + trouble_;
    }
    if (client_.config().flag("watch_only")) {
        return std::string(onlyWatching);
    }
    // Until the first answer it is not known how many builders others are using.
    return database_ && heard_ ? "" : std::string(startingUp);
}

void LagoonDriver::lead(const std::optional<std::string>& database) {
    if (std::exchange(database_, database) == database) {
        return;
    }
    heard_ = false;
    sighted_.clear();
    nextPoll_ = {};
    if (database) {
        timer_.start();
    } else {
        timer_.stop();
    }
    poll();
}

void LagoonDriver::follow(const Job& job) {
    if (!job.leading) {
        trackers_.erase(job.build.id);
        return;
    }
    auto& tracker = trackers_[job.build.id];
    if (!tracker) {
        tracker =
            std::make_shared<lagoon::DeploymentTracker>(job, client_, timings_, [this, job](Command command) {
                if (const auto* report = std::get_if<Report>(&command.kind()); report && report->toldByLog) {
                    reportFailure(job, *report, true);
                } else {
                    sink_(std::move(command));
                }
            });
    }
    tracker->update(job);
    tracker->advance();
}

void LagoonDriver::drop(BuildId build) {
    if (const auto dropped = trackers_.extract(build);
        dropped && !dropped.mapped()->endedDeployment().empty()) {
        fetchLogLater(dropped.mapped()->job(), dropped.mapped()->endedDeployment(), 1);
    }
}

void LagoonDriver::fetchLog(const Job& job, const std::string& deployment,
                            const std::function<void(const std::string&)>& done) {
    const Json input{{"project", job.site}, {"environment", job.build.branch}, {"name", deployment}};
    client_.call(lagoon::buildLog, {{"input", input}}, [done](const lagoon::Answer& answer) {
        // Where Lagoon cannot load a log, it gives one line that says so.
        const std::string text = answer.result["buildLog"].text();
        done(text.starts_with("There was an error loading the logs") ? "" : text);
    });
}

void LagoonDriver::fetchLogLater(const Job& job, const std::string& deployment, int tries) {
    constexpr int mostTries = 4;
    QTimer::singleShot(timings_.poll * tries * tries, &timer_, [=, this] {
        fetchLog(job, deployment, [=, this](const std::string& text) {
            if (!text.empty()) {
                logs_.post(LogId::of(job.build), text, 0, job.secrets(), [](bool) {});
            } else if (tries < mostTries) {
                fetchLogLater(job, deployment, tries + 1);
            }
        });
    });
}

void LagoonDriver::reportFailure(const Job& job, const Report& failure, bool mayWait) {
    fetchLog(job, failure.reference, [=, this](const std::string& text) {
        if (text.empty() && mayWait) {
            QTimer::singleShot(timings_.poll, &timer_, [=, this] { reportFailure(job, failure, false); });
        } else {
            logs_.explain(job.build, failure, withoutSecrets(text, job.secrets()), sink_);
        }
    });
}

void LagoonDriver::poll() {
    if (!database_ || polling_ || !nextPoll_.hasExpired() || client_.config().text("url").empty() ||
        (!configured_ && trackers_.empty())) {
        return;
    }
    polling_ = true;
    client_.call(lagoon::live, {}, [this](const lagoon::Answer& answer) {
        polling_ = false;
        if (answer.result.isList()) {
            listed(answer);
            failures_ = 0;
        } else {
            trouble_ = answer.words;
            ++failures_;
        }
        nextPoll_.setRemainingTime(std::max(backOff(failures_, timings_.poll, 6 * timings_.poll),
                                            std::min<Duration>(answer.retryAfter.value_or(0ms), 5min)));
    });
}

void LagoonDriver::listed(const lagoon::Answer& answer) {
    if (!database_) {
        return;
    }
    std::vector<lagoon::Deployment> live;
    std::set<std::string> others;
    OutsideDeployments sighting{client_.config().name};
    for (const JsonValue& json : answer.result.items()) {
        const lagoon::Deployment& deployment = live.emplace_back(lagoon::Deployment::from(json));
        if (deployment.name.empty() ||
            deployment.mark.starts_with(lagoon::DeploymentTracker::markPrefix(*database_))) {
            continue;
        }
        others.insert(deployment.name);
        if (!sighted_.contains(deployment.name)) {
            sighting.deployments.push_back({deployment.name, deployment.project, deployment.environment});
        }
    }
    sighted_ = std::move(others);
    if (!sighting.deployments.empty()) {
        sink_(std::move(sighting));
    }
    for (const auto& [id, tracker] : trackers_) {
        tracker->observe(live);
        tracker->advance();
    }
    heard_ = true;
}

} // namespace headgate
