#include "app/store/administration.h"
#include "tests/support/proxy.h"

namespace headgate {

class AdministrationTest : public QObject {
    Q_OBJECT

    static std::string faultOf(const std::string& url, const std::string& sql) {
        try {
            Connection(url).script("SET search_path = headgate;" + sql);
            return "(allowed)";
        } catch (const StoreError& error) {
            return error.what();
        }
    }

    static Variables on(const std::string& url) { return {{"HEADGATE_DATABASE_URL", url.c_str()}}; }

private Q_SLOTS:

    void postgresItselfEnforcesTheRoles() {
        Sandbox box;
        box.run(AddSite{{.name = "a"}});
        const Proxy server(box);
        QCOMPARE(
            box.start({"roles", "grant", "vic", "--role", "viewer", "--create"}, on(server.url())).finish(),
            0);
        QCOMPARE(box.start({"roles", "grant", "olga", "--role", "operator", "--create"}, on(server.url()))
                     .finish(),
                 0);

        QCOMPARE(box.start({"sites", "--json"}, on(server.url("vic"))).json().size(), 1U);
        Program refused = box.start({"pause", "--reason", "why"}, on(server.url("vic")));
        QCOMPARE(refused.finish(), 1);
        VERIFY_HAS(refused.err(), "vic may only view");
        for (const char* sql : {"UPDATE sites SET removed = true", "SELECT FROM head FOR UPDATE",
                                "SELECT key FROM callback_key"}) {
            VERIFY_HAS(faultOf(server.url("vic"), sql), "permission denied");
        }

        QCOMPARE(box.start({"pause", "--reason", "why"}, on(server.url("olga"))).finish(), 0);
        QCOMPARE(box.history.audit({}).front().databaseUser, "olga");
        for (const char* sql : {"UPDATE audit SET actor = 'x'", "DELETE FROM audit", "TRUNCATE audit"}) {
            VERIFY_HAS(faultOf(server.url("olga"), sql), "permission denied");
            VERIFY_HAS(faultOf(server.url(), sql), "append-only");
        }
        QCOMPARE(
            faultOf(server.url("olga"),
                    "INSERT INTO audit VALUES (99, now(), 'vic', 'cli', 'vic', 'pause', 'all', '', '', '')"),
            "(allowed)");
        QCOMPARE(whoOf(box.history.audit({}).front()), "vic (as olga)");
        QCOMPARE(box.start({"roles", "grant", "vic", "--role", "operator"}, on(server.url("olga"))).finish(),
                 1);

        QCOMPARE(box.start({"roles", "revoke", "vic"}, on(server.url())).finish(), 0);
        QCOMPARE(box.start({"sites"}, on(server.url("vic"))).finish(), 1);
    }

    void aBackupMovesEverythingToAnEmptyServer() {
        Sandbox box;
        box.run(Together{{AddSite{{.name = "a", .cap = 1}}, SaveApp{"shop", {.pool = 2}},
                          Pause{Scope::site("a"), "ü \"why\""}}});
        box.run(Cancel{{box.submit("a", "old")}});
        box.submit("a", "main", "abc123");
        QCOMPARE(box.start({"backup", "all.dump"}).finish(), 0);
        QCOMPARE(std::filesystem::status(box.home.dataFolder / "all.dump").permissions() &
                     std::filesystem::perms::others_read,
                 std::filesystem::perms::none);

        const Sandbox other;
        const Proxy server(other);
        other.sql("CREATE ROLE team LOGIN");
        Connection(server.url()).script("CREATE DATABASE moved OWNER team");
        const Variables moved = on(server.url("team", "moved"));
        QCOMPARE(box.start({"restore", "all.dump"}, moved).finish(), 0);
        for (const Strings& list :
             {Strings{"builds", "--all"}, {"limits"}, {"sites"}, {"apps"}, {"controls"}, {"audit"}}) {
            Strings words = list;
            words.emplace_back("--json");
            Json before = box.start(words).json();
            Json after = box.start(words, moved).json();
            QVERIFY(!before.empty());
            if (list[0] == "controls" || list[0] == "audit") {
                VERIFY_HAS(dump(after.back()), "restore");
                after.erase(after.size() - 1);
            }
            // Reasons tell of ages, which move on.
            before.back().erase("reasons");
            after.back().erase("reasons");
            COMPARE_JSON(after, before);
        }
        QVERIFY(box.start({"submit", "a", "next", "--json"}, moved).json()["id"] > 1'000'000);

        Program again = box.start({"restore", "all.dump"}, moved);
        QCOMPARE(again.finish(), 1);
        VERIFY_HAS(again.err(), "not empty");
        VERIFY_HAS(refusalOf(restore(other.database, box.write("junk", "hello"))), "is not a backup");
    }
};

} // namespace headgate

HEADGATE_TEST(AdministrationTest)
#include "administration_test.moc"
