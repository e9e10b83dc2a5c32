#include "app/store/cluster.h"
#include "app/store/migrate.h"
#include "models/support/zones.h"
#include "tests/checkers/random_operator.h"
#include "tests/support/sandbox.h"

#include <barrier>
#include <csignal>
#include <fstream>
#include <thread>

#include <pwd.h>
#include <unistd.h>

namespace headgate {

class StoreTest : public QObject {
    Q_OBJECT

    /// Runs `work(ledger, index)` on so many connections at once, and returns what went wrong.
    template <class Work>
    static std::string together(const Sandbox& box, int connections, Work work) {
        std::vector<std::string> faults(static_cast<std::size_t>(connections));
        std::barrier line(connections);
        std::vector<std::jthread> threads;
        threads.reserve(faults.size());
        for (std::string& fault : faults) {
            threads.emplace_back([&, index = static_cast<int>(threads.size())] {
                PostgresStore store(box.database);
                Ledger ledger(store, systemZoneOffset);
                line.arrive_and_wait();
                try {
                    work(ledger, index);
                } catch (const StoreError& error) {
                    fault = error.what();
                }
            });
        }
        threads.clear();
        return fmt::format("{}", fmt::join(faults, ""));
    }

private Q_SLOTS:

    void processesReleasedTogetherNeverOverfillASite() {
        Sandbox box;
        for (int round = 0; round < 5; ++round) {
            const std::string site = fmt::format("site-{}", round);
            box.run(AddSite{{.name = site}});
            // They all wait for the writers' lock, and are released by its end.
            Connection gate(box.database.connectionString());
            gate.script("BEGIN; SELECT FROM headgate.head FOR UPDATE");
            std::vector<std::unique_ptr<Program>> programs;
            programs.reserve(20);
            for (int i = 0; i < 20; ++i) {
                programs.push_back(std::make_unique<Program>(box.home.dataFolder,
                                                             Strings{"submit", site, fmt::format("b{}", i)}));
            }
            waitUntil(
                [&] { return std::stoi(box.sql("SELECT count(*) FROM pg_locks WHERE NOT granted")) >= 8; });
            gate.script("COMMIT");
            for (const auto& program : programs) {
                QCOMPARE(program->finish(), 0);
            }
            QCOMPARE(box.state().load(Scope::site(site)), (Load{.pending = 18, .queued = 2}));
        }
    }

    void manyEndsAreStoredWithTheirSuccessorsOrNotAtAll() {
        Sandbox box;
        Together flood{{SetLimit{{LimitKind::GlobalCap}, 30}, AddSite{{.name = "a", .cap = 30}}}};
        for (int i = 0; i < 70; ++i) {
            flood.commands.emplace_back(Submit{"a", fmt::format("b{}", i)});
        }
        box.run(flood);
        PostgresStore store(box.database);
        Ledger ledger(store, systemZoneOffset);
        const LeadershipBid bid{{"leader", "host", "node"},
                                std::make_shared<Announce>(Announce{.backends = {{"local", "command", ""}}})};
        ledger.transact({}, &bid);
        // The new build is written ahead as it waits, and once more when it has started.
        std::vector<Order> orders{{Submit{"a", "new"}, {"tester"}},
                                  {StartNow{{BuildId{71}}, "why"}, {"tester"}}};
        for (const BuildId id : ledger.state().inProgress()) {
            orders.push_back({Report{id, 1, Report::Kind::Succeeded}, {"tester"}});
        }
        const auto counts = [&] {
            return box.sql("SELECT string_agg(n || ' ' || state, ', ' ORDER BY state) FROM "
                           "(SELECT state, count(*) n FROM builds GROUP BY state) s");
        };

        // The first refuses what is written ahead, and the second what is written after it.
        for (const char* rule : {"state <> 'success'", "id < 31 OR state <> 'tasked'"}) {
            box.sql(fmt::format("ALTER TABLE builds ADD CONSTRAINT refusal CHECK ({})", rule));
            QVERIFY_THROWS_EXCEPTION(StoreRefusal, ledger.transact(orders, &bid));
            QCOMPARE(counts(), "40 pending, 30 tasked");
            box.sql("ALTER TABLE builds DROP CONSTRAINT refusal");
        }
        ledger.transact(orders, &bid);
        QCOMPARE(box.build({71}).state, BuildState::Tasked);
        QCOMPARE(box.sql("SELECT count(*) FROM builds WHERE state = 'success'"), "30");
        QCOMPARE(box.state().load().inProgress, 30);
        QVERIFY(box.state().all<Build>() == ledger.state().all<Build>());
        QVERIFY(box.state().all<Environment>() == ledger.state().all<Environment>());
    }

