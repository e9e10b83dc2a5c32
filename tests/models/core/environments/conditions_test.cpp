#include "models/core/insight/approval_views.h"
#include "models/core/pushes/ci_results.h"
#include "tests/support/web_world.h"

namespace headgate {

class ConditionsTest : public QObject {
    Q_OBJECT

    /// The site gets its settings once the first commit is live.
    struct Gated : WebWorld {
        explicit Gated(SiteFields site, bool followed = false) : WebWorld({}, followed) {
            site.name = "web";
            run(EditSite{site});
        }

        void tell(int commit, CiState result, const std::string& name = "test") {
            Push news = push(0, commit);
            news.ci = {{name, result, std::chrono::floor<std::chrono::seconds>(now), 1}};
            run(news);
            settle();
        }

        void approve(int commit, const std::string& branch = "main") {
            run(Approve{"web", branch, hash(commit), "reviewed"});
            settle();
        }

        [[nodiscard]] std::string commitsStarted() const {
            std::vector<long> numbers;
            numbers.reserve(started.size());
            for (const Build& build : started) {
                numbers.push_back(std::strtol(shortCommit(build.commit).c_str(), nullptr, 10));
            }
            return fmt::format("{}", fmt::join(numbers, " "));
        }
    };

private Q_SLOTS:

    void theNewestGreenCommitGoesLiveWhilePushesOutrunTheirCi() {
        Gated world({.require = Strings{"Test", "lint"}});
        const BuildId waiting = world.run(Gated::push(1, 2)).builds.at(0);
        world.run(Gated::push(2, 3));
        world.run(Gated::push(3, 4));
        QCOMPARE(world.reasons(waiting), "ci");
        QCOMPARE(world[waiting].state, BuildState::Pending);

        world.tell(2, CiState::Green);
        QCOMPARE(world.standing(), "1 ci");
        world.tell(2, CiState::Green, "lint");
        QCOMPARE(world.standing(), "2 ci");
        world.tell(3, CiState::Red);
        world.tell(3, CiState::Green, "lint");
        world.tell(4, CiState::Pending);
        world.tell(4, CiState::Green, "lint");
        QCOMPARE(world.standing(), "2 ci");
        world.tell(4, CiState::Green);
        QCOMPARE(world.standing(), "4");
        world.tell(3, CiState::Green);
        QCOMPARE(world.commitsStarted(), "1 2 4");
        QVERIFY(world.state.all<Proposal>().empty());
    }

    void aLateWebhookDoesNotUndoANewerResult() {
        Gated world({.require = Strings{"test"}});
        world.run(Gated::push(1, 2));
        for (const auto& [state, ago] : {std::pair{CiState::Red, 1s}, {CiState::Green, 9s}}) {
            Push news = Gated::push(0, 2);
            news.ci = {{"test", state, world.now - ago, 1}};
            world.run(news);
        }
        QCOMPARE(world.standing(), "1 ci");
    }

    void anApprovalIsOfOneCommitAndANewerOneNeitherRidesOnItNorStarvesIt() {
        Gated world({.approval = true});
        world.run(Pause{{}, "test"});
        world.run(Gated::push(1, 2));
        world.approve(2);
        const BuildId waiting = world.run(Gated::push(2, 3)).builds.at(0);
        world.restart();
        world.run(Resume{});
        world.settle();
        QCOMPARE(world.standing(), "2 approval");
        QCOMPARE(approvalsOf(world.state, *world.state.siteNamed("web")).at(0).commit, Gated::hash(3));

        VERIFY_HAS(refusalOf(world.attempt(Approve{"web", "main", Gated::hash(9), "ok"})),
                   "has not been requested");
        VERIFY_HAS(refusalOf(world.attempt(Approve{"web", "main", "main", "ok"})), "seven digits");
        VERIFY_HAS(refusalOf(world.attempt(Approve{"web", "other", Gated::hash(3), "ok"})),
                   "needs no approval");
        QVERIFY(!world.attemptAs("parks", Approve{"web", "main", Gated::hash(3), "ok"}));
        world.run(StartNow{{waiting}, "emergency"});
        world.settle();
        QCOMPARE(world.standing(), "3");
    }

    void aWaitingBuildHoldsNoSlotAndOtherBranchesHaveNoConditions() {
        Gated world({.cap = 1, .approval = true});
        world.run(Gated::push(1, 2));
        QVERIFY(world[world.run(Gated::push(0, 3, "fix")).builds.at(0)].inProgress());
    }

    void noRequestWithoutACommitBuildsWhateverTheBuilderFinds() {
        Gated world({.approval = true});
        const Hook hook = *world.run(CreateHook{"web", "main", "hash"}).hook;
        const BuildId waiting = world.run(Gated::push(1, 2)).builds.at(0);
        world.submit("web", "main", "", Source::Api);
        world.submit("web", "main", "", Source::Nightly);
        world.settle();
        world.run(CallHook{hook.id, "hash"});
        world.settle();
        QVERIFY(world.started.size() > 1);
        QVERIFY(std::ranges::all_of(world.started,
                                    [](const Build& each) { return each.commit == Gated::hash(1); }));
        QCOMPARE(world.reasons(waiting), "approval");
    }

    void aRollbackNeedsNoConditions() {
        Gated world({.approval = true});
        world.run(Gated::push(1, 2));
        world.approve(2);
        world.run(Rollback{"web", "main", {}, "broken"});
        world.settle();
        QCOMPARE(world.environment().liveCommit(), Gated::hash(1));
    }

