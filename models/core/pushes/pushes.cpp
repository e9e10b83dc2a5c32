#include "models/core/base/names.h"
#include "models/core/base/repository_name.h"
#include "models/core/base/text.h"
#include "models/core/commands/context.h"
#include "models/core/commands/incident_commands.h"
#include "models/core/environments/live.h"
#include "models/core/environments/wanted.h"
#include "models/core/pushes/arrivals.h"
#include "models/core/pushes/ci_results.h"
#include "models/core/pushes/known_commits.h"
#include "models/core/pushes/lineage.h"
#include "models/core/pushes/reach.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

/// The delivery may be the missing link that tells which commit a build of the branch's head is for.
void nameWaitingCommits(const Context& context, const Arrival& arrival) {
    for (const Site* site : arrival.sites) {
        const auto waiting = context.state().queue(site->id).waitingOn(
            arrival.delivery.branch, Action::Deploy,
            pinOf(context.state(), *site, arrival.delivery.branch) != nullptr);
        if (waiting && arrival.delivery.head && !arrival.delivery.head->empty() &&
            makesAWish(context.state().at(*waiting)) && context.state().at(*waiting).commit.empty()) {
            noteRequested(
                context.draft,
                context.draft.edit(*waiting, [&](Build& build) { build.commit = *arrival.delivery.head; }),
                true);
        }
    }
}

/// A late delivery names the former default branch, so only a followed repository's forge can say which it
/// is.
bool namesAnotherDefault(const Repository& repository, const Push& push) {
    return !push.facts.defaultBranch.empty() && !repository.defaultBranch.empty() &&
           push.facts.defaultBranch != repository.defaultBranch;
}

/// A first look builds nothing. So it must not use up a push whose delivery was on its way meanwhile.
bool wasOnlyRecorded(const Repository& repository, const Deliveries& past, const Delivery& arrival) {
    return arrival.at - *repository.firstLookAt < 10min &&
           std::ranges::none_of(
               past, [&](const Delivery* other) { return other->after == arrival.after || other->polled; });
}

void receiveBranch(const Context& context, const Push& push, Arrival& arrival, Deliveries past) {
    Delivery& delivery = arrival.delivery;
    const Repository& repository = context.state().at(arrival.repository);
    const bool followed = isFollowed(context.state(), repository);
    const auto recorded = recordedHead(context.state(), repository.id, delivery.branch);
    const bool deleted = delivery.after.empty();
    const bool overtaken =
        followed && !deleted && recorded == delivery.after && wasOnlyRecorded(repository, past, delivery);
    const Lineage lineage(std::move(past), delivery, followed ? recorded.value_or("") : recorded);
    const bool late = deleted ? lineage.deletionIsLate() : lineage.pushIsLate();
    Reach reach(context, arrival.sites, arrival.sitesInAll, delivery);

    if (overtaken) {
        delivery.head = delivery.after;
        reach.push(delivery.after, push.commits);
        arrival.builds = reach.builds();
        return;
    }
    if (followed && (!lineage.continues() || lineage.head() != delivery.before ||
                     namesAnotherDefault(repository, push))) {
        delivery.head = recorded.value_or("");
        arrival.isLate(late ? "Late: this commit, or a newer one, was dealt with already."
                            : "It does not follow from the last known commit, so the forge is asked for the "
                              "branch's head.");
        askTheForge(context.draft, repository.id);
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
        setHead(context.draft, repository.id, arrival.sites, delivery.branch, delivery.head);
        reach.push(delivery.head.value_or(""), lineage.continues() ? push.commits : NewCommits());
    }
    arrival.builds = reach.builds();
    setHead(context.draft, repository.id, arrival.sites, delivery.branch, delivery.head);
}

/// Forges tell the time in whole seconds. Within one second, a closing is taken to have come last, unless
/// the pull request was open before it and has been reopened.
bool isOldNews(const PullRequestEvent& event, const PullRequest* known, const Delivery& delivery,
               const Deliveries& past) {
    const auto closings = std::ranges::count_if(past, [&](const Delivery* other) {
        return other->changedAt == delivery.changedAt && other->after.empty() &&
               other->verdict != Verdict::Late;
    });
    const bool undoesTheClosing = event.reopened && closings == 1 && past.back()->after.empty();
    return (known && known->changedAt > delivery.changedAt) ||
           std::ranges::any_of(past, [&](const Delivery* other) {
               const bool sameNews = other->after == delivery.after && other->verdict != Verdict::Late &&
                                     (!known || known->headCommit != delivery.after);
               return other->changedAt > delivery.changedAt ||
                      (other->changedAt == delivery.changedAt && !undoesTheClosing &&
                       (sameNews || other->after.empty()));
           });
}

