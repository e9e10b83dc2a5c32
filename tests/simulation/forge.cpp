#include "tests/simulation/forge.h"

#include <ranges>

namespace headgate {

namespace {

std::string hashOf(std::size_t number) {
    return fmt::format("{:07x}{:033}", number, 0);
}

} // namespace

SimulatedForge::SimulatedForge(Dice& dice) : dice_(dice) {
    branches[defaultBranch] = addCommit("");
}

std::string SimulatedForge::addCommit(const std::string& parent) {
    const std::string hash = hashOf(commits.size() + 1);
    commits[hash] = {parent, !parent.empty() && dice_.chance(12)};
    return hash;
}

std::string SimulatedForge::headOf(const std::string& name) const {
    for (const auto& [number, pull] : pulls) {
        if (pull.branch() == name) {
            return pull.headCommit;
        }
    }
    return branches.contains(name) ? branches.at(name) : "";
}

std::string SimulatedForge::recentCommit() const {
    return hashOf(commits.size() -
                  static_cast<std::size_t>(dice_.below(std::min<std::int64_t>(6, std::ssize(commits)))));
}

NewCommits SimulatedForge::between(const std::string& from, const std::string& to) const {
    NewCommits found{{to.empty() ? "" : "Commit " + to.substr(0, 7), to.empty() ? "" : "Ana"}};
    std::string next = to;
    for (; !next.empty() && next != from; next = commits.at(next).parent) {
        found.messages.emplace_back(commits.at(next).skips ? "Notes [skip deploy]" : "Work");
    }
    return next == from ? found : NewCommits{found.head, {}, true};
}

Push SimulatedForge::delivery(const std::string& branch, const std::string& from, const std::string& to) {
    return {.forge = "gitea",
            .key = std::to_string(++deliveries_),
            .repository = repository,
            .branch = branch,
            .before = from,
            .after = to,
            .facts = {.defaultBranch = defaultBranch}};
}

void SimulatedForge::move(const std::string& branch, const std::string& to, Time now) {
    const std::string from = branches.contains(branch) ? branches.at(branch) : "";
    if (from == to) {
        return;
    }
    // Gitea's deletion does not say which commit it deleted.
    undelivered.push_back(delivery(branch, to.empty() && dice_.chance(50) ? "" : from, to));
    undelivered.back().commits = between(from, to);
    if (to.empty()) {
        branches.erase(branch);
    } else {
        branches[branch] = to;
    }
    for (auto& [number, pull] : pulls) {
        if (pull.open && pull.headBranch == branch) {
            pull.open = !to.empty();
            pull.headCommit = to.empty() ? pull.headCommit : to;
            announce(pull, now);
        }
    }
}

void SimulatedForge::announce(PullRequest& pull, Time now, bool reopened) {
    pull.changedAt = clock_ = std::max<Time>(clock_, std::chrono::floor<std::chrono::seconds>(now));
    undelivered.push_back(delivery(pull.branch(), "", pull.open ? pull.headCommit : ""));
    undelivered.back().pullRequest = {pull, reopened};
}

void SimulatedForge::changePull(Time now) {
    const int number = 1 + dice_.below(2);
    const std::string branch = fmt::format("feature-{}", number);
    if (!branches.contains(branch)) {
        move(branch, addCommit(branches.at(defaultBranch)), now);
    }

    PullRequest& pull = pulls[number];
    for (int times = dice_.chance(25) ? 2 : 1; times > 0; --times) {
        const bool open = pull.number == 0 || !pull.open;
        const bool reopened = open && pull.number != 0;
        pull = {.number = number,
                .title = "Work",
                .headBranch = branch,
                .headCommit = branches.at(branch),
                .baseBranch = defaultBranch,
                .open = open};
        announce(pull, now, reopened);
    }
}

void SimulatedForge::change(Time now) {
    const std::string branch =
        dice_.chance(55) ? defaultBranch : fmt::format("feature-{}", 1 + dice_.below(2));
    const std::string head = branches.contains(branch) ? branches.at(branch) : branches.at(defaultBranch);
    const std::string& parent = commits.at(head).parent;
    const int kind = dice_.below(100);
    if (kind < 45) {
        move(branch, addCommit(dice_.chance(20) ? addCommit(head) : head), now);
    } else if (kind < 65 && !parent.empty()) {
        const std::string& further = commits.at(parent).parent;
        const std::string back = dice_.chance(50) && !further.empty() ? further : parent;
        move(branch, dice_.chance(20) ? addCommit(back) : back, now);
    } else if (kind < 75 && branch != defaultBranch) {
        move(branch, "", now);
    } else if (kind == 75) {
        const std::string former = std::exchange(defaultBranch, defaultBranch == "main" ? "trunk" : "main");
        wasRenamed = true;
        move(defaultBranch, std::string(branches.at(former)), now);
        move(former, "", now);
    } else {
        changePull(now);
    }
}

std::vector<Push> SimulatedForge::deliver() {
    std::vector<Push> arriving;
    std::erase_if(undelivered, [&](Push& push) {
        if (!dice_.chance(60)) {
            return false;
        }
        if (dice_.chance(90)) {
            arriving.push_back(push);
        }
        push.key += dice_.chance(50) ? "" : "+"; // A replay may have a key of its own.
        return dice_.chance(85);
    });
    return arriving;
}

std::optional<Look> SimulatedForge::look(const RecordedRepository& recorded) const {
    ForgeListing listing{branches, defaultBranch};
    if (recorded.wantsPulls) {
        std::ranges::copy_if(pulls | std::views::values, std::back_inserter(listing.pulls.emplace()),
                             &PullRequest::open);
    }
    Differences found = compare("forge", repository, recorded, listing);
    Look& look = found.look;
    std::ranges::copy(found.missingBranches, std::back_inserter(look.moves));
    for (Look::Move& move : look.moves) {
        move.commits = between(move.from, move.to);
        move.commits.forced = false; // A look cannot tell.
    }
    for (Look::PullChange& change : look.pulls ? *look.pulls : found.missingPulls) {
        change.commits = change.pull.open ? between(change.from, change.pull.headCommit) : NewCommits();
        change.commits.forced = false;
    }
    for (Look::PullChange& missing : found.missingPulls) {
        missing.pull.changedAt = pulls.at(missing.pull.number).changedAt;
        look.pulls->push_back(missing);
    }
    return found.any ? std::optional(look) : std::nullopt;
}

} // namespace headgate