    void aCommitThatWasForcedOffItsBranchIsNotDeployed() {
        for (const bool contained : {true, false}) {
            Gated world({.require = Strings{"test"}}, true);
            world.run(Gated::push(1, 2));
            world.run(Gated::push(2, 3));
            world.tell(2, CiState::Green);
            QCOMPARE(world.commitsStarted(), "1");
            const auto questions = questionsForForges(world.state);
            const auto lineage = std::ranges::find(questions, Gated::hash(3), &CiQuestion::head);
            QVERIFY(lineage != questions.end());
            world.run(CommitTraced{lineage->key, lineage->commit, lineage->head, contained});
            QCOMPARE(world.commitsStarted(), contained ? "1 2" : "1");
        }
    }

    void whatABranchHasLeftForARejectedCommitCannotBeApproved() {
        Gated world({.approval = true});
        world.run(Gated::push(1, 2));
        world.approve(2);
        world.run(Rollback{"web", "main", {}, "broken"});
        world.settle();
        world.endThePin();
        world.run(Gated::push(2, 3));
        world.run(Gated::push(3, 2));
        VERIFY_HAS(refusalOf(world.attempt(Approve{"web", "main", Gated::hash(3), "ok"})),
                   "has not been requested");

        world.run(Gated::push(2, 4));
        world.run(Cancel{world.run(Gated::push(4, 5)).builds, "neither"});
        VERIFY_HAS(refusalOf(world.attempt(Approve{"web", "main", Gated::hash(4), "ok"})),
                   "Request that commit again");
        world.submit("web", "main", Gated::hash(4), Source::Manual);
        world.approve(4);
        QCOMPARE(world.environment().liveCommit(), Gated::hash(4));
    }

    void productionFollowsStagingAndACircleIsRefused() {
        Gated world({.after = "web:staging"});
        const BuildId waiting = world.run(Gated::push(1, 2)).builds.at(0);
        world.run(Gated::push(0, 2, "staging"));
        world.settle(Report::Kind::Failed);
        QCOMPARE(world.reasons(waiting), "after");
        world.submit("web", "staging", Gated::hash(2), Source::Manual);
        world.settle();
        QCOMPARE(world.standing(), "2");

        VERIFY_HAS(refusalOf(world.attempt(EditSite{{.name = "web", .after = "web"}})), "circle");
        VERIFY_HAS(refusalOf(world.attempt(EditSite{{.name = "web", .after = "nowhere"}})), "names no site");
        world.run(AddSite{{.name = "last", .after = "web"}});
        VERIFY_HAS(refusalOf(world.attempt(EditSite{{.name = "web", .after = "last"}})), "circle");
        world.run(RenameSite{"web", "www", "test"});
        QCOMPARE(world.state.siteNamed("last")->after, "www");
        QCOMPARE(world.state.siteNamed("www")->after, "www:staging");
    }

    void aTeamsTokenCannotChangeConditions() {
        Gated world({.team = "parks", .require = Strings{"test"}, .approval = true});
        QVERIFY(!world.attemptAs("parks", EditSite{{.name = "web", .approval = false}}));
        QVERIFY(!world.attemptAs("parks", EditSite{{.name = "web", .require = Strings{}}}));
        QVERIFY(!world.attemptAs("parks", EditSite{{.name = "web", .production = "other"}}));
        VERIFY_HAS(refusalOf(world.attempt(EditSite{{.name = "web", .require = Strings{"headgate/web"}}})),
                   "wait for itself");
    }

    void anHourWithoutAnyResultIsATrouble() {
        Gated world({.require = Strings{"test"}});
        world.run(Gated::push(1, 2));
        world.advance(59min);
        QCOMPARE(world.troubles(), "");
        world.advance(2min);
        QCOMPARE(world.troubles(), "no_ci");
        world.tell(2, CiState::Pending);
        QCOMPARE(world.troubles(), "");
    }

    void aRolloutPassesOverASiteUnlessItGivesTheApproval() {
        for (const bool approve : {false, true}) {
            Gated world({.approval = true});
            world.run(AddSite{{.name = "free"}});
            world.run(StartRollout{.sites = {"web", "free"},
                                   .commit = Gated::hash(2),
                                   .waves = "100%",
                                   .bake = 0s,
                                   .rate = 3600,
                                   .reason = "release",
                                   .approve = approve});
            for (int second = 0; second < 10; ++second) {
                world.settle();
            }
            QCOMPARE(world.environment().liveCommit(), Gated::hash(approve ? 2 : 1));
            QCOMPARE(liveCommitOf(world.state, world.state.siteNamed("free")->id, "main"), Gated::hash(2));
        }
    }

    void anApprovalBuildsOneCommitOfAFork() {
        Gated world({.previews = true}, true);
        const auto fork = [&](int commit) {
            Push event = world.pull(commit);
            event.pullRequest->pull.fromFork = true;
            world.run(event);
            world.settle();
        };
        fork(5);
        QCOMPARE(world.commitsStarted(), "1");
        VERIFY_HAS(refusalOf(world.attempt(Approve{"web", "pr-7", Gated::hash(4), "read"})), "Review that");
        world.approve(5, "pr-7");
        fork(6);
        (void)world.attempt(Submit{"web", "pr-7", "", Source::Api});
        world.settle();
        QCOMPARE(world.environment("pr-7").liveCommit(), Gated::hash(5));
        QVERIFY(std::ranges::all_of(world.started, [](const Build& each) {
            return !each.commit.empty() && each.commit != Gated::hash(6);
        }));
    }
};

} // namespace headgate

HEADGATE_TEST(ConditionsTest)
#include "conditions_test.moc"
