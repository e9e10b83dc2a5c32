#include "models/core/base/names.h"
#include "models/core/base/repository_name.h"
#include "models/core/base/text.h"
#include "models/core/commands/context.h"
#include "models/core/environments/live.h"
#include "models/core/pushes/lineage.h"
#include "models/core/pushes/reach.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

/// One repository's part in a delivery.
struct Arrival {
    Id<Repository> repository;
    std::vector<const Site*> sites;
    std::size_t sitesInAll = 0;
    Delivery delivery;
    std::vector<BuildId> builds;

    void isLate(std::string why) {
        delivery.verdict = Verdict::Late;
        delivery.result = std::move(why);
    }
};

/// Returns the earlier deliveries of the arrival's branch or pull request, oldest first,
/// including this cycle's.
Deliveries earlier(const Context& context, const Arrival& arrival) {
    Deliveries found;
    const auto gather = [&](const auto& deliveries) {
        for (const auto& [id, other] : deliveries) {
            if (other.repositoryId == arrival.repository && other.branch == arrival.delivery.branch &&
                other.changedAt.has_value() == arrival.delivery.changedAt.has_value()) {
                found.push_back(&other);
            }
        }
    };
    gather(context.history.deliveries);
    gather(context.state().all<Delivery>());
    return found;
}

std::optional<std::string> recordedHead(const State& state, Id<Repository> repository,
                                        const std::string& branch) {
    const BranchHead* head = headOf(state, repository, branch);
    return head ? std::optional(head->commit) : std::nullopt;
}

/// Records a branch's head. While that is in doubt, the last certain commit stays. A deleted branch is
/// remembered only if a nightly would otherwise build it.
void setHead(Draft& draft, Id<Repository> repository, const std::vector<const Site*>& sites,
             const std::string& branch, const std::optional<std::string>& commit) {
    const auto nightly = [&](const Site* site) { return std::ranges::count(site->nightly, branch) > 0; };
    const BranchHead* known = headOf(draft.state(), repository, branch);
    if (commit && (!commit->empty() || std::ranges::any_of(sites, nightly))) {
        draft.update(BranchHead{known ? known->id : Id<BranchHead>{}, repository, branch, *commit});
    } else if (known && (commit || known->commit.empty())) {
        draft.edit(known->id, [&](BranchHead& gone) { gone.forgottenAt = draft.now(); });
    }
}

/// The environment of the former default branch is still the live one, so a site that tears down keeps it as
/// standby.
void setDefaultBranch(const Context& context, Id<Repository> id, const std::vector<const Site*>& sites,
                      const std::string& branch) {
    const std::string former = context.state().at(id).defaultBranch;
    if (branch == former || !checkBranch(branch)) {
        return;
    }
    context.draft.edit(id, [&](Repository& repository) { repository.defaultBranch = branch; });
    for (const Site* site : sites) {
        if (!former.empty() && !site->teardown.empty() && site->production.empty()) {
            context.draft.edit(site->id, [&](Site& kept) {
                (kept.standby.empty() ? kept.standby : kept.production) = former;
            });
            context.audit(
                {.action = "site-edit",
                 .scope = Scope::site(site->name),
                 .summary = fmt::format("The default branch of {} is now {}; {} will not be torn down",
                                        site->name, branch, former)});
        }
    }
}

Id<Repository> repositoryFor(Draft& draft, const std::string& key) {
    const Repository* known = repositoryAt(draft.state(), key);
    return known ? known->id : draft.put(Repository{.key = key}).id;
}

/// The delivery may be the missing link that tells which commit a build of the branch's head is for.
void nameWaitingCommits(const Context& context, const Arrival& arrival) {
    for (const Site* site : arrival.sites) {
        const auto waiting = context.state().queue(site->id).waitingOn(
            arrival.delivery.branch, Action::Deploy,
            pinOf(context.state(), *site, arrival.delivery.branch) != nullptr);
        if (waiting && arrival.delivery.head && !traitsOf(context.state().at(*waiting).source).rebuilds &&
            !traitsOf(context.state().at(*waiting).source).ofRollout &&
            context.state().at(*waiting).commit.empty()) {
            context.draft.edit(*waiting, [&](Build& build) { build.commit = *arrival.delivery.head; });
        }
    }
}

