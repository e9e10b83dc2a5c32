#pragma once

#include "models/core/records/flat_control.h"
#include "models/core/records/rows.h"

namespace headgate {

/// Where a kind of row is stored: its table, which of its rows are live, and each column once. Reads and
/// writes are both made from this, and `id` comes first.
template <class Row>
struct Schema;

struct AlwaysLive {
    static constexpr std::string_view live = "true";
};

struct AppendOnly {
    static constexpr std::string_view live = "false";
};

template <>
struct Schema<Site> {
    static constexpr std::string_view table = "sites";
    static constexpr std::string_view live = "NOT retired";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("name", row.name);
        FieldTable<Site>::forEach([&](const StoredField& declared, auto stored, auto) {
            column(declared.field.name, row.*stored);
        });
        column("removed", row.removed);
        column("retired", row.retired);
        column("platform_name", row.platformName);
        column("followed_since", row.followedSince);
        column("repository_url", row.repositoryUrl);
        column("next_nightly_at", row.nextNightlyAt);
    }
};

template <>
struct Schema<App> : AlwaysLive {
    static constexpr std::string_view table = "apps";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("name", row.name);
        FieldTable<AppPolicy>::forEach([&](const StoredField& declared, auto stored, auto) {
            column(declared.field.name, row.policy.*stored);
        });
        column("serial", row.serial);
        column("next_nightly_at", row.nextNightlyAt);
        column("retired", row.retired);
        column("failures", row.failures);
        column("retry_at", row.retryAt);
    }
};

template <>
struct Schema<Instance> {
    static constexpr std::string_view table = "instances";
    static constexpr std::string_view live = "status <> 'removed'";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("app_id", row.app);
        column("status", row.status);
        column("branch", row.branch);
        column("created_at", row.createdAt);
        column("claimed_at", row.claimedAt);
        column("last_deployed_at", row.lastDeployedAt);
        column("next_redeploy_at", row.nextRedeployAt);
        column("trial", row.trial);
        column("beta", row.beta);
        column("failures", row.failures);
        column("last_deploy_failed", row.lastDeployFailed);
        column("scheduled_days", row.scheduledDays);
        column("creation_id", row.creation);
        column("is_foreign", row.foreign);
        column("handed_out", row.handedOut);
        column("expires_at", row.expiresAt);
        column("expired", row.expired);
        column("removal_id", row.removal);
    }
};

template <>
struct Schema<Backend> : AlwaysLive {
    static constexpr std::string_view table = "backends";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("name", row.name);
        column("kind", row.kind);
        column("configured", row.configured);
        column("fault", row.fault);
        column("refusals", row.refusals);
        column("last_refusal", row.lastRefusal);
        column("protected_cap", row.protection.cap);
        column("cut_at", row.protection.cutAt);
        column("raise_at", row.protection.raiseAt);
        column("raise_step", row.protection.step);
        column("failed_probes", row.protection.failedProbes);
        column("usual_handoff_ms", row.protection.usualHandOff);
        column("refused_at", row.refusedAt);
        column("failed_in_a_row", row.failedInARow);
        column("watching", row.watching);
        column("retries_lost", row.retriesLost);
        column("publishes", row.publishes);
        column("is_default", row.isDefault);
        column("checks_out", row.checksOut);
        column("keeps", row.keeps);
        column("slow_run", row.slowRun);
        column("slow_at", row.slowAt);
        column("variables", row.variables);
        column("retry_at", row.retryAt);
    }
};

template <>
struct Schema<Setting> : AlwaysLive {
    static constexpr std::string_view table = "settings";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("knob", row.limitKind);
        column("scope_kind", row.scope.kind);
        column("scope_name", row.scope.name);
        column("value", row.value);
        column("environment", row.environment);
        column("revision", row.revision);
        column("last_change", row.lastChange);
        column("set_by", row.setBy);
        column("set_at", row.setAt);
        column("reason", row.reason);
    }
};

