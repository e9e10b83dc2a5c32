#include "tests/support/web_world.h"

namespace headgate {

class ConvergenceTest : public QObject {
    Q_OBJECT

    static constexpr auto failed = Report::Kind::Failed;

    static std::string hash(int number) { return WebWorld::hash(number); }

private Q_SLOTS:

    void theEndOfAPinDeploysOnlyWhatIsStillWanted() {
        WebWorld world;
        world.deploy(1, 2);
        world.run(Rollback{"web", "main", {}, "bad"});
        world.settle();
        QCOMPARE(world.standing(), "1 rejected");
        QCOMPARE(world.run(WebWorld::push(2, 3)).delivery->verdict, Verdict::Held);
        QCOMPARE(world.standing(), "1 pinned");
        world.run(WebWorld::push(3, 1));
        world.settle();
        world.endThePin();
        world.settle();
        QCOMPARE(world.standing(), "1");
        QCOMPARE(std::ranges::count(world.started, hash(3), &Build::commit), 0);
    }

    void whatARollbackDisplacedComesBackWhenThePinEnds() {
        WebWorld world;
        world.deploy(1, 2);
        const BuildId stopped = world.run(WebWorld::push(2, 3)).builds.at(0);
        world.run(Rollback{"web", "main", world.started.at(0).id, "bad"});
        world.settle();
        QCOMPARE(world[stopped].state, BuildState::Cancelled);
        QCOMPARE(world.standing(), "1 pinned");
        VERIFY_HAS(
            world.run(EndControl{pinOf(world.state, *world.state.siteNamed("web"), "main")->id}).notes.at(0),
            "This deploys 0000003");
        world.settle();
        QCOMPARE(world.standing(), "3");
    }

    void aRetryOfAnOlderCommitNeverOutranksANewerOne() {
        for (const bool olderFirst : {true, false}) {
            WebWorld world;
            const std::array builds{world.deploy(1, 2, failed), world.deploy(2, 3, failed)};
            QCOMPARE(world.standing(), "1 failed");
            world.run(Pause{{}, "busy"});
            (void)world.attempt(Retry{{builds.at(olderFirst ? 0 : 1)}});
            (void)world.attempt(Retry{{builds.at(olderFirst ? 1 : 0)}});
            world.run(Resume{});
            world.settle();
            QCOMPARE(world.standing(), "3");
        }
    }

    void neitherAFailureNorACancellationIsRetriedUnasked() {
        WebWorld world;
        world.deploy(1, 2, failed);
        world.advance(24h);
        QCOMPARE(world.standing(), "1 failed");
        world.run(Cancel{world.run(WebWorld::push(2, 3)).builds});
        world.settle();
        world.restart();
        world.advance(24h);
        QCOMPARE(world.standing(), "1 cancelled");
        QCOMPARE(world.started.size(), 3U);
    }

    void aRequestWithNoCommitRebuildsTheLiveOneUnderAHold() {
        WebWorld world;
        world.run(AddSite{{.name = "canary"}});
        world.report(world.submit("canary", "main", hash(1)));
        world.run(StartRollout{
            .sites = {"canary", "web"}, .commit = hash(2), .maxFailures = 0, .reason = "release"});
        world.advance(1s);
        world.settle(failed);
        QCOMPARE(world.state.at(RolloutId{1}).state, RolloutState::Halted);
        const Receipt answer = world.run(Submit{"web", "main", "", Source::Api});
        VERIFY_HAS(answer.notes.at(0), "A rollout holds the site, so it builds 0000001");
        QCOMPARE(world.started.back().id, answer.builds.at(0));
        QCOMPARE(world.started.back().commit, hash(1));
    }

    void aRejectedCommitComesBackOnlyWhenItIsNamed() {
        WebWorld world;
        const BuildId bad = world.deploy(1, 2);
        world.run(RollbackFrom{"0000002", {}, "bad"});
        world.advance(1s);
        world.settle();
        QCOMPARE(world.standing(), "1 rejected");
        QVERIFY(world.state.all<Control>().empty());
        for (const Source source : {Source::Api, Source::Manual, Source::Domain, Source::Nightly}) {
            world.submit("web", "main", "", source);
            QCOMPARE(world.started.back().commit, hash(1));
            world.settle();
        }
        QVERIFY(!world.attempt(Retry{{bad}}) || world.state.inProgress().empty());
        QCOMPARE(world.standing(), "1 rejected");
        VERIFY_HAS(world.run(Submit{"web", "main", hash(2), Source::Manual}).notes.at(0), "no longer is");
        world.settle();
        QCOMPARE(world.standing(), "2");
    }

    void aRebuildThatWaitsForACommitHoldsNoSlot() {
        WebWorld world;
        world.set(LimitKey::siteCap("web"), 1);
        world.run(WebWorld::push(0, 2, "topic"));
        world.run(RollbackFrom{"0000002", {}, "bad"});
        world.settle();
        QCOMPARE(world.reasons(world.submit("web", "topic", "", Source::Domain)), "rejected");
        world.deploy(1, 3);
        QCOMPARE(world.standing(), "3");
    }

