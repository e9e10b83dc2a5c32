#include "app/store/administration.h"
#include "app/store/migrate.h"
#include "app/store/schema.h"
#include "tests/support/proxy.h"
#include "tests/support/sandbox.h"

namespace headgate {

class UpgradeTest : public QObject {
    Q_OBJECT

    /// What each release stored. tests/fixtures/make.sh adds one.
    static std::vector<std::filesystem::path> releases() {
        std::vector<std::filesystem::path> folders;
        for (const auto& entry : std::filesystem::directory_iterator(HEADGATE_SOURCE "/tests/fixtures")) {
            if (entry.is_directory()) {
                folders.push_back(entry);
            }
        }
        return folders;
    }

    static void load(const Proxy& server, const std::filesystem::path& release) {
        Connection(server.url())
            .script("CREATE ROLE team LOGIN; CREATE ROLE olga LOGIN; CREATE ROLE vic LOGIN");
        Connection(server.url()).script("CREATE DATABASE stored OWNER team");
        Connection(server.url("team", "stored")).script(contentOf(release / "database.sql"));
    }

    /// By table, as they are stored, and without Headgate's help.
    static std::map<std::string, Json> rowsAt(const std::string& url) {
        Connection connection(url);
        std::map<std::string, Json> rows;
        connection.script("SELECT tablename FROM pg_tables WHERE schemaname = 'headgate'",
                          [&](auto fields) { rows[std::string(*fields[0])]; });
        for (auto& table : rows) {
            connection.script("SELECT to_jsonb(t) FROM headgate." + table.first + " t",
                              [&](auto fields) { table.second.push_back(Json::parse(*fields[0])); });
        }
        return rows;
    }

    /// Takes the fields that have become the list of deployments out of the row.
    static void verifyDeploymentsAreKept(Json& row, const Json& environments) {
        const std::string deployments = (*std::ranges::find(
            environments, row["id"], [](const Json& each) { return each["id"]; }))["deployments"];
        const std::string newest = deployments.substr(0, deployments.find('\n'));
        QVERIFY(newest.ends_with(row["live_commit"].get<std::string>()));
        QVERIFY(row["live_build"].is_null() || newest.starts_with(dump(row["live_build"]) + ' '));
        VERIFY_HAS(deployments, row["earlier_commit"].get<std::string>());
        for (const char* moved : {"live_commit", "live_build", "live_since", "earlier_commit"}) {
            row.erase(moved);
        }
    }

    static void verifyAllIsKept(std::map<std::string, Json> before, const std::string& url) {
        const auto after = rowsAt(url);
        before.erase("head");   // It holds the version and the lease.
        before.erase("status"); // A copy drops what the leader of the original last said.
        if (auto branches = before.extract("site_branches")) {
            before["environments"] = std::move(branches.mapped());
        }
        for (auto& [table, rows] : before) {
            QVERIFY2(!rows.empty() || table == "relayed" || table == "epochs", table.c_str());
            for (Json& row : rows) {
                if (row.value("action", "") == "remove" && row["finished_at"].is_null() &&
                    row["source"] == "manual") {
                    row.update({{"source", "removal"}, {"state", "pending"}, {"queued_at", nullptr}});
                }
                if (table == "builds" && row["started_at"].is_null() && row["finished_at"].is_null()) {
                    row.erase("tag"); // In a copy, a waiting build must not get the key that it has in the
                                      // original.
                }
                if (row.value("kind", "") == "override") {
                    row.erase("ended_at"); // It lapses a year after the release.
                }
                for (const Json heads = row.value("heads", Json::object());
                     const auto& head : heads.items()) {
                    QVERIFY(std::ranges::any_of(after.at("branch_heads"), [&](const Json& stored) {
                        return stored["repository_id"] == row["id"] && stored["branch"] == head.key() &&
                               stored["commit"] == head.value();
                    }));
                }
                row.erase("heads");
                if (table == "environments" && row.contains("earlier_commit")) {
                    verifyDeploymentsAreKept(row, after.at(table));
                }
                if (row.contains("copied")) {
                    row["cause"] = row["copied"] == true ? "copied" : "restored";
                    row.erase("copied");
                }
                if (row.contains("parallel_branches")) {
                    row["overlap"] = row["parallel_branches"] == true ? Json("parallel") : Json();
                    row.erase("parallel_branches");
                }
                const auto holds = [&wanted = row](const Json& stored) {
                    return std::ranges::all_of(wanted.items(), [&](const auto& field) {
                        return stored.at(field.key()) == field.value();
                    });
                };
                QVERIFY2(std::ranges::any_of(after.at(table), holds), (table + " lost " + dump(row)).c_str());
            }
        }
    }