template <>
struct Schema<FlatControl> {
    static void columns(auto& row, auto column) {
        column("id", row.common.id);
        column("kind", row.kind);
        column("scope_kind", row.common.scope.kind);
        column("scope_name", row.common.scope.name);
        column("owner", row.common.owner);
        column("reason", row.common.reason);
        column("created_at", row.common.createdAt);
        column("expires_at", row.common.expiresAt);
        column("ended_at", row.common.endedAt);
        column("knob", row.limitKind);
        column("value", row.value);
        column("starts", row.starts);
        column("drained_at", row.drainedAt);
        column("sweep_source", row.sweep.source);
        column("sweep_last", row.sweep.last);
        column("sweep_only", row.sweep.only);
        column("sweep_spared", row.sweep.spared);
        column("sweep_reached", row.sweep.reached);
        column("sweep_total", row.sweep.total);
        column("sweep_done", row.sweep.done);
        column("subject", row.subject);
        column("commit", row.commit);
        column("production_only", row.productionOnly);
        column("rollout_id", row.rollout);
    }
};

template <>
struct Schema<Control> {
    static constexpr std::string_view table = "controls";
    static constexpr std::string_view live = "ended_at IS NULL";

    static void columns(const Control& row, auto column) {
        const FlatControl flat(row);
        Schema<FlatControl>::columns(flat, column);
    }

    static void columns(Control& row, auto column) {
        FlatControl flat(row);
        Schema<FlatControl>::columns(flat, column);
        row = flat.toControl();
    }
};

template <>
struct Schema<Window> {
    static constexpr std::string_view table = "windows";
    static constexpr std::string_view live = "NOT removed";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("name", row.name);
        column("scope_kind", row.scope.kind);
        column("scope_name", row.scope.name);
        column("production_only", row.productionOnly);
        column("ramp", row.ramp);
        column("repeat", row.repeat);
        column("from_minute", row.fromMinute);
        column("until_minute", row.untilMinute);
        column("zone", row.zone);
        column("owner", row.owner);
        column("reason", row.reason);
        column("coming", row.coming);
        column("last_opening", row.lastOpening);
        column("control_id", row.control);
        column("removed", row.removed);
    }
};

template <>
struct Schema<GateUse> : AlwaysLive {
    static constexpr std::string_view table = "gates";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("gate", row.gate);
        column("drained", row.drained);
        column("starts", row.window);
    }
};

template <>
struct Schema<Schedule> : AlwaysLive {
    static constexpr std::string_view table = "schedules";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("pass", row.pass);
        column("every_minutes", row.cadence.everyMinutes);
        column("minute_of_day", row.cadence.minuteOfDay);
        column("zone", row.cadence.zone);
        column("next_run_at", row.nextRunAt);
    }
};

template <>
struct Schema<Build> {
    static constexpr std::string_view table = "builds";
    static constexpr std::string_view live = "finished_at IS NULL";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("site_id", row.site);
        column("branch", row.branch);
        column("commit", row.commit);
        column("action", row.action);
        column("source", row.source);
        column("state", row.state);
        column("requests", row.requests);
        column("retry_of", row.retryOf);
        column("requested_at", row.requestedAt);
        column("queued_at", row.queuedAt);
        column("started_at", row.startedAt);
        column("processing_at", row.processingAt);
        column("finished_at", row.finishedAt);
        column("front_at", row.frontAt);
        column("forced", row.forced);
        column("held_since", row.heldSince);
        column("aged", row.aged);
        column("turn", row.turn);
        column("attempt", row.attempt);
        column("term", row.term);
        column("backend", row.backend);
        column("backend_kind", row.backendKind);
        column("node", row.node);
        column("reference", row.reference);
        column("built_commit", row.builtCommit);
        column("heard_at", row.heardAt);
        column("extra", row.allowance);
        column("stop", row.stop);
        column("stop_at", row.stopAt);
        column("message", row.message);
        column("epoch", row.epoch);
        column("refused_at", row.refusedAt);
        column("singled_out", row.singledOut);
        column("commit_order", row.order);
        column("parked", row.parked);
        column("frozen", row.frozen);
        column("due_a_slot", row.dueASlot);
        column("replaces", row.replaces);
        column("publishing", row.publishing);
        column("own_rate", row.ownRate);
        column("lost", row.lost);
        column("second_try", row.secondTry);
        column("wrong_commit", row.wrongCommit);
        column("head_at_start", row.headAtStart);
        column("step", row.step);
        column("link", row.link);
        column("url", row.url);
        column("tag", row.tag);
        column("front_in_team", row.frontInTeam);
        column("submitter_id", row.submitter);
        column("keeps_live", row.keepsLive);
        column("displaced", row.displaced);
        column("only_pushed", row.onlyPushed);
        column("inputs", row.inputs);
        column("kept_key", row.keptKey);
        column("compared_with", row.comparedWith);
        column("rebuild_for", row.rebuildFor);
        column("stands_in", row.standsIn);
        column("cause_id", row.cause);
        column("usual_ms", row.usualMs);
    }
};

