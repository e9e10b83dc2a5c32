#include "models/core/events/filters.h"
#include "tests/support/checked_world.h"
#include "tests/support/web_world.h"

#include <ranges>

namespace headgate {

class EventsTest : public QObject {
    Q_OBJECT

    static std::string typesIn(const World& world) {
        std::vector<std::string_view> types;
        for (const EventBatch& batch : world.record().all<EventBatch>() | std::views::values) {
            std::ranges::transform(batch.events, std::back_inserter(types),
                                   [](const Event& each) { return nameOf(each.type); });
        }
        return fmt::format("{}", fmt::join(types, " "));
    }

private Q_SLOTS:

    void withNoDestinationNoRowIsWritten() {
        WebWorld world;
        QVERIFY(world.record().all<EventBatch>().empty());
        world.run(AnnounceDestinations{{{"billing", {.types = {"instance.*"}}}}});
        world.deploy(1, 2);
        QVERIFY(world.record().all<EventBatch>().empty());
    }

    void aChatHearsOnceOfThreeFailuresAndOnceOfTheRecovery() {
        WebWorld world;
        world.run(AnnounceDestinations{{{"chat", {.chat = true}}}});
        for (int commit = 2; commit <= 4; ++commit) {
            world.deploy(commit - 1, commit, Report::Kind::Failed);
        }
        world.run(WebWorld::push(0, 9, "fix"));
        world.settle(Report::Kind::Failed);
        world.deploy(4, 5);
        world.deploy(5, 6);
        QCOMPARE(typesIn(world), "production.failing production.recovered");
    }

    void anEnvironmentsLifeIsTold() {
        WebWorld world({.teardown = Strings{"fix"}});
        world.run(AnnounceDestinations{{{"all", {}}}});
        world.run(WebWorld::push(0, 2, "fix"));
        world.settle();
        world.run(WebWorld::push(2, 0, "fix"));
        world.settle();
        QCOMPARE(typesIn(world), "build.finished deployment.live build.finished environment.removed");
    }

    void verdictsRolloutsAndTrialsAreTold() {
        CheckedWorld world(2);
        world.run(
            AnnounceDestinations{{{"some", {.types = {"rollout.*", "instance.*", "deployment.judged"}}}}});
        world.release("bbb", "100%");
        world.pass(30s);
        QCOMPARE(typesIn(world), "deployment.judged deployment.judged rollout.done");
        world.release("bad", "1,100%");
        world.pass(30s);
        VERIFY_HAS(typesIn(world), "rollout.halted");

        World trials;
        trials.duties.passes = true;
        trials.buildsTake = 1min;
        trials.run(AnnounceDestinations{{{"billing", {.types = {"instance.*"}}}}});
        trials.run(AddApp{"shop", {.trialDays = 1, .removeExpiredAfter = "1d"}});
        trials.run(Claim{"shop"});
        trials.advance(72h);
        QCOMPARE(typesIn(trials), "instance.claimed instance.expired instance.removed");
    }

    void aDestinationTakesOnlyItsTeamsAndSites() {
        const EventDestination parks{.filter = {.teams = {"parks"}, .sites = {"shop-*"}}};
        QVERIFY(takes(parks, {.type = EventType::BuildFinished, .site = "blog", .team = "parks"}));
        QVERIFY(takes(parks, {.type = EventType::BuildFinished, .site = "Shop-1"}));
        QVERIFY(!takes(parks, {.type = EventType::BuildFinished, .site = "blog", .team = "roads"}));
        QVERIFY(!takes(parks, {.type = EventType::RolloutDone}));
        VERIFY_HAS(refusalOf(checkEventTypes({"build.started"})), "is no type of event");
    }

    void aFloodOfHookCallsCostsOneWaitingBuildAndOneRequest() {
        WebWorld world;
        const Hook hook = *world.run(CreateHook{"web", "main", "hash"}).hook;
        const std::size_t audited = world.record().all<AuditEntry>().size();
        for (int call = 0; call < 500; ++call) {
            world.run(CallHook{hook.id, "hash"});
        }
        // The first deploy, the one that runs, and the one that waits.
        QCOMPARE(world.record().all<Build>().size(), 3U);
        QCOMPARE(world.record().all<Request>().size(), 3U);
        QCOMPARE(world.record().all<AuditEntry>().size(), audited);
        QVERIFY(!world.attemptAs("parks", RevokeHook{hook.id}));
        world.run(RevokeHook{hook.id});
        VERIFY_HAS(refusalOf(world.attempt(CallHook{hook.id, "hash"})), "revoked");
    }
};

} // namespace headgate

HEADGATE_TEST(EventsTest)
#include "events_test.moc"
