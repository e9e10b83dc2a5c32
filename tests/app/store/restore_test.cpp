#include "app/store/administration.h"
#include "tests/support/served.h"
#include "tests/support/servers.h"

#include <csignal>

namespace headgate {

class RestoreTest : public QObject {
    Q_OBJECT

    static void copyFolder(const Sandbox& from, const Sandbox& to) {
        QCOMPARE(
            QProcess::execute("cp", {"-a", (from.home.dataFolder / ".").c_str(), to.home.dataFolder.c_str()}),
            0);
    }

private Q_SLOTS:

    void nothingFromAfterTheBackupIsUsedAgain() {
        Sandbox box;
        FakeServer builder;
        box.write("headgate.toml",
                  fmt::format("[backends.far]\nkind = \"http\"\nurl = \"{}\"\n", builder.url()));
        box.run(Together{{AddSite{{.name = "a"}, {{"far"}}}, Submit{"a", "waited"}}});
        const std::string backup = box.home.dataFolder / "all.dump";
        must(backUp(box.database, backup));

        // The original runs on, and then the backup is restored twice.
        std::vector<std::unique_ptr<Sandbox>> restored;
        std::set<std::string> keys;
        for (std::size_t life = 0; life < 3; ++life) {
            Sandbox& current = life == 0 ? box : *restored.emplace_back(std::make_unique<Sandbox>());
            if (life > 0) {
                current.write("headgate.toml", contentOf(box.home.configFile()));
                VERIFY_HAS(dump(current.start({"restore", backup, "--json"}).json()), "headgate control end");
            }
            const BuildId joined = current.submit("a", "waited");
            const Served served(current);
            const BuildId fresh = current.submit("a", "new");
            waitUntil([&] { return current.build(joined).heardAt && current.build(fresh).heardAt; });
            const std::vector<http::Request> handOffs = builder.requests();
            for (std::size_t i = 0; i < handOffs.size(); ++i) {
                keys.insert(handOffs[i].header("idempotency-key"));
                const std::string callback = Json::parse(handOffs[i].body)["status_callback"];
                fetch("POST", served.url(callback.substr(callback.find("/v0"))),
                      dump({{"status", i < 2 * life ? "error" : "success"}}));
            }
            QCOMPARE(current.build(fresh).state, BuildState::Success);
            QCOMPARE(current.build(joined).state, BuildState::Success);
        }
        QCOMPARE(keys.size(), 6U);
    }

    void commandBuildsAfterARestoreReallyRun() {
        Sandbox box;
        box.buildWith(markingScript(":"));
        box.run(AddSite{{.name = "a"}});
        QCOMPARE(box.start({"backup", "all.dump"}).finish(), 0);
        const Sandbox other;
        const Proxy server(other);
        {
            const Served served(box);
            box.await(box.submit("a"), BuildState::Success);
        }
        QCOMPARE(box.start({"restore", "all.dump"}, on(server.url())).finish(), 0);
        const Program serve = box.start({"serve"}, on(server.url()));
        QCOMPARE(box.start({"submit", "a", "main"}, on(server.url())).finish(), 0);
        waitUntil([&] { return Marks(box).ends == 2; });
        QVERIFY(Marks(box).eachOnce());
    }

    void aCopyOfTheDataFolderIsHeldAndSignalsNothing() {
        Sandbox box;
        box.buildWith(markingScript(untilReleased));
        box.run(AddSite{{.name = "a", .cap = 1}});
        Served served(box);
        const BuildId running = box.await(box.submit("a"), BuildState::Processing).id;
        const BuildId waiting = box.submit("a", "other");
        served.stop();
        box.sql("CHECKPOINT");

        Sandbox copy;
        copyFolder(box, copy); // With a postmaster.pid that names a live process.
        const Served copied(copy);
        QVERIFY(copy.state().restoreHold());
        copy.run(Cancel{{running}});
        copy.run(AddSite{{.name = "b"}});
        copy.await(copy.submit("b"), BuildState::Processing);

        served.start();
        box.write("go", "");
        box.await(running, BuildState::Success);
        copy.await(running, BuildState::Cancelled);
        QVERIFY(copy.build(waiting).waiting());
    }

