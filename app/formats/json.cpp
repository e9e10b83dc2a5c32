#include "app/formats/json.h"

#include "app/formats/fields.h"
#include "models/core/base/log_line.h"
#include "models/core/controls/settings.h"
#include "models/core/controls/windows.h"
#include "models/core/fleet/passes.h"
#include "models/core/insight/diagnosis.h"
#include "models/core/records/flat_control.h"
#include "models/core/scheduling/backend_health.h"

namespace headgate {
namespace {

void addLoad(Json& json, const Load& load) {
    json["in_progress"] = load.inProgress;
    json["queued"] = load.queued;
    json["pending"] = load.pending;
}

Json backendJson(const State& state, const Backend& backend, Time now) {
    const BackendHealth health = healthOf(state, backend.name, now);
    Json json{{"name", backend.name},
              {"kind", field(backend.kind)},
              {"configured", backend.configured},
              {"healthy", health.takesBuilds()},
              {"trouble", field(std::string(health.words))},
              {"cap", limitJson(state, LimitKey::backendCap(backend.name))["value"]},
              {"protected_cap", field(backend.protection.cap)}};
    addLoad(json, state.load(Scope::backend(backend.name)));
    return json;
}

} // namespace

Json toJson(const BuildView& view) {
    const Build& build = view.build;
    Json reasons = Json::array();
    for (const Reason& reason : view.reasons) {
        reasons.push_back({{"code", field(reason.code)},
                           {"text", reason.text},
                           {"builds", field(reason.builds)},
                           {"control", field(reason.control)}});
    }
    return {{"id", field(build.id)},
            {"site", view.site},
            {"branch", build.branch},
            {"commit", field(build.commit)},
            {"source", field(build.source)},
            {"action", field(build.action)},
            {"state", field(build.state)},
            {"reasons", std::move(reasons)},
            {"requested_at", field(build.requestedAt)},
            {"started_at", field(build.startedAt)},
            {"finished_at", field(build.finishedAt)},
            {"requests", build.requests},
            {"retry_of", field(build.retryOf)},
            {"backend", field(build.backend)},
            {"reference", field(build.reference)},
            {"built_commit", field(build.builtCommit)},
            {"step", field(build.step)},
            {"link", field(build.link)},
            {"publishing", build.inProgress() && build.publishing != Publishing::Unasked
                               ? field(build.publishing)
                               : Json()},
            {"stopping", build.inProgress() && build.stop != Stop::None},
            {"message", field(build.message)}};
}

Json toJson(const InstanceView& view) {
    const Instance& instance = view.instance;
    return {{"name", view.name},
            {"app", view.app},
            {"status", field(instance.status)},
            {"branch", instance.branch},
            {"created_at", field(instance.createdAt)},
            {"claimed_at", field(instance.claimedAt)},
            {"last_deployed_at", field(instance.lastDeployedAt)},
            {"next_redeploy_at", field(instance.nextRedeployAt)},
            {"trial", instance.trial},
            {"beta", instance.beta}};
}

Json toJson(const AuditEntry& entry) {
    return {{"id", field(entry.id)},         {"at", field(entry.at)},
            {"actor", entry.actor},          {"database_user", entry.databaseUser},
            {"via", field(entry.via)},       {"action", entry.action},
            {"scope", field(entry.scope)},   {"summary", entry.summary},
            {"reason", field(entry.reason)}, {"control", field(entry.control)}};
}

Json toJson(const Control& control) {
    const FlatControl flat(control);
    return {{"id", field(control.id)},
            {"kind", field(flat.kind)},
            {"scope", field(control.scope)},
            {"owner", control.owner},
            {"reason", field(control.reason)},
            {"created_at", field(control.createdAt)},
            {"expires_at", field(control.expiresAt)},
            {"drained_at", field(flat.drainedAt)},
            {"limit", field(flat.limitKind)},
            {"subject", field(flat.subject)},
            {"commit", field(flat.commit)},
            {"rollout", field(flat.rollout)},
            {"value", flat.limitKind || flat.value > 0 ? Json(flat.value) : Json()},
            {"progress",
             control.sweeps() ? Json{{"done", flat.sweep.done}, {"total", flat.sweep.total}} : Json()}};
}

Json toJson(const PassRun& run) {
    return {{"pass", field(run.pass)}, {"at", field(run.at)},  {"actor", run.actor},
            {"summary", run.summary},  {"chosen", run.chosen}, {"left", run.left}};
}

Json toJson(const Delivery& delivery) {
    return {{"at", field(delivery.at)},
            {"forge", delivery.forge},
            {"repository", field(delivery.repository)},
            {"branch", field(delivery.branch)},
            {"verdict", field(delivery.verdict)},
            {"result", delivery.result},
            {"build", field(delivery.build)},
            {"sites", delivery.sites}};
}

Json toJson(const Token& token) {
    return {
        {"name", token.name},      {"role", field(token.role)},     {"scope", field(token.scope)},
        {"logs", token.readsLogs}, {"created_by", token.createdBy}, {"created_at", field(token.createdAt)}};
}

Json toJson(const Receipt& receipt) {
    Json json{{"summary", receipt.summary},
              {"notes", receipt.notes},
              {"builds", Json::array()},
              {"undo", field(receipt.undoable)}};
    for (const BuildView& view : receipt.views) {
        json["builds"].push_back(toJson(view));
    }
    if (receipt.sweep) {
        json["control"] = field(*receipt.sweep);
    }
    if (!receipt.shed.empty()) {
        json["shed"] = receipt.shed;
    }
    if (receipt.rolloutView) {
        json.update(toJson(*receipt.rolloutView));
    }
    if (receipt.run) {
        json.update(toJson(*receipt.run));
    }
    return json;
}

Json toJson(const Error& error) {
    constexpr auto codes =
        spelled("invalid", "not_found", "conflict", "forbidden", "unavailable", "too_many");
    return {
        {"error", {{"code", codes.at(static_cast<std::size_t>(error.fault))}, {"message", error.message}}}};
}

Json toJson(const SiteView& view) {
    const Site& site = view.site;
    const Limit& cap = view.cap;
    Json json{{"name", site.name},
              {"backend", site.backend},
              {"cap", cap.value},
              {"cap_origin", field(cap.origin)},
              {"cap_inherited", cap.inherited},
              {"cap_revision", view.capRevision},
              {"paused", view.paused},
              {"team", view.team},
              {"team_chosen", !site.team.empty()},
              {"overlap", field(view.overlap)},
              {"parallel_branches", view.overlap == Overlap::Parallel},
              {"nightly", site.nightly},
              {"branches", site.branches},
              {"platform_name", site.nameOnPlatform()},
              {"repository", view.repository},
              {"followed", view.followed},
              {"pushes", site.pushes},
              {"production", field(site.production)},
              {"standby", field(site.standby)},
              {"previews", site.previews},
              {"preview_titles", field(site.previewTitles)},
              {"teardown", site.teardown},
              {"skip_markers", site.skipMarkers},
              {"failing", view.failing},
              {"build_timeout", view.timeout.value}};
    addLoad(json, view.load);
    return json;
}

Json toJson(const TeamView& view, Time now) {
    Json json{{"name", view.team.name},
              {"sites", view.team.sites},
              {"cap", view.cap.value == unlimited ? Json() : Json(view.cap.value)},
              {"paused", view.paused},
              {"failing_sites", view.failing},
              {"oldest_wait_s", view.waitingSince ? Json((now - *view.waitingSince) / 1s) : Json()}};
    addLoad(json, view.team.load);
    return json;
}

Json toJson(const State& state, const Window& window) {
    const Control* open = openingOf(state, window);
    const bool comes = window.coming.size() >= 2;
    return {{"name", window.name},
            {"scope", field(window.scope)},
            {"production_only", window.productionOnly},
            {"repeat", field(window.repeat)},
            {"times", describeTimes(window, state)},
            {"zone", window.zone},
            {"ramp", field(window.ramp)},
            {"owner", window.owner},
            {"reason", window.reason},
            {"control", open ? field(open->id) : Json()},
            {"open_until", open ? field(open->expiresAt) : Json()},
            {"next_from", comes ? field(window.coming[0]) : Json()},
            {"next_until", comes ? field(window.coming[1]) : Json()}};
}

Json toJson(const State& state, const GateFigures& figures) {
    const Pass pass = passOf(figures.gate);
    return {{"name", field(figures.gate)},
            {"rate", limitJson(state, LimitKey::gateRate(figures.gate))},
            {"used", figures.budget.used},
            {"opens_at", field(figures.budget.opensAt)},
            {"paused", figures.paused},
            {"in_progress", figures.load.inProgress},
            {"waiting", figures.load.waiting()},
            {"due", figures.due},
            {"schedule", describe(pass, scheduleOf(state, pass).cadence)},
            {"next_pass_at", field(figures.nextPassAt)}};
}

Json toJson(const App& app, const Pool& pool, const AppReleases& releases) {
    Json commits = Json::object();
    for (const auto& [commit, count] : releases.commits) {
        commits[commit.empty() ? "unknown" : commit] = count;
    }
    const AppPolicy& policy = app.policy;
    return {{"name", app.name},
            {"backend", policy.backend},
            {"branch", policy.branch},
            {"redeploy_days", field(policy.redeployDays)},
            {"beta_days", field(policy.betaDays)},
            {"pool", field(policy.pool)},
            {"refresh_days", field(policy.refreshDays)},
            {"prewarm", policy.prewarm},
            {"repository", field(policy.repository)},
            {"pushes", policy.pushes},
            {"ready", pool.ready},
            {"creating", pool.creating},
            {"stale", pool.stale},
            {"claimed", pool.claimed},
            {"removing", pool.removing},
            {"failed", pool.failed},
            {"failing", releases.failing},
            {"commits", std::move(commits)},
            {"backing_off_until", field(app.retryAt)}};
}

Json limitJson(const State& state, const LimitKey& key) {
    const Limit limit = limitOf(state, key);
    return {{"value", limit.value == unlimited ? Json() : Json(limit.value)},
            {"origin", field(limit.origin)},
            {"unit", unitOf(key)},
            {"revision", settingOf(state, key).revision}};
}

Json toJson(const UsageRow& row) {
    const auto seconds = [](Duration span) { return std::chrono::duration<double>(span).count(); };
    return {{"name", row.name},
            {"builds", row.builds},
            {"failed", row.failed},
            {"builder_s", seconds(row.builderTime)},
            {"wait_s", seconds(row.waited)},
            {"mean_wait_s", seconds(row.meanWait())},
            {"longest_wait_s", seconds(row.longestWait)}};
}

std::vector<LimitKey> allLimits(const State& state) {
    std::vector<LimitKey> keys = sharedLimits(state);
    std::ranges::copy(ownLimits(state), std::back_inserter(keys));
    return keys;
}

Json limitsJson(const State& state) {
    Json all = Json::array();
    for (const LimitKey& key : allLimits(state)) {
        all.push_back({{"name", nameOf(key.limitKind)}, {"of", describe(key.scope)}});
        all.back().update(limitJson(state, key));
    }
    return all;
}

Json statusJson(const State& state, Time now) {
    const Lease& lease = state.lease;
    const Build* oldest = oldestWaiting(state);
    Json json{{"now", field(now)},
              {"leader", lease.alive(now) ? Json{{"host", lease.holder.host},
                                                 {"kind", field(lease.holder.rank)},
                                                 {"term", lease.term}}
                                          : Json()}};
    addLoad(json, state.load());
    json["oldest_wait_s"] = oldest ? Json((now - oldest->requestedAt) / 1s) : Json();
    json["paused"] = isPaused(state, Scope::all());
    json["failing_sites"] = failingSites(state).size();
    json["global_cap"] = globalCap(state);
    json["site_cap"] = limitOf(state, {LimitKind::SiteCap}).value;
    for (const LimitKey& key : sharedLimits(state)) {
        if (key.scope == Scope::all()) {
            json["limits"][std::string(nameOf(key.limitKind))] = limitJson(state, key);
        }
    }
    for (const char* list : {"gates", "backends", "controls", "troubles"}) {
        json[list] = Json::array();
    }
    for (const Diagnosis& diagnosis : diagnose(state, now)) {
        json["troubles"].push_back({{"code", field(diagnosis.trouble)},
                                    {"subject", field(diagnosis.subject)},
                                    {"text", diagnosis.text}});
    }
    for (const Gate gate : meteredGates) {
        json["gates"].push_back(toJson(state, figuresOf(state, gate, now)));
    }
    for (const auto& [id, backend] : state.all<Backend>()) {
        json["backends"].push_back(backendJson(state, backend, now));
    }
    for (const auto& [id, control] : state.all<Control>()) {
        json["controls"].push_back(toJson(control));
    }
    return json;
}

std::string withoutLogLines(std::string document) {
    if (document.find(beforeLogLine) == std::string::npos || !Json::accept(document)) {
        return document;
    }
    return dump(Json::parse(document, [](int, Json::parse_event_t, Json& value) {
        if (value.is_string()) {
            removeLogLine(value.get_ref<std::string&>());
        }
        return true;
    }));
}

std::string dump(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace headgate