void receiveBranch(const Context& context, const Push& push, Arrival& arrival, Deliveries past) {
    Delivery& delivery = arrival.delivery;
    const Repository& repository = context.state().at(arrival.repository);
    const bool followed = isFollowed(context.state(), repository);
    const auto recorded = recordedHead(context.state(), repository.id, delivery.branch);
    const Lineage lineage(std::move(past), delivery, followed ? recorded.value_or("") : recorded);
    const bool deleted = delivery.after.empty();
    const bool late = deleted ? lineage.deletionIsLate() : lineage.pushIsLate();
    Reach reach(context, arrival.sites, arrival.sitesInAll, delivery);

    if (followed && (!lineage.continues() || lineage.head() != delivery.before)) {
        delivery.head = recorded.value_or("");
        arrival.isLate(late ? "Late: this commit, or a newer one, was dealt with already."
                            : "It does not follow from the last known commit, so the forge is asked for the "
                              "branch's head.");
        context.draft.edit(repository.id, [](Repository& doubted) { ++doubted.doubts; });
        return;
    }
    if (late) {
        delivery.head = lineage.head() || deleted ? lineage.head() : lineage.newest();
        if (!lineage.head()) {
            nameWaitingCommits(context, arrival);
        }
        arrival.isLate(deleted ? "Late: the branch has been made again since."
                               : "Late: this commit, or a newer one, was delivered already.");
    } else if (deleted) {
        delivery.head = "";
        reach.deletion();
    } else {
        // When the order cannot be told, the branch's head is built, which is never an old commit.
        delivery.head = lineage.continues() ? delivery.after : lineage.newest();
        reach.push(delivery.head.value_or(""),
                   lineage.continues() ? push.messages : std::vector<std::string>());
    }
    arrival.builds = reach.builds();
    setHead(context.draft, repository.id, arrival.sites, delivery.branch, delivery.head);
}

void receivePullRequest(const Context& context, PullRequestEvent event, Arrival& arrival,
                        const Deliveries& past) {
    Delivery& delivery = arrival.delivery;
    // Forges tell the time in whole seconds. Within one second, a closing is taken to have come last.
    if (std::ranges::any_of(past, [&](const Delivery* other) {
            return other->changedAt > delivery.changedAt ||
                   (other->changedAt == delivery.changedAt &&
                    (other->after == delivery.after || other->after.empty()));
        })) {
        arrival.isLate("Late: this, or newer news of the pull request, was delivered already.");
        return;
    }
    PullRequest& pull = event.pull;
    const PullRequest* known = pullRequestOf(context.state(), *arrival.sites.front(), pull.branch());
    pull.id = known ? known->id : Id<PullRequest>{};
    pull.repository = arrival.repository;
    for (std::string* text :
         {&pull.title, &pull.headBranch, &pull.headCommit, &pull.baseBranch, &pull.baseCommit}) {
        *text = plainLine(*text, 255);
    }
    Reach reach(context, arrival.sites, arrival.sitesInAll, delivery);
    reach.pullRequest(event);
    arrival.builds = reach.builds();
    if (known || (pull.open && !arrival.builds.empty())) {
        context.draft.put(std::move(pull));
    }
}

/// Gives its sites the name under which a renamed or transferred repository now sends its deliveries.
void followTransfer(const Context& context, const Push& push, const Arrival& arrival) {
    const State& state = context.state();
    const std::string old = state.at(arrival.repository).key;
    const auto name = RepositoryName::parse(
        RepositoryName{RepositoryName::parse(old).value_or(RepositoryName{}).host, push.repository}.text());
    if (!name) {
        return;
    }
    for (const Site* site : arrival.sites) {
        const bool followed = follows(state, *site);
        context.draft.edit(site->id, [&](Site& moved) {
            moved.repository = name->text();
            moved.repositoryUrl.clear();
            moved.follow = followed ? moved.follow : false;
        });
    }
    for (const auto& [id, app] : state.all<App>()) {
        if (foldCase(app.policy.repository) == old) {
            context.draft.edit(id, [&](App& moved) { moved.policy.repository = name->text(); });
        }
    }
    if (const std::string key = foldCase(name->text()); !repositoryAt(state, key)) {
        context.draft.edit(arrival.repository, [&](Repository& moved) { moved.key = key; });
    }
    context.audit({.action = "repository-move",
                   .summary = fmt::format("{} is now {}, for {}", old, name->text(),
                                          counted(arrival.sites.size(), "site"))});
}

