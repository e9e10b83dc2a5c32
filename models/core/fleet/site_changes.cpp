#include "models/core/fleet/site_changes.h"

#include "models/core/base/text.h"
#include "models/core/commands/control_records.h"
#include "models/core/environments/live.h"
#include "models/core/scheduling/reasons.h"

namespace headgate {
namespace {

std::string valueInWords(const std::string& text) {
    return text.empty() ? "the default" : text;
}

std::string valueInWords(const std::vector<std::string>& list) {
    return list.empty() ? "none" : '[' + listed(list) + ']';
}

std::string valueInWords(bool on) {
    return on ? "on" : "off";
}

std::string valueInWords(Overlap overlap) {
    return std::string(nameOf(overlap));
}

template <class T>
std::string valueInWords(const std::optional<T>& value) {
    return value ? valueInWords(*value) : "the default";
}

} // namespace

std::string describeChanges(const Site& before, const Site& after) {
    std::vector<std::string> changes;
    const auto compare = [&](std::string_view name, auto field) {
        if (before.*field != after.*field) {
            changes.push_back(fmt::format("{} from {} to {}", name, valueInWords(before.*field),
                                          valueInWords(after.*field)));
        }
    };
    compare("the back end", &Site::backend);
    compare("the team", &Site::team);
    compare("the overlap", &Site::overlap);
    compare("the nightly branches", &Site::nightly);
    compare("the branches that build", &Site::branches);
    compare("the repository", &Site::repository);
    compare("its address", &Site::repositoryUrl);
    compare("following", &Site::follow);
    compare("pushes", &Site::pushes);
    compare("the production branch", &Site::production);
    compare("the standby branch", &Site::standby);
    compare("previews", &Site::previews);
    compare("the titles to preview", &Site::previewTitles);
    compare("the branches to tear down", &Site::teardown);
    compare("the skip markers", &Site::skipMarkers);
    return fmt::format("{}", fmt::join(changes, "; "));
}

/// What holds one build of a line holds the others, but for a window on production alone.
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

Result<> HoldsOfSite::checkStillInForce(bool confirmed) const {
    const auto after = holds();
    for (const auto& [control, build] : before_) {
        if (!confirmed && !after.contains({control, build})) {
            return fail(Fault::Conflict,
                        "That would free {}, which {} holds (control {}). If you mean to, confirm it "
                        "(--free-held).",
                        label(build), nounFor(context_.state().at(control)), control.value);
        }
    }
    return {};
}

} // namespace headgate
