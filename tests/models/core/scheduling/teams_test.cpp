#include "models/core/insight/diagnosis.h"
#include "tests/support/world.h"

namespace headgate {

class TeamsTest : public QObject {
    Q_OBJECT

    static World crowded() {
        World world({"quiet"});
        world.set({LimitKind::GlobalCap}, 4);
        for (int i = 0; i < 20; ++i) {
            world.run(AddSite{{.name = fmt::format("Parks/{}", i)}});
            world.flood(fmt::format("Parks/{}", i), 2);
        }
        return world;
    }

private Q_SLOTS:

    void aTeamIsSetOrFollowsFromTheAppOrTheName() {
        World world({"Parks/web", "alone"});
        world.run(SaveApp{"Shop"});
        world.run(ImportInstances{
            .rows = {{.name = "x/1", .app = "Shop"}, {.name = "x/2", .app = "Shop", .team = "Parks"}}});
        const auto teams = [&] {
            Strings names;
            for (const auto& [id, site] : world.state.all<Site>()) {
                names.push_back(world.state.teamOf(id).name);
            }
            return names;
        };
        QCOMPARE(teams(), (Strings{"parks", "alone", "shop", "parks"}));
        world.set({LimitKind::DerivedTeams}, 0);
        world.restart();
        QCOMPARE(teams(), (Strings{"parks/web", "alone", "x/1", "parks"}));
        VERIFY_HAS(refusalOf(world.attempt(Pause{Scope::team("shop"), "why"})), "no team named");
    }

    void whatHoldsMoreThanALoweredCapIsSaidToBeOverIt() {
        World world({"parks/web", "parks/shop"});
        const BuildId waiting = world.flood("parks/web", 3).back();
        const auto reasons = [&] {
            std::string all;
            for (const Reason& reason : reasonsFor(world.state, world.state.at(waiting), world.now)) {
                all += reason.text + '\n';
            }
            return all;
        };
        VERIFY_HAS(reasons(), "Site at its cap, 2 of 2");
        world.set(LimitKey::siteCap("parks/web"), 1);
        world.set(LimitKey::teamCap("parks"), 1);
        world.set(LimitKey::backendCap("local"), 1);
        VERIFY_HAS(reasons(), "Site over its cap, 2 of 1");
        VERIFY_HAS(reasons(), "Team parks over its cap, 2 of 1");
        VERIFY_HAS(reasons(), "Back end local over its cap, 2 of 1");
    }

    void theTeamWithTheFewestInProgressGoesFirst() {
        World world = crowded();
        const auto quiet = world.flood("quiet", 2);
        world.report(world.started[0].id);
        world.report(world.started[1].id);
        QVERIFY(world[quiet[0]].inProgress() && world[quiet[1]].inProgress());
    }

    void aFloodingTeamIsNamedAndCapped() {
        World world = crowded();
        const Diagnosis flood = diagnose(world.state, world.now).back();
        QVERIFY(flood.ofTeam);
        VERIFY_HAS(flood.text, "Team parks holds 4 of 4 builders and has 36 builds waiting");
        world.run(SetLimit{LimitKey::teamCap("PARKS"), 1, 10min, "why"});
        world.report(world.started[0].id);
        QCOMPARE(world.reasons(BuildId{40}), "team_cap");
        QVERIFY(world[world.submit("quiet")].inProgress());
        world.report(world.started.back().id);
        world.advance(10min);
        QCOMPARE(world.state.load(Scope::team("parks")).inProgress, 4);
    }

    void aTeamIsPausedAndItsBuildsCancelledAsOne() {
        World world = crowded();
        world.run(Pause{Scope::team("parks"), "why"});
        const BuildId quiet = world.submit("quiet");
        world.run(Cancel{.criteria = {.team = "parks"}});
        QCOMPARE(world.state.load().waiting(), 1);
        const BuildId held = world.submit("Parks/19");
        world.report(world.started[0].id);
        world.report(world.started[1].id);
        QVERIFY(world[quiet].inProgress());
        QCOMPARE(world.reasons(held), "paused");
        world.run(EditSite{{.name = "Parks/19", .team = "other", .freeHeld = true}});
        QVERIFY(world[held].inProgress());
    }

    void productionGoesFirstButNotTwiceRunning() {
        World world;
        world.run(AddSite{{.name = "a", .cap = 1, .production = "main"}});
        world.flood("a", 3);
        Strings order;
        for (int i = 1; i <= 4; ++i) {
            world.submit("a", "main", fmt::format("c{}", i));
            world.report(world.started.back().id);
            order.push_back(world.started.back().branch);
        }
        QCOMPARE(order, (Strings{"main", "b1", "main", "b2"}));
    }

    void aBuildStartsThoughADraftThatWasTakenBackGaveItsIdToAnotherSite() {
        World world({"parks/a", "parks/b", "other"});
        world.set({LimitKind::GlobalCap}, 1);
        const BuildId first = world.submit("other");
        {
            Cycle lost(world.state, world.now, nullptr);
            must(lost.apply(Submit{"parks/b", "main"}, {"ana"}));
            lost.settle(world.duties);
        }
        const BuildId second = world.submit("parks/a");
        world.report(first);
        QVERIFY(world[second].inProgress());
    }
};

} // namespace headgate

HEADGATE_TEST(TeamsTest)
#include "teams_test.moc"
