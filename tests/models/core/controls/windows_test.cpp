#include "tests/support/world.h"

namespace headgate {

class WindowsTest : public QObject {
    Q_OBJECT

    static Time day(int month, int date) {
        return std::chrono::sys_days(std::chrono::year(2026) / month / date);
    }

    static AddWindow window(const std::string& from, const std::string& until,
                            const std::string& zone = "UTC") {
        return {.name = "w", .from = from, .until = until, .zone = zone, .reason = "why"};
    }

private Q_SLOTS:

    void openingsFollowTheClocksOfTheZone() {
        struct Case {
            AddWindow window;
            Time start;
            Time opens;
            Time ends;
        };

        const std::string zurich = "Europe/Zurich";
        for (const auto& [add, start, opens, ends] : std::vector<Case>{
                 {window("Fri 17:00", "monday 08:00", zurich), day(3, 26), day(3, 27) + 16h, day(3, 30) + 6h},
                 {window("22:00", "06:00", zurich), day(10, 24) + 12h, day(10, 24) + 20h, day(10, 25) + 5h},
                 {window("02:30", "04:00", zurich), day(3, 28) + 12h, day(3, 29) + 1h, day(3, 29) + 2h},
                 {window("02:15", "02:45", zurich), day(10, 24) + 12h, day(10, 25) + 15min,
                  day(10, 25) + 45min},
                 {window("2026-07-01 12:00", "2026-07-01T09:00:00-04:00", zurich), day(7, 1), day(7, 1) + 10h,
                  day(7, 1) + 13h}}) {
            World world({"a"}, start);
            world.run(add);
            world.advance(opens - start - 1s);
            QVERIFY(world.state.all<Control>().empty());
            world.advance(1s);
            const BuildId held = world.submit("a");
            QCOMPARE(world.reasons(held), "window");
            world.advance(ends - opens + 3h);
            QCOMPARE(world[held].startedAt, ends);
            QCOMPARE(world.audited("window"), 1);
        }
    }

    void itHoldsHoweverLateTheSchedulerStarted() {
        World world({"a"});
        world.run(window("22:00", "06:00"));
        world.restart(std::chrono::days(100) + 15h);
        const BuildId held = world.submit("a");
        QCOMPARE(world.reasons(held), "window");
        world.run(StartNow{{held}, "why"});
        QVERIFY(world[held].inProgress());
    }

    void anOpeningThatIsEndedComesBackTheNextDay() {
        World world({"a"});
        world.run(window("09:00", "12:00"));
        world.run(EndControl{world.state.all<Control>().begin()->first});
        QVERIFY(world[world.submit("a")].inProgress());
        world.advance(24h);
        world.run(ExtendControl{world.state.all<Control>().begin()->first, 30h});
        world.advance(24h);
        QCOMPARE(world.reasons(world.submit("a", "other")), "window");
        world.run(RemoveWindow{"W"});
        QCOMPARE(world.state.load().waiting(), 0);
    }

    void aFrozenProductionBranchHoldsNoSlotAndARampFollows() {
        World world;
        world.run(AddSite{{.name = "a", .cap = 1, .production = "main"}});
        world.run(AddSite{{.name = "b", .production = "main"}});
        AddWindow add = window("09:00", "10:30");
        add.productionOnly = true;
        add.ramp = 1;
        world.run(add);
        const std::array production{world.submit("a"), world.submit("b")};
        world.buildsTake = 1s;
        QVERIFY(world[world.submit("a", "preview")].inProgress());
        world.advance(1h);
        QCOMPARE(world[production[0]].startedAt, World::epoch + 30min);
        QCOMPARE(world[production[1]].startedAt, World::epoch + 31min);
    }

    void badWindowsAreRefusedWithTheCause() {
        World world;
        for (const auto& [add, cause] : std::vector<std::pair<AddWindow, std::string>>{
                 {window("22:00", "06:00", "Europe/Zurch"), "not a time zone"},
                 {window("22:00", "22:00"), "no length"},
                 {window("2026-05-02 10:00", "2026-05-01 10:00"), "no length"},
                 {window("2025-05-01 10:00", "2025-05-02 10:00"), "over already"},
                 {window("Fri 17:00", "08:00"), "in one way"},
                 {window("2026-02-30 10:00", "soon"), "not a time"}}) {
            VERIFY_HAS(refusalOf(world.attempt(add)), cause);
        }
        QVERIFY(world.state.all<Window>().empty());
    }
};

} // namespace headgate

HEADGATE_TEST(WindowsTest)
#include "windows_test.moc"
