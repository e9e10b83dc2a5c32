#include "models/core/insight/diagnosis.h"
#include "models/core/state/repositories.h"
#include "tests/support/fleet_world.h"

namespace headgate {

class RolloutsTest : public QObject {
    Q_OBJECT

    static bool always(const Build& /*build*/) { return true; }

    static bool oneInFive(const Build& build) { return build.commit == "bbb" && build.site.value % 5 == 0; }

private Q_SLOTS:

    void aGoodReleaseReachesAllInWavesThatBake() {
        FleetWorld world(50);
        const RolloutId id = world.rollOut("bbb");
        world.work(19s);
        QCOMPARE(world.sitesOn("bbb"), 1);
        QCOMPARE(world.state.at(id).state, RolloutState::Baking);
        world.restart();
        world.work(15s);
        QCOMPARE(world.sitesOn("bbb"), 5);
        world.work(2min);
        QCOMPARE(world.sitesOn("bbb"), 50);
        QCOMPARE(world.state.at(id).state, RolloutState::Done);
        QCOMPARE(world.busiest(Source::Rollout, 1s), 1);
        QVERIFY(world.state.all<Control>().empty());
    }

    void withoutARateItStaysWithinTheRedeployGate() {
        FleetWorld world(30);
        world.buildsTake = 1min;
        VERIFY_HAS(world.run(StartRollout{.app = "shop", .commit = "bbb", .reason = "r"}).notes.back(),
                   "behind the redeploy gate");
        QVERIFY(world.state.all<Build>().size() <= 5);
        world.advance(4h);
        QCOMPARE(world.sitesOn("bbb"), 30);
        QCOMPARE(world.busiest(Source::Rollout, 1h), 10);
    }

    void aBadReleaseReachesOneSiteAndNoPassSpreadsIt() {
        FleetWorld world(20);
        const RolloutId id = world.rollOut("bbb");
        world.work(1min, always);
        QCOMPARE(world.started.size(), 1U);
        QCOMPARE(world.state.at(id).state, RolloutState::Halted);
        VERIFY_HAS(diagnose(world.state, world.now).front().text,
                   "shop-0. It failed with: update 101 could not run");
        world.run(RunPass{Pass::Redeploy});
        world.run(Claim{"shop"});
        world.work(10s);
        QVERIFY(world.started.size() > 5);
        QCOMPARE(std::ranges::count(world.started, "aaa", &Build::commit), std::ssize(world.started) - 1);

        // A later rollout replaces it, takes the new instance too, and ends the hold.
        world.rollOut("ccc");
        QCOMPARE(world.state.at(id).state, RolloutState::Cancelled);
        world.work(2min);
        QCOMPARE(world.sitesOn("ccc"), 21);
        QVERIFY(world.state.all<Control>().empty());
    }

    void whereTheLiveCommitIsUnknownBulkWorkWaits() {
        FleetWorld world(5, std::nullopt);
        const RolloutId id = world.rollOut("bbb");
        world.work(5s, always);
        const BuildId redeploy = world.submit("shop-3", "main", "", Source::Redeploy);
        QCOMPARE(world.reasons(redeploy), "rollout");
        QCOMPARE(world.reasons(world.run(Claim{"shop"}).builds.front()), "rollout");
        VERIFY_HAS(world.run(RunPass{Pass::Redeploy}).run->left.back(), "Held for a rollout");
        world.run(EndControl{holdControlOf(world.state, id)->id});
        QVERIFY(world[redeploy].inProgress());
    }

    void aReleaseThatBreaksSomeHaltsInTheSecondWaveAndIsReverted() {
        FleetWorld world(200);
        const RolloutId id = world.rollOut("bbb");
        world.work(2min, oneInFive);
        QCOMPARE(world.state.at(id).why, "3 failed in wave 2, and 2 are allowed");
        VERIFY_HAS(diagnose(world.state, world.now).front().text, "All 3 failed with: update");
        world.submit("shop-1", "main", "ddd");
        world.run(Pause{Scope::site("shop-2"), "theirs"});
        world.run(SetLimit{LimitKey::gateRate(Gate::Redeploy), 0});
        world.run(SteerRollout{id, RolloutAction::Revert});
        world.work(10s);
        QCOMPARE(world.state.at(id).state, RolloutState::Reverted);
        QCOMPARE(world.live("shop-1") + world.live("shop-2"), "dddbbb");
        QCOMPARE(world.sitesOn("aaa"), 198);
        QCOMPARE(countTargets(world.state, id, TargetState::NotReverted), 2);
        QVERIFY(failingSites(world.state).empty());
        QVERIFY(holdControlOf(world.state, id));
    }

    void retryBuildsAgainAndResumeForgives() {
        FleetWorld world(10);
        const RolloutId id = world.rollOut("bbb");
        world.work(5s, always);
        world.run(SteerRollout{id, RolloutAction::Retry});
        world.work(5s, always);
        QCOMPARE(world.startedSites(), "shop-0 shop-0");
        // With no success in the first wave, it tries one more site, not the rest.
        world.run(SteerRollout{id, RolloutAction::Resume});
        world.work(10s);
        QCOMPARE(world.startedSites(), "shop-0 shop-0 shop-1");
        world.run(SteerRollout{id, RolloutAction::Pause});
        world.work(1min);
        QCOMPARE(world.sitesOn("bbb"), 1);
        world.run(SteerRollout{id, RolloutAction::Resume});
        world.work(1min);
        QCOMPARE(world.sitesOn("bbb"), 9);
        QCOMPARE(world.state.at(id).state, RolloutState::Done);
    }

