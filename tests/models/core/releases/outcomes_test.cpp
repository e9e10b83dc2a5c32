#include "models/core/base/commits.h"
#include "models/core/insight/diagnosis.h"
#include "models/core/scheduling/timeouts.h"
#include "tests/support/fleet_world.h"

namespace headgate {

class OutcomesTest : public QObject {
    Q_OBJECT

    static BuildId deploy(World& world, const std::string& commit,
                          Report::Kind end = Report::Kind::Succeeded) {
        const BuildId id = world.submit("a", "main", commit);
        world.report(id, end);
        return id;
    }

    static const Environment& main(const World& world) { return *environmentOf(world.state, {1}, "main"); }

private Q_SLOTS:

    void theLiveCommitIsWhatWasReportedOrElseRequested() {
        World world({"a"});
        const BuildId first = deploy(world, "aaa");
        deploy(world, "aaa");
        deploy(world, "bbb", Report::Kind::Failed);
        QCOMPARE(main(world).liveCommit() + main(world).results, "aaassf");
        QCOMPARE(main(world).liveBuild(), first);
        QVERIFY(isFailing(world.state, world.state.at(SiteId{1})));
        world.run(Report{
            .build = world.submit("a"), .attempt = 1, .kind = Report::Kind::Succeeded, .commit = "ccc"});
        QCOMPARE(main(world).liveCommit(), "ccc");
        QVERIFY(failingSites(world.state).empty());
        deploy(world, "v2");
        QCOMPARE(main(world).liveCommit(), "");
    }

    void aFollowedHeadCountsOnlyIfItDidNotMove() {
        World world;
        world.run(AnnounceForges{{{.name = "git", .kind = "git"}}});
        world.run(AddSite{{.name = "a", .repository = "org/a"}});
        world.run(Look{"git", "org/a", "", {{"main", "", "aaa"}}});
        deploy(world, "");
        QCOMPARE(main(world).liveCommit(), "aaa");
        const BuildId overtaken = world.submit("a");
        world.run(Look{"git", "org/a", "", {{"main", "aaa", "bbb"}}});
        world.report(overtaken);
        QCOMPARE(main(world).liveCommit(), "");
    }

    void aSiteKeepsItsLatestBranchesAndItsProduction() {
        World world({"a"});
        deploy(world, "aaa");
        world.buildsTake = 1s;
        world.flood("a", 230);
        world.advance(5min);
        QCOMPARE(environmentsOf(world.state, {1}).size(), Environment::mostOfASite);
        QVERIFY(environmentOf(world.state, {1}, "main") && !environmentOf(world.state, {1}, "b0"));
        world.run(RemoveSite{"a"});
        QVERIFY(world.state.all<Environment>().empty());
    }

    void aDomainRequestLeavesTheCommitThatWaits() {
        World world({"a"});
        world.run(Pause{{}, "for now"});
        const BuildId id = world.submit("a", "main", "aaa", Source::Manual);
        QCOMPARE(world.submit("a", "main", "", Source::Domain), id);
        QCOMPARE(world[id].commit, "aaa");
        QCOMPARE(world.run(Submit{"a", "main"}).notes,
                 Strings{"It was to build aaa, and now builds the branch's head."});
    }

    void aRollbackHoldsAgainstNightliesAndPushes() {
        World world({"a"});
        world.run(EditSite{{.name = "a", .nightly = Strings{"main"}}});
        deploy(world, "aaa");
        const BuildId running = world.submit("a", "main", "bad1");
        const BuildId waiting = world.submit("a", "main", "bad2");
        const BuildId back = world.run(Rollback{"a", "main", {}, "it is bad"}).builds.front();
        QCOMPARE(world[running].stop, Stop::Cancel);
        world.submit("a", "main", "", Source::Domain);
        world.report(running, Report::Kind::Stopped);
        world.report(back);
        QCOMPARE(main(world).liveCommit(), "aaa");

        world.restart();
        world.buildsTake = 1min;
        world.run(RunPass{Pass::Nightly});
        QCOMPARE(world.submit("a", "main", "bad3"), waiting);
        world.advance(25h);
        QCOMPARE(world.started.back().source, Source::Nightly);
        QCOMPARE(main(world).liveCommit(), "aaa");
        QCOMPARE(world.reasons(waiting) + ' ' + world.troubles(), "pinned old_pin");
        QCOMPARE(world.state.load().queued, 0);

        VERIFY_HAS(world.run(StartNow{{world.submit("a", "main", "f1f")}, "hotfix"}).notes.back(),
                   "now pinned to f1f");
        const BuildId later = world.submit("a", "main", "f2f");
        world.advance(5min);
        QCOMPARE(main(world).liveCommit(), "f1f");
        world.run(EndControl{world.state.all<Control>().begin()->first});
        QVERIFY(world[later].inProgress());
    }

