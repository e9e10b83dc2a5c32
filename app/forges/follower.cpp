#include "app/forges/follower.h"

#include "app/forges/enquiry.h"
#include "models/core/state/limits.h"

#include <bit>

namespace headgate {

namespace {

constexpr std::size_t mostLooks = 16;

std::string reading(const std::string& key) {
    return "read the branches of " + key;
}

/// Rounds up to a power of two minutes, so that a remark does not change with each look.
Duration roughly(Duration span) {
    return 1min *
           std::bit_ceil(static_cast<std::uint64_t>(std::chrono::ceil<std::chrono::minutes>(span).count()));
}

std::string listingPulls(const std::string& key) {
    return "list the pull requests of " + key;
}

} // namespace

void Follower::follow(const std::map<std::string, std::string>& repositories) {
    std::erase_if(followed_, [&](const auto& entry) {
        const bool gone = !repositories.contains(entry.first);
        if (gone) {
            line_.erase({entry.second.due, entry.first});
            link_.forget(reading(entry.first));
            link_.forget(listingPulls(entry.first));
            link_.client->forget(pathOnForge(link_.config, entry.second.repository).value_or(""));
        }
        return gone;
    });
    for (const auto& [key, repository] : repositories) {
        if (followed_.try_emplace(key).second) {
            schedule(key, 1ms);
        }
        followed_[key].repository = repository;
    }
}

void Follower::schedule(const std::string& key, Duration due) {
    if (const auto found = followed_.find(key); found != followed_.end()) {
        line_.erase({std::exchange(found->second.due, due), key});
        line_.emplace(due, key);
    }
}

void Follower::hurry(const std::string& key) {
    if (const auto found = followed_.find(key); found != followed_.end()) {
        found->second.hurried = true;
        schedule(key, 0ms);
    }
}

std::string Follower::remark() const {
    const Duration round = usualCost_ * std::ssize(followed_);
    return round <= link_.pace.poll
               ? ""
               : fmt::format("To keep within its rate limit, each of its {} repositories is looked at within "
                             "{}, not every {}.",
                             followed_.size(), describe(roughly(round)), describe(link_.pace.poll));
}

void Follower::advance() {
    if (link_.resting() || link_.now() < nextRead_ || looking_.size() >= mostLooks) {
        return;
    }
    // Those that have been failing get only half of the places.
    const auto due = line_.lower_bound({link_.now() + 1ms, ""});
    const auto next = std::find_if(line_.begin(), due, [this](const auto& entry) {
        return !looking_.contains(entry.second) &&
               (looking_.size() < mostLooks / 2 || followed_.at(entry.second).failures == 0);
    });
    if (next == due) {
        return;
    }
    const std::string key = next->second;
    looking_.insert(key);
    followed_.at(key).hurried = false;
    nextRead_ = link_.now() + link_.pace.betweenReads;
    const auto path = pathOnForge(link_.config, followed_.at(key).repository);
    if (!path) {
        const ForgeFault fault{ForgeFault::Kind::Refused, "that is no repository's name"};
        finish(key, &fault);
        return;
    }
    fetch_(key, [this, key, path = *path](const std::optional<RecordedRepository>& recorded) {
        if (recorded) {
            read(key, path, *recorded);
        } else {
            looking_.erase(key);
        }
    });
}

void Follower::read(const std::string& key, const std::string& path, const RecordedRepository& recorded) {
    link_.client->readHeads(path, recorded.wantsPulls, [=, this](const ForgeAnswer<Heads>& heads) {
        if (!heads) {
            finish(key, &heads.error());
            return;
        }
        if (heads->pullsFault) {
            link_.noteFault(listingPulls(key), *heads->pullsFault);
        } else {
            link_.forget(listingPulls(key));
        }
        Differences differences = compare(link_.config.name, key, recorded, *heads);
        if (!differences.any) {
            finish(key, nullptr);
            return;
        }
        const bool again = differences.moreMissing;
        Enquiry::begin(*link_.client, path, recorded, std::move(differences),
                       [this, again](Look look, const ForgeFault* fault) {
                           finish(look.key, fault, again);
                           tell_(std::move(look));
                       });
    });
}

void Follower::finish(const std::string& key, const ForgeFault* fault, bool again) {
    // One request was charged as the look began. Free ones are paced too, within GitHub's 900 a minute.
    const Requests requests = link_.client->takeRequests();
    const Duration cost = link_.pace.betweenReads * requests.paid + 80ms * requests.free;
    nextRead_ += cost - link_.pace.betweenReads;
    usualCost_ = (usualCost_ * 15 + cost) / 16;

    looking_.erase(key);
    const auto found = followed_.find(key);
    if (found == followed_.end()) {
        return;
    }
    int& failures = found->second.failures;
    failures = fault ? failures + 1 : 0;
    Duration pause = again ? 1s : link_.pace.poll;
    if (!fault) {
        link_.noteSuccess(reading(key));
    } else {
        link_.noteFault(reading(key), *fault);
        // A listing that was refused may have cost a hundred requests. A forge that is down has its own rest.
        pause = fault->kind == ForgeFault::Kind::Down ? 1s
                : fault->kind == ForgeFault::Kind::Failing
                    ? backOff(failures, 1s, std::max<Duration>(pause, 1min))
                : fault->kind == ForgeFault::Kind::Refused ? std::max<Duration>(pause, 1h)
                                                           : pause;
    }
    schedule(key, found->second.hurried ? 0ms : link_.now() + pause);
}

} // namespace headgate
