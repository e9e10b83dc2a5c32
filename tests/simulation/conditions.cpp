#include "tests/simulation/conditions.h"

#include "models/core/base/text.h"
#include "tests/checkers/safety.h"

#include <ranges>

namespace headgate {

namespace {

CiResult ciOf(const std::string& commit) {
    return {"test", std::stoi(commit.substr(0, 7), nullptr, 16) % 4 == 0 ? CiState::Red : CiState::Green,
            Time(1s), 1};
}

} // namespace

Command gatedSite(Dice& dice) {
    const int conditions = 1 + dice.below(7);
    return Together{{AnnounceDestinations{{{"all", {}}}},
                     AddSite{{.name = "gated",
                              .backend = "local",
                              .repository = SimulatedForge::repository,
                              .production = "main",
                              .url = "https://{branch}.gated.test",
                              .autoRollback = true,
                              .require = std::vector<std::string>(conditions % 2 == 1 ? 1 : 0, "test"),
                              .after = conditions / 2 % 2 == 1 ? "web-0:main" : "",
                              .approval = conditions >= 4}},
                     CreateHook{"gated", "main", "hash"}}};
}

Command endConditions() {
    return EditSite{{.name = "gated", .require = std::vector<std::string>(), .after = "", .approval = false}};
}

Command randomConditionCommand(Dice& dice, const Record& record, const SimulatedForge& forge) {
    const std::string commit =
        dice.chance(50) && forge.branches.contains("main") ? forge.headOf("main") : forge.recentCommit();
    switch (dice.below(12)) {
    case 0:
    case 1:
    case 2:
        return Push{.forge = "gitea",
                    .repository = SimulatedForge::repository,
                    .after = commit,
                    .ci = {{ciOf(commit)}}};
    case 3:
    case 4:
    case 5:
        return Approve{"gated", "main",
                       record.all<Proposal>().empty() || dice.chance(30)
                           ? commit
                           : record.all<Proposal>().rbegin()->second.commit,
                       "why not"};
    case 6:
        return CallHook{{1}, "hash"};
    case 7:
        return Submit{"gated", "main", "",
                      std::array{Source::Api, Source::Domain, Source::Nightly}.at(
                          static_cast<std::size_t>(dice.below(3)))};
    case 8:
    case 9:
        return Submit{dice.chance(60) ? "gated" : "web-0", "main", commit, Source::Api};
    case 10:
        return Rollback{"gated", "main", {}, "why not"};
    default:
        return StartRollout{.sites = {"gated", "web-1"},
                            .commit = commit,
                            .waves = "100%",
                            .rate = 3600,
                            .reason = "why not",
                            .approve = dice.chance(50)};
    }
}

Command answerTo(const CiQuestion& question, const SimulatedForge& forge) {
    if (question.head.empty()) {
        return CiLooked{question.key, question.commit, question.doubts, {ciOf(question.commit)}};
    }
    std::string next = question.head;
    while (!next.empty() && next != question.commit) {
        next = forge.commits.at(next).parent;
    }
    return CommitTraced{question.key, question.commit, question.head, !next.empty()};
}

void checkEvents(const Record& record) {
    std::map<BuildId, int> told;
    for (const EventBatch& batch : record.all<EventBatch>() | std::views::values) {
        for (const Event& event : batch.events) {
            told[event.build] += event.type == EventType::BuildFinished ? 1 : 0;
        }
    }
    for (const auto& [id, build] : record.all<Build>()) {
        if (told[id] != 1) {
            throw Violation(fmt::format("the end of {} was told {} times", label(id), told[id]));
        }
    }
}

} // namespace headgate
