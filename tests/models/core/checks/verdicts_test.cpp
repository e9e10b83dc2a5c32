#include "models/core/base/addresses.h"
#include "tests/support/checked_world.h"

namespace headgate {

class VerdictsTest : public QObject {
    Q_OBJECT

    using Kind = Finding::Kind;

    static void deploy(CheckedWorld& world, const std::string& site, const std::string& commit,
                       Duration span = 10s) {
        world.submit(site, "main", commit);
        world.pass(span);
    }

private Q_SLOTS:

    void aNameBecomesOneLabelAndTwoNamesNeverOne() {
        QCOMPARE(fillAddressIn("https://{branch}.{site}.test", "blog", "pr-7"), "https://pr-7.blog.test");
        const std::set labels{dnsLabelOf("a/b"), dnsLabelOf("a-b"), dnsLabelOf("A.b"),
                              dnsLabelOf(std::string(70, 'a')), dnsLabelOf(std::string(71, 'a'))};
        QCOMPARE(labels.size(), 5U);
        QVERIFY(
            std::ranges::all_of(labels, [](const std::string& label) { return dnsLabelOf(label) == label; }));
        for (const char* wrong :
             {"file:///etc", "https://ana:hush@x.test", "https://{team}.test", "x.test", "https://"}) {
            QVERIFY2(!checkAddressTemplate(wrong), wrong);
        }
    }

    void productionsAddressIsNotThatOfOtherBranches() {
        CheckedWorld world(1);
        const Site& site = *world.state.siteNamed("shop-0");
        QCOMPARE(addressOf(world.state, site, "topic"), "");
        world.run(Report{.build = world.submit("shop-0", "topic", "ccc"),
                         .attempt = 1,
                         .kind = Report::Kind::Succeeded,
                         .url = "https://topic.test"});
        QCOMPARE(addressOf(world.state, *world.state.siteNamed("shop-0"), "topic"), "https://topic.test");
        QCOMPARE(environmentOf(world.state, SiteId{1}, "topic")->verdict(), CheckVerdict::Checking);
    }

    void aBadDeployIsRejectedAndAlertsThroughARestart() {
        CheckedWorld world(2);
        deploy(world, "shop-1", "ccc");
        QCOMPARE(world.standing("shop-1"), "ccc good");
        deploy(world, "shop-0", "bad", 3s);
        QCOMPARE(world.standing("shop-0"), "bad checking");
        world.restart();
        world.pass(5s);
        QCOMPARE(world.standing("shop-0"), "bad bad");
        QCOMPARE(world.rejections(), 1);
        QCOMPARE(world.troubles(), "bad_deploy");
        QCOMPARE(world.audited("alert"), 1);
    }

    void aSiteThatWasDownBeforeIsNotBlamed() {
        CheckedWorld world(1, true);
        world.mood = [](const CheckSubject&) { return Kind::Failed; };
        deploy(world, "shop-0", "ccc");
        QCOMPARE(world.standing("shop-0"), "ccc unknown");
        QCOMPARE(world.rejections(), 0);
        world.mood = {};
        world.run(CheckNow{"shop-0"});
        world.look();
        QCOMPARE(world.standing("shop-0"), "ccc good");
    }

    void missingDataIsNoPassAndIsJudgedOnceItComes() {
        CheckedWorld world(1);
        world.mood = [](const CheckSubject& subject) {
            return subject.commit == "aaa" ? Kind::Passed : Kind::NoData;
        };
        deploy(world, "shop-0", "bad");
        QCOMPARE(world.standing("shop-0"), "bad unknown");
        world.mood = {};
        world.pass(10s);
        QCOMPARE(world.standing("shop-0"), "bad bad");
    }

    void anOutageBlamesNobodyAndIsJudgedAfterwards() {
        CheckedWorld world(3, true);
        deploy(world, "shop-2", "ccc");
        world.submit("shop-0", "main", "ddd");
        world.submit("shop-1", "main", "bad");
        world.pass(1s);
        world.mood = [](const CheckSubject&) { return Kind::Failed; };
        world.pass(1min);
        QCOMPARE(world.troubles(), "outage");
        QCOMPARE(world.rejections(), 0);
        world.mood = {};
        world.pass(20s);
        QCOMPARE(world.standing("shop-0"), "ddd good");
        QCOMPARE(world.standing("shop-1"), "aaa good");
        QCOMPARE(world.troubles(), "");
    }

    void aWholeBackEndThatFailsTogetherIsAnOutage() {
        CheckedWorld world(3, true);
        for (const char* site : {"shop-0", "shop-1", "shop-2"}) {
            world.submit(site, "main", "bad");
        }
        world.pass(20s);
        QCOMPARE(world.standing("shop-0"), "bad unknown");
        QCOMPARE(world.troubles(), "outage");
    }

    void aBadPushIsUndoneStaysUndoneAndItsFixDeploys() {
        CheckedWorld world(1, true);
        deploy(world, "shop-0", "bad", 15s);
        QCOMPARE(world.standing("shop-0"), "aaa good");
        world.submit("shop-0", "main", "", Source::Nightly);
        world.pass(5s);
        QCOMPARE(world.started.back().commit, "aaa");
        deploy(world, "shop-0", "fff");
        QCOMPARE(world.standing("shop-0"), "fff good");
    }

