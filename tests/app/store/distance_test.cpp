#include "app/service/log_keeper.h"
#include "models/support/zones.h"
#include "tests/support/served.h"
#include "tests/support/servers.h"

#include <QThread>

#include <csignal>

namespace headgate {

/// What a distant, slow or silent database costs, counted in round trips and bytes.
class DistanceTest : public QObject {
    Q_OBJECT

    struct Leader {
        explicit Leader(Sandbox& box) : link(box), store(Database::shared(link.url())) {
            box.run(Together{{SetLimit{{LimitKind::GlobalCap}, 40}, AddSite{{.name = "a", .cap = 40}}}});
            link.delay = 4ms;
            ledger.transact({}, &bid);
        }

        /// Returns the round trips that it took.
        int decide(const std::vector<Order>& orders) {
            const int before = link.roundTrips;
            receipts = ledger.transact(orders, &bid);
            return link.roundTrips - before;
        }

        Proxy link;
        PostgresStore store;
        Ledger ledger{store, systemZoneOffset};
        LeadershipBid bid{{"leader", "host", "node"},
                          std::make_shared<Announce>(Announce{.backends = {{"local", "command", ""}}})};
        std::vector<Result<Receipt>> receipts;
    };

    struct NoEngine final : Operations {
        void execute(Order /*order*/) override {}

        void inspect(std::function<void(const State*, Time)> /*look*/) override {}
    };

    /// Holds a table's lock for as long as it lives, so that whatever uses the table is slow.
    static std::unique_ptr<Connection> lockOn(const Sandbox& box, const std::string& table) {
        auto holder = std::make_unique<Connection>(box.database.connectionString());
        holder->script("BEGIN; LOCK headgate." + table);
        return holder;
    }

    static std::string logOf(Sandbox& box, BuildId id) {
        return box.history.log(LogId::of(box.build(id)), 0, 1 << 30).value_or(LogPiece{}).text;
    }

private Q_SLOTS:

    void aLeadersCommitTakesOneRoundTrip() {
        Sandbox box;
        Leader leader(box);
        std::vector<Order> orders;
        orders.reserve(70);
        for (int i = 0; i < 70; ++i) {
            orders.push_back({Submit{"a", fmt::format("b{}", i)}, {"tester"}});
        }
        QCOMPARE(leader.decide(orders), 1);
        orders.clear();
        for (const BuildId id : leader.ledger.state().inProgress()) {
            orders.push_back({Report{id, 1, Report::Kind::Succeeded}, {"tester"}});
        }
        QCOMPARE(leader.decide(orders), 1);
        QCOMPARE(box.state().load(), (Load{.inProgress = 30}));
        QCOMPARE(leader.decide({}), 1);
    }

    void aDecisionOnAStaleStateIsNeverStored_data() {
        QTest::addColumn<QString>("meanwhile");
        QTest::addColumn<bool>("starts");
        // By hand, so that no notification warns the leader.
        QTest::newRow("a pause")
            << "UPDATE settings SET value = 0 WHERE scope_kind = 'site'; UPDATE head SET sequence = sequence "
               "+ 1;"
               "INSERT INTO journal SELECT sequence, 'settings', ARRAY (SELECT id FROM settings) FROM head"
            << false;
        QTest::newRow("another leader")
            << "UPDATE head SET term = term + 1, leader_process = 'other', leader_pid = (SELECT pid FROM "
               "pg_stat_activity WHERE backend_type = 'checkpointer')"
            << false;
        QTest::newRow("a lease that has run out") << "UPDATE head SET lease_expires_at = now()" << true;
    }

    void aDecisionOnAStaleStateIsNeverStored() {
        QFETCH(const QString, meanwhile);
        QFETCH(const bool, starts);
        Sandbox box;
        Leader leader(box);
        box.sql(meanwhile.toStdString());
        QVERIFY(leader.decide({{Submit{"a", "main"}, {"tester"}}}) > 1);
        QCOMPARE(box.sql("SELECT count(*) FROM requests"), "1");
        QCOMPARE(box.build({1}).inProgress(), starts);
        QCOMPARE(box.build({1}).term, starts ? 2 : 0);
        QVERIFY(box.state().all<Build>() == leader.ledger.state().all<Build>());
    }

