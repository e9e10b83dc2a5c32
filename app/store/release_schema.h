#pragma once

#include "app/store/schema.h"

namespace headgate {

template <>
struct Schema<Environment> {
    static constexpr std::string_view table = "environments";
    static constexpr std::string_view live = "forgotten_at IS NULL";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("site_id", row.site);
        column("name", row.name);
        column("preview", row.preview);
        column("touched", row.touched);
        column("wish", row.wish);
        column("fate", row.fate);
        column("wanted_by", row.wantedBy);
        column("wanted_commit", row.wantedCommit);
        column("wanted_order", row.wantedOrder);
        column("skipped_commit", row.skippedCommit);
        column("deployments", row.deployments);
        column("live_order", row.liveOrder);
        column("live_inputs", row.liveInputs);
        column("kept", row.kept);
        column("rejected", row.rejected);
        column("half_deployed", row.halfDeployed);
        column("half_deployed_commit", row.halfDeployedCommit);
        column("status_commits", row.statusCommits);
        column("failed_teardowns", row.failedTeardowns);
        column("retry_at", row.retryAt);
        column("url", row.url);
        column("finding", row.finding);
        column("well", row.well);
        column("blamed", row.blamed);
        column("automatic_rollbacks", row.automaticRollbacks);
        column("deployed_at", row.deployedAt);
        column("results", row.results);
        column("last_build", row.lastBuild);
        column("failed_build", row.failedBuild);
        column("cause_id", row.cause);
        column("error", row.error);
        column("usual_ms", row.usualTime);
        column("forgotten_at", row.forgottenAt);
    }
};

template <>
struct Schema<KnownCommit> {
    static constexpr std::string_view table = "commits";
    static constexpr std::string_view live = "forgotten_at IS NULL";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("repository_id", row.repository);
        column("hash", row.hash);
        column("subject", row.facts.subject);
        column("author", row.facts.author);
        column("link", row.facts.link);
        column("markers", row.markers);
        column("marked_from", row.markedFrom);
        column("ci", row.ci);
        column("ci_doubts", row.ciDoubts);
        column("ci_looked_at", row.ciLookedAt);
        column("forgotten_at", row.forgottenAt);
    }
};

template <>
struct Schema<FailureRun> {
    static constexpr std::string_view table = "failure_runs";
    static constexpr std::string_view live = "NOT is_over";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("source", row.source);
        column("subject", row.subject);
        column("sites", row.sites);
        column("errors", row.errors);
        column("at", row.at);
        column("is_over", row.over);
    }
};

template <>
struct Schema<Rollout> {
    static constexpr std::string_view table = "rollouts";
    static constexpr std::string_view live = "NOT forgotten";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("name", row.name);
        column("app_id", row.app);
        column("commit", row.commit);
        column("good_commit", row.goodCommit);
        column("resolving", row.resolving);
        column("waves", row.waves);
        column("bake_ms", row.bake);
        column("max_failures", row.maxFailures);
        column("rate", row.rate);
        column("usual_ms", row.usualTime);
        column("owner", row.owner);
        column("reason", row.reason);
        column("started_at", row.startedAt);
        column("first_order", row.order);
        column("state", row.state);
        column("wave", row.wave);
        column("next_at", row.nextAt);
        column("excused", row.excused);
        column("why", row.why);
        column("holding", row.holding);
        column("ended_at", row.endedAt);
        column("forgotten", row.forgotten);
        column("only_reverts", row.onlyReverts);
        column("only_rebuilds", row.onlyRebuilds);
        column("approved", row.approved);
        column("waits_for", row.waitsFor);
        column("bad", row.bad);
        column("unknown", row.unknown);
        column("new_causes", row.newCauses);
        column("trials", row.trials);
        column("suspects", row.suspects);
        column("next_up", row.nextUp);
        column("checked_again", row.checkedAgain);
    }
};

template <>
struct Schema<RolloutTarget> {
    static constexpr std::string_view table = "rollout_targets";
    static constexpr std::string_view live = "forgotten_at IS NULL";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("rollout_id", row.rollout);
        column("site_id", row.site);
        column("branch", row.branch);
        column("commit", row.commit);
        column("wave", row.wave);
        column("state", row.state);
        column("build_id", row.build);
        column("touched", row.touched);
        column("earlier_commit", row.earlierCommit);
        column("note", row.note);
        column("kinds", row.kinds);
        column("forgotten_at", row.forgottenAt);
    }
};

template <>
struct Schema<Check> {
    static constexpr std::string_view table = "checks";
    static constexpr std::string_view live = "configured";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("name", row.name);
        column("kind", row.kind);
        column("sites", row.sites);
        column("needs_address", row.needsAddress);
        column("every_ms", row.every);
        column("passes", row.passes);
        column("within_ms", row.within);
        column("configured", row.configured);
    }
};

template <>
struct Schema<Assessment> {
    static constexpr std::string_view table = "assessments";
    static constexpr std::string_view live = "ended_at IS NULL";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("environment_id", row.environment);
        column("build_id", row.build);
        column("source", row.source);
        column("commit", row.commit);
        column("began", row.began);
        column("term", row.term);
        column("epoch", row.epoch);
        column("was_well", row.wasWell);
        column("was_failing", row.wasFailing);
        column("rebuilt", row.rebuilt);
        column("again", row.again);
        column("stage", row.stage);
        column("round", row.round);
        column("due_at", row.dueAt);
        column("deadline", row.deadline);
        column("passes_left", row.passesLeft);
        column("peers", row.peers);
        column("verdict", row.verdict);
        column("judged_at", row.judgedAt);
        column("ended_at", row.endedAt);
    }
};

template <>
struct Schema<Cause> {
    static constexpr std::string_view table = "causes";
    static constexpr std::string_view live = "NOT forgotten";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("shape", row.shape);
        column("first_at", row.firstAt);
        column("last_at", row.lastAt);
        column("burst_sites", row.burstSites);
        column("burst_build", row.burstBuild);
        column("burst_at", row.burstAt);
        column("retry_by", row.retry.by);
        column("retry_reason", row.retry.reason);
        column("retry_trial", row.retry.trial);
        column("retry_reached", row.retry.reached);
        column("retry_last", row.retry.last);
        column("failed_trial", row.failedTrial);
        column("forgotten", row.forgotten);
    }
};

template <>
struct Schema<Variable> {
    static constexpr std::string_view table = "variables";
    static constexpr std::string_view live = "removed_at IS NULL";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("owner_kind", row.owner.kind);
        column("owner_id", row.owner.id);
        column("team", row.owner.team);
        column("name", row.name);
        column("branches", row.branches);
        column("value", row.value);
        column("sealed_to", row.sealedTo);
        column("digest", row.digest);
        column("set_by", row.setBy);
        column("set_at", row.setAt);
        column("removed_at", row.removedAt);
    }
};

template <>
struct Schema<SealingKey> : AlwaysLive {
    static constexpr std::string_view table = "sealing_keys";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("public_key", row.publicKey);
        column("held", row.held);
    }
};

} // namespace headgate