    void theLeastPreciousGoFirstAndSomeArePassedOver() {
        FleetWorld world(4);
        world.run(
            ImportInstances{.rows = {{.name = "beta", .app = "shop", .beta = true},
                                     {.name = "spare", .app = "shop", .status = InstanceStatus::Unclaimed}}});
        world.run(Pause{Scope::site("shop-0"), "theirs"});
        const Receipt receipt = world.run(
            StartRollout{.app = "shop", .commit = "bbb", .waves = "1, 2, 100%", .bake = 5s, .reason = "r"});
        VERIFY_HAS(receipt.notes.at(3), "Last (1): shop-0. It is held by the pause of shop-0.");
        world.submit("shop-1", "main", "ddd");
        world.work(1min);
        QCOMPARE(world.startedSites(), "spare shop-1 beta shop-2 shop-3");
        QCOMPARE(world.live("shop-1"), "ddd");
    }

    void aHeadIsAskedOfTheForgeOnce() {
        FleetWorld world(3);
        VERIFY_HAS(world.run(StartRollout{.sites = {"shop-0"}, .reason = "r"}).notes.back(),
                   "later waves may get a later commit");
        world.work(5s);
        world.run(AnnounceForges{{{.name = "git", .kind = "git"}}});
        world.run(SaveApp{
            "shop", {.backend = "local", .repository = "org/shop"}, world.state.appNamed("shop")->policy});
        const RolloutId id = world.rollOut("");
        QVERIFY(world.state.inProgress().empty() && followedRepositories(world.state).contains("org/shop"));
        world.run(Look{"git", "org/shop", "", {{"main", "", "bbb"}}, 1});
        QCOMPARE(world.state.at(id).commit, "bbb");
        world.run(Look{"git", "org/shop", "", {{"main", "bbb", "ccc"}}});
        world.work(1min);
        QCOMPARE(world.sitesOn("bbb"), 3);
    }

    void aPushToTheFleetMeanwhileNeitherStallsItNorSlipsThrough() {
        for (const std::string pushed : {"bbbbbbbbbb", "ccc"}) {
            FleetWorld world(30);
            world.run(SaveApp{"shop",
                              {.backend = "local", .repository = "org/shop", .pushes = true},
                              world.state.appNamed("shop")->policy});
            world.run(Pause{{}, "for now"});
            const RolloutId id = world.rollOut("bbbbbbb");
            world.run(Push{.forge = "github",
                           .repository = "org/shop",
                           .branch = "main",
                           .before = "aaa",
                           .after = pushed});
            world.run(Resume{});
            world.work(2min);
            QCOMPARE(world.state.at(id).state, pushed == "ccc" ? RolloutState::Halted : RolloutState::Done);
            QCOMPARE(world.sitesOn("aaa"), pushed == "ccc" ? 30 : 0);
        }
    }

    void aNewInstanceJoinsTheLastWave() {
        FleetWorld world(3);
        world.rollOut("bbb");
        const std::string name = world.run(Claim{"shop"}).instance->name;
        world.work(5s);
        QCOMPARE(world.live(name), "aaa");
        world.work(1min);
        QCOMPARE(world.live(name), "bbb");
    }

    void badInputChangesNothing() {
        FleetWorld world(300);
        world.run(SaveApp{"empty"});
        const auto refusal = [&](StartRollout command) {
            command.reason = "r";
            return refusalOf(world.attempt(command));
        };
        for (const char* waves : {"10,5,100%", "10%,10%,100%", "50,10%,100%"}) {
            VERIFY_HAS(refusal({.app = "shop", .waves = waves}), "do not grow");
        }
        for (const char* waves : {"0,100%", "1,,100%", "1.5,100%", "200%", "one", "nan"}) {
            VERIFY_HAS(refusal({.app = "shop", .waves = waves}), "is not a wave");
        }
        VERIFY_HAS(refusal({.app = "shop", .waves = "1,50%"}), "reaches every site");
        VERIFY_HAS(refusal({}), "Choose the sites");
        VERIFY_HAS(refusal({.app = "empty"}), "no deployed site");
        VERIFY_HAS(refusal({.app = "shop"}), "over a day");
        QVERIFY(world.state.all<Rollout>().empty() && world.state.all<RolloutTarget>().empty());
        world.rollOut("bbb");
        VERIFY_HAS(refusal({.sites = {"shop-7"}}), "Rollout 1 (shop to bbb) is running, and covers shop-7");
        QCOMPARE(world.state.all<Rollout>().size(), 1U);
    }

    void oldRolloutsLeaveMemory() {
        FleetWorld world(2);
        world.rollOut("bbb");
        world.work(1min);
        world.advance(std::chrono::days(31));
        QVERIFY(world.state.all<Rollout>().empty() && world.state.all<RolloutTarget>().empty());
    }
};

} // namespace headgate

HEADGATE_TEST(RolloutsTest)
#include "rollouts_test.moc"
