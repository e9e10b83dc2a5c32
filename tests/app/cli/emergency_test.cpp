#include "app/store/relay.h"
#include "tests/support/proxy.h"
#include "tests/support/served.h"

#include <csignal>

namespace headgate {

class EmergencyTest : public QObject {
    Q_OBJECT

    static void flood(Sandbox& box, int count) {
        Together all{{AddSite{{.name = "noisy", .cap = 0}}}};
        for (int i = 0; i < count; ++i) {
            all.commands.emplace_back(Submit{"noisy", fmt::format("b{}", i)});
        }
        box.run(all);
    }

private Q_SLOTS:

    void aTypoInTheConfigurationStopsNoPause() {
        Sandbox box;
        box.write("headgate.toml", "[backends.local");
        for (const Strings& words : {Strings{"status"}, {"pause", "--reason", "fire"}}) {
            Program program = box.start(words);
            QCOMPARE(program.finish(), 0);
            VERIFY_HAS(program.err(), "warning");
        }
        QVERIFY(isPaused(box.state(), {}));
        QCOMPARE(box.start({"serve"}).finish(), 1);
        QCOMPARE(box.start({"doctor"}).finish(), 1);
    }

    // Users who may not read the builds could not have loaded them.
    void whileASchedulerLeadsACommandLoadsNoState() {
        Sandbox box;
        flood(box, 3);
        const Proxy server(box);
        const auto as = [&](const std::string& user) {
            return Variables{{"HEADGATE_DATABASE_URL", server.url(user).c_str()}};
        };
        QCOMPARE(
            box.start({"roles", "grant", "olga", "--role", "operator", "--create"}, as("headgate")).finish(),
            0);
        QCOMPARE(
            box.start({"roles", "grant", "vic", "--role", "viewer", "--create"}, as("headgate")).finish(), 0);
        box.sql("REVOKE SELECT ON builds FROM olga, vic");
        const Served served(box);

        COMPARE_JSON(box.start({"submit", "noisy", "main", "--json"}, as("olga")).json()["id"], 4);
        COMPARE_JSON(box.start({"status", "--json"}, as("vic")).json()["pending"], 4);
        QCOMPARE(box.start({"pause", "--reason", "fire"}, as("olga")).finish(), 0);
        QCOMPARE(box.history.audit({}).front().databaseUser, "olga");
        COMPARE_JSON(box.start({"cancel", "--site", "noisy", "--json"}, as("olga")).json()["builds"].size(),
                     4);
        COMPARE_JSON(box.start({"cancel", "4", "--json"}, as("olga")).json()["error"]["code"], "conflict");

        // So many that the leader would otherwise write them ahead.
        Together many;
        for (int i = 0; i < 25; ++i) {
            many.commands.emplace_back(Submit{"noisy", fmt::format("many-{}", i)});
        }
        box.run(many);
        QCOMPARE(box.start({"cancel", "--site", "noisy"}, as("olga")).finish(), 0);
        QCOMPARE(box.history.audit({}).front().databaseUser, "olga");
    }

    void aCommandIsAppliedOnceIfTheLeaderFreezes() {
        Sandbox box;
        Program serve = box.start({"serve", "--listen", "0"});
        serve.address();
        serve.signal(SIGSTOP);
        QCOMPARE(box.start({"pause", "--reason", "fire"}).finish(), 0);
        serve.signal(SIGCONT);
        waitUntil([&] { return box.state().lease.term == 2; });
        QCOMPARE(box.state().all<Control>().size(), 1U);
    }

    void aCommandWhoseAskerHasGoneIsDropped() {
        Sandbox box;
        Relay(box.database).post({Pause{{}, "given up"}}, {"ana"}, Relay::Mode::Apply);
        waitUntil(
            [&] { return box.sql("SELECT count(*) FROM relayed, pg_stat_get_activity(asker_pid)") == "0"; });
        box.run(Together{}); // It changes nothing else.
        QCOMPARE(box.sql("SELECT count(*) FROM relayed"), "0");
        QVERIFY(box.state().all<Control>().empty());
    }

    void aLargeCancellationEndsWithOrWithoutALeader() {
        for (const bool led : {true, false}) {
            Sandbox box;
            flood(box, 2500);
            const auto served = led ? std::make_unique<Served>(box) : nullptr;
            QCOMPARE(box.start({"cancel", "--site", "noisy", "--json"}).json().contains("control"), led);
            waitUntil([&] { return box.state().load() == Load{} && box.state().all<Control>().empty(); });
        }
    }

    void aLargeImportIsCheckedWholeAndAppliedInSlices() {
        Sandbox box;
        const Served served(box);
        std::string rows = "name\n";
        for (int i = 0; i < 2100; ++i) {
            rows += fmt::format("s{}\n", i);
        }
        QCOMPARE(box.start({"import", "sites", box.write("bad.csv", rows + "bad name\n")}).finish(), 1);
        QVERIFY(box.state().all<Site>().empty());
        VERIFY_HAS(box.start({"import", "sites", box.write("good.csv", rows), "--json"}).json()["summary"],
                   "2100 new");
        QCOMPARE(box.state().all<Site>().size(), 2100U);
        QCOMPARE(box.sql("SELECT count(*) FROM journal WHERE table_name = 'sites'"), "5");
        QCOMPARE(box.sql("SELECT count(*) FROM audit WHERE action = 'import'"), "1");
    }

    void aKeyMakesACommandSafeToRepeat() {
        Sandbox box;
        box.run(SaveApp{"shop", {}});
        box.run(SaveApp{"blog", {}});
        for (int i = 0; i < 2; ++i) {
            const Json claimed = box.start({"claim", "shop", "--idempotency-key", "k1", "--json"}).json();
            COMPARE_JSON(claimed["name"], box.state().at(SiteId{1}).name);
            QCOMPARE(box.start({"site", "add", "a", "--idempotency-key", "k2"}).finish(), 0);
            QCOMPARE(box.start({"submit", "a", "main", "--idempotency-key", "k3"}).finish(), 0);
        }
        QCOMPARE(box.start({"claim", "blog", "--idempotency-key", "k1"}).finish(), 1);
        QCOMPARE(box.sql("SELECT count(*) FROM requests"), "2");
    }
};

} // namespace headgate

HEADGATE_TEST(EmergencyTest)
#include "emergency_test.moc"