    void aRefusalOnAStaleStateIsNotGiven() {
        Sandbox box;
        Leader leader(box);
        leader.link.delay = 300ms; // The notification is still on its way.
        box.run(AddSite{{.name = "new"}});
        leader.decide({{Submit{"new", "main"}, {"tester"}}});
        QVERIFY(must(leader.receipts.front()).views.front().build.inProgress());
    }

    void aBusyWriterDoesNotStarveTheLeader() {
        Sandbox box;
        Leader leader(box);
        const std::jthread writer([&](const std::stop_token& stop) {
            PostgresStore store(box.database);
            Ledger other(store, systemZoneOffset);
            for (int i = 0; !stop.stop_requested(); ++i) {
                (void)other.execute(SetLimit{{LimitKind::WaitingLimit}, 1000 + i}, {"other"});
            }
        });
        for (int i = 0; i < 20; ++i) {
            // At most a failed guard, and then the lock, the others' rows and the commit.
            QVERIFY(leader.decide({{Submit{"a", fmt::format("b{}", i)}, {"tester"}}}) <= 4);
            QVERIFY(must(leader.receipts.front()).views.front().build.inProgress());
        }
    }

    void textIsStoredAsItIsOrRefused() {
        const Sandbox box;
        const auto echo = [&](const std::string& text) {
            std::string back;
            box.database.connect()->run("SELECT $1::text", {text}, [&](auto fields) { back = *fields[0]; });
            return back;
        };
        for (const char* text : {"", "'); DROP TABLE head; --", R"(\' \\ "$1" $$)", "ü\n;"}) {
            QCOMPARE(echo(text), text);
        }
        QVERIFY_THROWS_EXCEPTION(StoreRefusal, echo(std::string("a\0b", 3)));
        QVERIFY_THROWS_EXCEPTION(StoreRefusal, echo("\xc3'"));
    }

    void manyLogsTravelTogether() {
        Sandbox box;
        Together flood{{AddSite{{.name = "a"}}}};
        for (int i = 0; i < 70; ++i) {
            flood.commands.emplace_back(Submit{"a", fmt::format("b{}", i)});
        }
        box.run(flood);
        Proxy link(box);
        NoEngine engine;
        LogKeeper keeper(Database::shared(link.url()), box.history, box.home, {});
        keeper.connected({"test"});
        std::atomic<int> stored = 0;
        for (int id = 1; id <= 70; ++id) {
            const auto file = box.write(fmt::format("{}.log", id), fmt::format("of {}\n", id));
            if (id <= 40) {
                keeper.follow({{id}}, file);
            } else {
                keeper.finish({{id}}, file, [&] { ++stored; });
            }
        }
        keeper.start(engine);
        waitUntil([&] { return stored == 30 && box.sql("SELECT count(*) FROM log_pieces") == "70"; });
        QVERIFY2(link.roundTrips <= 10, "Connecting takes most of these.");
        QCOMPARE(logOf(box, {7}), "of 7\n");
        QCOMPARE(logOf(box, {70}), "of 70\n");

        // A database that went back in time has given this id to another build.
        keeper.finish({{7}, 0, 1234}, box.write("lost.log", "the log of a build that was lost\n"),
                      [&] { ++stored; });
        waitUntil([&] { return stored == 31; });
        QCOMPARE(logOf(box, {7}), "of 7\n");
    }

    void aSlowLogHoldsNoSlotAndArrivesAfterARestart() {
        Sandbox box;
        box.buildWith("echo the whole log");
        box.run(AddSite{{.name = "a"}});
        auto slowLogs = lockOn(box, "logs");
        std::optional<Program> serve(std::in_place, box.home.dataFolder, Strings{"serve"});
        const BuildId id = box.await(box.submit("a"), BuildState::Success).id;
        serve.reset();
        box.sql("SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE NOT granted");
        slowLogs.reset();
        QCOMPARE(logOf(box, id), "");

        const Served served(box);
        waitUntil([&] { return logOf(box, id) == "the whole log\n"; });
    }

