#include "models/core/pushes/looks.h"

#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/environments/live.h"
#include "models/core/pushes/arrivals.h"
#include "models/core/pushes/known_commits.h"
#include "models/core/pushes/reach.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

// These keep one look to a small change and a few requests. The next look finds the rest.
constexpr std::size_t mostMoves = 500;
constexpr std::size_t mostMissing = 20;

bool wantsPulls(const State& state, const std::vector<const Site*>& sites, Id<Repository> repository) {
    const auto pulls = pullRequestsOf(state, repository);
    return std::ranges::any_of(sites, [&](const Site* site) {
        return site->previews || std::ranges::any_of(pulls, [&](const PullRequest* pull) {
                   const Environment* known = environmentOf(state, site->id, pull->branch());
                   return known && known->preview && known->wish != Wish::Gone;
               });
    });
}

void compareHeads(const RecordedRepository& recorded, const ForgeListing& listing, Differences& found) {
    Look& look = found.look;
    for (const auto& [branch, commit] : listing.heads) {
        if (const std::string from = recorded.heads.contains(branch) ? recorded.heads.at(branch) : "";
            from != commit) {
            look.moves.push_back({branch, from, commit});
        }
    }
    // A flood of new branches must not hide a push to the default branch, or to another that is known.
    std::ranges::stable_sort(look.moves, {}, [&](const Look::Move& move) {
        return std::pair(move.branch != listing.defaultBranch, move.from.empty());
    });
    look.cutShort = recorded.followed && look.moves.size() > mostMoves;
    look.moves.resize(look.cutShort ? mostMoves : look.moves.size());

    for (const auto& [branch, commit] : recorded.heads) {
        // An empty answer says nothing: no repository loses its last branch.
        if (!commit.empty() && !listing.heads.empty() && !listing.heads.contains(branch)) {
            // A first look acts on nothing, so it need not be sure.
            (recorded.followed ? found.missingBranches : look.moves).push_back({branch, commit, ""});
        }
    }
}

void comparePulls(const RecordedRepository& recorded, const std::vector<PullRequest>& open,
                  Differences& found) {
    auto& changes = found.look.pulls.emplace();
    std::set<int> listed;
    for (const PullRequest& pull : open) {
        const auto known = recorded.pulls.find(pull.number);
        const bool isNew = known == recorded.pulls.end();
        if (listed.insert(pull.number).second && checkPullRequest(pull) &&
            (isNew || known->second.headCommit != pull.headCommit ||
             known->second.title != plainLine(pull.title, 255))) {
            changes.push_back({pull, isNew ? "" : known->second.headCommit});
        }
    }
    for (const auto& [number, pull] : recorded.pulls) {
        if (!listed.contains(number)) {
            found.missingPulls.push_back({pull, pull.headCommit});
            found.missingPulls.back().pull.open = false;
        }
    }
}

/// A forge's listing can lag behind its own webhooks, and then shows the commit that the branch has just
/// left. But if a delivery has since said that the branch went back there, the listing is the answer to that.
bool lagsBehind(const Deliveries& past, const std::string& found, Time now) {
    bool lags = false;
    for (const Delivery* other : past) {
        if (other->verdict == Verdict::Late && other->after == found) {
            lags = false;
        } else if (!other->polled && other->verdict != Verdict::Late && other->before == found) {
            lags = !found.empty() && now - other->at < 1min;
        }
    }
    return lags;
}

/// Takes one look's news to the sites of its repository, within a bound on the work.
class LookTaker {
public:
    LookTaker(const Context& context, const Look& look, Id<Repository> repository,
              std::vector<const Site*> sites)
        : context_(context), look_(look), repository_(repository), sites_(std::move(sites)) {
        for (const Site* site : sites_) {
            waiting_ += context.state().queue(site->id).bulk(Gate::Push).size();
        }
    }