    static void verifyAllIsShown(const Sandbox& box, const std::map<std::string, Json>& before,
                                 const std::string& url) {
        const auto list = [&](Strings words) {
            words.emplace_back("--json");
            return box.start(words, {{"HEADGATE_DATABASE_URL", url.c_str()}}).json();
        };
        std::set<std::string> states;
        for (const Json& build : list({"builds", "--all"})) {
            states.insert(build["state"]);
        }
        QCOMPARE(states.size(), allOf<BuildState>().size());
        QCOMPARE(list({"builds", "--all"}).size(), before.at("builds").size());
        QCOMPARE(list({"instances"}).size(), before.at("instances").size());
        QCOMPARE(list({"deliveries"}).size(), before.at("deliveries").size());
        QCOMPARE(list({"tokens"}).size(), 2U);
        // Each branch's results, and what is live on it, come from the history.
        const Json builds = list({"builds", "--all"});
        const Json site = list({"site", "show", builds.front()["site"]});
        QVERIFY(site["branches"].size() >= 2);
        for (const Json& branch : site["branches"]) {
            Json last;
            Json live;
            for (const Json& build : builds) {
                if (build["site"] == site["name"] && build["branch"] == branch["branch"] &&
                    !build["started_at"].is_null() && !build["finished_at"].is_null()) {
                    last = build["state"];
                    live = last == "success" ? build["commit"] : live;
                }
            }
            QCOMPARE(dump({branch["last_result"], branch["live_commit"]}), dump({last, live}));
        }
        QVERIFY(list({"controls"}).size() >= 6);
        QVERIFY(list({"audit"}).size() >= before.at("audit").size());
        QCOMPARE(dump(list({"status"})).find("set_aside"), std::string::npos);
    }

    template <class... Enum>
    static std::size_t countValues() {
        return (allOf<Enum>().size() + ...);
    }

private Q_SLOTS:

    void eachReleasesDatabaseOpensWholeAndKeepsItsRoles() {
        QVERIFY(!releases().empty());
        for (const auto& release : releases()) {
            const Sandbox box;
            const Proxy server(box);
            load(server, release);
            const auto before = rowsAt(server.url("team", "stored"));
            const auto as = [&](const char* user) {
                return Variables{{"HEADGATE_DATABASE_URL", server.url(user, "stored").c_str()}};
            };
            if (before.at("head")[0]["schema_version"] != schemaVersion()) {
                Program early = box.start({"status"}, as("olga"));
                QCOMPARE(early.finish(), 1);
                VERIFY_HAS(early.err(), "Its owner, team, upgrades it");
            }

            QCOMPARE(box.start({"status"}, as("headgate")).finish(),
                     0); // A superuser, who must not come to own anything.
            verifyAllIsKept(before, server.url("team", "stored"));
            verifyAllIsShown(box, before, server.url("vic", "stored"));
            QCOMPARE(box.start({"claim", "Shop", "--idempotency-key", "k"}, as("olga")).finish(), 0);
            QCOMPARE(box.start({"pause", "--reason", "why"}, as("vic")).finish(), 1);
            QCOMPARE(box.start({"roles", "list", "--json"}, as("team")).json().size(), 3U);
        }
    }

    void eachReleasesBackupRestoresWhole() {
        for (const auto& release : releases()) {
            const Sandbox box;
            const Proxy server(box);
            load(server, release);
            auto before = rowsAt(server.url("team", "stored"));
            for (const char* leftOut : {"logs", "log_pieces"}) {
                before.erase(leftOut);
            }
            QCOMPARE(box.start({"restore", release / "backup.dump"}).finish(), 0);
            verifyAllIsKept(before, server.url());
            verifyAllIsShown(box, before, server.url());
        }
    }

    void aBuildInProgressKeepsItsKey() {
        const Sandbox box;
        const Proxy server(box);
        load(server, HEADGATE_SOURCE "/tests/fixtures/0.2.0");
        // As 0.2.0 stored two hand-offs, of which the first had waited in a restored backup.
        Connection(server.url("team", "stored"))
            .script("UPDATE headgate.builds SET state = 'tasked', started_at = now(), finished_at = NULL, "
                    "epoch = CASE id WHEN 1 THEN 5000 ELSE 0 END WHERE id <= 2");
        PostgresHistory upgraded(Database::shared(server.url("team", "stored")));
        QCOMPARE(handOffKey(upgraded.build({1}).value()), "1-5000");
        QCOMPARE(handOffKey(upgraded.build({2}).value()), "2");
    }

    void aRunningProgramChangesNothingOnceTheSchemaHasMovedOn() {
        Sandbox box;
        box.run(AddSite{{.name = "a"}});
        box.sql("UPDATE head SET schema_version = schema_version + 1");
        QVERIFY_THROWS_EXCEPTION(StoreError, (void)box.attempt(Submit{"a", "main"}));
        QCOMPARE(box.sql("SELECT count(*) FROM builds"), "0");
    }

    // An older program must refuse a database that may hold a value it cannot read. So when this count
    // changes, add a migration, if only an empty one, and a line here.
    void aNewStoredValueRaisesTheFormatsVersion() {
        const std::map<int, std::size_t> valuesByVersion{
            {1, 79},   {2, 87},   {3, 88},   {4, 99},   {5, 123},  {6, 140},  {7, 142},  {8, 142}, {9, 142},
            {10, 146}, {11, 146}, {12, 146}, {13, 160}, {14, 177}, {15, 180}, {16, 203}, {17, 205}};
        QCOMPARE(
            (countValues<Action, Awaits, BuildState, Channel, CheckVerdict, CiState, CommitState, ControlKind,
                         DrainAllowance, EpochCause, EventType, Fate, Gate, InstanceStatus, LimitKind,
                         Overlap, OwnerKind, Pass, Publishing, Rank, Repeat, Role, RolloutState, ScopeKind,
                         Source, Stage, Stop, TargetState, Trouble, Verdict, Wish>()),
            valuesByVersion.at(schemaVersion()));
    }
};

} // namespace headgate

HEADGATE_TEST(UpgradeTest)
#include "upgrade_test.moc"
