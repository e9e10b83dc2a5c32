#include "models/core/insight/cause_views.h"

#include "models/core/access/confinement.h"
#include "models/core/base/text.h"
#include "models/core/environments/causes.h"
#include "models/core/environments/errors.h"
#include "models/core/environments/shapes.h"
#include "models/core/insight/shared_traits.h"

#include <ranges>

namespace headgate {

namespace {

void countSites(const State& state, const Scope& confinement, CauseView& view) {
    std::set<SiteId> sites;
    std::set<TeamNumber> teams;
    for (const EndedBuild* build : view.builds) {
        if (sites.insert(build->site).second && state.find(build->site)) {
            teams.insert(state.teamNumberOf(build->site));
        }
    }
    view.sites = sites.size();
    view.teams = teams.size();
    sites.clear();
    for (const Environment* environment : failingBy(state, view.id)) {
        if (isWithin(state, confinement, environment->site)) {
            sites.insert(environment->site);
        }
    }
    view.failing = sites.size();
}

void nameLine(bool readsLogs, CauseView& view) {
    const EndedBuild& latest = *view.builds.back();
    std::string message =
        latest.message.empty() ? "It failed, and its back end did not say why." : latest.message;
    if (!readsLogs) {
        removeLogLine(message);
    }
    view.line = gistOf(message);
    const bool alike = std::ranges::all_of(
        view.builds, [&](const EndedBuild* build) { return build->message == latest.message; });
    view.pattern = alike ? view.line : gistOf(shapeOf(latest.siteName, message));
}

/// `successes` is null for a cause that was not compared.
void attribute(const State& state, const std::vector<EndedBuild>* successes, CauseView& view) {
    if (view.sites > 1 && successes) {
        view.shared = sharedTraitsOf(state, view.builds, *successes);
    }
    if (!view.shared.empty()) {
        const std::size_t alike = view.shared.front().successes;
        view.evidence = successes->empty() ? "No build succeeded in that time"
                                           : fmt::format("{} of the {} that succeeded then had it",
                                                         alike == 0 ? "None" : fmt::format("Only {}", alike),
                                                         successes->size());
    } else if (view.sites == 1) {
        view.shared = {{SharedKind::Site, view.builds.front()->siteName,
                        "Only the site " + view.builds.front()->siteName}};
    } else {
        const Duration length = view.builds.back()->finishedAt - view.builds.front()->finishedAt;
        view.shared = {{SharedKind::Time, "",
                        !successes ? "Too rare to be compared"
                                   : fmt::format("Only the time: all within {}",
                                                 describe(std::max<Duration>(length, 1s)))}};
    }
    if (view.evidence.empty() && view.failing < view.sites) {
        view.evidence = fmt::format("{} no longer {} by it", counted(view.sites - view.failing, "site"),
                                    view.sites - view.failing == 1 ? "fails" : "fail");
    }
}

} // namespace

std::vector<FailureHistory::Span> FailureHistory::spansToCompare() const {
    std::map<Id<Cause>, std::size_t> counts;
    std::map<Id<Cause>, Span> byCause;
    for (const EndedBuild& failure : failures) {
        ++counts[failure.cause];
        byCause.try_emplace(failure.cause, Span{failure.cause, failure.startedAt}).first->second.last =
            failure.finishedAt;
    }
    std::vector<Span> spans;
    std::ranges::copy(byCause | std::views::values, std::back_inserter(spans));
    std::ranges::stable_sort(spans, std::greater(), [&](const Span& span) { return counts.at(span.cause); });
    spans.resize(std::min<std::size_t>(spans.size(), mostCompared));
    return spans;
}

std::string CauseView::describeExtent() const {
    return fmt::format("{} of {}{}{}", counted(builds.size(), "build"), counted(sites, "site"),
                       sites < 2 ? "" : ", in " + counted(teams, "team"),
                       isNew ? ". Not seen in the week before" : "");
}

std::string CauseView::describeRetry() const {
    if (retry.trial) {
        return fmt::format("{} is retried first, by {}. The others follow if it succeeds",
                           label(*retry.trial), retry.by);
    }
    return failedTrial && failing > 0
               ? fmt::format("{} was retried first, and did not succeed. The others were left",
                             label(*failedTrial))
               : "";
}

std::vector<CauseView> causesOf(const State& state, const FailureHistory& history, const Scope& confinement,
                                bool readsLogs) {
    const bool confined = confinement != Scope::all();
    std::map<Id<Cause>, CauseView> byId;
    for (const EndedBuild& failure : history.failures) {
        if (!confined || isWithin(state, confinement, failure.site)) {
            byId[failure.cause].builds.push_back(&failure);
        }
    }
    std::vector<CauseView> views;
    views.reserve(byId.size());
    for (auto& [id, view] : byId) {
        view.id = id;
        countSites(state, confinement, view);
        nameLine(readsLogs, view);
        const auto compared = history.successes.find(id);
        attribute(state, compared == history.successes.end() ? nullptr : &compared->second, view);
        // These would tell a confined token of other sites.
        if (const Cause* cause = state.find(id); cause && !confined) {
            view.isNew = cause->firstAt >= view.builds.front()->finishedAt;
            view.retry = cause->retry;
            view.failedTrial = cause->failedTrial;
        }
        views.push_back(std::move(view));
    }
    std::ranges::stable_sort(views, std::greater(), [](const CauseView& view) {
        return std::pair(view.failing, view.builds.size());
    });
    return views;
}

} // namespace headgate
