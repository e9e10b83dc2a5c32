#include "tests/support/fake_forge.h"
#include "tests/support/served.h"

namespace headgate {

class LooksTest : public QObject {
    Q_OBJECT

    using Data = FakeForge::Data;

    static std::string hash(int number) { return fmt::format("{:07}{:033}", number, 0); }

private Q_SLOTS:

    void aDesktopWithNoWebhookLosesNothing_data() {
        QTest::addColumn<QString>("kind");
        QTest::newRow("github") << "github";
        QTest::newRow("gitlab") << "gitlab";
    }

    void aDesktopWithNoWebhookLosesNothing() {
        QFETCH(QString, kind);
        Sandbox box;
        FakeForge forge(kind.toStdString());
        forge.with([](Data& data) {
            data.heads = {{"main", hash(1)}};
            data.commits = {{hash(1), {"First", ""}},
                            {hash(2), {"Add a footer\n\nAt last.", hash(1)}},
                            {hash(3), {"Notes [skip deploy]", hash(2)}},
                            {hash(4), {"Fix", hash(3)}}};
        });
        box.write("token", "forge-token\n");
        box.buildWith("true", forge.config());
        box.run(AddSite{
            {.name = "north", .repository = forge.server.url() + "/otter/shop.git", .previews = true}});
        const Served served(box);
        const auto awaitLooks = [&](int count) {
            const auto listings = [&] {
                return std::ranges::count_if(forge.server.requests(), [](const http::Request& request) {
                    return request.path().ends_with("/branches");
                });
            };
            waitUntil([&, until = listings() + count] { return listings() >= until; });
        };
        const auto await = [&](const std::string& text) {
            waitUntil([&] {
                return dump(box.start({"environments", "--json"}).json()).find(text) != std::string::npos;
            });
        };
        awaitLooks(2);
        const int spent = forge.with([](Data& data) { return data.spent; });
        awaitLooks(2);
        QCOMPARE(forge.with([](Data& data) { return data.spent; }) == spent, kind == "github");

        forge.with([](Data& data) { data.heads["main"] = hash(2); });
        await(R"("live_commit":"0000002)");
        const Json deployment = box.start({"deployments", "north", "main", "--json"}).json().at(0);
        COMPARE_JSON(deployment["subject"], "Add a footer");
        COMPARE_JSON(deployment["author"], "Ana");
        forge.with([](Data& data) { data.heads["main"] = hash(3); });
        await(R"("behind":"skipped")");

        forge.with([](Data& data) {
            data.pulls[5] = {.number = 5, .title = "Fix", .headBranch = "fix", .headCommit = hash(4)};
        });
        await(R"("live_commit":"0000004)");
        forge.with([](Data& data) { data.unlisted = {"pr-5"}; });
        awaitLooks(2);
        QCOMPARE(box.sql("SELECT count(*) FROM builds"), "2");
        forge.with([](Data& data) {
            data.pulls[5].open = false;
            data.defaultBranch = "trunk";
        });
        waitUntil([&] { return box.sql("SELECT count(*) FROM builds WHERE action = 'teardown'") == "1"; });
        // A look that was under way may have seen only the second change.
        waitUntil([&] { return box.sql("SELECT default_branch FROM repositories") == "trunk"; });
    }

    void ciResultsAreFoundByLooking_data() { aDesktopWithNoWebhookLosesNothing_data(); }

    void ciResultsAreFoundByLooking() {
        QFETCH(QString, kind);
        Sandbox box;
        FakeForge forge(kind.toStdString());
        const auto setCi = [&](int commit, const std::string& outcome) {
            const Json job{
                {"id", commit}, {"name", "test"}, {"status", outcome == "failure" ? "failed" : outcome}};
            const Json run{{"id", commit},
                           {"name", "test"},
                           {"head_sha", hash(commit)},
                           {"status", "completed"},
                           {"conclusion", outcome}};
            forge.with([&](Data& data) {
                data.ci[hash(commit) + "/statuses"] =
                    Json::array({job, {{"id", 9}, {"name", "headgate/north"}, {"status", "pending"}}});
                data.ci[hash(commit) + "/status"] = {{"statuses", Json::array()}};
                data.ci[hash(commit) + "/check-runs"] = {{"check_runs", Json::array({run})}};
            });
        };
        forge.with([](Data& data) {
            data.heads = {{"main", hash(1)}};
            data.commits = {
                {hash(1), {"One", ""}}, {hash(2), {"Two", hash(1)}}, {hash(3), {"Three", hash(2)}}};
        });
        box.write("token", "forge-token\n");
        box.buildWith("true", forge.config());
        box.run(AddSite{{.name = "north",
                         .repository = forge.server.url() + "/otter/shop.git",
                         .require = Strings{kind == "github" ? "test" : "pipeline"}}});
        const Served served(box);
        waitUntil([&] { return !box.state().all<BranchHead>().empty(); });
        for (const int commit : {2, 3}) {
            setCi(commit, "failure");
            forge.with([&](Data& data) { data.heads["main"] = hash(commit); });
            waitUntil([&] {
                return box.sql("SELECT count(*) FROM commits WHERE ci LIKE '%red%'") ==
                       std::to_string(commit - 1);
            });
        }
        QCOMPARE(box.sql("SELECT count(*) FROM builds WHERE started_at IS NOT NULL"), "0");
        setCi(2, "success");
        waitUntil(
            [&] { return box.sql("SELECT max(commit) FROM builds WHERE state = 'success'") == hash(2); });
    }
};

} // namespace headgate

HEADGATE_TEST(LooksTest)
#include "looks_test.moc"