    /// A first look only records.
    void take(const Look::Move& move, bool first) {
        const State& state = context_.state();
        const auto& [branch, from, to, commits] = move;
        // If what is recorded has changed, a delivery has overtaken this look.
        if (!checkBranch(branch) || !checkCommit(to) ||
            recordedHead(state, repository_, branch).value_or("") != from ||
            (!first && waiting_ >= Look::mostWaiting && !to.empty() &&
             branch != state.at(repository_).defaultBranch) ||
            isFull()) {
            return;
        }
        Arrival arrival = arrivalOf(branch, to);
        arrival.delivery.before = from;
        arrival.delivery.head = to;
        if (lagsBehind(earlier(context_, arrival), to, context_.now())) {
            return;
        }
        setHead(context_.draft, repository_, sites_, branch, to);
        noteCommits(context_.draft, repository_, sites_, from, to, commits);
        if (first) {
            return;
        }
        Reach reach(context_, sites_, sites_.size(), arrival.delivery);
        if (to.empty()) {
            reach.deletion();
        } else {
            reach.push(to, commits);
        }
        record(std::move(arrival.delivery), reach);
    }

    void take(const Look::PullChange& change, bool first) {
        const auto& [pull, from, commits] = change;
        const PullRequest* known = openPullRequest(context_.state(), repository_, pull.branch());
        Arrival arrival = arrivalOf(pull.branch(), pull.open ? pull.headCommit : "");
        arrival.delivery.changedAt = pull.changedAt;
        // A first look has not asked when a missing pull request was closed.
        const auto isNewer = [&](const Delivery* other) {
            return (!first || pull.open) && other->verdict != Verdict::Late &&
                   other->changedAt > pull.changedAt;
        };
        // A delivery may have overtaken this look, or the forge's listing may lag behind it.
        if (!checkPullRequest(pull) || (known ? known->headCommit : "") != from ||
            std::ranges::any_of(earlier(context_, arrival), isNewer) || (!first && isFull())) {
            return;
        }
        noteCommits(context_.draft, repository_, sites_, from, arrival.delivery.after, commits);
        const bool moved = setPullRequest(context_.draft, repository_, pull);
        if (first && pull.open) {
            return;
        }
        Reach reach(context_, sites_, sites_.size(), arrival.delivery);
        if (pull.open) {
            reach.openPullRequest(pull, commits, moved);
        } else {
            reach.closePullRequest(!first);
        }
        record(std::move(arrival.delivery), reach);
    }

    /// What is left out stays unrecorded, so the next look finds it again.
    [[nodiscard]] bool needsAnotherLook() const { return (leftOut_ || look_.cutShort) && taken_; }

private:
    bool isFull() { return leftOut_ = leftOut_ || work_ >= Look::mostRequests; }

    [[nodiscard]] Arrival arrivalOf(const std::string& branch, const std::string& commit) const {
        return {.repository = repository_,
                .delivery = {.at = context_.now(),
                             .forge = look_.forge,
                             .repository = look_.key,
                             .repositoryId = repository_,
                             .branch = branch,
                             .after = commit,
                             .polled = true}};
    }

    void record(Delivery delivery, const Reach& reach) {
        constexpr std::size_t passedOverInARequestsTime = 20;
        context_.draft.put(std::move(delivery));
        work_ += reach.builds().size() + sites_.size() / passedOverInARequestsTime;
        waiting_ += sites_.size() > Reach::mostInteractive ? reach.builds().size() : 0;
        taken_ = true;
    }

    const Context& context_;
    const Look& look_;
    Id<Repository> repository_;
    std::vector<const Site*> sites_;
    std::size_t work_ = 0;
    std::size_t waiting_ = 0;
    bool taken_ = false;
    bool leftOut_ = false;
};

} // namespace

