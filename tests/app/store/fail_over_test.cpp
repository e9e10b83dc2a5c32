#include "app/store/cluster.h"
#include "models/simulation/virtual_run.h"
#include "tests/support/servers.h"
#include "tests/support/web.h"

#include <csignal>

namespace headgate {

/// A real primary and a real streaming replica, behind one address that moves to the replica.
class FailOverTest : public QObject {
    Q_OBJECT

    struct Team {
        Team() {
            box.buildWith(markingScript("echo \"the log of $HEADGATE_SITE\""),
                          fmt::format("[backends.far]\nkind = \"http\"\nurl = \"{}\"\n", builder.url()));
            run({"site", "add", "a", "--backend", "local"});
            run({"site", "add", "b", "--backend", "local"});
        }

        Json run(Strings words) const { // NOLINT(modernize-use-nodiscard)
            words.emplace_back("--json");
            Program program = box.start(words, on(address.url()));
            if (program.finish() != 0) {
                abandon(program.err());
            }
            return program.json();
        }

        void startServing() {
            serve.emplace(box.home.dataFolder, Strings{"serve", "--listen", "0"}, on(address.url()));
            serve->address();
        }

        void stopServing(int signal) {
            serve->signal(signal);
            serve->finish();
        }

        /// Returns its id, once it has succeeded.
        std::string build(const std::string& site,
                          const std::string& commit = {}) const { // NOLINT(modernize-use-nodiscard)
            run(commit.empty() ? Strings{"submit", site, "main"}
                               : Strings{"submit", site, "main", "--commit", commit});
            std::string id = current->sql("SELECT max(id) FROM builds");
            waitUntil([&] { return current->sql("SELECT state FROM builds WHERE id = " + id) == "success"; });
            return id;
        }

        /// The replica gets all that has been committed so far, and nothing after it.
        void beginToLag() {
            const std::string sent = primary.sql("SELECT pg_current_wal_lsn()");
            waitUntil([&] {
                return replica.sql(fmt::format("SELECT pg_last_wal_replay_lsn() >= '{}'", sent)) == "t";
            });
            stream.swallowing = true;
        }

        void failOver(const QString& mode) {
            primary.stop(mode);
            replica.promote();
            address.redirect(replica.port);
            current = &replica;
        }

        [[nodiscard]] std::string epochs() const {
            return current->sql("SELECT string_agg(cause, ' ') FROM epochs WHERE begun");
        }

        FakeServer builder;
        Sandbox box;
        PostgresServer primary;
        Proxy stream{primary.port};
        PostgresServer replica{stream.port()};
        Proxy address{primary.port};
        const PostgresServer* current = &primary;
        std::optional<Program> serve;
    };

private Q_SLOTS:

    void buildsAfterALaggingReplicaIsPromotedReallyRun() {
        Team team;
        team.run({"site", "add", "remote", "--backend", "far"});
        team.run({"app", "add", "shop", "--pool", "1", "--backend", "local"});
        team.startServing();
        waitUntil([&] { return team.primary.sql("SELECT status FROM instances") == "unclaimed"; });
        team.beginToLag();
        const std::string claimed = team.run({"claim", "shop"})["name"];
        for (const char digit : {'1', '2', '3'}) {
            team.build("a", std::string(40, digit));
        }
        team.run({"submit", "remote", "main"});
        waitUntil([&] { return team.builder.requests().size() == 1; });

        team.failOver("immediate");
        waitUntil([&] { return team.epochs() == "went-back"; });
        for (const char digit : {'4', '5', '6'}) {
            const std::string id = team.build("b", std::string(40, digit));
            QVERIFY(std::ranges::count(Marks(team.box).commits, std::string(40, digit)) == 1);
            Program log = team.box.start({"log", id}, on(team.address.url()));
            QCOMPARE(log.finish(), 0);
            QCOMPARE(log.out(), "the log of b\n");
        }
        QCOMPARE(team.run({"site", "show", "b"})["branches"][0]["live_commit"].get<std::string>(),
                 std::string(40, '6'));
        QVERIFY(team.run({"claim", "shop"})["name"] != claimed);
        waitUntil([&] {
            return team.replica.sql(
                       "SELECT count(*) FROM alerts WHERE trouble = 'restored' AND raised_at IS NOT NULL") ==
                   "1";
        });

        team.run({"submit", "remote", "main"});
        waitUntil([&] { return team.builder.requests().size() == 2; });
        const auto handOffs = team.builder.requests();
        QVERIFY(handOffs[0].header("idempotency-key") != handOffs[1].header("idempotency-key"));
    }

