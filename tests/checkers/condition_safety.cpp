#include "tests/checkers/condition_safety.h"

#include "models/core/base/text.h"
#include "tests/checkers/safety.h"

#include <ranges>

namespace headgate {

namespace {

template <class Row>
bool anyRow(const Record& record, const auto& holds) {
    return std::ranges::any_of(record.all<Row>() | std::views::values, holds);
}

bool goesBackOrRebuilds(const Record& record, const Site& site, const Build& build) {
    return build.source == Source::Rollback || build.source == Source::Revert ||
           anyRow<Environment>(record,
                               [&](const Environment& each) {
                                   return each.site == site.id && each.name == build.branch &&
                                          !build.commit.empty() && each.liveCommit() == build.commit;
                               }) ||
           anyRow<Control>(record, [&](const Control& control) {
               return control.as<effect::Pin>() && control.scope.name == site.name &&
                      control.get<effect::Pin>().commit == build.commit;
           });
}

} // namespace

void checkConditions(const Record& record, const Build& build) {
    const Site& site = record.all<Site>().at(build.site);
    if (!site.setsConditions() || build.branch != site.production || build.action != Action::Deploy ||
        build.forced || goesBackOrRebuilds(record, site, build)) {
        return;
    }
    const bool green =
        site.require.empty() || anyRow<KnownCommit>(record, [&](const KnownCommit& each) {
            return each.hash == build.commit && !each.ci.empty() && each.ci.front().state == CiState::Green;
        });
    const bool approved = !site.approval || anyRow<AuditEntry>(record, [&](const AuditEntry& each) {
        return each.action == "approve" && each.summary.starts_with("Approved " + build.commit.substr(0, 7));
    }) || anyRow<Rollout>(record, [&](const Rollout& each) {
        return each.approved && each.commit == build.commit;
    });
    const bool proven = site.after.empty() || anyRow<Build>(record, [&](const Build& each) {
                            return record.all<Site>().at(each.site).name + ':' + each.branch == site.after &&
                                   (each.state == BuildState::Success || each.wrongCommit) &&
                                   (each.commit == build.commit || each.builtCommit == build.commit ||
                                    each.headAtStart == build.commit);
                        });
    if (build.commit.empty() || !green || !approved || !proven) {
        throw Violation(fmt::format("{} deploys \"{:.7}\", which does not meet its conditions",
                                    label(build.id), build.commit));
    }
}

} // namespace headgate