    void sixteenConnectionsLoseAndDoubleNothing() {
        Sandbox box;
        box.run(Together{{AddSite{{.name = "s0"}}, AddSite{{.name = "s1"}}, AddSite{{.name = "s2"}}}});
        std::atomic<int> acknowledged = 0;
        const LeadershipBid bid{{"leader", "host", "node"},
                                std::make_shared<Announce>(Announce{.backends = {{"local", "command", ""}}})};
        const std::string faults = together(box, 16, [&](Ledger& ledger, int index) {
            Dice dice(static_cast<std::uint64_t>(index));
            ledger.refresh();
            for (int i = 0; i < 313; ++i) {
                const std::string site = fmt::format("s{}", dice.below(3));
                const auto& running = ledger.state().inProgress();
                const auto& live = ledger.state().all<Build>();
                Order order{Submit{site, fmt::format("b{}", dice.below(40))}, {"tester"}};
                if (dice.chance(30) && !running.empty()) {
                    order.command = Report{*running.begin(), 1, Report::Kind::Succeeded};
                } else if (dice.chance(15) && !live.empty()) {
                    order.command = Cancel{{live.rbegin()->first}};
                } else if (dice.chance(10)) {
                    order.command = SetLimit{LimitKey::siteCap(site), 1 + dice.below(3)};
                }
                const bool stored =
                    ledger.transact({&order, 1}, index == 0 ? &bid : nullptr).front().has_value();
                acknowledged += int{stored && std::holds_alternative<Submit>(order.command.kind())};
            }
        });
        QCOMPARE(faults, "");
        QCOMPARE(std::stoi(box.sql("SELECT count(*) FROM requests")), acknowledged.load());
        QCOMPARE(std::stoi(box.sql("SELECT sum(requests) FROM builds")), acknowledged.load());
        QCOMPARE(box.sql("SELECT max(attempt) FROM builds"), "1");
        QCOMPARE(box.sql("SELECT max(n) FROM (SELECT count(*) n FROM builds WHERE state IN ('pending', "
                         "'queued') GROUP BY site_id, branch) w"),
                 "1");
    }

    void racingClaimsNeverShareAnInstance() {
        Sandbox box;
        box.run(SaveApp{"shop", {}});
        ImportInstances pool;
        for (int i = 0; i < 10; ++i) {
            pool.rows.push_back(
                {.name = fmt::format("ready-{}", i), .app = "shop", .status = InstanceStatus::Unclaimed});
        }
        box.run(pool);
        Strings names(12);
        QCOMPARE(together(box, 12,
                          [&](Ledger& ledger, int index) {
                              names[static_cast<std::size_t>(index)] =
                                  ledger.execute(Claim{"shop"}, {"tester"})->instance->name;
                          }),
                 "");
        QCOMPARE(std::set(names.begin(), names.end()).size(), 12U);
        QCOMPARE(box.sql("SELECT count(*) FROM builds WHERE action = 'create' AND source = 'claim'"), "2");
    }