    void aRollbackThatBuildsAnotherCommitHasFailed() {
        World world({"a"});
        const BuildId good = deploy(world, "aaa");
        deploy(world, "bad");
        world.run(Pause{{}, "for now"});
        const Receipt receipt = world.run(Rollback{"a", "main", good, "it is bad"});
        VERIFY_HAS(receipt.notes.front(), "Start now overrules that");
        world.run(Resume{});
        world.run(Report{
            .build = receipt.builds.front(), .attempt = 1, .kind = Report::Kind::Succeeded, .commit = "bad"});
        QCOMPARE(world[receipt.builds.front()].state, BuildState::Error);
        VERIFY_HAS(diagnose(world.state, world.now).front().text,
                   "The rollback of a · main to aaa has failed");
    }

    void aRollbackNeverPinsTheReleaseThatItWasMeantToRemove() {
        using enum Report::Kind;
        const std::vector<std::tuple<std::string, Source, Report::Kind, bool>> sequels{
            {"bad", Source::Manual, Failed, true},   {"bad", Source::Push, Succeeded, true},
            {"", Source::Nightly, Processing, true}, {"", Source::Nightly, Failed, true},
            {"f1f", Source::Push, Failed, false},    {"f1f", Source::Push, Processing, false}};
        for (const auto& [commit, source, end, plain] : sequels) {
            World world({"a"});
            deploy(world, "aaa");
            deploy(world, "bad");
            const BuildId sequel = world.submit("a", "main", commit, source);
            world.report(sequel, Processing);
            world.report(sequel, end);
            const auto receipt = world.attempt(Rollback{"a", "main", {}, "r"});
            if (plain) {
                QCOMPARE(must(receipt).views.front().build.commit, "aaa");
            } else {
                VERIFY_HAS(refusalOf(receipt), "To go back to aaa: headgate rollback a main --to 1");
            }
        }
    }

    void aRollbackPassesOverWhatWasRolledBackFrom() {
        World world({"a"});
        deploy(world, "aaa");
        deploy(world, "bbb");
        deploy(world, "bad");
        const Receipt first = world.run(Rollback{"a", "main", {}, "r"});
        world.report(first.builds.front());
        world.run(EndControl{world.state.all<Control>().begin()->first});
        QCOMPARE(world.run(Rollback{"a", "main", {}, "r"}).views.front().build.commit, "aaa");
    }

    void aRollbackSaysThatTheEarlierCommitIsRejected() {
        World world({"a"});
        deploy(world, "aaa");
        deploy(world, "bad");
        world.report(world.run(Rollback{"a", "main", {}, "r"}).builds.front());
        world.run(EndControl{world.state.all<Control>().begin()->first});
        VERIFY_HAS(refusalOf(world.attempt(Rollback{"a", "main", {}, "r"})), "before is rejected");
    }

    void aSiteThatAwaitsItsRevertIsNoSuccess() {
        FleetWorld world(3);
        const RolloutId rollout = world.rollOut("bbb");
        world.work(2min);
        world.run(Pause{{}, "incident"});
        world.run(SteerRollout{rollout, RolloutAction::Revert, "bad"});
        const RolloutView view = viewOf(world.state, world.state.at(rollout), world.now);
        QCOMPARE(view.standing, "Reverting: 0 put back, 3 to go");
        QCOMPARE(inWords(view.rollout, TargetState::Succeeded), "to go back");
    }