template <>
struct Schema<Request> : AppendOnly {
    static constexpr std::string_view table = "requests";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("build_id", row.build);
        column("at", row.at);
        column("source", row.source);
        column("commit", row.commit);
        column("requester", row.requester);
        column("key", row.key);
    }
};

template <>
struct Schema<AuditEntry> : AppendOnly {
    static constexpr std::string_view table = "audit";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("at", row.at);
        column("actor", row.actor);
        column("via", row.via);
        column("database_user", row.databaseUser);
        column("action", row.action);
        column("scope_kind", row.scope.kind);
        column("scope_name", row.scope.name);
        column("summary", row.summary);
        column("reason", row.reason);
        column("control_id", row.control);
        column("knob", row.limitKind);
        column("previous", row.previous);
        column("relayed_id", row.relayed);
        column("value", row.value);
    }
};

template <>
struct Schema<PassRun> : AppendOnly {
    static constexpr std::string_view table = "pass_runs";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("pass", row.pass);
        column("at", row.at);
        column("actor", row.actor);
        column("summary", row.summary);
        column("chosen", row.chosen);
        column("left_out", row.left);
    }
};

template <>
struct Schema<Sample> {
    static constexpr std::string_view table = "samples";
    static constexpr std::string_view live = "open";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("at", row.at);
        column("site_id", row.site);
        column("in_progress", row.inProgress);
        column("queued", row.queued);
        column("pending", row.pending);
        column("cap", row.cap);
        column("wait_s", row.waitSeconds);
        column("open", row.open);
    }
};

template <>
struct Schema<Token> {
    static constexpr std::string_view table = "tokens";
    static constexpr std::string_view live = "revoked_at IS NULL";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("name", row.name);
        column("role", row.role);
        column("hash", row.hash);
        column("created_by", row.createdBy);
        column("created_at", row.createdAt);
        column("revoked_at", row.revokedAt);
        column("reads_logs", row.readsLogs);
        column("retries", row.retries);
        column("scope_kind", row.scope.kind);
        column("scope_name", row.scope.name);
    }
};

template <>
struct Schema<Delivery> : AppendOnly {
    static constexpr std::string_view table = "deliveries";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("at", row.at);
        column("forge", row.forge);
        column("key", row.key);
        column("repository", row.repository);
        column("repository_id", row.repositoryId);
        column("branch", row.branch);
        column("before_commit", row.before);
        column("after_commit", row.after);
        column("verdict", row.verdict);
        column("result", row.result);
        column("build_id", row.build);
        column("head_commit", row.head);
        column("sites", row.sites);
        column("polled", row.polled);
        column("passed_over", row.passedOver);
        column("changed_at", row.changedAt);
    }
};

