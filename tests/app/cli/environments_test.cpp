#include "tests/support/served.h"

namespace headgate {

class EnvironmentVerbsTest : public QObject {
    Q_OBJECT

    static constexpr const char* good = "1111111aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";
    static constexpr const char* bad = "2222222bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb";

    static void push(Sandbox& box, const std::string& branch, const std::string& from, const std::string& to,
                     const std::string& subject) {
        const Push delivery{.forge = "gitea",
                            .repository = "org/web",
                            .branch = branch,
                            .before = from,
                            .after = to,
                            .commits = {{subject, "Ana"}}};
        for (const BuildId build : box.run(delivery).builds) {
            box.await(build, BuildState::Success);
        }
    }

private Q_SLOTS:

    void aBadPushIsFoundAndTakenBack_data() {
        QTest::addColumn<bool>("remote");
        QTest::newRow("on the database") << false;
        QTest::newRow("with a team's token") << true;
    }

    void aBadPushIsFoundAndTakenBack() {
        QFETCH(bool, remote);
        Sandbox box;
        box.buildWith("true");
        for (const std::string name : {"a", "b", "c"}) {
            box.run(AddSite{{.name = name, .repository = "org/web", .team = name == "c" ? "blue" : "red"}});
        }
        Served served(box);
        const Variables how =
            remote ? served.reachedWith({.name = "red", .role = Role::Operator, .scope = Scope::team("red")})
                   : Variables();
        const std::size_t sites = remote ? 2 : 3;
        const auto json = [&](Strings words) {
            words.emplace_back("--json");
            return box.start(words, how).json();
        };
        push(box, "main", "", good, "First");
        push(box, "topic", "", good, "First");
        push(box, "main", good, bad, "New \x1b[2Jfooter");

        QCOMPARE(json({"environments"}).size(), 2 * sites);
        QCOMPARE(json({"environments", "--commit", "2222222"}).size(), sites);
        QCOMPARE(json({"environments", "--behind"}).size(), 0U);
        Program table = box.start({"deployments", "a", "main"}, how);
        QCOMPARE(table.finish(), 0);
        VERIFY_HAS(table.out(), "footer");
        QCOMPARE(table.out().find('\x1b'), std::string::npos);

        Program dry = box.start({"rollback", "--from", "2222222", "--reason", "bad", "--dry-run"}, how);
        QCOMPARE(dry.finish(), 0);
        VERIFY_HAS(dry.out() + dry.err(), "Back to 1111111 “First”");
        QVERIFY(box.state().all<Rollout>().empty());
        QCOMPARE(box.start({"rollback", "--from", "2222222", "--reason", "bad"}, how).finish(), 0);
        waitUntil([&] { return json({"environments", "--commit", "2222222"}).empty(); });
        const Json behind = json({"environments", "--behind"});
        QCOMPARE(behind.size(), sites);
        COMPARE_JSON((Json{behind[0]["live_commit"], behind[0]["wanted_commit"], behind[0]["behind"]}),
                     (Json{good, bad, "rejected"}));
        QCOMPARE(liveCommitOf(box.state(), SiteId{3}, "main"), remote ? bad : good);

        QCOMPARE(box.start({"teardown", "a", "main", "--reason", "done"}, how).finish(), 1);
        QCOMPARE(box.start({"teardown", "a", "topic", "--reason", "done"}, how).finish(), 0);
        waitUntil([&] { return json({"environments", "--site", "a"}).size() == 1; });
    }
};

} // namespace headgate

HEADGATE_TEST(EnvironmentVerbsTest)
#include "environments_test.moc"