RecordedRepository recordOf(const State& state, const std::string& key) {
    const Repository* known = repositoryAt(state, key);
    const Repository repository = known ? *known : Repository{};
    RecordedRepository recorded{.repository = repository,
                                .heads = headsOf(state, repository.id),
                                .followed = known && isFollowed(state, repository),
                                .wantsPulls = wantsPulls(state, sitesOf(state, key), repository.id)};
    recorded.knowsPulls = recorded.followed && repository.pullsEpoch == state.epoch();
    for (const PullRequest* pull : pullRequestsOf(state, repository.id)) {
        recorded.pulls.emplace(pull->number, *pull);
    }
    return recorded;
}

Differences compare(const std::string& forge, const std::string& key, const RecordedRepository& recorded,
                    const ForgeListing& listing) {
    Differences found{{forge, key, listing.defaultBranch, {}, recorded.repository.doubts}};
    Look& look = found.look;
    compareHeads(recorded, listing, found);
    if (listing.pulls) {
        comparePulls(recorded, *listing.pulls, found);
    }
    if (look.pulls && !recorded.knowsPulls) {
        // Nothing is torn down at a first look, so it need not be sure.
        std::ranges::move(std::exchange(found.missingPulls, {}), std::back_inserter(*look.pulls));
    }
    found.moreMissing = std::max(found.missingBranches.size(), found.missingPulls.size()) > mostMissing;
    found.missingBranches.resize(std::min(found.missingBranches.size(), mostMissing));
    found.missingPulls.resize(std::min(found.missingPulls.size(), mostMissing));

    const bool pullsDiffer = look.pulls
                                 ? !look.pulls->empty() || !found.missingPulls.empty() || !recorded.knowsPulls
                                 : !recorded.wantsPulls && recorded.repository.pullsEpoch;
    found.any = !recorded.followed || !look.moves.empty() || !found.missingBranches.empty() || pullsDiffer ||
                look.doubts > 0 || recorded.repository.forge != forge ||
                (!look.defaultBranch.empty() && look.defaultBranch != recorded.repository.defaultBranch);
    return found;
}

Result<Outcome> handle(const Context& context, const Look& command) {
    const State& state = context.state();
    const std::vector<const Site*> sites = sitesOf(state, command.key);
    const Id<Repository> id = repositoryFor(context.draft, command.key);
    setDefaultBranch(context, id, sites, command.defaultBranch);
    const bool first = !isFollowed(state, state.at(id));
    const bool firstAtPulls = first || state.at(id).pullsEpoch != state.epoch();
    context.draft.edit(id, [&](Repository& repository) {
        repository.firstLookAt = first ? context.now() : repository.firstLookAt;
        repository.doubts = repository.doubts == command.doubts ? 0 : repository.doubts;
        repository.forge = command.forge;
        repository.pullsEpoch = command.pulls ? std::optional(state.epoch())
                                : first       ? std::nullopt
                                              : repository.pullsEpoch;
    });

    LookTaker taker(context, command, id, sites);
    for (const Look::Move& move : command.moves) {
        taker.take(move, first);
    }
    for (const Look::PullChange& change : command.pulls.value_or(std::vector<Look::PullChange>())) {
        taker.take(change, firstAtPulls);
    }
    if (taker.needsAnotherLook()) {
        askTheForge(context.draft, id);
    }
    if (!command.pulls && state.at(id).pullsEpoch && !wantsPulls(state, sites, id)) {
        // Nobody lists them any more, so what is recorded would go stale.
        context.draft.edit(id, [](Repository& repository) { repository.pullsEpoch.reset(); });
        for (const PullRequest* pull : pullRequestsOf(state, id)) {
            context.draft.edit(pull->id, [](PullRequest& forgotten) { forgotten.open = false; });
        }
    }
    forgetOldCommits(context.draft, id, sites);
    return Outcome{};
}

void want(HistoryRequest& request, const State& state, const Look& command) {
    for (const Look::Move& move : command.moves) {
        request.addBranch(state, command.key, move.branch, move.to);
    }
    for (const Look::PullChange& change : command.pulls.value_or(std::vector<Look::PullChange>())) {
        request.addBranch(state, command.key, change.pull.branch(), change.pull.headCommit);
    }
}

} // namespace headgate
