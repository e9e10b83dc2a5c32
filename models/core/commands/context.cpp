#include "models/core/commands/context.h"

#include "models/core/base/log_line.h"
#include "models/core/base/text.h"

namespace headgate {

const Build* Context::findBuild(BuildId id) const {
    if (const Build* build = state().find(id)) {
        return build;
    }
    const auto found = history.builds.find(id);
    return found == history.builds.end() ? nullptr : &found->second;
}

AuditId Context::audit(AuditEntry entry) const {
    entry.at = now();
    entry.actor = actor.name;
    entry.via = actor.via;
    entry.relayed = actor.relayed;
    entry.reason = plainLine(trimmed(entry.reason));
    removeLogLine(entry.summary);
    removeLogLine(entry.reason);
    return draft.put(std::move(entry)).id;
}

void Context::raiseAlert(Trouble trouble, const std::string& subject, const std::string& text) const {
    draft.put(Alert{.trouble = trouble, .subject = subject, .text = text, .since = now(), .raisedAt = now()});
    audit({.action = "alert", .summary = text});
}

Outcome Context::audited(AuditEntry entry) const {
    return {.summary = state().at(audit(std::move(entry))).summary};
}

Outcome Context::undoable(AuditEntry entry) const {
    const AuditId id = audit(std::move(entry));
    return {.summary = state().at(id).summary, .undoable = {id}};
}

Result<const Site*> existingSite(const State& state, std::string_view name) {
    const Site* site = state.siteNamed(name);
    if (!site) {
        return fail(Fault::NotFound, "There is no site named {}. Check the spelling, or add the site first.",
                    quote(name));
    }
    if (site->removed) {
        return fail(Fault::NotFound, "{} has been removed. Add it again to use it.", site->name);
    }
    return site;
}

Result<const App*> existingApp(const State& state, std::string_view name, bool orRetired) {
    const App* app = state.appNamed(name);
    if (!app) {
        return fail(Fault::NotFound, "There is no app named {}. Check the spelling, or add the app first.",
                    quote(name));
    }
    if (app->retired && !orRetired) {
        return fail(Fault::NotFound, "The app {} has been retired. Add it again to use it.", app->name);
    }
    return app;
}

Result<const Rollout*> existingRollout(const State& state, RolloutId id) {
    const Rollout* rollout = state.find(id);
    if (!rollout || !rollout->live()) {
        return fail(Fault::NotFound,
                    "There is no rollout {}. Of those that have ended, only the latest are kept.", id.value);
    }
    return rollout;
}

Result<Scope> existingScope(const State& state, const Scope& scope) {
    switch (scope.kind) {
    case ScopeKind::Site: {
        const auto site = existingSite(state, scope.name);
        HEADGATE_TRY(site);
        return Scope::site((*site)->name);
    }
    case ScopeKind::Gate:
        if (const auto gate = parseEnum<Gate>(foldCase(scope.name)); gate && gate != Gate::Push) {
            return Scope::gate(*gate);
        }
        return fail(Fault::NotFound,
                    "There is no gate named {}. The gates are redeploy, prewarm and nightly.",
                    quote(scope.name));
    case ScopeKind::Backend:
        if (!state.backendNamed(scope.name)) {
            return fail(Fault::NotFound, "There is no back end named {}. Check the spelling.",
                        quote(scope.name));
        }
        return scope;
    case ScopeKind::Team: {
        const auto team = existingTeam(state, scope.name);
        HEADGATE_TRY(team);
        return Scope::team((*team)->name);
    }
    case ScopeKind::All:
        break;
    }
    return Scope::all();
}

Result<> checkNotEmpty(std::string_view name, std::string_view value) {
    if (trimmed(value).empty()) {
        return fail(Fault::Invalid, "{} is empty. Give it a value, or leave it out.", name);
    }
    return {};
}

Result<> checkReason(std::string_view reason, std::string_view purpose) {
    if (trimmed(reason).empty()) {
        return fail(Fault::Invalid, "Give a reason to {}: the next operator will read it.", purpose);
    }
    return {};
}

Result<> checkSpan(std::optional<Duration> span) {
    if (span && (*span < 1s || *span > longestDuration)) {
        return fail(Fault::Invalid, "Give a duration from 1 second to 365 days.");
    }
    return {};
}

Result<const Team*> existingTeam(const State& state, std::string_view name) {
    const Team* team = state.teamNamed(name);
    if (!team) {
        return fail(Fault::NotFound, "There is no team named {}. headgate teams lists them.", quote(name));
    }
    return team;
}

Result<> checkZone(const Context& context, const std::string& zone) {
    if (!context.zoneOffset(zone, context.now())) {
        return fail(Fault::Invalid, "{} is not a time zone. Use a name such as UTC or America/New_York.",
                    quote(zone));
    }
    return {};
}

Time momentOf(ZoneOffset zoneOffset, const std::string& zone, Time local) {
    const auto offset = [&](Time at) { return zoneOffset(zone, at).value_or(0ms); };
    const auto [early, late] = std::minmax({local - offset(local - 24h), local - offset(local + 24h)});
    Time moment = early;
    while (moment < late && moment + offset(moment) < local) {
        moment += 1min;
    }
    return moment;
}

std::optional<Time> parseMoment(const Context& context, const std::string& text, const std::string& zone) {
    const auto number = [&](std::size_t at, std::size_t digits) {
        const std::string part = at <= text.size() ? text.substr(at, digits) : "";
        return part.size() == digits && part.find_first_not_of("0123456789") == std::string::npos
                   ? std::stoi(part)
                   : -1;
    };
    const auto clock = text.size() >= 16 ? parseTimeOfDay(text.substr(11, 5)) : fail(Error{});
    if (!clock || number(0, 4) < 0 || number(5, 2) < 0 || number(8, 2) < 0 || text[4] != '-' ||
        text[7] != '-' || (text[10] != 't' && text[10] != ' ')) {
        return std::nullopt;
    }
    const auto date = std::chrono::year(number(0, 4)) / number(5, 2) / number(8, 2);
    const bool hasSeconds = text.size() > 16 && text[16] == ':';
    const int seconds = hasSeconds ? number(17, 2) : 0;
    const std::string offset =
        text.substr(std::min(text.size(), hasSeconds ? text.find_first_not_of(".0123456789", 17) : 16));
    if (!date.ok() || seconds < 0 || seconds > 60) {
        return std::nullopt;
    }
    const Time local = std::chrono::sys_days(date) + 1min * *clock + 1s * seconds;
    if (offset.empty() || offset == "z") {
        return offset.empty() ? momentOf(context.zoneOffset, zone, local) : local;
    }
    const auto east = parseTimeOfDay(offset.substr(1));
    return east && (offset[0] == '+' || offset[0] == '-')
               ? std::optional(local - 1min * (offset[0] == '+' ? *east : -*east))
               : std::nullopt;
}

} // namespace headgate
