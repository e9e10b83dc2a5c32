#include "app/events/outbox.h"
#include "tests/support/world.h"

#include <random>

namespace headgate {

class OutboxTest : public QObject {
    Q_OBJECT

    /// Each event has its own number as its build.
    static EventBatch batchOf(const Strings& sites) {
        EventBatch batch{{std::ssize(sites)}};
        for (const std::string& site : sites) {
            batch.events.push_back({.type = EventType::BuildFinished,
                                    .at = World::epoch,
                                    .site = site,
                                    .build = {std::ssize(batch.events) + 1}});
        }
        return batch;
    }

    /// Sends what is due, and returns the numbers that were delivered.
    static std::vector<int> drain(Outbox& outbox, Time now, const std::string& refused = {}) {
        std::vector<int> delivered;
        while (const Event* next = outbox.next(now)) {
            const Event event = *next;
            delivered.insert(delivered.end(), event.site == refused ? 0 : 1,
                             static_cast<int>(event.build.value));
            outbox.conclude(event.site, {event.site != refused, "so"}, now);
        }
        return delivered;
    }

private Q_SLOTS:

    void aSiteThatIsRefusedHoldsOnlyItsOwnEvents() {
        Outbox outbox({});
        outbox.add(batchOf({"a", "b", "a", "b"}));
        QCOMPARE(drain(outbox, World::epoch, "a"), (std::vector{2, 4}));
        QCOMPARE(outbox.progress().doneTo, 0);

        Outbox next({.progress = outbox.progress()});
        next.add(batchOf({"a", "b", "a", "b"}));
        QCOMPARE(drain(next, World::epoch), (std::vector{1, 3}));
        QCOMPARE(next.progress().doneTo, 4);
    }

    void anEventIsDroppedOnlyAfterThreeDaysOfFailingOrPastTheBound() {
        Outbox outbox({});
        outbox.add(batchOf({"a", "a", "b"}));
        QVERIFY(!outbox.dropOld(World::epoch + std::chrono::days(9))); // No scheduler has tried it.
        drain(outbox, World::epoch, "a");
        QVERIFY(!outbox.dropOld(World::epoch + std::chrono::days(3)));
        QVERIFY(outbox.dropOld(World::epoch + std::chrono::days(3) + 1s));
        QCOMPARE(outbox.progress().dropped, 2);

        Outbox behind({});
        behind.add(batchOf({"a", "b"}));
        behind.noteNewest(EventDestination::mostBehind + 1);
        QVERIFY(behind.dropOld(World::epoch));
        QCOMPARE(drain(behind, World::epoch), std::vector{2});
    }

    void throughFailuresAndNewLeadersEachEventComesInTheOrderOfItsSite() {
        for (unsigned seed = 1; seed <= 200; ++seed) {
            std::mt19937 dice(seed);
            Strings sites(60);
            std::ranges::generate(sites, [&] { return std::to_string(dice() % 9); });
            EventDestination stored;
            std::map<std::string, std::vector<int>> wanted;
            std::map<std::string, std::vector<int>> firstCame;
            for (int number = 1; number <= 60; ++number) {
                wanted[sites.at(static_cast<std::size_t>(number - 1))].push_back(number);
            }
            for (Time now = World::epoch; stored.progress.doneTo < 60; now += 10min) {
                QVERIFY(now < World::epoch + 24h);
                Outbox outbox(stored);
                outbox.add(batchOf(sites));
                for (const Event* event = outbox.next(now); event;
                     event = dice() % 20 == 0 ? nullptr : outbox.next(now)) {
                    const bool delivered = dice() % 4 != 0;
                    if (std::vector<int>& came = firstCame[event->site];
                        delivered && std::ranges::count(came, event->build.value) == 0) {
                        came.push_back(static_cast<int>(event->build.value));
                    }
                    outbox.conclude(std::string(event->site), {delivered, "so"}, now);
                    stored.progress = dice() % 3 == 0 ? stored.progress : outbox.progress();
                }
            }
            QCOMPARE(firstCame, wanted);
        }
    }
};

} // namespace headgate

HEADGATE_TEST(OutboxTest)
#include "outbox_test.moc"
