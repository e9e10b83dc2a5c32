#include "app/formats/json.h"

#include "app/formats/incident_json.h"
#include "app/formats/json_writer.h"
#include "models/core/base/log_line.h"
#include "models/core/controls/settings.h"
#include "models/core/controls/windows.h"
#include "models/core/fleet/passes.h"
#include "models/core/insight/diagnosis.h"
#include "models/core/records/flat_control.h"
#include "models/core/scheduling/backend_health.h"

namespace headgate {

namespace {

std::optional<int> unlessUnlimited(int value) {
    return value == unlimited ? std::nullopt : std::optional(value);
}

std::optional<std::int64_t> secondsSince(std::optional<Time> then, Time now) {
    return then ? std::optional<std::int64_t>((now - *then) / 1s) : std::nullopt;
}

template <class Row>
std::vector<Row> rowsOf(const State& state) {
    std::vector<Row> rows;
    for (const auto& [id, row] : state.all<Row>()) {
        rows.push_back(row);
    }
    return rows;
}

template <class Stored>
void writeFields(JsonWriter& out, const Stored& record) {
    FieldTable<Stored>::forEach([&]<class Value>(const StoredField& declared, Value Stored::* stored, auto) {
        if constexpr (std::is_same_v<Value, std::string>) {
            out(declared.field.name, OrNull{record.*stored});
        } else {
            out(declared.field.name, record.*stored);
        }
    });
}

void write(JsonWriter& out, const Load& load) {
    out("in_progress", load.inProgress);
    out("queued", load.queued);
    out("pending", load.pending);
}

void write(JsonWriter& out, const BuildView& view) {
    const Build& build = view.build;
    out("id", build.id);
    out("site", view.site);
    out("branch", build.branch);
    out("commit", OrNull{build.commit});
    out("subject", OrNull{view.commit.subject}, "Of its commit, as are author and commit_link");
    out("author", OrNull{view.commit.author});
    out("commit_link", OrNull{view.commit.link});
    out("source", build.source);
    out("action", build.action);
    out("state", build.state);
    out.list("reasons", view.reasons, [](JsonWriter& why, const Reason& reason) {
        why("code", reason.code);
        why("text", reason.text);
        why("builds", reason.builds);
        why("control", reason.control);
    });
    out("requested_at", build.requestedAt);
    out("started_at", build.startedAt);
    out("finished_at", build.finishedAt);
    out("requests", build.requests);
    out("retry_of", build.retryOf);
    out("backend", OrNull{build.backend});
    out("reference", OrNull{build.reference.str()});
    out("built_commit", OrNull{build.builtCommit.str()});
    out("step", OrNull{build.step.str()});
    out("link", OrNull{build.link.str()});
    out("publishing",
        build.inProgress() && build.publishing != Publishing::Unasked ? std::optional(build.publishing)
                                                                      : std::nullopt,
        "Of a build in progress that has a publish step");
    out("republishes", build.republishes() ? std::optional(KeptDeploy{build.keptKey}.build()) : std::nullopt,
        "The build whose kept deploy it publishes again, instead of building");
    out("stopping", build.inProgress() && build.stop != Stop::None);
    out("cause", build.cause == Id<Cause>{} ? std::nullopt : std::optional(build.cause),
        "Of a build that failed");
    out("usual_s", build.usualMs > 0 ? std::optional(build.usualMs / 1000.0) : std::nullopt,
        "Of a deploy that succeeded: how long those of its branch usually took");
    out("slow", wasSlow(build));
    out("message", OrNull{build.message.str()});
}

void write(JsonWriter& out, const InstanceView& view) {
    const Instance& instance = view.instance;
    out("name", view.name);
    out("app", view.app);
    out("status", instance.status);
    out("branch", instance.branch);
    out("created_at", instance.createdAt);
    out("claimed_at", instance.claimedAt);
    out("last_deployed_at", instance.lastDeployedAt);
    out("next_redeploy_at", instance.nextRedeployAt);
    out("trial", instance.trial);
    out("expires_at", instance.expiresAt, "When its trial ends, or ended");
    out("expired", instance.expired);
    out("url", OrNull{view.url});
    out("beta", instance.beta);
}

void write(JsonWriter& out, const AuditEntry& entry) {
    out("id", entry.id);
    out("at", entry.at);
    out("actor", entry.actor);
    out("database_user", entry.databaseUser);
    out("via", entry.via);
    out("action", entry.action);
    out("scope", entry.scope);
    out("summary", entry.summary);
    out("reason", OrNull{entry.reason});
    out("control", entry.control);
}

void write(JsonWriter& out, const PassRun& run) {
    out("pass", run.pass);
    out("at", run.at);
    out("actor", run.actor);
    out("summary", run.summary);
    out("chosen", run.chosen);
    out("left", run.left);
}

void write(JsonWriter& out, const Delivery& delivery) {
    out("at", delivery.at);
    out("forge", delivery.forge);
    out("repository", OrNull{delivery.repository});
    out("branch", OrNull{delivery.branch});
    out("verdict", delivery.verdict);
    out("result", delivery.result);
    out("build", delivery.build);
    out("sites", delivery.sites);
}

void write(JsonWriter& out, const Token& token) {
    out("name", token.name);
    out("role", token.role);
    out("scope", token.scope);
    out("logs", token.readsLogs);
    out("retry", token.retries);
    out("created_by", token.createdBy);
    out("created_at", token.createdAt);
}

void write(JsonWriter& out, const CreateToken& created, const std::string& token) {
    out("name", created.name);
    out("role", created.role);
    out("token", OrNull{token}, "Shown this once");
}

void write(JsonWriter& out, const Receipt& receipt) {
    out("summary", receipt.summary);
    out("notes", receipt.notes);
    out.list("builds", receipt.views, [](JsonWriter& inner, const BuildView& view) { write(inner, view); });
    out("undo", receipt.undoable, "The audit entries that would reverse it");
    if (out.wants(receipt.sweep.has_value())) {
        out("control", receipt.sweep.value_or(ControlId{}),
            "The control under which a large change is worked off");
    }
    if (out.wants(!receipt.shed.empty())) {
        out("shed", receipt.shed, "Unclaimed instances that the pre-warm pass will now destroy");
    }
    if (out.wants(!receipt.risks.empty())) {
        out("risks", receipt.risks, "What it does that needs confirming");
    }
    if (receipt.rolloutView) {
        write(out, *receipt.rolloutView);
    }
    if (receipt.run) {
        write(out, *receipt.run);
    }
}

void write(JsonWriter& out, const Error& error) {
    out.object("error", [&](JsonWriter& inner) {
        inner("code", error.fault);
        inner("message", error.message);
    });
}

void write(JsonWriter& out, const TeamView& view, Time now) {
    out("name", view.team.name);
    out("sites", view.team.sites);
    out("cap", unlessUnlimited(view.cap.value));
    out("paused", view.paused);
    out("failing_sites", view.failing);
    out("oldest_wait_s", secondsSince(view.waitingSince, now));
    write(out, view.team.load);
}

void write(JsonWriter& out, const State& state, const Window& window) {
    const Control* open = openingOf(state, window);
    const bool comes = window.coming.size() >= 2;
    out("name", window.name);
    out("scope", window.scope);
    out("production_only", window.productionOnly);
    out("repeat", window.repeat);
    out("times", describeTimes(window, state));
    out("zone", window.zone);
    out("ramp", window.ramp);
    out("owner", window.owner);
    out("reason", window.reason);
    out("control", open ? std::optional(open->id) : std::nullopt, "While it is open");
    out("open_until", open ? open->expiresAt : std::nullopt);
    out("next_from", comes ? std::optional(window.coming[0]) : std::nullopt);
    out("next_until", comes ? std::optional(window.coming[1]) : std::nullopt);
}

void writeValue(JsonWriter& out, const State& state, const LimitKey& key) {
    const Limit limit = limitOf(state, key);
    out("value", unlessUnlimited(limit.value));
    out("origin", limit.origin);
    out("unit", unitOf(key));
    out("revision", settingOf(state, key).revision);
}

void write(JsonWriter& out, const State& state, const LimitKey& key) {
    out("name", key.limitKind);
    out("of", describe(key.scope));
    writeValue(out, state, key);
}

void write(JsonWriter& out, const State& state, const GateFigures& figures) {
    const Pass pass = passOf(figures.gate);
    out("name", nameOf(figures.gate));
    out.object("rate", [&](JsonWriter& rate) { writeValue(rate, state, LimitKey::gateRate(figures.gate)); });
    out("used", figures.budget.used);
    out("opens_at", figures.budget.opensAt);
    out("paused", figures.paused);
    out("in_progress", figures.load.inProgress);
    out("waiting", figures.load.waiting());
    out("due", figures.due);
    out("schedule", describe(pass, scheduleOf(state, pass).cadence));
    out("next_pass_at", figures.nextPassAt);
}

void write(JsonWriter& out, const App& app, const Pool& pool, const AppReleases& releases) {
    Json commits = Json::object();
    for (const auto& [commit, count] : releases.commits) {
        commits[commit.empty() ? "unknown" : commit] = count;
    }
    out("name", app.name);
    writeFields(out, app.policy);
    out("ready", pool.ready);
    out("creating", pool.creating);
    out("stale", pool.stale);
    out("claimed", pool.claimed);
    out("removing", pool.removing);
    out("failed", pool.failed);
    out("failing", releases.failing);
    out("commits", commits, "How many instances run each commit");
    out("backing_off_until", app.retryAt);
}

void write(JsonWriter& out, const UsageRow& row) {
    const auto seconds = [](Duration span) { return std::chrono::duration<double>(span).count(); };
    out("name", row.name);
    out("builds", row.builds);
    out("failed", row.failed);
    out("builder_s", seconds(row.builderTime));
    out("mean_duration_s", seconds(row.meanDuration()));
    out("wait_s", seconds(row.waited));
    out("mean_wait_s", seconds(row.meanWait()));
    out("longest_wait_s", seconds(row.longestWait));
}

void write(JsonWriter& out, const State& state, const Backend& backend, Time now) {
    const BackendHealth health = healthOf(state, backend.name, now);
    out("name", backend.name);
    out("kind", OrNull{backend.kind});
    out("configured", backend.configured);
    out("healthy", health.takesBuilds());
    out("trouble", OrNull{health.words});
    out("cap", unlessUnlimited(limitOf(state, LimitKey::backendCap(backend.name)).value));
    out("protected_cap", backend.protection.cap);
    write(out, state.load(Scope::backend(backend.name)));
}

void writeStatus(JsonWriter& out, const State& state, Time now) {
    const Build* oldest = oldestWaiting(state);
    out("now", now);
    out.object("leader", state.lease.alive(now) ? &state.lease : nullptr,
               [](JsonWriter& leader, const Lease& lease) {
                   leader("host", lease.holder.host);
                   leader("kind", lease.holder.rank);
                   leader("term", lease.term);
               });
    write(out, state.load());
    out("oldest_wait_s", secondsSince(oldest ? std::optional(oldest->requestedAt) : std::nullopt, now));
    out("paused", isPaused(state, Scope::all()));
    out("failing_sites", failingSites(state).size());
    out("global_cap", globalCap(state));
    out("site_cap", limitOf(state, {LimitKind::SiteCap}).value);
    Json limits;
    for (const LimitKey& key : sharedLimits(state)) {
        if (key.scope == Scope::all()) {
            limits[std::string(nameOf(key.limitKind))] =
                JsonWriter::values([&](JsonWriter& limit) { writeValue(limit, state, key); });
        }
    }
    out("limits", limits, "By name, each with its value, origin, unit and revision");
    out.list("gates", std::vector(meteredGates.begin(), meteredGates.end()),
             [&](JsonWriter& inner, Gate gate) { write(inner, state, figuresOf(state, gate, now)); });
    out.list("backends", rowsOf<Backend>(state),
             [&](JsonWriter& inner, const Backend& backend) { write(inner, state, backend, now); });
    out.list("controls", rowsOf<Control>(state),
             [](JsonWriter& inner, const Control& control) { write(inner, control); });
    out.list("troubles", troublesOf(state, now),
             [](JsonWriter& inner, const TroubleView& view) { write(inner, view); });
}

Json valuesOf(const auto&... subject) {
    return JsonWriter::values([&](JsonWriter& out) { write(out, subject...); });
}

Json schemaOf(const auto&... example) {
    return JsonWriter::schema([&](JsonWriter& out) { write(out, example...); });
}

} // namespace

void write(JsonWriter& out, const Control& control) {
    const FlatControl flat(control);
    out("id", control.id);
    out("kind", flat.kind);
    out("scope", control.scope);
    out("owner", control.owner);
    out("reason", OrNull{control.reason});
    out("created_at", control.createdAt);
    out("expires_at", control.expiresAt);
    out("drained_at", flat.drainedAt);
    out("limit", flat.limitKind);
    out("subject", OrNull{flat.subject},
        "A pin's branch, the work that is halted, or the name of a window or a rollout");
    out("commit", OrNull{flat.commit});
    out("rollout", flat.rollout);
    out("value", flat.limitKind || flat.value > 0 ? std::optional(flat.value) : std::nullopt);
    out.object("progress", control.sweeps() ? &flat.sweep : nullptr,
               [](JsonWriter& progress, const Sweep& sweep) {
                   progress("done", sweep.done);
                   progress("total", sweep.total);
               });
}

void write(JsonWriter& out, const SiteView& view) {
    const Site& site = view.site;
    out("name", site.name);
    writeFields(out, site);
    // For these three, the value in force replaces the stored one.
    out("team", view.team);
    out("overlap", view.overlap);
    out("repository", view.repository);
    out("team_chosen", !site.team.empty());
    out("parallel_branches", view.overlap == Overlap::Parallel);
    out("followed", view.followed);
    out("platform_name", site.nameOnPlatform());
    out("cap", view.cap.value);
    out("cap_origin", view.cap.origin);
    out("cap_inherited", view.cap.inherited);
    out("cap_revision", view.capRevision);
    out("build_timeout", view.timeout.value);
    out("paused", view.paused);
    out("failing", view.failing);
    write(out, view.load);
}

Json toJson(const BuildView& view) {
    return valuesOf(view);
}

Json toJson(const InstanceView& view) {
    return valuesOf(view);
}

Json toJson(const AuditEntry& entry) {
    return valuesOf(entry);
}

Json toJson(const Control& control) {
    return valuesOf(control);
}

Json toJson(const PassRun& run) {
    return valuesOf(run);
}

Json toJson(const Delivery& delivery) {
    return valuesOf(delivery);
}

Json toJson(const Token& token) {
    return valuesOf(token);
}

Json toJson(const CreateToken& created, const std::string& token) {
    return valuesOf(created, token);
}

Json toJson(const Receipt& receipt) {
    return valuesOf(receipt);
}

Json toJson(const Error& error) {
    return valuesOf(error);
}

Json toJson(const SiteView& view) {
    return valuesOf(view);
}

Json toJson(const RolloutView& view) {
    return valuesOf(view);
}

Json toJson(const EnvironmentView& view) {
    return valuesOf(view);
}

Json toJson(const DeploymentView& view) {
    return valuesOf(view);
}

Json toJson(const VariableView& view) {
    return valuesOf(view);
}

Json toJson(const UsageRow& row) {
    return valuesOf(row);
}

Json toJson(const TeamView& view, Time now) {
    return valuesOf(view, now);
}

Json toJson(const State& state, const Window& window) {
    return valuesOf(state, window);
}

Json toJson(const State& state, const GateFigures& figures) {
    return valuesOf(state, figures);
}

Json toJson(const State& state, const LimitKey& key) {
    return valuesOf(state, key);
}

Json toJson(const App& app, const Pool& pool, const AppReleases& releases) {
    return valuesOf(app, pool, releases);
}

Json siteInFull(const State& state, const Site& site) {
    return valuesOf(state, viewOf(state, site));
}

Json toJson(const ApprovalView& view) {
    return valuesOf(view);
}

Json toJson(const Hook& hook, const std::string& site, const std::optional<std::string>& url) {
    return url ? valuesOf(hook, site, *url) : valuesOf(hook, site);
}

Json toJson(const EventDestination& destination) {
    return valuesOf(destination);
}

Json statusJson(const State& state, Time now) {
    return JsonWriter::values([&](JsonWriter& out) { writeStatus(out, state, now); });
}

Json answerSchemas() {
    const State state;
    const RolloutView rollout{.waves = {std::vector<int>(allOf<TargetState>().size())}};
    return {{"Receipt", schemaOf(Receipt{})},
            {"RolloutReceipt", schemaOf(Receipt{.rolloutView = rollout})},
            {"Build", schemaOf(BuildView{})},
            {"Site", schemaOf(SiteView{})},
            {"SiteWithBranches", schemaOf(state, SiteView{})},
            {"Environment", schemaOf(EnvironmentView{})},
            {"Deployment", schemaOf(DeploymentView{})},
            {"Variable", schemaOf(VariableView{})},
            {"Team", schemaOf(TeamView{}, Time())},
            {"App", schemaOf(App{}, Pool{}, AppReleases{})},
            {"Instance", schemaOf(InstanceView{})},
            {"Rollout", schemaOf(rollout)},
            {"Status", JsonWriter::schema([&](JsonWriter& out) { writeStatus(out, state, Time()); })},
            {"Control", schemaOf(Control{})},
            {"Window", schemaOf(state, Window{})},
            {"Limit", schemaOf(state, LimitKey{})},
            {"Gate", schemaOf(state, GateFigures{})},
            {"PassRun", schemaOf(PassRun{})},
            {"AuditEntry", schemaOf(AuditEntry{})},
            {"Usage", schemaOf(UsageRow{})},
            {"Delivery", schemaOf(Delivery{})},
            {"Approval", schemaOf(ApprovalView{})},
            {"Hook", schemaOf(Hook{}, std::string())},
            {"NewHook", schemaOf(Hook{}, std::string(), std::string())},
            {"Destination", schemaOf(EventDestination{})},
            {"Cause", schemaOf(CauseView{})},
            {"Trouble", schemaOf(TroubleView{})},
            {"CommitWays", schemaOf(CommitWays{})},
            {"Handover", schemaOf(Handover{}, std::string())},
            {"Trends", schemaOf(std::vector<TrendStep>(), ReleaseFigures{})},
            {"Token", schemaOf(Token{})},
            {"NewToken", schemaOf(CreateToken{}, std::string())},
            {"Error", schemaOf(Error{})}};
}

std::vector<LimitKey> allLimits(const State& state) {
    std::vector<LimitKey> keys = sharedLimits(state);
    std::ranges::copy(ownLimits(state), std::back_inserter(keys));
    return keys;
}

void removeLogLines(Json& json) {
    if (json.is_string()) {
        removeLogLine(json.get_ref<std::string&>());
    } else if (json.is_structured()) {
        for (Json& part : json) {
            removeLogLines(part);
        }
    }
}

std::string withoutLogLines(std::string document) {
    if (document.find(beforeLogLine) == std::string::npos) {
        return document;
    }
    Json json = Json::parse(document);
    removeLogLines(json);
    return dump(json);
}

std::string dump(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace headgate