    void aLogOutlivesAnOutageAndARestart() {
        Sandbox box;
        box.buildWith(untilReleased + "; echo the whole log; touch ended");
        box.run(AddSite{{.name = "a"}});
        Proxy link(box);
        std::optional<Program> serve(std::in_place, box.home.dataFolder, Strings{"serve"}, on(link.url()));
        const BuildId id = box.await(box.submit("a"), BuildState::Processing).id;
        link.redirect(freePort());
        box.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = (SELECT leader_pid FROM "
                "head)");
        box.write("go", "");
        waitUntil([&] { return serve->err().find("Logs cannot be stored") != std::string::npos; });
        link.redirect(0);
        box.await(id, BuildState::Success);
        serve.emplace(box.home.dataFolder, Strings{"serve"}, on(link.url()));
        waitUntil([&] { return logOf(box, id) == "the whole log\n"; });
    }

    void aStandbyWhoseConnectionWentSilentLeadsWithinTenSeconds() {
        Sandbox box;
        Proxy link(box);
        Program leader = box.start({"serve", "--listen", "0"});
        leader.address();
        const Program standby = box.start({"serve", "--listen", "0"}, on(link.url()));
        waitUntil([&] { return link.roundTrips > 30; });
        link.silenceOpenConnections();
        const Time died = box.now();
        leader.signal(SIGKILL);
        waitUntil([&] { return box.state().lease.term == 2; });
        QVERIFY(box.now() - died <= 10s); // By the database's clock, as docs/reliability.md promises.
    }

    void aReportDoesNotHoldUpAQuickRead() {
        Sandbox box;
        box.buildWith(":");
        box.run(AddSite{{.name = "a"}});
        Served served(box);
        const auto token = served.bearer(Role::Viewer);
        const BuildId id = box.await(box.submit("a"), BuildState::Success).id;
        auto slowReports = lockOn(box, "audit");
        std::atomic<int> reportStatus = 0;
        const std::unique_ptr<QThread> asker(QThread::create(
            [&] { reportStatus = fetch("GET", served.url("/v1/timeline"), {}, token).status; }));
        asker->start();
        waitUntil([&] { return box.sql("SELECT count(*) FROM pg_locks WHERE NOT granted") != "0"; });
        const int quickStatus =
            fetch("GET", served.url(fmt::format("/v1/builds/{}", id.value)), {}, token).status;
        const int reportMeanwhile = reportStatus;
        slowReports.reset();
        asker->wait();
        QCOMPARE(quickStatus, 200);
        QCOMPARE(reportMeanwhile, 0);
        QCOMPARE(reportStatus.load(), 200);
    }

    void aVerbAboutOneThingReadsNoMoreBesideALargeFleet() {
        Sandbox box;
        box.buildWith("echo " + std::string(40, 'a') + " > $HEADGATE_COMMIT_FILE");
        box.run(Together{{AddSite{{.name = "Ours", .cap = 3}}, Pause{Scope::gate(Gate::Nightly), "why"}}});
        {
            const Served served(box);
            box.await(box.submit("ours"), BuildState::Success);
        }
        box.run(Together{{Submit{"ours", "main"}, Pause{Scope::site("ours"), "why"}}});
        const Proxy link(box);
        const auto bytesRead = [&] {
            const std::int64_t before = link.bytesAnswered;
            for (const Strings& verb :
                 std::vector<Strings>{{"site", "show", "OURS"}, {"tokens"}, {"windows"}, {"controls"}}) {
                if (box.start(verb, on(link.url())).finish() != 0) {
                    abandon(verb.front() + " failed");
                }
            }
            return link.bytesAnswered - before;
        };
        const std::int64_t alone = bytesRead();
        Together fleet;
        for (int i = 0; i < 2000; ++i) {
            fleet.commands.emplace_back(AddSite{{.name = fmt::format("s{}", i), .cap = 2}});
            fleet.commands.emplace_back(Submit{fmt::format("s{}", i), "main"});
        }
        box.run(fleet);
        QVERIFY(bytesRead() < alone + 1000);
        COMPARE_JSON(box.start({"site", "show", "ours", "--json"}).json(),
                     siteInFull(box.state(), *box.state().siteNamed("ours")));
    }
};

} // namespace headgate

HEADGATE_TEST(DistanceTest)
#include "distance_test.moc"