    void aRevertNamesTheBuildsThatStillBringTheRelease() {
        FleetWorld world(3);
        const RolloutId rollout = world.rollOut("bbb");
        const BuildId running = *world.state.inProgress().begin();
        VERIFY_HAS(listed(world.run(SteerRollout{rollout, RolloutAction::Revert, "bad"}).notes),
                   "Still building the release: " + label(running));
        world.run(Cancel{.builds = {running}, .reason = "bad"});
        world.report(running, Report::Kind::Stopped);
        world.work(2min);
        QCOMPARE(countTargets(world.state, rollout, TargetState::Reverted), 1);
    }

    void aShortTagIsNoHashsPrefix() {
        QVERIFY(isSameCommit("abc1234", "abc1234def") && !isSameCommit("1", "12") &&
                !isSameCommit("abc", "abc1234"));
        World world({"a"});
        const BuildId first = deploy(world, "1");
        deploy(world, "12");
        QCOMPARE(main(world).liveCommit(), "12");
        world.report(world.run(Rollback{"a", "main", first, "r"}).builds.front());
        QCOMPARE(world.reasons(world.submit("a", "main", "15")), "pinned");
    }

    void aRevertUnderAPauseSaysWhatHoldsItAndWhomItPassesOver() {
        FleetWorld world(3);
        const RolloutId rollout = world.rollOut("bbb");
        world.work(2min);
        world.report(world.submit("shop-1", "main", "ccc"));
        world.run(Pause{{}, "incident"});
        const std::string notes =
            listed(world.run(SteerRollout{rollout, RolloutAction::Revert, "bad"}).notes);
        VERIFY_HAS(notes, "Passed over (1): shop-1");
        VERIFY_HAS(notes, "It is held on 2 sites");
        VERIFY_HAS(notes, "--now");
    }

    void aRollbackNeedsAKnownGoodCommit() {
        World world({"a", "b"});
        VERIFY_HAS(refusalOf(world.attempt(Rollback{"a", "main", {}, "r"})), "nothing to go back to");
        const BuildId unknown = deploy(world, "");
        const BuildId failed = deploy(world, "bbb", Report::Kind::Failed);
        const BuildId good = deploy(world, "ccc");
        VERIFY_HAS(refusalOf(world.attempt(Rollback{"a", "main", {}, "r"})), "is not known");
        VERIFY_HAS(refusalOf(world.attempt(Rollback{"a", "main", unknown, "r"})), "is not known");
        VERIFY_HAS(refusalOf(world.attempt(Rollback{"a", "main", failed, "r"})), "never succeeded");
        VERIFY_HAS(refusalOf(world.attempt(Rollback{"b", "main", good, "r"})), "is not a deploy of b");
        QVERIFY(world.state.all<Control>().empty() && world.state.all<Build>().empty());
    }

    void aDrainOfFailingRedeploysHaltsItsAppAlone() {
        FleetWorld world(134);
        world.duties.alerts = true;
        world.run(SaveApp{"blog", {.redeployDays = 7}});
        world.run(
            ImportInstances{.rows = {{.name = "blog-1", .app = "blog"}, {.name = "blog-2", .app = "blog"}}});
        world.run(SetLimit{LimitKey::gateRate(Gate::Redeploy), 20});
        world.run(DrainBacklog{Scope::gate(Gate::Redeploy), 60, "catching up"});
        world.work(5min, [](const Build& build) { return build.site.value <= 134; });
        QVERIFY(failingSites(world.state).size() <= 8);
        QVERIFY(world.instance("blog-1").lastDeployedAt && world.instance("blog-2").lastDeployedAt);
        VERIFY_HAS(diagnose(world.state, world.now).front().text,
                   "The halt of the redeploys of shop is in force, as 3 in a row failed: shop-0, shop-1, "
                   "shop-2. All 3 failed with: update");
        QVERIFY(world.audited("alert") > 0 && world.audited("drained") == 0);
        VERIFY_HAS(world.reasons(world.state.all<Build>().begin()->first), "halted");
        world.run(Resume{Scope::gate(Gate::Redeploy)});
        QVERIFY(!world.state.inProgress().empty());
    }