/// Returns the delivery as it is stored.
Delivery receive(const Context& context, const Push& push, Arrival& arrival) {
    Deliveries past = earlier(context, arrival);
    if (const auto repeated = std::ranges::find(past, push.key, &Delivery::key);
        !push.key.empty() && repeated != past.end()) {
        Delivery first = **repeated;
        first.result = "Delivered already. " + first.result;
        return first;
    }
    context.draft.edit(arrival.repository, [&](Repository& repository) {
        repository.forgeKind = push.forge;
        repository.host = hostOf(push);
        repository.forgeId = plainLine(push.facts.forgeId, 64);
    });
    setDefaultBranch(context, arrival.repository, arrival.sites, push.facts.defaultBranch);
    arrival.delivery.repositoryId = arrival.repository;
    if (push.pullRequest) {
        receivePullRequest(context, *push.pullRequest, arrival, past);
    } else {
        receiveBranch(context, push, arrival, std::move(past));
    }
    if (arrival.delivery.verdict != Verdict::Late &&
        !currentKeysOf(push).contains(context.state().at(arrival.repository).key)) {
        followTransfer(context, push, arrival);
    }
    return context.draft.put(arrival.delivery);
}

std::string whyIgnored(const Push& push) {
    if (!push.ignoreBecause.empty()) {
        return push.ignoreBecause;
    }
    std::vector checks{checkBranch(push.branch), checkCommit(push.before), checkCommit(push.after)};
    if (const auto& event = push.pullRequest; event && event->pull.open) {
        for (const std::string& branch : {event->pull.headBranch, event->pull.baseBranch}) {
            checks.push_back(branch.empty() ? Result<>() : checkBranch(branch));
        }
        checks.push_back(checkCommit(event->pull.baseCommit));
    }
    for (const Result<>& check : checks) {
        if (!check) {
            return check.error().message;
        }
    }
    return "";
}

void alertOfUnmatched(const Context& context, const std::string& repository, const std::string& text) {
    constexpr std::size_t mostAlerts = 5;
    std::set<std::string> alerted;
    for (const auto& [id, alert] : context.state().all<Alert>()) {
        if (alert.trouble == Trouble::UnmatchedPush) {
            alerted.insert(alert.subject);
        }
    }
    if (alerted.size() < mostAlerts && !alerted.contains(repository)) {
        context.raiseAlert(Trouble::UnmatchedPush, repository, text);
    }
}

} // namespace

Result<Outcome> handle(const Context& context, const Push& push) {
    Delivery delivery{.at = context.now(),
                      .forge = push.forge,
                      .key = push.key,
                      .repository = plainLine(push.repository, 255),
                      .branch = plainLine(push.branch, 255),
                      .before = plainLine(push.before, 64),
                      .after = plainLine(push.after, 64),
                      .result = whyIgnored(push),
                      .changedAt =
                          push.pullRequest ? std::optional(push.pullRequest->changedAt) : std::nullopt};
    std::vector<Arrival> arrivals;
    std::size_t sitesInAll = 0;
    for (const std::string& key :
         delivery.result.empty() ? repositoryKeysOf(context.state(), push) : std::set<std::string>()) {
        if (auto sites = sitesOf(context.state(), key); !sites.empty()) {
            sitesInAll += sites.size();
            arrivals.push_back({.repository = repositoryFor(context.draft, key),
                                .sites = std::move(sites),
                                .delivery = delivery});
        }
    }
    if (arrivals.empty()) {
        if (delivery.result.empty()) {
            delivery.result = fmt::format(
                "A push to {} built nothing: no site has that repository. Add one, or give one --repository.",
                quote(push.repository));
            if (!push.ofWholeServer) {
                alertOfUnmatched(context, delivery.repository, delivery.result);
            }
        }
        return Outcome{.summary = delivery.result, .delivery = context.draft.put(delivery)};
    }

    Outcome outcome;
    std::vector<std::string> reached;
    for (Arrival& arrival : arrivals) {
        arrival.sitesInAll = sitesInAll;
        const Delivery stored = receive(context, push, arrival);
        outcome.summary += (outcome.summary.empty() ? "" : " ") + stored.result;
        outcome.builds.insert(outcome.builds.end(), arrival.builds.begin(), arrival.builds.end());
        reached.insert(reached.end(), stored.sites.begin(), stored.sites.end());
        outcome.delivery =
            !outcome.delivery || stored.verdict < outcome.delivery->verdict ? stored : outcome.delivery;
    }
    outcome.delivery->result = outcome.summary;
    outcome.delivery->sites = std::move(reached);
    return outcome;
}

