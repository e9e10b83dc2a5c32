#include "models/core/selection.h"

#include "models/core/context.h"
#include "models/core/text.h"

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

Result<BuildFilter> BuildFilter::of(const State& all, const std::optional<std::string>& site,
                                    std::string_view state, std::optional<Source> source) {
    BuildFilter filter{.source = source};
    if (site && !all.siteNamed(*site)) { // A removed site still has a past.
        HEADGATE_TRY(existingSite(all, *site));
    }
    filter.site = site ? std::optional(all.siteNamed(*site)->id) : std::nullopt;
    if (!state.empty()) {
        HEADGATE_TRY(filter.setState(state));
    }
    return filter;
}

Result<> BuildFilter::setState(std::string_view name) {
    static const std::map<std::string, Phase> phases{{"waiting", Phase::Waiting},
                                                     {"in-progress", Phase::InProgress},
                                                     {"in_progress", Phase::InProgress},
                                                     {"unfinished", Phase::Unfinished},
                                                     {"finished", Phase::Finished}};
    const std::string word = foldCase(name);
    state = parseEnum<BuildState>(word);
    if (!state && !phases.contains(word)) {
        return fail(Fault::Invalid,
                    "{} is not a state. Use pending, queued, tasked, processing, success, error, cancelled, "
                    "skipped, waiting, in-progress or finished.",
                    quote(name));
    }
    phase = state ? Phase::Any : phases.at(word);
    return {};
}

bool BuildFilter::matches(const State& all, const Build& build) const {
    if ((site && site != build.site) || (state && state != build.state) ||
        (source && source != build.source) || !inPhase(build, phase)) {
        return false;
    }
    const bool numeric =
        !text.empty() && (text.front() == '#' || (text.front() >= '0' && text.front() <= '9'));
    return containsFolded(build.branch, text) || build.commit.starts_with(text) ||
           containsFolded(all.at(build.site).name, text) ||
           (numeric &&
            std::to_string(build.id.value) == std::string_view(text).substr(text.front() == '#' ? 1 : 0));
}

bool BuildFilter::mayMatchFinished() const {
    return state ? !Build{.state = *state}.live() : phase == Phase::Any || phase == Phase::Finished;
}

} // namespace headgate
