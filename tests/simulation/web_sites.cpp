#include "tests/simulation/web_sites.h"

namespace headgate {

namespace {

using Names = std::vector<std::string>;

std::string anyWebSite(Dice& dice) {
    return fmt::format("web-{}", dice.chance(50) ? 0 : dice.below(3));
}

Command anyEdit(Dice& dice) {
    return EditSite{
        {.name = fmt::format("web-{}", 1 + dice.below(2)),
         .previews = dice.chance(60),
         .teardown = dice.chance(50) ? Names{"*"} : Names{},
         .team = dice.chance(70) ? "red" : "blue",
         .overlap = dice.chance(50) ? std::nullopt : std::optional(static_cast<Overlap>(dice.below(3))),
         .freeHeld = true}};
}

} // namespace

Command webSites() {
    Together all{{SetLimit{{LimitKind::GlobalCap}, 4},
                  AnnounceForges{{{.name = "forge", .kind = "gitea", .takesStatuses = true}}}}};
    for (int i = 0; i < 3; ++i) {
        all.commands.emplace_back(AddSite{{.name = fmt::format("web-{}", i),
                                           .backend = "local",
                                           .repository = SimulatedForge::repository,
                                           .previews = i < 2,
                                           .teardown = i == 0 ? Names{"feature-*"} : Names{},
                                           .team = i > 0 ? "red" : "",
                                           .url = "https://{branch}.{site}.test",
                                           .autoRollback = i != 1}});
    }
    return all;
}

Command randomReleaseCommand(Dice& dice, const Record& record, const SimulatedForge& forge) {
    const std::string site = anyWebSite(dice);
    const std::string other = fmt::format("{}-{}", dice.chance(50) ? "pr" : "feature", 1 + dice.below(2));
    const std::string branch = dice.chance(75) ? forge.defaultBranch : other;
    const Scope scope = std::array{Scope::all(), Scope::site(site), Scope::team("red")}.at(
        static_cast<std::size_t>(dice.below(3)));
    const std::vector builds{recentId<Build>(dice, record, 16)};
    switch (dice.below(24)) {
    case 0:
    case 1:
    case 2:
        return Rollback{site, branch, dice.chance(30) ? std::optional(builds.front()) : std::nullopt,
                        "why not"};
    case 3:
        return RollbackFrom{forge.recentCommit(), dice.chance(70) ? Scope::all() : scope, "why not"};
    case 4:
    case 5:
        return EndControl{.control = recentId<Control>(dice, record, 4), .tearDown = true};
    case 6:
        return Cancel{builds};
    case 7:
        return StartNow{builds, "why not"};
    case 8:
        return Pause{scope, "why not", 1s + 1s * dice.below(40)};
    case 9:
        return anyWindow(dice, record, scope);
    case 10:
        return StartRollout{.sites = {"web-0", "web-1", "web-2"},
                            .commit = dice.chance(80) ? forge.recentCommit() : "",
                            .waves = "1,100%",
                            .bake = 1s * dice.below(15),
                            .maxFailures = 0,
                            .rate = 3600,
                            .reason = "why not"};
    case 11:
        return SteerRollout{recentId<Rollout>(dice, record, 2),
                            static_cast<RolloutAction>(dice.below(allOf<RolloutAction>().size()))};
    case 12:
        return anyEdit(dice);
    case 13:
        return Submit{site, branch, forge.recentCommit(), Source::Api};
    case 14:
        return dice.chance(30) ? Command(TearDown{site, other, "why not"}) : RemoveWindow{"w0"};
    case 15:
    case 16:
    case 17:
        return Submit{site, branch, "",
                      std::array{Source::Api, Source::Domain, Source::Nightly}.at(
                          static_cast<std::size_t>(dice.below(3)))};
    default:
        return Retry{builds};
    }
}

} // namespace headgate
