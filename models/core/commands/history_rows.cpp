#include "models/core/commands/history_rows.h"

#include "models/core/base/names.h"
#include "models/core/base/text.h"

namespace headgate {

void HistoryRequest::add(const State& state, const Command& command) {
    const auto name = [&](const std::string& site) {
        if (!state.siteNamed(site) && checkSiteName(site)) {
            siteNames.push_back(foldCase(site));
        }
    };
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
                for (const OutsideDeployments::Deployment& deployment : kind.deployments) {
                    references.push_back(deployment.reference);
                    name(deployment.site);
                }
            } else if constexpr (std::is_same_v<Kind, AddSite>) {
                name(kind.site.name);
            } else if constexpr (std::is_same_v<Kind, ImportSites>) {
                std::ranges::for_each(kind.rows, name, [](const auto& row) { return row.site.name; });
            } else if constexpr (std::is_same_v<Kind, ImportInstances>) {
                std::ranges::for_each(kind.rows, name, &ImportInstances::Row::name);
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
