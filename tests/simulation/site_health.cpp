#include "tests/simulation/site_health.h"

#include "tests/checkers/safety.h"

namespace headgate {

bool SiteHealth::isBroken(const std::string& commit) {
    return commit.size() > 6 && (commit[6] == '4' || commit[6] == '9' || commit[6] == 'e');
}

Observed SiteHealth::look(Dice& dice, const Record& record, const Running& running, Time now) const {
    Observed observed;
    for (const auto& [id, assessment] : record.all<Assessment>()) {
        if (!assessment.looks() || assessment.dueAt > now || !dice.chance(80)) {
            continue;
        }
        Observed::Look& result = observed.looks.emplace_back(Observed::Look{id, assessment.round});
        const bool ofPeers = (assessment.stage == Stage::Peers || assessment.stage == Stage::Outage) &&
                             !assessment.peers.empty();
        for (const Id<Environment> seen : ofPeers ? assessment.peers : std::vector{assessment.environment}) {
            const Environment& environment = record.all<Environment>().at(seen);
            const auto runs = running.find({environment.site, environment.name});
            const bool fails = outage || (runs != running.end() && isBroken(runs->second));
            result.findings.push_back({!ofPeers && dice.chance(4) ? Finding::Kind::NoData
                                       : fails                    ? Finding::Kind::Failed
                                                                  : Finding::Kind::Passed,
                                       "Seen."});
        }
    }
    return observed;
}

void SiteHealth::checkVerdicts(const Record& record) {
    for (const auto& [id, assessment] : record.all<Assessment>()) {
        if (assessment.build == BuildId{}) {
            continue;
        }
        const Environment& environment = record.all<Environment>().at(assessment.environment);
        const auto insist = [&, &judged = assessment](bool holds, const char* what) {
            if (!holds) {
                throw Violation(fmt::format("{:.7}, which {} deployed, {}", judged.commit.str(),
                                            label(judged.build), what));
            }
        };
        // What the checks saw may have been the work of another build.
        const bool disturbed =
            std::ranges::any_of(record.all<Build>(), [&, own = assessment.build](const auto& entry) {
                const Build& other = entry.second;
                return other.site == environment.site && other.branch == environment.name &&
                       other.id != own &&
                       (other.action == Action::Teardown ||
                        (other.startedAt && other.order > record.all<Build>().at(own).order));
            });
        const bool bad = assessment.verdict == CheckVerdict::Bad;
        insist(!bad || isBroken(assessment.commit) || assessment.peers.empty(), "was blamed for an outage");
        insist(assessment.verdict != CheckVerdict::Good || !isBroken(assessment.commit) || disturbed,
               "was called good");
        const bool stays = bad && environment.live() && environment.liveBuild() == assessment.build &&
                           environment.verdict() == CheckVerdict::Bad;
        const bool hasAWayBack = environment.deployments.size() > 1 && environment.rejected.size() == 1 &&
                                 !environment.deployments[1].commit.empty();
        const bool triedToGoBack =
            std::ranges::any_of(record.all<Request>(), [&, since = assessment.build](const auto& entry) {
                const Build& build = record.all<Build>().at(entry.second.build);
                return entry.second.source == Source::Rollback && build.id > since &&
                       build.site == environment.site && build.branch == environment.name;
            });
        insist(!stays || !hasAWayBack || triedToGoBack || assessment.rebuilt ||
                   traitsOf(assessment.source).goesBack || disturbed ||
                   !record.all<Site>().at(environment.site).autoRollback,
               "is bad, and was not rolled back");
    }
}

} // namespace headgate
