#include "models/core/commands/selection.h"

#include "models/core/base/log_line.h"
#include "models/core/base/text.h"
#include "models/core/commands/context.h"

#include <iterator>

namespace headgate {
namespace {

bool inPhase(const Build& build, BuildFilter::Phase phase) {
    switch (phase) {
    case BuildFilter::Phase::Unfinished:
        return build.live();
    case BuildFilter::Phase::Waiting:
        return build.waiting();
    case BuildFilter::Phase::InProgress:
        return build.inProgress();
    case BuildFilter::Phase::Finished:
        return !build.live();
    case BuildFilter::Phase::Ran:
        return !build.live() && build.startedAt;
    case BuildFilter::Phase::Slow:
        return wasSlow(build);
    case BuildFilter::Phase::Any:
        break;
    }
    return true;
}

} // namespace

bool containsFolded(std::string_view text, std::string_view folded) {
    const auto same = [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a - 'A' + 'a' : a) == b; };
    return folded.empty() || !std::ranges::search(text, folded, same).empty();
}

void visitUnfinished(const State& state, const BuildFilter& filter, std::optional<BuildId> before,
                     const std::function<bool(const Build&)>& visit) {
    const BuildId end = before.value_or(BuildId{INT64_MAX});
    const auto walk = [&](const auto& builds, auto rowOf) {
        for (auto next = std::reverse_iterator(builds.lower_bound(end)); next != builds.rend(); ++next) {
            if (const Build& build = rowOf(*next);
                build.live() && filter.matches(state, build) && !visit(build)) {
                return;
            }
        }
    };
    const auto byId = [&](BuildId id) -> const Build& { return state.at(id); };
    const auto admits = [&](BuildState wanted) {
        return filter.state ? filter.state == wanted : inPhase(Build{.state = wanted}, filter.phase);
    };

    if (!admits(BuildState::Pending) && !admits(BuildState::Queued)) {
        walk(state.inProgress(), byId);
    } else if (!filter.site) {
        walk(state.all<Build>(), [](const auto& entry) -> const Build& { return entry.second; });
    } else {
        // Few of a site's builds are in progress, so they are woven in among those that wait.
        const SiteQueue& queue = state.queue(*filter.site);
        auto waiting = std::reverse_iterator(queue.waiting().lower_bound(end));
        auto running = std::reverse_iterator(queue.inProgress().lower_bound(end));
        while (waiting != queue.waiting().rend() || running != queue.inProgress().rend()) {
            const bool takeWaiting = running == queue.inProgress().rend() ||
                                     (waiting != queue.waiting().rend() && *waiting > *running);
            if (const Build& build = state.at(takeWaiting ? *waiting++ : *running++);
                filter.matches(state, build) && !visit(build)) {
                return;
            }
        }
    }
}

Result<BuildFilter> BuildFilter::of(const State& all, const BuildCriteria& criteria,
                                    std::string_view usualState, std::optional<SiteId> removedSite) {
    const auto& site = criteria.site;
    BuildFilter filter{.source = criteria.source, .submitter = criteria.submitter};
    if (site) {
        filter.site = all.siteNamed(*site) ? all.siteNamed(*site)->id : removedSite;
        if (!filter.site) {
            return fail(existingSite(all, *site).error());
        }
    }
    if (criteria.team) {
        const auto team = existingTeam(all, *criteria.team);
        HEADGATE_TRY(team);
        filter.sites = sitesOfTeam(all, **team);
    }
    if (criteria.state || !usualState.empty()) {
        HEADGATE_TRY(filter.setState(criteria.state ? *criteria.state : usualState));
    }
    return filter;
}

Result<> BuildFilter::setState(std::string_view name) {
    static const std::map<std::string, Phase> phases{{"waiting", Phase::Waiting},
                                                     {"in-progress", Phase::InProgress},
                                                     {"in_progress", Phase::InProgress},
                                                     {"unfinished", Phase::Unfinished},
                                                     {"finished", Phase::Finished},
                                                     {"ran", Phase::Ran},
                                                     {"slow", Phase::Slow}};
    const std::string word = foldCase(name);
    state = parseEnum<BuildState>(word);
    if (!state && !phases.contains(word)) {
        return fail(Fault::Invalid,
                    "{} is not a state. Use pending, queued, tasked, processing, success, error, cancelled, "
                    "skipped, waiting, in-progress, finished, ran or slow.",
                    quote(name));
    }
    phase = state ? Phase::Any : phases.at(word);
    return {};
}

bool BuildFilter::matches(const State& all, const Build& build) const {
    const Time at = phase == Phase::Ran ? build.finishedAt.value_or(Time()) : build.requestedAt;
    if ((site && site != build.site) || (from && at < from) || (until && at >= until) ||
        (bulk && bulk != gateOf(build.source).has_value()) ||
        (sites && !std::ranges::binary_search(*sites, build.site)) || (state && state != build.state) ||
        (source && source != build.source) || (submitter && submitter != build.submitter) ||
        !inPhase(build, phase)) {
        return false;
    }
    const bool numeric =
        !text.empty() && (text.front() == '#' || (text.front() >= '0' && text.front() <= '9'));
    const std::string_view error =
        build.state == BuildState::Error ? std::string_view(build.message.str()) : "";
    return containsFolded(build.branch, text) ||
           containsFolded(readsLogs ? error : error.substr(0, error.find(beforeLogLine)), text) ||
           build.commit.starts_with(text) || containsFolded(all.siteNameOf(build), text) ||
           (numeric &&
            std::to_string(build.id.value) == std::string_view(text).substr(text.front() == '#' ? 1 : 0));
}

bool BuildFilter::mayMatchFinished() const {
    return state ? !Build{.state = *state}.live() : phase == Phase::Any || phase >= Phase::Finished;
}

std::optional<std::vector<std::string>> BuildFilter::sourceNames() const {
    std::vector<std::string> names;
    for (const Source each : allOf<Source>()) {
        if (source.value_or(each) == each && (!bulk || bulk == gateOf(each).has_value())) {
            names.emplace_back(nameOf(each));
        }
    }
    return source || bulk ? std::optional(std::move(names)) : std::nullopt;
}

std::vector<SiteId> sitesOfTeam(const State& state, const Team& team) {
    std::vector<SiteId> sites;
    for (const auto& [id, site] : state.all<Site>()) {
        if (&state.teamOf(id) == &team) {
            sites.push_back(id);
        }
    }
    return sites;
}

} // namespace headgate
