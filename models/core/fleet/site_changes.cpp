#include "models/core/fleet/site_changes.h"

#include "models/core/base/text.h"
#include "models/core/commands/control_records.h"
#include "models/core/environments/live.h"
#include "models/core/fleet/stored_fields.h"
#include "models/core/scheduling/reasons.h"

namespace headgate {

std::vector<std::string> describeEdit(const Site& before, const Site& after) {
    std::vector<std::string> phrases = describeChanges(before, after);
    noteChange(phrases, "the repository's address", before.repositoryUrl, after.repositoryUrl);
    return phrases;
}

/// A sample is enough, because what holds one build of a line holds the others. Only a window for production
/// branches tells them apart.
std::vector<BuildId> HoldsOfSite::sampleOfWaiting() const {
    const State& state = context_.state();
    const SiteQueue& queue = state.queue(site_);
    std::vector<BuildId> builds;
    if (queue.waiting().empty() || state.all<Control>().empty()) {
        return builds;
    }
    for (const SharedSet<QueuePosition>& line : queue.lines()) {
        if (!line.empty()) {
            builds.push_back(line.begin()->id);
        }
    }
    if (const auto production = queue.waitingOn(productionBranchOf(state, state.at(site_)), Action::Deploy)) {
        builds.push_back(*production);
    }
    return builds;
}

std::set<std::pair<ControlId, BuildId>> HoldsOfSite::holds() const {
    std::set<std::pair<ControlId, BuildId>> found;
    for (const BuildId id : sample_) {
        for (const Reason& reason : reasonsFor(context_.state(), context_.state().at(id), context_.now())) {
            if (reason.control && traitsOf(reason.code).pause) {
                found.emplace(*reason.control, id);
            }
        }
    }
    return found;
}

std::optional<std::string> HoldsOfSite::freed() const {
    const auto after = holds();
    for (const auto& [control, build] : before_) {
        if (!after.contains({control, build})) {
            return fmt::format("would free {}, which {} holds (control {}).", label(build),
                               nounFor(context_.state().at(control)), control.value);
        }
    }
    return std::nullopt;
}

Result<> HoldsOfSite::checkStillInForce(bool confirmed) const {
    if (const auto what = confirmed ? std::nullopt : freed()) {
        return fail(Fault::Conflict, "That {} If you mean to, confirm it (--free-held).", *what);
    }
    return {};
}

} // namespace headgate
