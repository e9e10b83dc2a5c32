#include "models/core/commands/history_rows.h"

#include "models/core/base/names.h"

namespace headgate {

void HistoryRequest::add(const State& state, const Command& command) {
    std::visit(
        [&]<class Kind>(const Kind& kind) {
            if constexpr (requires { kind.builds; }) {
                std::ranges::copy_if(kind.builds, std::back_inserter(builds),
                                     [&](BuildId id) { return !state.find(id); });
                if (const auto filter = BuildFilter::of(state, kind.criteria, usualTargetsOf<Kind>);
                    kind.criteria.given() && filter && filter->mayMatchFinished()) {
                    filters.push_back(*filter);
                }
            } else if constexpr (std::is_same_v<Kind, Once>) {
                answerKeys.push_back(kind.key);
                add(state, kind.what);
            } else if constexpr (std::is_same_v<Kind, Submit>) {
                if (!kind.key.empty()) {
                    requestKeys.push_back(kind.key);
                }
            } else if constexpr (std::is_same_v<Kind, Push>) {
                if (const Site* site = state.siteNamed(kind.repository); site && checkBranch(kind.branch)) {
                    branches.emplace(site->id, kind.branch);
                }
            } else if constexpr (std::is_same_v<Kind, OutsideDeployments>) {
                std::ranges::transform(kind.deployments, std::back_inserter(references),
                                       &OutsideDeployments::Deployment::reference);
            } else if constexpr (std::is_same_v<Kind, Undo>) {
                entries.push_back(kind.entry);
            } else if constexpr (std::is_same_v<Kind, Together>) {
                for (const Command& part : kind.commands) {
                    add(state, part);
                }
            }
        },
        command.kind());
}

} // namespace headgate
