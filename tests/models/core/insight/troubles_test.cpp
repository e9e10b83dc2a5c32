#include "models/core/environments/causes.h"
#include "models/core/insight/handover.h"
#include "models/core/insight/release_figures.h"
#include "models/core/insight/troubles.h"
#include "models/simulation/forecast.h"
#include "tests/support/world.h"

namespace headgate {

class TroublesTest : public QObject {
    Q_OBJECT

    /// The sites s0 and so on, with alerts.
    struct Scene : World {
        explicit Scene(int sites) {
            Together all{{SetLimit{{LimitKind::GlobalCap}, 5000}}};
            for (int i = 0; i < sites; ++i) {
                all.commands.emplace_back(AddSite{{.name = fmt::format("s{}", i)}});
            }
            run(all);
            duties.alerts = true;
        }

        BuildId deploy(int site, const std::string& commit, const std::string& error = {},
                       Duration takes = 0s) {
            const BuildId id = submit(fmt::format("s{}", site), "main", commit);
            report(id, Report::Kind::Processing);
            advance(takes);
            report(id, error.empty() ? Report::Kind::Succeeded : Report::Kind::Failed, error);
            return id;
        }

        /// Three sites succeed for each that fails, so the back end as a whole is well.
        Id<Cause> failAmongSuccesses(int sites) {
            Id<Cause> cause;
            for (int i = 0; i < sites; ++i) {
                cause = (*this)[deploy(i, "bbb", fmt::format("no space left on /disk/{}", i))].cause;
                for (int other = 0; other < 3; ++other) {
                    deploy(sites, fmt::format("c{}{}", i, other));
                }
            }
            return cause;
        }

        void endAll(Report::Kind kind) {
            Together ends;
            for (const BuildId id : state.inProgress()) {
                ends.commands.emplace_back(
                    Report{id, state.at(id).attempt, kind, "no space left on /disk/7"});
            }
            run(ends);
        }

        [[nodiscard]] TroubleView worst() const { return troublesOf(state, now).at(0); }
    };

private Q_SLOTS:

    void anAlertLastsWhileItsSitesFail() {
        Scene world(7);
        const Id<Cause> cause = world.failAmongSuccesses(6);
        world.advance(30h);
        VERIFY_HAS(world.worst().text, fmt::format("6 sites still fail by cause {}", cause.value));
        world.restart();
        for (int i = 0; i < 5; ++i) {
            world.deploy(i, "ddd");
        }
        world.advance(10min);
        VERIFY_HAS(world.worst().text, "1 site still fails");
        QCOMPARE(std::pair(world.audited("alert"), world.audited("alert-over")), std::pair(1, 0));
        world.deploy(5, "ddd");
        world.advance(10min);
        QCOMPARE(world.audited("alert-over"), 1);
    }

    void theAlertOfABackEndGoesOnAsThatOfItsCause() {
        Scene world(6);
        for (int i = 0; i < 6; ++i) {
            world.deploy(i, "bbb", "no space left");
        }
        VERIFY_HAS(world.worst().text, "on back end local failed");
        world.advance(3h);
        VERIFY_HAS(world.worst().text, "6 sites still fail");
        QCOMPARE(std::pair(world.audited("alert"), world.audited("alert-over")), std::pair(1, 0));
    }

    void sitesThatFailAlikeOverWeeksAreNoTrouble() {
        Scene world(6);
        world.duties.alerts = false;
        for (int i = 0; i < 6; ++i) {
            world.deploy(i, "bbb", "missing script: build");
            world.advance(25h);
        }
        QCOMPARE(world.troubles(), "");
    }

    void theRestAreRetriedOnlyIfTheFirstSucceeds() {
        Scene world(6);
        const Id<Cause> cause = world.failAmongSuccesses(5);
        const BuildId first = world.run(RetryCause{cause, true}).builds.at(0);
        VERIFY_HAS(refusalOf(world.attempt(RetryCause{cause, true})), "retried first already");
        world.run(ContinueRetry{cause});
        QCOMPARE(world.state.inProgress().size(), 1U);
        world.endAll(Report::Kind::Failed);
        world.run(ContinueRetry{cause});
        QCOMPARE(world.state.inProgress().size(), 0U);
        QCOMPARE(world.state.at(cause).failedTrial, first);

        world.run(RetryCause{cause, true, "The disk is larger"}, "ben");
        world.restart();
        world.deploy(0, "eee");
        world.endAll(Report::Kind::Succeeded);
        QCOMPARE(world.run(ContinueRetry{cause}, "scheduler").builds.size(), 3U);
        QCOMPARE(world.record().all<AuditEntry>().rbegin()->second.actor, "ben");
        world.endAll(Report::Kind::Succeeded);
        QVERIFY(failingBy(world.state, cause).empty() && world.state.releases().beingRetried.empty());
        VERIFY_HAS(refusalOf(world.attempt(RetryCause{cause})), "Nothing is left to retry");
    }

    void aPausedSiteIsNotTheOneThatGoesFirst() {
        Scene world(5);
        const Id<Cause> cause = world.failAmongSuccesses(4);
        world.run(Pause{Scope::site("s3"), "later"});
        QVERIFY(world[world.run(RetryCause{cause, true}).builds.at(0)].inProgress());
    }