    void theThirdRollbackInARowPins() {
        CheckedWorld world(1, true);
        for (const char* commit : {"bad1", "bad2", "bad3"}) {
            QVERIFY(world.state.all<Control>().empty());
            deploy(world, "shop-0", commit, 15s);
        }
        QCOMPARE(world.reasons(world.submit("shop-0", "main", "fff")), "pinned");
        QCOMPARE(world.live("shop-0"), "aaa");
    }

    void aRollbackGoesAheadOfABuildThatWaitsAndSaysWhatHoldsIt() {
        CheckedWorld world(1, true);
        deploy(world, "shop-0", "bad", 1s);
        world.run(Pause{{}, "storage"});
        const BuildId fix = world.submit("shop-0", "main", "fff");
        world.pass(10s);
        VERIFY_HAS(world.state.all<Alert>().begin()->second.text, "That is held");

        world.run(Resume{});
        world.pass(10s);
        QCOMPARE(world.started.at(1).commit, "aaa");
        QCOMPARE(world.started.at(2).id, fix);
        QCOMPARE(world.standing("shop-0"), "fff good");
    }

    void startNowTakesABuildPastAnAutomaticRollback() {
        CheckedWorld world(1, true);
        deploy(world, "shop-0", "bad", 1s);
        world.run(Pause{{}, "storage"});
        const BuildId fix = world.submit("shop-0", "main", "fff");
        world.pass(10s);
        world.run(StartNow{{fix}, "the fix"});
        world.pass(10s);
        QCOMPARE(world.standing("shop-0"), "fff good");
    }

    void aSiteThatIsMendedByHandKeepsItsCommit() {
        CheckedWorld world(1, true);
        deploy(world, "shop-0", "bad", 1s);
        world.run(Pause{{}, "storage"});
        world.pass(10s);
        world.mood = [](const CheckSubject&) { return Kind::Passed; };
        world.run(CheckNow{"shop-0"});
        world.look();
        world.run(Resume{});
        world.pass(10s);
        QCOMPARE(world.standing("shop-0"), "bad good");
        QCOMPARE(world.rejections(), 0);
    }

    void aCheckThatPassesDoesNotLiftAnOperatorsRejection() {
        CheckedWorld world(1);
        deploy(world, "shop-0", "bad", 10s);
        QCOMPARE(world.standing("shop-0"), "bad bad");
        world.run(Pause{{}, "storage"});
        world.run(RollbackFrom{"bad", {}, "it loses orders"});
        world.mood = [](const CheckSubject&) { return Kind::Passed; };
        world.run(CheckNow{"shop-0"});
        world.look();
        QCOMPARE(world.standing("shop-0"), "bad good");
        QCOMPARE(world.rejections(), 1);
    }

    void aBadRebuildRejectsNothing() {
        CheckedWorld world(1, true);
        deploy(world, "shop-0", "ccc");
        world.submit("shop-0", "main", "ccc", Source::Domain);
        world.look();
        world.mood = [](const CheckSubject&) { return Kind::Failed; };
        world.pass(15s);
        QCOMPARE(world.standing("shop-0"), "ccc bad");
        QCOMPARE(world.rejections(), 0);
    }

    void aPoolHandsOutOnlyWhatWorks() {
        CheckedWorld world(0);
        const AppPolicy before = world.state.appNamed("shop")->policy;
        AppPolicy pooled = before;
        pooled.pool = 2;
        world.run(SaveApp{"shop", pooled, before});
        world.mood = [](const CheckSubject& subject) {
            return subject.site == "shop-1" ? Kind::Failed : Kind::Passed;
        };
        world.run(RunPass{Pass::Prewarm});
        world.pass(1s);
        QCOMPARE(world.run(Claim{"shop"}).builds.size(), 1U);
        world.pass(10s);
        QCOMPARE(world.instance("shop-1").status, InstanceStatus::Failed);
        QCOMPARE(world.state.appNamed("shop")->failures, 1);
        QCOMPARE(world.run(Claim{"shop"}).instance->name, "shop-2");
    }

    void aCommitsStatusWaitsForItsVerdictAndLeadsToTheSite() {
        CheckedWorld world(0);
        world.duties.statuses = true;
        world.run(AnnounceForges{{{.name = "f", .kind = "gitea", .takesStatuses = true}}});
        world.run(AddSite{{.name = "web", .repository = "org/web", .url = "https://web.test"}});
        const auto status = [&] { return world.record().all<CommitStatus>().rbegin()->second; };
        deploy(world, "web", std::string(40, 'c'), 1s);
        VERIFY_HAS(status().text, "Checking the site");
        world.pass(5s);
        QCOMPARE(status().link, "https://web.test");
        deploy(world, "web", "bad" + std::string(37, '0'));
        QCOMPARE(status().state, CommitState::Failed);
    }

    void withoutItsCheckADeployIsUnchecked() {
        CheckedWorld world(1);
        deploy(world, "shop-0", "bad", 2s);
        world.run(AnnounceChecks{});
        QCOMPARE(world.standing("shop-0"), "bad unchecked");
        QVERIFY(world.state.all<Assessment>().empty());
    }
};

} // namespace headgate

HEADGATE_TEST(VerdictsTest)
#include "verdicts_test.moc"
