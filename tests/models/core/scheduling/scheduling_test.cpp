#include "tests/support/world.h"

namespace headgate {

class SchedulingTest : public QObject {
    Q_OBJECT

    using enum BuildState;

private Q_SLOTS:

    void aQuietSiteStartsAtOnceBesideTenThousandPending() {
        World world({"noisy", "quiet"});
        world.flood("noisy", 10'002);
        QCOMPARE(world.state.load(), (Load{10'000, 0, 2}));
        QCOMPARE(world[world.submit("quiet")].state, Tasked);
    }

    void aFloodOfCommitsLeavesOneBuildABranchAndAQuietSiteIsNext() {
        World world({"a", "b", "others"});
        world.set(LimitKey::siteCap("others"), 10);
        const auto busy = world.flood("others", 10);
        for (int i = 0; i < 350; ++i) {
            world.submit("a", fmt::format("branch-{}", i % 7), fmt::format("c{}", i));
        }
        const BuildId quiet = world.submit("b");
        const auto& waiting = world.state.queue(world.state.siteNamed("a")->id).waiting();
        QCOMPARE(waiting.size(), 7U);
        int last = 343;
        for (const BuildId id : waiting) {
            QCOMPARE(world[id].commit, fmt::format("c{}", last++));
            QCOMPARE(world[id].requests, 50);
        }
        world.report(busy[0]);
        world.report(busy[1]);
        QCOMPARE(world[quiet].state, Tasked);
    }

    void aBranchBuildsOneCommitAtATime() {
        World world({"a"});
        world.set(LimitKey::siteCap("a"), 3);
        const BuildId first = world.submit("a", "main", "c1");
        const BuildId second = world.submit("a", "main", "c2");
        QCOMPARE(world.reasons(second), "branch_busy");
        world.report(first);
        QCOMPARE(world[second].state, Tasked);

        world.run(EditSite{{.name = "a", .parallelBranches = true}});
        QCOMPARE(world[world.submit("a", "main", "c3")].state, Tasked);
    }

    void aQueuedBuildWhoseBranchIsBusyGivesUpItsSlot() {
        World world({"a"});
        world.submit("a");
        const BuildId blocked = world.submit("a");
        QCOMPARE(world[blocked].state, Queued);
        QCOMPARE(world[world.submit("a", "other")].state, Tasked);
        QCOMPARE(world.reasons(blocked), "branch_busy site_cap");
    }

    void waitingNeverTimesOutAndABuildGetsItsWholeTime() {
        World world({"a"});
        world.run(Pause{{}, "maintenance", 2h});
        const BuildId id = world.submit("a");
        world.advance(2h);
        world.report(id, Report::Kind::Processing);
        world.advance(45min - 1s);
        QCOMPARE(world[id].stop, Stop::None);
        world.advance(1s);
        QCOMPARE(world[id].stop, Stop::Timeout);
    }

    void aSilentBuildKeepsItsSlotUntilItIsStoppedAndCannotTouchItsRetry() {
        World world({"a"});
        world.set(LimitKey::siteCap("a"), 1);
        const BuildId silent = world.submit("a");
        const BuildId next = world.submit("a", "other");
        world.report(silent, Report::Kind::Processing);
        world.advance(3h);
        QCOMPARE(world[next].state, Pending);
        world.report(silent, Report::Kind::Stopped);
        QCOMPARE(world[silent].state, Error);
        VERIFY_HAS(world[silent].message, "Timed out");
        world.report(next);
        const BuildId retry = world.run(Retry{{silent}}).builds.front();
        world.report(silent, Report::Kind::Succeeded);
        QCOMPARE(world[silent].state, Error);
        QCOMPARE(world[retry].state, Tasked);
    }

    void timeInThePlatformsOwnQueueDoesNotCount() {
        World world({"a"});
        const BuildId id = world.submit("a");
        for (int i = 0; i < 6; ++i) {
            world.advance(10min);
            world.report(id, Report::Kind::Queued);
        }
        QCOMPARE(world[id].stop, Stop::None);
        world.advance(15min);
        QCOMPARE(world[id].stop, Stop::Timeout);
    }

    void theOrderIsFrontThenInteractiveThenFewestInProgressThenLongestQueued() {
        World world({"busy", "bulk", "early", "late", "front"});
        world.submit("busy", "running");
        const auto pause = world.run(Pause{{}, "line up"});
        world.set({LimitKind::GlobalCap}, 2);
        world.submit("bulk", "main", {}, Source::Nightly);
        for (const char* site : {"busy", "early", "late"}) {
            world.advance(1s);
            world.submit(site);
        }
        world.run(MoveToFront{{world.submit("front")}});
        world.run(Undo{pause.undoable.front()});
        for (int i = 0; i < 4; ++i) {
            world.report(world.started.back().id);
        }
        QCOMPARE(world.startedSites(), "busy front early late busy bulk");
    }

    void aBuildMovedToTheFrontTakesTheNewestQueuedSlot() {
        World world({"a"});
        world.set({LimitKind::GlobalCap}, 0);
        const auto ids = world.flood("a", 4);
        world.run(MoveToFront{{ids[3]}});
        QCOMPARE((std::vector{world[ids[0]].state, world[ids[1]].state, world[ids[3]].state}),
                 (std::vector{Queued, Pending, Queued}));
        QCOMPARE(world.reasons(ids[3]), "global_cap");
    }

    void loweringACapKillsNothing() {
        World world({"a"});
        world.set({LimitKind::GlobalCap}, 3);
        world.set(LimitKey::siteCap("a"), 5);
        const auto ids = world.flood("a", 6);
        world.set(LimitKey::siteCap("a"), 1);
        QCOMPARE(world.state.load(), (Load{3, 0, 3}));
        world.report(ids[0]);
        world.report(ids[1]);
        QCOMPARE(world.state.load().inProgress, 1);
        world.report(ids[2]);
        QCOMPARE(world[ids[3]].state, Tasked);
    }

    void requestsCoalesceWithoutDisplacingAPushedCommit() {
        World world({"a"});
        world.set(LimitKey::siteCap("a"), 0);
        const BuildId id = world.submit("a", "main", {}, Source::Nightly);
        QCOMPARE(world.submit("a", "main", "pushed"), id);
        QCOMPARE(world.submit("a", "main", {}, Source::Redeploy), id);
        QCOMPARE(world[id].source, Source::Push);
        QCOMPARE(world[id].commit, "pushed");
        QCOMPARE(world[id].requests, 3);
    }

    void aRetryNeverPublishesAnOldCommit() {
        World world({"a"});
        const BuildId old = world.submit("a", "main", "c1");
        world.report(old, Report::Kind::Failed);
        world.report(world.submit("a", "main", "c2"));
        const Receipt receipt = world.run(Retry{{old}});
        QCOMPARE(world[receipt.builds.front()].state, Skipped);
        VERIFY_HAS(receipt.notes.front(), "a later build has succeeded");
    }

    void aRefusedHandOffKeepsItsPlaceAndTakesTheNewerCommit() {
        World world({"a"});
        const BuildId first = world.submit("a", "main", "c1");
        const BuildId newer = world.submit("a", "main", "c2");
        world.report(first, Report::Kind::PlatformTrouble, "429");
        QCOMPARE(world.reasons(first), "backend_unhealthy");
        QCOMPARE(world[newer].state, Skipped);
        world.advance(1s);
        QCOMPARE(world[first].state, Tasked);
        QCOMPARE(world[first].commit, "c2");
        world.run(Report{first, 1, Report::Kind::Failed}); // News of the first hand-off, late.
        QCOMPARE(world[first].state, Tasked);
    }

    void bulkWorkAgesSoThatNothingStarves() {
        World world({"bulk", "a", "b"});
        world.set({LimitKind::GlobalCap}, 1);
        world.buildsTake = 4min;
        world.flood("a", 20);
        world.flood("b", 20);
        const BuildId bulk = world.submit("bulk", "main", {}, Source::Nightly);
        world.advance(29min);
        QCOMPARE(world[bulk].state, Pending);
        world.advance(12min);
        QVERIFY(world[bulk].startedAt);
    }

    void lendingKeepsBuildersFreeAndYieldsToOverrides() {
        World world({"a", "b", "c"});
        world.set({LimitKind::KeepFree}, 2);
        world.set(LimitKey::siteCap("b"), 0);
        world.run(SetLimit{LimitKey::siteCap("c"), 1, 1h});
        world.flood("b", 5);
        world.flood("c", 5);
        world.flood("a", 20);
        QCOMPARE(world.state.load(Scope::site("a")).inProgress, 7);
        QCOMPARE(world.state.load().inProgress, 8);
    }

    void aMissingBackEndOrSchedulerIsAReasonAndFailsNothing() {
        World world({"a"});
        world.run(Announce{});
        const BuildId id = world.submit("a");
        world.advance(3h);
        QCOMPARE(world.reasons(id), "backend_missing");
        world.now += 1min;
        QCOMPARE(world.reasons(id), "no_scheduler");
    }

    void badInputNamesItsCauseAndChangesNothing() {
        World world({"a"});
        const std::size_t rows = world.record().snapshot().size();
        VERIFY_HAS(refusalOf(world.attempt(Submit{"nope", "main"})), "no site named \"nope\"");
        for (const char* branch : {"", "a..b", "a b", "-x", "x.lock", "a~1", "@", "a/.b", "a\nb", "\xff"}) {
            VERIFY_HAS(refusalOf(world.attempt(Submit{"a", branch})), "not a valid git branch name");
        }
        VERIFY_HAS(refusalOf(world.attempt(Submit{"a", "main", "--upload-pack=x"})), "is not a commit");
        VERIFY_HAS(refusalOf(world.attempt(SetLimit{{LimitKind::GlobalCap}, -1})), "from 0 to");
        VERIFY_HAS(refusalOf(world.attempt(AddSite{{.name = "A"}})), "already a site");
        VERIFY_HAS(
            refusalOf(world.attempt(Together{{Submit{"a", "main"}, AddSite{{.name = "b", .cap = -2}}}})),
            "out of range");
        QCOMPARE(world.record().snapshot().size(), rows);
        for (const char* branch : {"fix/#12+x@y", "機能/追加"}) {
            QCOMPARE(world[world.submit("A", branch)].branch, branch);
        }
    }
};

} // namespace headgate

HEADGATE_TEST(SchedulingTest)
#include "scheduling_test.moc"