Result<Outcome> handle(const Context& context, const Look& command) {
    const std::vector<const Site*> sites = sitesOf(context.state(), command.key);
    const Id<Repository> id = repositoryFor(context.draft, command.key);
    setDefaultBranch(context, id, sites, command.defaultBranch);
    Repository repository = context.state().at(id);
    const bool first = !isFollowed(context.state(), repository);
    repository.firstLookAt = first ? context.now() : repository.firstLookAt;
    repository.doubts = repository.doubts == command.doubts ? 0 : repository.doubts;

    repository.forge = command.forge;
    context.draft.update(repository);

    // A move that is left out stays unrecorded, so a later look finds it again.
    bool more = command.cutShort;
    bool taken = false;
    std::size_t work = 0;
    std::size_t waiting = 0;
    for (const Site* site : sites) {
        waiting += context.state().queue(site->id).bulk(Gate::Push).size();
    }
    for (const auto& [branch, from, to] : command.moves) {
        // If what is recorded has changed, a delivery has overtaken this look.
        if (!checkBranch(branch) || !checkCommit(to) ||
            recordedHead(context.state(), id, branch).value_or("") != from ||
            (!first && waiting >= Look::mostWaiting && !to.empty() && branch != repository.defaultBranch)) {
            continue;
        }
        if (work >= Look::mostRequests) {
            more = true;
            break;
        }
        Arrival arrival{repository.id,
                        sites,
                        sites.size(),
                        {.at = context.now(),
                         .forge = command.forge,
                         .repository = command.key,
                         .repositoryId = repository.id,
                         .branch = branch,
                         .before = from,
                         .after = to,
                         .polled = true,
                         .head = to}};
        // A forge's listing can lag behind its own webhooks.
        if (const Deliveries past = earlier(context, arrival);
            std::ranges::any_of(past, [&, &found = to](const Delivery* other) {
                return !other->polled && other->verdict != Verdict::Late && other->before == found &&
                       context.now() - other->at < 1min;
            })) {
            continue;
        }
        setHead(context.draft, id, sites, branch, to);
        if (!first) {
            Reach reach(context, sites, sites.size(), arrival.delivery);
            if (to.empty()) {
                reach.deletion();
            } else {
                reach.push(to, {});
            }
            context.draft.put(std::move(arrival.delivery));
            constexpr std::size_t passedOverInARequestsTime = 20;
            work += reach.builds().size() + sites.size() / passedOverInARequestsTime;
            waiting += sites.size() > Reach::mostInteractive ? reach.builds().size() : 0;
            taken = true;
        }
    }
    if (more && taken) {
        context.draft.edit(id, [](Repository& again) { ++again.doubts; }); // The next look follows at once.
    }
    return Outcome{};
}

void want(HistoryRequest& request, const State& state, const Push& command) {
    for (const std::string& key : repositoryKeysOf(state, command)) {
        request.addBranch(state, key, command.branch, command.after);
    }
}

void want(HistoryRequest& request, const State& state, const Look& command) {
    for (const Look::Move& move : command.moves) {
        request.addBranch(state, command.key, move.branch, move.to);
    }
}

} // namespace headgate
