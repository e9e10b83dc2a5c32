#include "models/core/cycle/cycle.h"
#include "models/support/zones.h"
#include "tests/support/fleet_world.h"

namespace headgate {

/// What one team does, or suffers, stays with that team.
class NeighboursTest : public QObject {
    Q_OBJECT

    static World twoTeams() {
        World world;
        for (const char* name : {"a1", "a2", "a3", "b1"}) {
            world.run(AddSite{{.name = name, .team = name[0] == 'a' ? "alpha" : "beta"}});
        }
        return world;
    }

private Q_SLOTS:

    void aNameThatIsUsedAgainInheritsNothing() {
        World world;
        world.run(AddSite{{.name = "shop", .team = "alpha"}});
        const BuildId old = world.submit("shop", "main", "aaa");
        world.report(old);
        world.run(RemoveSite{"shop"});
        world.run(AddSite{{.name = "shop", .team = "beta"}});
        const SiteId site = world.state.siteNamed("shop")->id;
        QVERIFY(site != world[old].site && environmentsOf(world.state, site).empty());
        QVERIFY(!world.attemptAs("beta", Rollback{"shop", "main", old, "why"}));
        QVERIFY(!world.attemptAs("beta", Retry{{old}}));
    }

    void aTokenSetsOnlyTheListedFields() {
        World world = twoTeams();
        for (const SiteFields& fields :
             {SiteFields{.name = "a1", .nightly = Strings{"gone"}},
              SiteFields{.name = "a1", .standby = "blue"}, SiteFields{.name = "a1", .freeHeld = true}}) {
            VERIFY_HAS(refusalOf(world.attemptAs("alpha", EditSite{fields})), "cannot set");
        }
        VERIFY_HAS(
            refusalOf(world.attemptAs("alpha", EditSite{{.name = "a1", .branches = Strings(100'000, "b")}})),
            "at most 1000");
        must(world.attemptAs("alpha", EditSite{{.name = "a1", .previews = true}}));
    }

    void aTokenCannotUseUpTheWindows() {
        World world = twoTeams();
        const auto add = [&](const std::string& team, int number) {
            return world.attemptAs(team, AddWindow{.name = team + std::to_string(number),
                                                   .from = "01:00",
                                                   .until = "02:00",
                                                   .scope = Scope::team(team),
                                                   .reason = "why"});
        };
        for (int number = 0; number < 20; ++number) {
            must(add("alpha", number));
        }
        VERIFY_HAS(refusalOf(add("alpha", 20)), "more than 20 windows");
        must(add("beta", 0));
    }

    void oneTeamsFailuresHaltOnlyItsOwnNightlies() {
        World world = twoTeams();
        for (const char* site : {"a1", "a2", "a3"}) {
            world.report(world.submit(site, "gone", "", Source::Nightly), Report::Kind::Failed,
                         "no such branch");
            world.advance(1min);
        }
        QCOMPARE(world.reasons(world.submit("a1", "main", "", Source::Nightly)), "halted");
        QVERIFY(world[world.submit("b1", "main", "", Source::Nightly)].inProgress());
    }

    void aTokenPromotesOnlyWithinItsTeamsTurns() {
        World world = twoTeams();
        world.set({LimitKind::GlobalCap}, 1);
        world.run(Pause{{}, "for now"});
        const BuildId earlier = world.submit("b1");
        const std::vector<BuildId> own = world.flood("a1", 100);
        must(world.attemptAs("alpha", MoveToFront{own}));
        world.advance(1s);
        must(world.attemptAs("alpha", MoveToFront{{own[50]}}));
        world.restart();
        world.buildsTake = 1s;
        world.run(Resume{});
        world.advance(2s);
        QCOMPARE(world.started.at(0).id, earlier);
        QCOMPARE(world.started.at(1).id, own[50]);
    }

    void aTokenEndsTheHoldOfItsOwnRollout() {
        World world = twoTeams();
        const RolloutId rollout =
            *must(world.attemptAs("alpha", StartRollout{.team = "alpha", .commit = "bbb", .reason = "why"}))
                 .rollout;
        world.report(world.started.at(0).id);
        must(world.attemptAs("alpha", SteerRollout{rollout, RolloutAction::Cancel, "why"}));
        const ControlId hold = world.state.all<Control>().begin()->first;
        VERIFY_HAS(refusalOf(world.attemptAs("beta", EndControl{hold})), "not in force");
        must(world.attemptAs("alpha", EndControl{hold}));
        QVERIFY(world.state.all<Control>().empty());
    }

    void startingARolloutLooksAtNoOtherSitesQueue() {
        World world = twoTeams();
        world.run(Pause{{}, "so that builds wait"});
        world.flood("a1", 3);
        world.flood("b1", 3);
        Cycle cycle(world.state, world.now, systemZoneOffset);
        QVERIFY(
            cycle.apply(StartRollout{.team = "alpha", .commit = "abc", .reason = "why"}, {.name = "ana"}));
        Strings revisited;
        cycle.draft().settleEach([&](SiteId site) { revisited.push_back(world.state.at(site).name); });
        QCOMPARE(revisited, Strings{"a1"});
    }

    void aBranchThatFailsEverywhereHaltsOnlyItself() {
        World world;
        for (int i = 0; i < 21; ++i) {
            world.run(AddSite{{.name = fmt::format("site-{}", i), .repository = "org/shop"}});
        }
        const auto push = [&](const std::string& branch) {
            return world
                .run(Push{.forge = "github", .repository = "org/shop", .branch = branch, .after = "abc"})
                .builds;
        };
        const auto spike = push("spike");
        while (!world.state.inProgress().empty()) {
            world.report(*world.state.inProgress().begin(), Report::Kind::Failed, "it does not compile");
        }
        QCOMPARE(world.reasons(spike.back()), "halted");
        world.buildsTake = 1s;
        const auto sound = push("main");
        world.advance(10min);
        QVERIFY(sound.size() == 21 && std::ranges::all_of(sound, [&](BuildId id) {
                    return world[id].state == BuildState::Success;
                }));
    }
};

} // namespace headgate

HEADGATE_TEST(NeighboursTest)
#include "neighbours_test.moc"