    void branchesThatWereFailingHaltNothing() {
        World world({"a", "b", "c", "d"});
        const auto failAll = [&](Source source) {
            for (const char* site : {"a", "b", "c", "d"}) {
                world.report(world.submit(site, "main", "", source), Report::Kind::Failed, "no space left");
            }
        };
        failAll(Source::Push);
        VERIFY_HAS(diagnose(world.state, world.now).front().text,
                   "4 of the last 4 builds on back end local failed");
        World paused = world;
        paused.run(Pause{Scope::backend("local"), "it fails"});
        VERIFY_HAS(diagnose(paused.state, paused.now).at(0).text, "on back end local (paused) failed");
        world.advance(2h);
        failAll(Source::Nightly);
        QVERIFY(world.state.all<Control>().empty());
        QCOMPARE(world.troubles(), "failures");
        VERIFY_HAS(diagnose(world.state, world.now).front().text, "4 sites still fail by cause 1");
    }

    void nightliesAndBulkPushesHaltToo() {
        FleetWorld world(30);
        const AppPolicy before = world.state.appNamed("shop")->policy;
        world.run(SaveApp{"shop", {.backend = "local", .repository = "org/shop", .pushes = true}, before});
        world.run(Push{
            .forge = "github", .repository = "org/shop", .branch = "main", .before = "aaa", .after = "bbb"});
        world.flood("shop-29", 20, Source::Nightly);
        world.work(1min, [](const Build&) { return true; });
        QCOMPARE(world.state.halts().size(), 2U);
        QVERIFY(world.started.size() < 16);
        world.rollOut("ccc");
        world.work(2min);
        QCOMPARE(world.sitesOn("ccc"), 30);
        QCOMPARE(world.state.halts().size(), 1U);
    }

    void aLostBuildIsTriedOnceMoreWhereTheBackEndSaysSo() {
        World world({"a"});
        const auto lose = [&](BuildId id) {
            world.run(Report{.build = id, .attempt = 1, .kind = Report::Kind::Failed, .lost = true});
        };
        lose(world.submit("a", "other"));
        QVERIFY(world.state.all<Build>().empty());
        world.run(Announce{.backends = {{.name = "local", .kind = "command", .retriesLost = true}}});
        deploy(world, "aaa", Report::Kind::Failed);
        const BuildId first = world.submit("a", "main", "bbb");
        lose(first);
        QCOMPARE(world.started.back().retryOf, first);
        lose(world.started.back().id);
        QCOMPARE(main(world).results, "fcf");
        QVERIFY(world.state.all<Build>().empty());
    }

    void aSiteHasItsOwnTimeOut() {
        World world({"a", "b"});
        world.set({LimitKind::BuildTimeout, Scope::site("a")}, 120);
        world.run(RenameSite{"a", "slow"});
        const std::array builds{world.submit("slow"), world.submit("b")};
        for (const BuildId id : builds) {
            world.report(id, Report::Kind::Processing);
        }
        world.advance(119min);
        QVERIFY(world[builds[0]].stop == Stop::None && world[builds[1]].stop == Stop::Timeout);
    }

    void retiringAnAppListsItsInstancesAndDestroysNone() {
        FleetWorld world(2);
        world.run(
            ImportInstances{.rows = {{.name = "spare", .app = "shop", .status = InstanceStatus::Unclaimed}}});
        world.run(Pause{{}, "for now"});
        world.duties.passes = true;
        world.advance(1min);
        const Receipt receipt = world.run(RetireApp{"shop"});
        QCOMPARE(receipt.notes.at(0) + "; " + receipt.notes.at(1),
                 "Still there, unclaimed (1): spare; Still there, claimed (2): shop-0, shop-1");
        world.run(Resume{});
        world.advance(2h);
        QVERIFY(world.started.empty());
        VERIFY_HAS(refusalOf(world.attempt(Claim{"shop"})), "has been retired");
    }
};

} // namespace headgate

HEADGATE_TEST(OutcomesTest)
#include "models/core/insight/release_views.h"

#include "outcomes_test.moc"