    void whatIsReadBackIsWhatWasDecided() {
        Sandbox box;
        PostgresStore store(box.database);
        Ledger writer(store, systemZoneOffset);
        Record record;
        Ledger follower(store, systemZoneOffset, [&](const auto& update) { record.apply(update->changes); });
        const LeadershipBid bid{{"leader", "host", "node"},
                                std::make_shared<Announce>(Announce{.backends = {{"local", "command", ""}}})};
        Dice dice(7);
        for (int step = 0; step < 400; ++step) {
            const Order order{step == 0 ? smallFleet() : randomCommand(dice, record), {"o'neil \"\\{,} ü"}};
            writer.transact({&order, 1}, &bid);
            follower.refresh();
        }
        const State& fresh = box.state();
        const PerRowKind<Id> kinds;
        forEach(kinds, [&]<class Row>(Id<Row>) {
            QVERIFY2(writer.state().all<Row>() == fresh.all<Row>(), typeid(Row).name());
            QVERIFY2(follower.state().all<Row>() == fresh.all<Row>(), typeid(Row).name());
        });
        QVERIFY(fresh.all<Build>().size() > 5);
    }

    void aReaderBehindThePrunedJournalStartsAfresh() {
        Sandbox box;
        box.run(AddSite{{.name = "a"}});
        QCOMPARE(box.start({"submit", "a", "main"}).finish(), 0);
        PostgresStore(box.database).prune(box.history.build({1})->requestedAt + 2h);
        QCOMPARE(box.sql("SELECT count(*) FROM journal"), "0");
        QCOMPARE(box.state().load().queued, 1);
        QCOMPARE(box.history.audit({}).size(), 1U);
    }

    void aNewerSchemaIsRefusedAndLeftAlone() {
        Sandbox box;
        box.run(AddSite{{.name = "a"}});
        box.sql("UPDATE head SET schema_version = 99");
        Program submit = box.start({"submit", "a", "main"});
        QCOMPARE(submit.finish(), 1);
        VERIFY_HAS(submit.err(), "version 99, newer than this program's");
        QCOMPARE(box.sql("SELECT count(*) FROM builds"), "0");
    }

    void aClusterOfAnotherMajorVersionIsNeverReinitialised() {
        const Sandbox box;
        QCOMPARE(box.start({"site", "add", "a"}).finish(), 0);
        const auto version = box.home.cluster() / "data/PG_VERSION";
        const std::string real = contentOf(version);
        std::ofstream(version) << "11\n";
        Program refused = box.start({"sites"});
        QCOMPARE(refused.finish(), 1);
        VERIFY_HAS(refused.err(), "install postgresql-11; run `headgate backup FILE`");
        std::ofstream(version) << real;
        QCOMPARE(box.start({"sites", "--json"}).json().size(), 1U);
    }

    void theEmbeddedDatabaseStopsWithItsLastUser() {
        const Sandbox box;
        Program serve = box.start({"serve", "--listen", "0"});
        serve.address();
        QCOMPARE(box.start({"status"}).finish(), 0);
        QVERIFY(std::filesystem::exists(box.home.cluster() / "data/postmaster.pid"));
        serve.signal(SIGTERM);
        QCOMPARE(serve.finish(), 0);
        QVERIFY(!std::filesystem::exists(box.home.cluster() / "data/postmaster.pid"));
    }

    void anOrdinaryUserGetsAnEmbeddedDatabaseToo() {
        if (::geteuid() != 0) {
            QSKIP("Every other test shows it: this is an ordinary user.");
        }
        const passwd* nobody = ::getpwnam("nobody");
        const QTemporaryDir folder;
        QVERIFY(QFile::copy(HEADGATE_BIN "/headgate", folder.filePath("headgate")));
        QCOMPARE(::chown(qPrintable(folder.path()), nobody->pw_uid, nobody->pw_gid), 0);
        // Too deep for the path of a socket.
        const QString home = folder.filePath(QString("deep/").repeated(30));
        QCOMPARE(
            QProcess::execute("setpriv", {"--reuid", QString::number(nobody->pw_uid), "--regid",
                                          QString::number(nobody->pw_gid), "--clear-groups", "env",
                                          "HEADGATE_HOME=" + home, folder.filePath("headgate"), "status"}),
            0);
        QCOMPARE(QFileInfo(home + "postgres/data").ownerId(), nobody->pw_uid);
    }
};

} // namespace headgate

HEADGATE_TEST(StoreTest)
#include "store_test.moc"