/// A pull request's delivery has no messages, but the push to its branch may have told their markers.
std::optional<NewCommits> commitsOf(const State& state, Id<Repository> repository, const PullRequest& pull,
                                    const PullRequest* known) {
    const KnownCommit* head = knownCommit(state, repository, pull.headCommit);
    if (!head) {
        return std::nullopt;
    }
    const bool wholeStep = known ? head->markedFrom == known->headCommit
                                 : head->markedFrom.empty() || head->markedFrom == pull.baseCommit;
    return NewCommits{.messages = wholeStep ? head->markers : std::vector<std::string>()};
}

void receivePullRequest(const Context& context, const PullRequestEvent& event, Arrival& arrival,
                        const Deliveries& past) {
    const State& state = context.state();
    const PullRequest& pull = event.pull;
    const Repository& repository = state.at(arrival.repository);
    const PullRequest* known = openPullRequest(state, repository.id, pull.branch());
    const bool listed = isFollowed(state, repository) && repository.pullsEpoch == state.epoch();
    const bool late = isOldNews(event, known, arrival.delivery, past);
    if (listed && std::ranges::count(past, arrival.delivery.changedAt, &Delivery::changedAt) > 0) {
        askTheForge(context.draft, repository.id); // The order within one second cannot be told.
    }
    if (late) {
        arrival.isLate("Late: this, or newer news of the pull request, was delivered already.");
        return;
    }
    const auto commits = commitsOf(state, repository.id, pull, known);
    if (listed && pull.open && !pull.fromFork && !commits && known && known->headCommit != pull.headCommit &&
        forgeOf(state, repository.key)->fault.empty()) {
        askTheForge(context.draft, repository.id);
        arrival.isLate("Its new commits may ask to be skipped, so the forge is asked for them.");
        return;
    }
    constexpr std::size_t mostOfStrangers = 1000;
    const bool kept = known || listed ||
                      (std::ranges::any_of(arrival.sites, &Site::previews) &&
                       (!pull.fromFork || pullRequestsOf(state, repository.id).size() < mostOfStrangers));
    const bool moved = !kept || setPullRequest(context.draft, repository.id, pull);
    Reach reach(context, arrival.sites, arrival.sitesInAll, arrival.delivery);
    if (pull.open) {
        reach.openPullRequest(pull, commits.value_or(NewCommits()), moved);
    } else {
        reach.closePullRequest(true);
    }
    arrival.builds = reach.builds();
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
    if (const Repository& repository = context.state().at(arrival.repository);
        !namesAnotherDefault(repository, push) || !isFollowed(context.state(), repository)) {
        setDefaultBranch(context, arrival.repository, arrival.sites, push.facts.defaultBranch);
    }
    noteCommits(context.draft, arrival.repository, arrival.sites, push.before, push.after, push.commits);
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
    forgetOldCommits(context.draft, arrival.repository, arrival.sites);
    return context.draft.put(arrival.delivery);
}

std::string whyIgnored(const Push& push) {
    if (!push.ignoreBecause.empty()) {
        return push.ignoreBecause;
    }
    std::vector checks{checkBranch(push.branch), checkCommit(push.before), checkCommit(push.after)};
    if (push.pullRequest) {
        checks.push_back(checkPullRequest(push.pullRequest->pull));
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
    if (push.ci) {
        return receiveCi(context, push, repositoryKeysOf(context.state(), push));
    }
    Delivery delivery{.at = context.now(),
                      .forge = push.forge,
                      .key = push.key,
                      .repository = plainLine(push.repository, 255),
                      .branch = plainLine(push.branch, 255),
                      .before = plainLine(push.before, 64),
                      .after = plainLine(push.after, 64),
                      .result = whyIgnored(push),
                      .changedAt =
                          push.pullRequest ? std::optional(push.pullRequest->pull.changedAt) : std::nullopt};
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

Result<Outcome> handle(const Context& context, const RefusedWebhooks& command) {
    context.draft.put(Delivery{
        .at = context.now(),
        .forge = command.forge,
        .verdict = Verdict::Refused,
        .result = fmt::format("Refused {}. {}", counted(static_cast<std::size_t>(command.count), "webhook"),
                              plainLine(command.why))});
    return Outcome{};
}

void want(HistoryRequest& request, const State& state, const Push& command) {
    for (const std::string& key : command.ci ? std::set<std::string>() : repositoryKeysOf(state, command)) {
        request.addBranch(state, key, command.branch, command.after);
    }
}

} // namespace headgate
