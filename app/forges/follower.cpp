#include "app/forges/follower.h"

#include "models/core/state/limits.h"

namespace headgate {

namespace {

// So that one look is a small change and a few requests. The rest is found by the next, which follows at
// once.
constexpr std::size_t mostMoves = 500;
constexpr std::size_t mostDeletions = 20;
constexpr std::size_t mostLooks = 16;

std::string reading(const std::string& key) {
    return "read the branches of " + key;
}

} // namespace

void Follower::follow(const std::map<std::string, std::string>& repositories) {
    std::erase_if(followed_, [&](const auto& entry) {
        const bool gone = !repositories.contains(entry.first);
        if (gone) {
            line_.erase({entry.second.due, entry.first});
            link_.forget(reading(entry.first));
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
    const Duration round = link_.pace.betweenReads * std::ssize(followed_);
    return round <= link_.pace.poll
               ? ""
               : fmt::format("To keep within its rate limit, each of its {} repositories is looked at about "
                             "every {}, not every {}.",
                             followed_.size(), describe(round), describe(link_.pace.poll));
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
    fetch_(key, [this, key, path = *path](const std::optional<Recorded>& recorded) {
        if (recorded) {
            read(key, path, *recorded);
        } else {
            looking_.erase(key);
        }
    });
}

void Follower::read(const std::string& key, const std::string& path, const Recorded& recorded) {
    link_.client->readHeads(path, !recorded.followed, [=, this](const ForgeAnswer<Heads>& heads) {
        if (!heads) {
            finish(key, &heads.error());
            return;
        }
        nextRead_ += link_.pace.betweenReads * (heads->requests - 1);
        const auto& known = recorded.heads;
        Look look{link_.config.name, key, heads->defaultBranch, {}, recorded.repository.doubts};
        for (const auto& [branch, commit] : heads->commits) {
            if (const std::string from = known.contains(branch) ? known.at(branch) : ""; from != commit) {
                look.moves.push_back({branch, from, commit});
            }
        }
        // A flood of new branches must not hide a push to the default branch, or to another that is known.
        std::ranges::stable_sort(look.moves, {}, [&](const Look::Move& move) {
            return std::pair(move.branch != recorded.repository.defaultBranch, move.from.empty());
        });
        look.cutShort = recorded.followed && look.moves.size() > mostMoves;
        look.moves.resize(look.cutShort ? mostMoves : look.moves.size());
        std::vector<Look::Move> deletions;
        for (const auto& [branch, commit] : known) {
            // An empty answer says nothing: no repository loses its last branch.
            const bool missing =
                !commit.empty() && !heads->commits.empty() && !heads->commits.contains(branch);
            if (missing && !recorded.followed) {
                look.moves.push_back({branch, commit, ""}); // A first look acts on nothing.
            } else if (missing && deletions.size() < mostDeletions) {
                deletions.push_back({branch, commit, ""});
            }
        }
        const bool sameDefault =
            look.defaultBranch.empty() || look.defaultBranch == recorded.repository.defaultBranch;
        if (recorded.followed && sameDefault && look.moves.empty() && deletions.empty() && look.doubts == 0 &&
            recorded.repository.forge == look.forge) {
            finish(key, nullptr);
        } else {
            const bool again = recorded.followed && deletions.size() == mostDeletions;
            confirmDeletions(path, std::move(look), std::move(deletions), again);
        }
    });
}

// A branch that is missing from a listing may only have slipped between two pages.
void Follower::confirmDeletions(const std::string& path, Look look, std::vector<Look::Move> deletions,
                                bool again) {
    if (deletions.empty()) {
        finish(look.key, nullptr, again);
        tell_(std::move(look));
        return;
    }
    nextRead_ += link_.pace.betweenReads;
    const Look::Move deletion = deletions.back();
    deletions.pop_back();
    link_.client->hasBranch(path, deletion.branch, [=, this](const ForgeAnswer<bool>& there) mutable {
        if (!there) {
            finish(look.key, &there.error());
            tell_(std::move(look));
            return;
        }
        if (!*there) {
            look.moves.push_back(deletion);
        }
        confirmDeletions(path, std::move(look), std::move(deletions), again);
    });
}

void Follower::finish(const std::string& key, const ForgeFault* fault, bool again) {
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
