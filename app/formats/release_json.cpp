#include "app/formats/json_writer.h"
#include "models/core/environments/live.h"
#include "models/core/state/repositories.h"

#include <numeric>

namespace headgate {

namespace {

void writeSites(JsonWriter& out, const char* name, const std::vector<SiteError>& sites, const char* noun) {
    out.list(name, sites, [&](JsonWriter& inner, const SiteError& site) {
        inner("site", site.site);
        inner(noun, site.error);
    });
}

void writeCounts(JsonWriter& out, const RolloutView& view, std::optional<int> wave) {
    out("targets", view.targets(wave));
    for (const TargetState each : allOf<TargetState>()) {
        out(nameOf(each), view.count(each, wave));
    }
}

void writeFacts(JsonWriter& out, const std::string& prefix, const CommitFacts& facts) {
    out(prefix + "subject", OrNull{facts.subject});
    out(prefix + "author", OrNull{facts.author});
    out(prefix + "link", OrNull{facts.link});
}

void writeBranch(JsonWriter& out, const State& state, const Site& site, const Environment& branch) {
    std::vector<BuildState> results;
    std::ranges::transform(branch.results, std::back_inserter(results), resultOf);
    out("branch", branch.name);
    out("production", branch.name == productionBranchOf(state, site));
    out("live_commit", OrNull{branch.liveCommit()});
    writeFacts(out, "live_", factsOf(state, site.id, branch.liveCommit()));
    out("live_since", branch.liveSince());
    out("live_build", branch.liveBuild());
    out("last_result", results.empty() ? std::nullopt : std::optional(results.back()));
    out("results", results, "Oldest first");
    out("failing", branch.failing());
    out("verdict", branch.verdict());
    out("error", OrNull{branch.error.str()});
    out.object("pin", pinOf(state, site, branch.name),
               [](JsonWriter& pin, const Control& control) { write(pin, control); });
}

} // namespace

void write(JsonWriter& out, const RolloutView& view) {
    const Rollout& rollout = view.rollout;
    std::vector<int> waves(static_cast<std::size_t>(rollout.waves));
    std::iota(waves.begin(), waves.end(), 0);
    out("id", rollout.id);
    out("name", rollout.name);
    out("commit", OrNull{rollout.commit});
    out("state", rollout.state);
    out("standing", view.standing);
    writeCounts(out, view, {});
    out("wave", rollout.wave + 1, "From 1");
    out.list("waves", waves, [&](JsonWriter& inner, int wave) { writeCounts(inner, view, wave); });
    out("bake_s", rollout.bake / 1s);
    out("max_failures", rollout.maxFailures);
    out("rate", rollout.rate);
    out("owner", rollout.owner);
    out("reason", rollout.reason);
    out("started_at", rollout.startedAt);
    out("next_wave_at", rollout.state == RolloutState::Baking ? rollout.nextAt : std::nullopt);
    out("ends_at", view.endsAt);
    out("ended_at", rollout.endedAt);
    out("hold", view.hold, "The control that keeps other bulk work from carrying the release");
    writeSites(out, "failures", view.failures, "error");
    writeSites(out, "sites_passed_over", view.passedOver, "why");
    writeSites(out, "sites_not_reverted", view.notReverted, "why");
    writeSites(out, "sites_unproven", view.unproven, "why");
}

void write(JsonWriter& out, const State& state, const SiteView& view) {
    std::vector<Environment> branches;
    for (const Environment* branch : environmentsOf(state, view.site.id)) {
        branches.push_back(*branch);
    }
    write(out, view);
    out("branch_patterns", view.site.branches);
    out.list("branches", branches, [&](JsonWriter& inner, const Environment& branch) {
        writeBranch(inner, state, view.site, branch);
    });
}

void write(JsonWriter& out, const EnvironmentView& view) {
    const Environment& environment = view.environment;
    const Behind behind = view.behind.value_or(Behind{});
    out("site", view.site);
    out("branch", environment.name);
    out("production", view.production);
    out("preview", environment.preview);
    out("live_commit", OrNull{environment.liveCommit()});
    writeFacts(out, "live_", view.live);
    out("live_since", environment.liveSince());
    out("live_build", environment.liveBuild());
    out("wanted", environment.wish);
    out("wanted_commit", OrNull{wantedCommitOf(environment)},
        "Null for a head that is not known, and once it is wanted gone");
    writeFacts(out, "wanted_", view.wanted);
    out("behind", OrNull{behind.code},
        "The code of a reason to wait, or building, failed, cancelled, skipped, rejected or leftover");
    out("why", OrNull{behind.text});
    out("build", behind.build, "The build that brings what is wanted, or that failed to");
    out("rejected", std::vector<std::string>(environment.rejected.begin(), environment.rejected.end()));
    out("pin", view.pin);
    out("url", OrNull{view.url});
    out("verdict", environment.verdict());
    out("finding", OrNull{environment.finding.str()}, "What its checks last saw");
    out("well", environment.well, "Whether it passed when it was last checked");
    out("being_checked", view.beingChecked, "Whether a check that someone asked for has yet to end");
    out("outdated", view.outdated, "Whether its variables or its root have changed since it was built");
}

void write(JsonWriter& out, const DeploymentView& view) {
    const Deployment& deployment = view.deployment;
    const bool built = deployment.build != BuildId{};
    out("commit", OrNull{deployment.commit.str()});
    writeFacts(out, "", view.facts);
    out("build", built ? std::optional(deployment.build) : std::nullopt,
        "Null for a commit that an import named");
    out("at", built ? std::optional(deployment.at) : std::nullopt);
    out("live", view.live);
    out("rejected", view.rejected);
    out("kept", view.kept, "Whether going back to it needs no build");
    out("verdict", deployment.verdict);
}

void write(JsonWriter& out, const VariableView& view) {
    out("name", view.name);
    out("value", view.secret ? std::nullopt : std::optional(view.value), "Null for a secret");
    out("secret", view.secret);
    out("site", OrNull{view.scope.site});
    out("team", OrNull{view.scope.team});
    out("app", OrNull{view.scope.app});
    out("branch", OrNull{view.scope.branches}, "The pattern of the branches that get it");
    out("set_by", view.setBy);
    out("set_at", view.setAt);
    out("note", OrNull{view.remark}, "Why builds do not get it");
}

void write(JsonWriter& out, const ApprovalView& view) {
    out("site", view.site);
    out("branch", view.branch);
    out("commit", view.commit);
    writeFacts(out, "", view.facts);
    out("requested_at", view.requestedAt);
    out("live_commit", OrNull{view.liveCommit});
    out("commits_since", view.commitsSince, "It and the earlier ones that were requested since the live one");
    out("changes_link", OrNull{view.changesLink});
    out("also_needs", OrNull{view.alsoNeeds});
    out("of_fork", view.ofFork);
}

void write(JsonWriter& out, const Hook& hook, const std::string& site) {
    out("id", hook.id);
    out("site", site);
    out("branch", hook.branch);
    out("created_by", hook.createdBy);
    out("created_at", hook.createdAt);
}

void write(JsonWriter& out, const Hook& hook, const std::string& site, const std::string& url) {
    write(out, hook, site);
    out("url", OrNull{url}, "Null in a dry run");
}

void write(JsonWriter& out, const EventDestination& destination) {
    out("name", destination.name);
    out("chat", destination.filter.chat);
    out("types", destination.filter.types);
    out("teams", destination.filter.teams);
    out("sites", destination.filter.sites);
    out("waiting", destination.progress.waiting, "At most so many");
    out("dropped", destination.progress.dropped);
    out("fault", OrNull{destination.progress.fault});
    out("failing_since", destination.failingSince);
    out.list("deliveries", destination.progress.latest, [](JsonWriter& inner, const EventAttempt& attempt) {
        inner("event", attempt.event.key);
        inner("type", attempt.event.type);
        inner("site", OrNull{attempt.event.site});
        inner("at", attempt.at);
        inner("delivered", attempt.delivered);
        inner("answer", attempt.answer);
    });
}

} // namespace headgate
