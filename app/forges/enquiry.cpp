#include "app/forges/enquiry.h"

#include <ranges>

namespace headgate {

namespace {

/// The commits of further moves are not read, so they build whatever their messages say.
constexpr std::size_t mostRead = 20;

/// Returns these commits and those of their ancestors that the listing names, up to any in `stop`.
std::set<std::string> ancestryOf(const std::vector<ListedCommit>& listed, std::vector<std::string> open,
                                 const std::set<std::string>& stop) {
    std::set<std::string> found;
    while (!open.empty()) {
        const std::string hash = std::move(open.back());
        open.pop_back();
        if (!stop.contains(hash) && found.insert(hash).second) {
            if (const auto commit = std::ranges::find(listed, hash, &ListedCommit::hash);
                commit != listed.end()) {
                open.insert(open.end(), commit->parents.begin(), commit->parents.end());
            }
        }
    }
    return found;
}

} // namespace

NewCommits stepIn(const std::vector<ListedCommit>& listed, const std::set<std::string>& from,
                  const std::string& to) {
    NewCommits step;
    if (const auto head = std::ranges::find(listed, to, &ListedCommit::hash); head != listed.end()) {
        step.head = head->facts;
    }
    const std::set<std::string> old = ancestryOf(listed, {from.begin(), from.end()}, {});
    for (const std::string& hash : ancestryOf(listed, {to}, old)) {
        const auto commit = std::ranges::find(listed, hash, &ListedCommit::hash);
        if (commit == listed.end()) {
            return {step.head};
        }
        step.messages.push_back(commit->facts.subject);
    }
    return step;
}

void Enquiry::begin(ForgeClient& client, std::string path, const RecordedRepository& recorded,
                    Differences differences, Done done) {
    const auto self =
        std::make_shared<Enquiry>(client, std::move(path), std::move(differences.look), std::move(done));
    Look& look = self->look_;
    // What is new on a new branch is what no other branch had.
    const auto values = recorded.heads | std::views::values;
    const auto heads = std::make_shared<const std::set<std::string>>(values.begin(), values.end());
    const auto read = [&](const std::string& from, const std::string& to, NewCommits& commits) {
        self->steps_.emplace_back([heads, from, to, &commits](Enquiry& each) {
            each.readStep(from.empty() ? *heads : std::set{from}, to, commits);
        });
    };
    // These steps come first, because the later ones add to the lists that they point into.
    for (Look::Move& move : look.moves | std::views::take(recorded.followed ? mostRead : 1)) {
        if (!move.to.empty()) {
            read(move.from, move.to, move.commits);
        }
    }
    if (recorded.knowsPulls && look.pulls) {
        for (Look::PullChange& change : *look.pulls | std::views::take(mostRead)) {
            if (const PullRequest& pull = change.pull; !pull.fromFork && pull.headCommit != change.from) {
                const auto base = recorded.heads.find(pull.baseBranch);
                read(!change.from.empty() || base == recorded.heads.end() ? change.from : base->second,
                     pull.headCommit, change.commits);
            }
        }
    }
    for (const Look::Move& missing : differences.missingBranches) {
        self->steps_.emplace_back([missing](Enquiry& each) { each.lookUp(missing); });
    }
    for (const Look::PullChange& missing : differences.missingPulls) {
        self->steps_.emplace_back([missing](Enquiry& each) { each.lookUp(missing); });
    }
    self->next();
}

void Enquiry::next() {
    if (steps_.empty()) {
        done_(std::move(look_), nullptr);
        return;
    }
    const auto step = std::move(steps_.front());
    steps_.pop_front();
    step(*this);
}

void Enquiry::readStep(const std::set<std::string>& from, const std::string& to, NewCommits& commits) {
    if (listed_.contains(to)) {
        commits = stepIn(listed_.at(to), from, to);
        next();
        return;
    }
    client_.readCommits(
        path_, to, [=, &commits, self = shared_from_this()](ForgeAnswer<std::vector<ListedCommit>> listed) {
            if (!listed && listed.error().kind != ForgeFault::Kind::Passing &&
                listed.error().kind != ForgeFault::Kind::Refused) {
                self->done_(std::move(self->look_), &listed.error());
                return;
            }
            // A commit whose message cannot be read is built all the same.
            self->listed_[to] = std::move(listed).value_or(std::vector<ListedCommit>());
            self->readStep(from, to, commits);
        });
}

void Enquiry::lookUp(const Look::Move& missing) {
    client_.hasBranch(path_, missing.branch,
                      [missing, self = shared_from_this()](const ForgeAnswer<bool>& there) {
                          if (!there) {
                              self->done_(std::move(self->look_), &there.error());
                              return;
                          }
                          if (!*there) {
                              self->look_.moves.push_back(missing);
                          }
                          self->next();
                      });
}

void Enquiry::lookUp(Look::PullChange missing) {
    const int number = missing.pull.number;
    client_.readPull(path_, number,
                     [missing = std::move(missing), self = shared_from_this()](
                         const ForgeAnswer<std::optional<PullRequest>>& found) mutable {
                         if (!found) {
                             self->done_(std::move(self->look_), &found.error());
                             return;
                         }
                         if (!*found || !(*found)->open) {
                             missing.pull.changedAt = *found ? (*found)->changedAt : missing.pull.changedAt;
                             self->look_.pulls->push_back(std::move(missing));
                         }
                         self->next();
                     });
}

} // namespace headgate