    void aStalePidFileDoesNotKeepTheDatabaseFromStarting() {
        Sandbox box;
        box.run(AddSite{{.name = "a"}});
        const std::string lock = contentOf(box.home.cluster() / "data/postmaster.pid");
        box.stopServer(SIGINT);
        const Sandbox other; // Its server is a live process of the same user.
        other.sql("SELECT 1");
        const std::string taken = contentOf(other.home.cluster() / "data/postmaster.pid");
        const auto file = box.write("postgres/data/postmaster.pid",
                                    taken.substr(0, taken.find('\n')) + lock.substr(lock.find('\n')));
        std::filesystem::permissions(file, std::filesystem::perms::all);
        QCOMPARE(box.state().all<Site>().size(), 1U);
        QVERIFY(!box.state().restoreHold());
    }

    void aSchemaThatAnAdministratorMadeServesAndTakesABackup() {
        Sandbox box;
        box.run(AddSite{{.name = "a"}});
        QCOMPARE(box.start({"backup", "all.dump"}).finish(), 0);
        const Proxy server(box);
        box.sql("CREATE ROLE team LOGIN");
        Connection(server.url()).script("CREATE DATABASE given");
        Connection(server.url("headgate", "given"))
            .script("CREATE SCHEMA headgate; GRANT ALL ON SCHEMA headgate TO team");
        const Variables team = on(server.url("team", "given"));
        QCOMPARE(box.start({"restore", "all.dump"}, team).finish(), 0);
        QCOMPARE(box.start({"sites", "--json"}, team).json().size(), 1U);
        QCOMPARE(box.start({"backup", "again.dump"}, team).finish(), 0);
    }

    void aBackupThatIsCutShortRestoresNothing() {
        Sandbox box;
        box.run(AddSite{{.name = "a"}});
        must(backUp(box.database, box.home.dataFolder / "all.dump"));
        const std::string bytes = contentOf(box.home.dataFolder / "all.dump");
        Sandbox other;
        VERIFY_HAS(
            refusalOf(restore(other.database, box.write("cut.dump", bytes.substr(0, bytes.size() - 60)))),
            "Nothing was restored");
        QVERIFY(other.state().all<Site>().empty());
        must(restore(other.database, box.home.dataFolder / "all.dump"));
    }

    void toolsOnThePathServeWhereTheyFitTheServer() {
        Sandbox box;
        const int major = std::stoi(box.sql("SHOW server_version_num")) / 10'000;
        const Proxy server(box);
        std::filesystem::create_directory(box.home.dataFolder / "bin");
        const auto tool =
            box.write("bin/pg_dump",
                      fmt::format("#!/bin/sh\necho 'pg_dump (PostgreSQL) {}.0'; echo >> used\n", major - 1));
        std::filesystem::permissions(tool, std::filesystem::perms::owner_all);
        Variables variables = on(server.url());
        variables["PATH"] = QString(tool.parent_path().c_str()) + ':' + qEnvironmentVariable("PATH");
        QCOMPARE(box.start({"backup", "all.dump"}, variables).finish(), 0);
        QCOMPARE(contentOf(box.home.dataFolder / "used"), "\n"); // Asked for its version, and found too old.
    }

    void aBackupByANewerClientRestoresToAnOlderServer() {
        Sandbox box;
        box.run(AddSite{{.name = "a"}});
        QString newer;
        for (const QString& folder : qEnvironmentVariable("PATH").split(':')) {
            QProcess asked;
            asked.start(folder + "/pg_dump", {"--version"});
            const bool is17 = asked.waitForFinished() && asked.readAllStandardOutput().contains(") 17.");
            newer = is17 ? folder : newer;
        }
        if (newer.isEmpty() || std::stoi(box.sql("SHOW server_version_num")) >= 170'000) {
            QSKIP("It needs a server before PostgreSQL 17, and that version's pg_dump on the PATH.");
        }
        const Proxy server(box);
        const std::string backup = box.home.dataFolder / "new.dump";
        QCOMPARE(QProcess::execute(newer + "/pg_dump", {"--format=custom", "--schema=headgate", "--file",
                                                        backup.c_str(), server.url().c_str()}),
                 0);
        Sandbox other;
        must(restore(other.database, backup));
        QCOMPARE(other.state().all<Site>().size(), 1U);
    }

    void aPoolerInTransactionModeIsNamed() {
        Sandbox box;
        box.state();
        const Proxy server(box);
        const Pooler pooler(server.port());
        QCOMPARE(box.start({"status"}, on(pooler.url("whole"))).finish(), 0);
        Program refused = box.start({"status"}, on(pooler.url("brief")));
        QCOMPARE(refused.finish(), 1);
        VERIFY_HAS(refused.err(), "pooler in transaction mode");
    }
};

} // namespace headgate

HEADGATE_TEST(RestoreTest)
#include "restore_test.moc"
