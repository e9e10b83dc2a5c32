#include "tests/support/web_world.h"

namespace headgate {

class TeardownsTest : public QObject {
    Q_OBJECT

    static WebWorld withAPreview(bool followed = false, Report::Kind end = Report::Kind::Succeeded) {
        WebWorld world({.previews = true}, followed);
        world.run(world.pull(2));
        world.settle(end);
        return world;
    }

private Q_SLOTS:

    void aClosedPreviewGoesEvenIfPreviewsAreOffByNow() {
        WebWorld world = withAPreview();
        world.run(EditSite{{.name = "web", .previews = false}});
        world.run(world.pull(0));
        world.settle();
        QCOMPARE(world.startedSites(Action::Teardown), "web");
        QCOMPARE(world.standing("pr-7"), "gone");
        VERIFY_HAS(refusalOf(world.attempt(Submit{"web", "pr-7"})), "has been torn down");
    }

    void aLookFindsACloseWhoseDeliveryWasLost() {
        WebWorld world = withAPreview(true);
        world.run(WebWorld::look({}, {{world.pull(0).pullRequest->pull, WebWorld::hash(2)}}));
        world.settle();
        QCOMPARE(world.standing("pr-7"), "gone");
    }

    void afterARestoreAClosedPreviewWaitsForAnOperator() {
        WebWorld world = withAPreview(true);
        world.run(EndControl{world.restore()});
        world.run(WebWorld::look({}, {{world.pull(0).pullRequest->pull, WebWorld::hash(2)}}));
        world.advance(1h);
        QCOMPARE(world.standing("pr-7"), "2 leftover");
        world.run(TearDown{"web", "pr-7", "closed"});
        world.settle();
        QCOMPARE(world.standing("pr-7"), "gone");
    }

    void aReopeningWithinOneSecondAndANewTitleBringAPreviewUp() {
        WebWorld world({.previews = true, .previewTitles = "Preview: *"});
        QVERIFY(world.run(world.pull(2)).builds.empty());
        world.advance(1s);
        world.run(world.pull(2, "Preview: a fix"));
        world.settle();
        QCOMPARE(world.standing("pr-7"), "2");
        world.run(world.pull(0));
        Push reopened = world.pull(2, "Preview: a fix");
        reopened.pullRequest->reopened = true;
        world.run(reopened);
        world.settle();
        QCOMPARE(world.standing("pr-7"), "2");
        QCOMPARE(world.started.back().action, Action::Deploy);
    }

    void aFailedTeardownIsRetriedAndShownAndItsPreviewIsNot() {
        WebWorld world = withAPreview(false, Report::Kind::Failed);
        const BuildId preview = world.started.back().id;
        world.run(world.pull(0));
        world.settle(Report::Kind::Failed);
        (void)world.attempt(Retry{{preview}});
        QVERIFY(world.state.inProgress().empty());
        QCOMPARE(world.standing("pr-7"), "0 failed");
        for (const Duration backOff : {1min, 2min}) {
            QCOMPARE(world.troubles(), "");
            world.advance(backOff);
            world.settle(Report::Kind::Failed);
        }
        VERIFY_HAS(world.troubles(), "teardown");
        world.advance(4min);
        world.settle();
        QCOMPARE(world.standing("pr-7"), "gone");
        QCOMPARE(world.troubles(), "");
    }

    void aPullRequestThatNeverHadAPreviewHasNoTeardown() {
        WebWorld world({.previews = true});
        world.run(Pause{{}, "busy"});
        world.run(world.pull(2));
        world.advance(1s);
        world.run(world.pull(0));
        world.run(Resume{});
        QCOMPARE(world.started.size(), 1U);
    }

    void aPreviewLeavesARealBranchOfItsNameAlone() {
        WebWorld world({.previews = true});
        world.run(WebWorld::push(0, 5, "pr-7"));
        world.settle();
        VERIFY_HAS(world.run(world.pull(2)).summary, "a real branch has that name");
        world.advance(1s);
        world.run(world.pull(0));
        world.settle();
        QCOMPARE(world.standing("pr-7"), "5");
    }

    void aRejectionOutlastsATeardown() {
        WebWorld world = withAPreview();
        world.run(RollbackFrom{WebWorld::hash(2), {}, "it leaks"});
        world.run(world.pull(0));
        world.settle();
        QCOMPARE(world.standing("pr-7"), "gone");
        world.run(world.pull(2));
        world.settle();
        QCOMPARE(world.standing("pr-7"), "0 rejected");
    }

    void aDeployThatWasCancelledDuringATeardownStillShows() {
        WebWorld world = withAPreview();
        world.run(world.pull(0));
        world.advance(1s);
        world.run(Cancel{world.run(world.pull(3)).builds});
        world.settle();
        QCOMPARE(world.standing("pr-7"), "0 cancelled");
    }

    void aRemovedSiteNamesThePreviewsThatStayUp() {
        VERIFY_HAS(withAPreview().run(RemoveSite{"web", "moved"}).notes.at(0), "they stay up: pr-7");
    }

    void aPinGoesWithItsEnvironmentAndProductionNeverGoes() {
        WebWorld world = withAPreview();
        world.run(world.pull(3));
        world.settle();
        world.run(Rollback{"web", "pr-7", {}, "bad"});
        world.settle();
        world.run(world.pull(0));
        world.settle();
        QVERIFY(world.state.all<Control>().empty());
        VERIFY_HAS(refusalOf(world.attempt(TearDown{"web", "main", "why"})), "never torn down");
    }
};

} // namespace headgate

HEADGATE_TEST(TeardownsTest)
#include "teardowns_test.moc"
