#include "models/core/insight/shared_traits.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/environments/inputs.h"
#include "models/core/environments/live.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

class TraitSearch {
public:
    TraitSearch(const State& state, const std::vector<const EndedBuild*>& failures,
                const std::vector<EndedBuild>& successes)
        : state_(state), failures_(failures), successes_(successes) {}

    std::vector<SharedTrait> run() {
        findVariable();
        findCommit();
        if (state_.all<Backend>().size() > 1) {
            find(
                SharedKind::Backend, [](const EndedBuild& build) { return build.backend; },
                [](const std::string& name) { return "The back end " + name; });
        }
        if (state_.teams().size() > 1) {
            find(
                SharedKind::Team,
                [&](const EndedBuild& build) {
                    return state_.find(build.site) ? state_.teamOf(build.site).name : "";
                },
                [](const std::string& name) { return "The team " + name; });
        }
        std::ranges::stable_sort(found_, {}, &SharedTrait::successes);
        return found_;
    }

private:
    /// `valueOf` gives an empty text for a build that has no value of this kind.
    void find(SharedKind kind, const auto& valueOf, const auto& describeValue) {
        std::map<std::string, std::size_t> counts;
        for (const EndedBuild* failure : failures_) {
            ++counts[valueOf(*failure)];
        }
        const auto& [value, count] =
            *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
        if (value.empty() || 10 * count < 9 * failures_.size()) {
            return;
        }
        const auto alike = static_cast<std::size_t>(std::ranges::count(successes_, value, valueOf));
        if (4 * alike <= successes_.size()) {
            found_.push_back({kind, value, describeValue(value), alike});
        }
    }

    /// A commit that had been deployed there before is not to blame.
    [[nodiscard]] bool hadWorked(const EndedBuild& build) const {
        const Environment* environment = environmentOf(state_, build.site, build.branch);
        return environment &&
               std::ranges::any_of(environment->deployments, [&](const Deployment& deployment) {
                   return deployment.at < failures_.front()->startedAt &&
                          isSameCommit(deployment.commit.str(), build.commit);
               });
    }

    void findCommit() {
        find(
            SharedKind::Commit,
            [&](const EndedBuild& build) { return hadWorked(build) ? "" : shortCommit(build.commit, ""); },
            [&](const std::string& commit) {
                return "The commit " + describeCommit(state_, failures_.back()->site, commit);
            });
    }

    /// Returns the variable that was set last before the build, if that was within a day before the first
    /// failure.
    [[nodiscard]] const Variable* latestChangeFor(const EndedBuild& build) const {
        const Variable* latest = nullptr;
        if (const Site* site = state_.find(build.site)) {
            for (const Variable* variable : variablesFor(state_, *site, build.branch)) {
                if (variable->setAt <= build.startedAt &&
                    variable->setAt > failures_.front()->startedAt - 24h &&
                    (!latest || variable->setAt >= latest->setAt)) {
                    latest = variable;
                }
            }
        }
        return latest;
    }

    void findVariable() {
        if (!state_.all<Variable>().empty()) {
            find(
                SharedKind::Variable,
                [&](const EndedBuild& build) {
                    const Variable* changed = latestChangeFor(build);
                    return changed ? changed->name : "";
                },
                [&](const std::string& name) {
                    const Variable* changed = latestChangeFor(*failures_.back());
                    return fmt::format("The change of the variable {}{}", name,
                                       changed && changed->name == name ? ", by " + changed->setBy : "");
                });
        }
        // A variable that was removed has left no name. What is live shows that the inputs were others.
        const auto hadOtherInputs = [&](const EndedBuild* build) {
            const Environment* environment = environmentOf(state_, build->site, build->branch);
            return environment && environment->liveBuild() && environment->liveInputs != build->inputs;
        };
        if (found_.empty() && std::ranges::all_of(failures_, hadOtherInputs) &&
            std::ranges::count(successes_, failures_.back()->inputs, &EndedBuild::inputs) == 0) {
            found_.push_back(
                {SharedKind::Variable, "", "A change of their variables since their last good deploy"});
        }
    }

    const State& state_;
    const std::vector<const EndedBuild*>& failures_;
    const std::vector<EndedBuild>& successes_;
    std::vector<SharedTrait> found_;
};

} // namespace

std::vector<SharedTrait> sharedTraitsOf(const State& state, const std::vector<const EndedBuild*>& failures,
                                        const std::vector<EndedBuild>& successes) {
    return TraitSearch(state, failures, successes).run();
}

} // namespace headgate