    void nothingIsHeldAfterACleanSwitchOver() {
        Team team;
        team.startServing();
        const Sandbox elsewhere;
        const Program standby = elsewhere.start({"serve", "--listen", "0"}, on(team.address.url()));
        team.build("a");
        team.run({"pause", "--site", "b", "--reason", "test"});
        team.run({"submit", "b", "waited"});

        team.failOver("fast");
        waitUntil([&] {
            return team.replica.sql("SELECT count(*) FROM audit WHERE action = 'switch-over'") == "1";
        });
        team.run({"resume", "--site", "b"});
        waitUntil([&] {
            return team.replica.sql("SELECT state FROM builds WHERE branch = 'waited'") == "success";
        });
        QCOMPARE(team.replica.sql("SELECT count(*) FROM epochs"), "0");
    }

    void aFailOverThatNoLeaderSawIsHeld() {
        Team team;
        team.run({"submit", "a", "waited"});
        team.failOver("fast");
        QCOMPARE(team.run({"controls"}).size(), 1U);
        QCOMPARE(team.epochs(), "moved");
        team.startServing();
        team.build("b");
        QCOMPARE(team.replica.sql("SELECT attempt FROM builds WHERE branch = 'waited'"), "0");
    }

    void anotherProcessWaitsForALeaderThatHasDiedAndThenHolds() {
        Team team;
        team.startServing();
        team.build("a");
        team.stopServing(SIGKILL);
        team.failOver("fast");
        team.run({"submit", "a", "main"});
        QCOMPARE(team.epochs(), "moved");
    }

    void aCommitThatOnlyAnotherProcessSawOverrulesTheLeader() {
        Team team;
        team.startServing();
        team.build("a");
        team.beginToLag();
        team.serve->signal(SIGSTOP);
        PostgresStore store(Database::shared(team.address.url()));
        Ledger other(store, noZones);
        must(other.execute(Submit{"a", "lost"}, {"tester"}));
        team.failOver("immediate");
        team.serve->signal(SIGCONT);
        waitUntil([&] { return team.replica.sql("SELECT server = server_identity() FROM head") == "t"; });
        QVERIFY_THROWS_EXCEPTION(StoreError, other.transact({}));
        other.transact({});
        QVERIFY(other.state().restoreHold());
    }

    // The server and its timeline stay the same, as when a disk's snapshot is put back.
    void theDataFolderNoticesALossThatNoProcessSaw() {
        for (const bool sameFolder : {true, false}) {
            Team team;
            team.primary.stop("fast");
            const QString data = team.primary.dataFolder();
            QCOMPARE(QProcess::execute("cp", {"-a", data, data + ".old"}), 0);
            team.primary.start();
            team.startServing();
            const std::string lost = team.build("a");
            team.stopServing(SIGTERM);
            team.primary.stop("fast");
            QVERIFY(QDir(data).removeRecursively() && QDir().rename(data + ".old", data));
            team.primary.start();
            if (!sameFolder) {
                std::filesystem::remove_all(team.box.home.lastSeen());
            }

            // Even where nobody notices, and its id is given out again, the next build really runs.
            team.startServing();
            QCOMPARE(team.build("b") == lost, !sameFolder);
            QCOMPARE(team.epochs(), sameFolder ? "went-back" : "");
            QCOMPARE(Marks(team.box).ends, 2);
        }
    }

    void aRestoreByPgRestoreIsHeldEvenForAnOperator() {
        Team team;
        team.run({"submit", "a", "waited"});
        team.run({"roles", "grant", "ana", "--role", "operator", "--create"});
        const QString dump = (team.box.home.dataFolder / "all.dump").c_str();
        const QString url = team.primary.url().c_str();
        const auto tool = [](const char* name) { return QString((postgresPrograms() / name).c_str()); };
        QCOMPARE(QProcess::execute(tool("pg_dump"), {"--format=custom", "--file", dump, url}), 0);
        QCOMPARE(QProcess::execute(tool("pg_restore"), {"--clean", "--dbname", url, dump}), 0);
        const Sandbox laptop;
        QCOMPARE(laptop.start({"submit", "b", "main"}, on(team.address.url("ana"))).finish(), 0);
        QCOMPARE(team.epochs(), "moved");
    }

    void aUrlWithSeveralHostsFindsThePrimary() {
        const Team team;
        const std::string both = fmt::format("postgresql://headgate@127.0.0.1:{},127.0.0.1:{}/postgres",
                                             team.replica.port, team.primary.port);
        QCOMPARE(team.box.start({"submit", "a", "main"}, on(both)).finish(), 0);
    }
};

} // namespace headgate

HEADGATE_TEST(FailOverTest)
#include "fail_over_test.moc"