    void aRollbackFromACommitTakesEachSiteToItsOwnEarlierOne() {
        WebWorld world;
        for (const auto& [site, earlier] : {std::pair{"north", 5}, {"south", 6}, {"waiting", 7}}) {
            world.run(AddSite{{.name = site, .repository = "forge.test:otter/shop"}});
            world.report(world.submit(site, "main", hash(earlier)));
        }
        world.run(Pause{Scope::site("waiting"), "busy"});
        world.deploy(1, 2);
        const Receipt receipt = world.run(RollbackFrom{"0000002", {}, "bad"});
        VERIFY_HAS(receipt.summary, "Rejected 0000002 in 4 environments, and rollout 1 takes 3 back");
        world.run(Resume{Scope::site("waiting")});
        for (int i = 0; i < 5; ++i) {
            world.settle();
        }
        Strings live;
        for (const char* site : {"web", "north", "south", "waiting"}) {
            live.push_back(liveCommitOf(world.state, world.state.siteNamed(site)->id, "main"));
        }
        QCOMPARE(live, (Strings{hash(1), hash(5), hash(6), hash(7)}));
        world.deploy(2, 3);
        QCOMPARE(world.standing(), "3");
    }

    void aTagAndItsHashStandForEachOther() {
        for (const std::string& name : {std::string("v2"), hash(2)}) {
            WebWorld world;
            const BuildId build = world.submit("web", "main", "v2");
            world.run(
                Report{.build = build, .attempt = 1, .kind = Report::Kind::Succeeded, .commit = hash(2)});
            world.run(RollbackFrom{name, {}, "bad"});
            world.settle();
            QCOMPARE(world.standing(), "1 rejected");
        }
    }

    void aRollbackThatIsHeldOrHasFailedSaysSo() {
        WebWorld world;
        world.deploy(1, 2);
        world.run(Pause{Scope::site("web"), "incident"});
        world.run(RollbackFrom{hash(2), {}, "bad"});
        QCOMPARE(world.standing(), "2 paused");
        world.run(Resume{Scope::site("web")});
        world.settle(failed);
        VERIFY_HAS(whyBehind(world.state, world.environment(), world.now)->text,
                   "is rejected, and still live");
        VERIFY_HAS(refusalOf(world.attempt(SteerRollout{RolloutId{1}, RolloutAction::Retry})),
                   "revert it again");
        world.run(SteerRollout{RolloutId{1}, RolloutAction::Revert});
        world.settle();
        QCOMPARE(world.standing(), "1 rejected");
    }

    void twoPushesFromOneCommitLeaveDoubtSoTheHeadIsBuilt() {
        WebWorld world;
        world.deploy(1, 3);
        QCOMPARE(world[world.run(WebWorld::push(1, 2)).builds.at(0)].commit, "");
    }

    void aRenamedDefaultBranchIsHeldByAFreezeOfProduction() {
        WebWorld world({}, true);
        world.run(AddWindow{
            .name = "freeze", .from = "09:00", .until = "17:00", .productionOnly = true, .reason = "sale"});
        Look renamed = WebWorld::look({{"trunk", "", hash(2)}, {"main", hash(1), ""}});
        renamed.defaultBranch = "trunk";
        world.run(renamed);
        QCOMPARE(world.standing("trunk"), "0 window");
    }

    void aLookHeedsSkipMarkers() {
        WebWorld world({.previews = true}, true);
        const NewCommits notes{{"Notes [skip deploy]"}, {"Notes [skip deploy]"}};
        world.run(WebWorld::look({{"main", hash(1), hash(2), notes}}));
        QCOMPARE(world.standing(), "1 skipped");

        world.run(world.pull(3));
        world.settle();
        Push toItsBranch = WebWorld::push(3, 4, "fix");
        toItsBranch.commits = notes;
        world.run(toItsBranch);
        world.run(world.pull(4));
        QCOMPARE(world.standing("pr-7"), "3 skipped");
        QCOMPARE(world.started.size(), 2U);
    }

    void productionDecidesACommitsStatus() {
        WebWorld world({}, true);
        world.deploy(1, 2, failed);
        world.run(WebWorld::push(0, 2, "topic"));
        world.settle();
        QCOMPARE(world.standing("topic"), "2");
        QCOMPARE(world.record().all<CommitStatus>().rbegin()->second.text, "Failed (build 2)");
    }

    void twentyDeploymentsAreKeptWithTheirSubjects() {
        WebWorld world;
        for (int commit = 2; commit <= 100; ++commit) {
            Push push = WebWorld::push(commit - 1, commit);
            push.commits.head = {fmt::format("Step {}\n\nDetails", commit), "Ana", "javascript:alert(1)"};
            world.run(push);
            world.settle();
        }
        world.restart();
        const auto deployments = deploymentsOf(world.state, world.environment());
        QCOMPARE(deployments.size(), 20U);
        QCOMPARE(deployments.back().facts, (CommitFacts{"Step 81", "Ana", ""}));
        QVERIFY(world.state.all<KnownCommit>().size() < 70);
    }

    void aBuildOfTheHeadThatARollbackStopsShowsAsRejected() {
        WebWorld world({}, true);
        world.deploy(1, 2);
        world.submit("web", "main", "", Source::Api);
        world.run(RollbackFrom{WebWorld::hash(2), {}, "bad"});
        world.settle();
        QCOMPARE(world.standing(), "1 rejected");
    }
};

} // namespace headgate

HEADGATE_TEST(ConvergenceTest)
#include "convergence_test.moc"