    void aLargeCauseIsRetriedInParts() {
        Scene world(1200);
        world.duties.alerts = false;
        Together pushes;
        for (int i = 0; i < 1200; ++i) {
            pushes.commands.emplace_back(Submit{fmt::format("s{}", i), "main", "bbb"});
        }
        world.run(pushes);
        world.endAll(Report::Kind::Failed);
        const Id<Cause> cause = world[{1}].cause;
        QCOMPARE(world.run(RetryCause{cause}).builds.size(), 1000U);
        world.endAll(Report::Kind::Failed);
        QCOMPARE(world.run(ContinueRetry{cause}).builds.size(), 200U);
        QVERIFY(world.state.releases().beingRetried.empty());
    }

    void manySlowDeploysAreATroubleUntilTheyAreUsualAgain() {
        Scene world(5);
        const auto round = [&](const std::string& commit, Duration takes) {
            BuildId last;
            for (int i = 0; i < 5; ++i) {
                last = world.deploy(i, commit, {}, takes);
            }
            return last;
        };
        round("aaa", 1min);
        QVERIFY(!wasSlow(world[round("bbb", 110s)]));
        QCOMPARE(world.troubles(), "");
        for (const char* commit : {"ccc", "ddd", "eee"}) {
            QVERIFY(wasSlow(world[round(commit, 4min)]));
            QCOMPARE(world.troubles(), "slow");
        }
        round("fff", 1min);
        round("111", 1min);
        QCOMPARE(world.troubles(), "");
    }

    void oneSlowSiteIsNoTroubleOfItsBackEnd() {
        Scene world(1);
        world.deploy(0, "aaa", {}, 1min);
        for (const char* commit : {"bbb", "ccc", "ddd", "eee", "fff"}) {
            world.deploy(0, commit, {}, 4min);
        }
        QCOMPARE(world.troubles(), "");
    }

    void aSnoozedTroubleAlertsAgainIfItLasts() {
        Scene world(5);
        world.failAmongSuccesses(4);
        world.run(Pause{Scope::site("s4"), "later"});
        world.advance(2h);
        const Id<Alert> id = world.worst().alert->id;
        world.run(TakeTrouble{id}, "ben");
        world.run(SnoozeTrouble{id, 1h, "The disk is ordered"});
        QCOMPARE(world.worst().trouble, Trouble::OldPause);
        QCOMPARE(troublesOf(world.state, world.now).back().care,
                 "Taken by ben. Snoozed by ana, 1 h left: The disk is ordered");
        world.advance(59min);
        QCOMPARE(world.audited("alert"), 2);
        world.advance(2min);
        QCOMPARE(world.audited("alert"), 3);
        QCOMPARE(world.worst().alert->id, id);
        VERIFY_HAS(refusalOf(world.attempt(SnoozeTrouble{{99}, 1h, "why"})), "There is no trouble 99");
    }

    void aHandoverSaysWhoBlockedASiteAndWhatLapses() {
        Scene world(2);
        world.run(SetLimit{.key = LimitKey::siteCap("s0"), .value = 0, .reason = "It *mines* <coins>"},
                  "ben");
        world.run(Pause{Scope::site("s1"), "soon", 2h});
        world.run(Pause{Scope::site("s1"), "late", 40h});
        const std::string text = Handover::of(world.state, world.now, 12h, {}).markdown("production");
        VERIFY_HAS(
            text,
            R"(- The cap of s0 is 0, which blocks all its builds (ben, 2026-03-01 10:00 UTC): It \*mines\* \<coins\>)");
        QCOMPARE(text.substr(text.find("## Lapses")),
                 "## Lapses or begins soon\n\n- The pause of s1 ends (ana, 2026-03-01 12:00 UTC): soon\n");
    }

    void aRollbackCountsAsABadReleaseAndItsRecovery() {
        Scene world(1);
        world.deploy(0, "aaa");
        world.deploy(0, "bbb");
        world.advance(7min);
        world.run(Rollback{.site = "s0", .branch = "main", .reason = "bad"});
        world.endAll(Report::Kind::Succeeded);
        const ReleaseFigures figures = ReleaseFigures::of(world.state, World::epoch, world.now);
        QCOMPARE(std::pair(figures.releases, figures.bad), std::pair(3, 1));
        QCOMPARE(figures.medianRecovery, Duration(7min));
    }

    void aLimitsPreviewLeavesOutWhatAPinHolds() {
        Scene world(1);
        world.deploy(0, "aaa");
        world.deploy(0, "bbb");
        world.run(Rollback{.site = "s0", .branch = "main", .reason = "bad"});
        world.endAll(Report::Kind::Succeeded);
        world.submit("s0", "main", "ccc");
        const SetLimit wide{{LimitKind::GlobalCap}, 99'999};
        QCOMPARE(describeEffect(world.state, world.now, {}, wide, {}),
                 "This change holds back no more builds, and frees none.");
        VERIFY_HAS(world.run(SetLimit{{LimitKind::GlobalCap}, 0}).notes.at(0), "blocks every build");
    }
};

HEADGATE_TEST(TroublesTest)

} // namespace headgate

#include "troubles_test.moc"
