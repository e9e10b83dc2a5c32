#include "app/backends/kubernetes/kubernetes_driver.h"

#include "models/core/base/text.h"

namespace headgate::kubernetes {

KubernetesDriver::Link::Link(KubernetesDriver& driver, const ServiceConfig& settings)
    : config(settings),
      owner(ownerOf(*driver.database_, settings.name)),
      client(settings, driver.parts_.home.configFolder),
      jobs(client, fmt::format("{}?labelSelector={}%3D{}", jobsPath, ownerLabel, owner),
           driver.parts_.timings,
           [this, &driver](const Json& job, bool gone) {
               sightings[textAt(job, "/metadata/name")].see(job, gone);
               driver.soon_.start();
           }),
      pods(client, fmt::format("{}?labelSelector={}%3D{}", podsPath, ownerLabel, owner),
           driver.parts_.timings,
           [this, &driver](const Json& pod, bool gone) {
               sightings[textAt(pod, "/metadata/labels/headgate-job")].pods[textAt(pod, "/metadata/uid")].see(
                   pod, gone);
               driver.soon_.start();
           }),
      events(client, eventsPath + "?fieldSelector=reason%3DFailedCreate,involvedObject.kind%3DJob",
             driver.parts_.timings,
             [this](const Json& event, bool gone) {
                 if (!gone && textAt(event, "/involvedObject/name").starts_with("headgate-" + owner)) {
                     noPod[textAt(event, "/involvedObject/uid")] = plainLine(textAt(event, "/message"), 400);
                 }
                 if (gone) {
                     noPod.erase(textAt(event, "/involvedObject/uid"));
                 }
             }),
      // A pod that is evicted for its disk use and exits with 0 ends as Succeeded. Only an Event tells.
      evictions(client, eventsPath + "?fieldSelector=reason%3DEvicted,involvedObject.kind%3DPod",
                driver.parts_.timings, [this](const Json& event, bool gone) {
                    const std::string uid = textAt(event, "/involvedObject/uid");
                    if (gone) {
                        evicted.erase(uid);
                    } else if (textAt(event, "/involvedObject/name").starts_with("headgate-" + owner)) {
                        evicted[uid] = "Evicted: " + textAt(event, "/message");
                    }
                }) {}

KubernetesDriver::KubernetesDriver(DriverParts parts) : parts_(std::move(parts)) {
    tick_.setInterval(parts_.timings.retry / 2);
    tick_.callOnTimeout([this] { proceed(); });
    soon_.setSingleShot(true);
    soon_.setInterval(0);
    soon_.callOnTimeout([this] { proceed(); });
}

void KubernetesDriver::configure(const ServiceConfig* config, const Config& whole) {
    ownAddress_ = whole.address();
    configured_ = config != nullptr;
    if (config) { // Otherwise the last one still serves to see its builds through.
        config_ = *config;
        template_ = JobTemplate::of(config_, parts_.home.configFolder);
    }
}

bool KubernetesDriver::mustMove() const {
    return link_ &&
           std::ranges::any_of(std::array{"kubeconfig", "context", "namespace"},
                               [&](const char* key) { return link_->config.text(key) != config_.text(key); });
}

std::string KubernetesDriver::trouble() const {
    for (const Watch* watch : {&link_->jobs, &link_->pods, &link_->events, &link_->evictions}) {
        if (!watch->trouble().empty()) {
            return "the cluster cannot be read: " + watch->trouble();
        }
    }
    return "";
}

std::string KubernetesDriver::fault() const {
    if (!template_) {
        return template_.error().message.substr(0, template_.error().message.size() - 1);
    }
    if (config_.publishes() && ownAddress_.empty()) {
        return "its pods have no address at which to ask for their turn. Set listen and public_url under "
               "[http]";
    }
    if (mustMove()) {
        return "it is moving to another cluster or namespace, once its builds in progress have ended";
    }
    return link_ ? trouble() : "";
}

void KubernetesDriver::lead(const std::optional<std::string>& database) {
    if (std::exchange(database_, database) != database) {
        link_.reset();
    }
    if (database) {
        tick_.start();
    } else {
        tick_.stop();
    }
    connect();
}

void KubernetesDriver::connect() {
    // One that has never reached its cluster has nothing there to lose.
    if ((jobs_.empty() && !configured_) || (mustMove() && (jobs_.empty() || link_->sightings.empty()))) {
        link_.reset();
    }
    if (database_ && !link_ && !config_.name.empty() && (configured_ || !jobs_.empty())) {
        link_.emplace(*this, config_);
        for (auto& [id, job] : jobs_) {
            job.fresh = false;
            track(job);
        }
    }
}

void KubernetesDriver::track(const Job& job) {
    auto& tracker = link_->trackers[job.build.id];
    if (!tracker) {
        tracker = std::make_shared<JobTracker>(
            JobTracker::Surroundings{parts_, link_->client, template_, ownAddress_, link_->owner}, job);
    }
    tracker->update(job);
}

void KubernetesDriver::follow(const Job& job) {
    if (!job.leading) {
        drop(job.build.id);
        return;
    }
    jobs_[job.build.id] = job;
    if (link_) {
        track(job);
    }
    soon_.start();
}

void KubernetesDriver::drop(BuildId build) {
    jobs_.erase(build);
    if (const auto dropped =
            link_ ? link_->trackers.extract(build) : decltype(link_->trackers)::node_type()) {
        // A build that has gone back to wait comes again, under the same name.
        if (const Sighting& seen = link_->sightings[dropped.mapped()->name()]; !seen.exists && seen.quiet()) {
            link_->sightings.erase(dropped.mapped()->name());
        }
    }
    soon_.start();
}

void KubernetesDriver::proceed() {
    if (configured_ && rereadTemplate_.hasExpired()) {
        template_ = JobTemplate::of(config_, parts_.home.configFolder);
        rereadTemplate_.setRemainingTime(parts_.timings.retry);
    }
    connect();
    if (!link_) {
        return;
    }
    if (!link_->trackers.empty()) {
        link_->jobs.renewIfSilent();
        link_->pods.renewIfSilent();
        link_->evictions.renewIfSilent();
    }
    for (const auto& [id, tracker] : link_->trackers) {
        if (link_->current()) {
            Sighting& seen = link_->sightings[tracker->name()];
            for (auto& [uid, pod] : seen.pods) {
                if (const auto eviction = link_->evicted.find(uid); eviction != link_->evicted.end()) {
                    pod.seeEviction(eviction->second);
                }
            }
            tracker->advance(seen, link_->noPod.contains(seen.uid) ? link_->noPod.at(seen.uid) : "");
        } else if (!trouble().empty()) {
            tracker->noteTrouble(trouble());
        }
    }
    sweep();
}

void KubernetesDriver::sweep() {
    // The permit comes after every build in progress has been told, so a Job that no tracker has is of none.
    if (!link_->current() || !parts_.permit.valid()) {
        return;
    }
    std::set<std::string> tracked;
    for (const auto& [id, tracker] : link_->trackers) {
        tracked.insert(tracker->name());
    }
    std::erase_if(link_->sightings, [&](const auto& entry) {
        return !tracked.contains(entry.first) && !entry.second.exists && entry.second.quiet();
    });
    std::erase_if(link_->deletions, [](const auto& entry) { return entry.second.hasExpired(); });
    for (const auto& [name, seen] : link_->sightings) {
        if (seen.exists && seen.quiet() && !seen.deleting && !tracked.contains(name) &&
            link_->deletions.try_emplace(name, parts_.timings.lookAgain).second) {
            link_->client.send(deletionOf(name, seen.uid), [](const WebReply&) {});
        }
    }
}

} // namespace headgate::kubernetes
