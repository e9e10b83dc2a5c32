#include "app/backends/lagoon/lagoon_driver.h"

#include "models/core/state/limits.h"

namespace headgate {

LagoonDriver::LagoonDriver(SecretReader secrets, Pace pace, const SendPermit& permit, Sink sink)
    : pace_(pace), sink_(std::move(sink)), client_(std::move(secrets), pace.patience, &permit) {
    timer_.setInterval(pace.poll / 5);
    timer_.callOnTimeout([this] {
        poll();
        proceed();
    });
}

void LagoonDriver::proceed() {
    for (const auto& [id, errand] : errands_) {
        errand->advance();
    }
}

void LagoonDriver::configure(const BackendConfig* config, const Config& /*whole*/) {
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
    if (client_.config().watchOnly) {
        return "it only watches. Take watch_only off to deploy";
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
    database ? timer_.start() : timer_.stop();
    poll();
}

void LagoonDriver::follow(const Job& job) {
    if (!job.leading) {
        errands_.erase(job.build.id);
        return;
    }
    auto& errand = errands_[job.build.id];
    if (!errand) {
        errand = std::make_shared<lagoon::Errand>(job, client_, pace_, sink_);
    }
    errand->update(job);
    errand->advance();
}

void LagoonDriver::drop(BuildId build) {
    errands_.erase(build);
}

void LagoonDriver::poll() {
    if (!database_ || polling_ || !nextPoll_.hasExpired() || client_.config().url.empty() ||
        (!configured_ && errands_.empty())) {
        return;
    }
    polling_ = true;
    client_.call(lagoon::live, {}, [this](const lagoon::Answer& answer) {
        polling_ = false;
        if (answer.result.isArray()) {
            listed(answer);
            failures_ = 0;
        } else {
            trouble_ = answer.words;
            ++failures_;
        }
        nextPoll_.setRemainingTime(std::max(backOff(failures_, pace_.poll, 6 * pace_.poll),
                                            std::min<Duration>(answer.retryAfter.value_or(0ms), 5min)));
    });
}

void LagoonDriver::listed(const lagoon::Answer& answer) {
    if (!database_) {
        return;
    }
    std::vector<lagoon::Deployment> live;
    std::set<std::string> others;
    Sighting sighting{client_.config().name};
    for (const QJsonValue json : answer.result.toArray()) {
        const lagoon::Deployment& deployment = live.emplace_back(lagoon::Deployment::from(json));
        if (deployment.name.empty() || deployment.mark.starts_with(lagoon::Errand::markPrefix(*database_))) {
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
    for (const auto& [id, errand] : errands_) {
        errand->observe(live);
        errand->advance();
    }
    heard_ = true;
}

} // namespace headgate