template <>
struct Schema<Alert> {
    static constexpr std::string_view table = "alerts";
    static constexpr std::string_view live = "ended_at IS NULL";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("trouble", row.trouble);
        column("subject", row.subject);
        column("text", row.text);
        column("since", row.since);
        column("raised_at", row.raisedAt);
        column("posted", row.posted);
        column("clear_since", row.clearSince);
        column("cause_id", row.cause);
        column("taken_by", row.takenBy);
        column("snoozed_until", row.snoozedUntil);
        column("snoozed_by", row.snoozedBy);
        column("snooze_reason", row.snoozeReason);
        column("ended_at", row.endedAt);
    }
};

template <>
struct Schema<Epoch> : AlwaysLive {
    static constexpr std::string_view table = "epochs";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("at", row.at);
        column("last_site_id", row.lastSite);
        column("cause", row.cause);
        column("begun", row.begun);
    }
};

template <>
struct Schema<SiteRefusal> {
    static constexpr std::string_view table = "site_refusals";
    static constexpr std::string_view live = "NOT is_over";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("backend", row.backend);
        column("at", row.at);
        column("words", row.words);
        column("rounds", row.rounds);
        column("retry_at", row.retryAt);
        column("others_accepted", row.othersAccepted);
        column("is_over", row.over);
    }
};

template <>
struct Schema<KeptAnswer> : AppendOnly {
    static constexpr std::string_view table = "kept_answers";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("at", row.at);
        column("key", row.key);
        column("fingerprint", row.fingerprint);
        column("summary", row.summary);
        column("site_id", row.site);
        column("builds", row.builds);
        column("undoable", row.undoable);
        column("rollout_id", row.rollout);
    }
};

template <>
struct Schema<Forge> : AlwaysLive {
    static constexpr std::string_view table = "forges";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("name", row.name);
        column("kind", row.kind);
        column("host", row.host);
        column("takes_statuses", row.takesStatuses);
        column("fault", row.fault);
        column("remark", row.remark);
        column("configured", row.configured);
    }
};

template <>
struct Schema<Repository> : AlwaysLive {
    static constexpr std::string_view table = "repositories";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("key", row.key);
        column("forge_kind", row.forgeKind);
        column("host", row.host);
        column("forge_id", row.forgeId);
        column("default_branch", row.defaultBranch);
        column("forge", row.forge);
        column("first_look_at", row.firstLookAt);
        column("doubts", row.doubts);
        column("pulls_epoch", row.pullsEpoch);
        column("commits_kept", row.commitsKept);
    }
};

template <>
struct Schema<BranchHead> {
    static constexpr std::string_view table = "branch_heads";
    static constexpr std::string_view live = "forgotten_at IS NULL";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("repository_id", row.repository);
        column("branch", row.branch);
        column("commit", row.commit);
        column("forgotten_at", row.forgottenAt);
    }
};

template <>
struct Schema<PullRequest> {
    static constexpr std::string_view table = "pull_requests";
    static constexpr std::string_view live = "open";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("repository_id", row.repository);
        column("number", row.number);
        column("title", row.title);
        column("head_branch", row.headBranch);
        column("head_commit", row.headCommit);
        column("base_branch", row.baseBranch);
        column("base_commit", row.baseCommit);
        column("from_fork", row.fromFork);
        column("changed_at", row.changedAt);
        column("open", row.open);
    }
};

template <>
struct Schema<CommitStatus> {
    static constexpr std::string_view table = "commit_statuses";
    static constexpr std::string_view live = "(NOT delivered OR state IN ('waiting', 'running'))";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("site_id", row.site);
        column("build_id", row.build);
        column("forge", row.forge);
        column("repository", row.repository);
        column("context", row.context);
        column("branch", row.branch);
        column("commit", row.commit);
        column("state", row.state);
        column("text", row.text);
        column("link", row.link);
        column("links_to_site", row.linksToSite);
        column("at", row.at);
        column("revision", row.revision);
        column("delivered", row.delivered);
    }
};

} // namespace headgate
