#include "app/forges/kinds.h"
#include "tests/support/fake_forge.h"
#include "tests/support/served.h"

#include <QRegularExpression>

namespace headgate {

class ForgesTest : public QObject {
    Q_OBJECT

    using Data = FakeForge::Data;

    static std::string hash(int number) { return fmt::format("{:040x}", number); }

    static std::string builds(const Sandbox& box) {
        return box.sql("SELECT string_agg(concat_ws(' ', action, branch, right(commit, 1), state), '; ' "
                       "ORDER BY id) FROM builds");
    }

    static void awaitFirstLook(const Sandbox& box) {
        waitUntil([&] {
            return box.sql("SELECT count(*) FROM repositories WHERE first_look_at IS NOT NULL") == "1";
        });
    }

    static std::string faultOf(const Sandbox& box) { return box.sql("SELECT fault FROM forges"); }

    static void followThroughTheTraps(const std::string& kind, std::vector<http::Request>& sent) {
        Sandbox box;
        FakeForge forge(kind);
        forge.with(
            [](Data& data) { data.heads = {{"a/b#1", hash(1)}, {"kept", hash(1)}, {"main", hash(1)}}; });
        box.write("token", "forge-token\n");
        box.buildWith("true", forge.config());
        box.run(AddSite{{.name = "north",
                         .repository = forge.server.url() + "/otter/shop.git",
                         .teardown = Strings{"*"}}});
        const Served served(box);
        awaitFirstLook(box);
        QCOMPARE(box.start({"doctor"}).finish(), 0);

        forge.with([](Data& data) {
            data.mishaps = {
                {200, "[]"}, {200, "<html>"}, {403, R"({"message":"rate limit"})", {{"Retry-After", "2"}}}};
        });
        waitUntil([&] { return faultOf(box).find("rate limit is reached") != std::string::npos; });
        QCOMPARE(builds(box), "");
        forge.with([](Data& data) {
            data.heads.erase("a/b#1");
            data.heads["main"] = hash(2);
            data.unlisted = {"kept"};
        });
        waitUntil([&] {
            return forge.with(
                [](Data& data) { return !data.states.empty() && data.states.back() == "success"; });
        });
        waitUntil([&] {
            return builds(box) == "deploy main 2 success; teardown a/b#1  success" && faultOf(box).empty();
        });
        sent = forge.server.requests();
    }

    std::vector<http::Request> sentToGitHub_;

private Q_SLOTS:

    void gitHubIsFollowedThroughItsTraps() { followThroughTheTraps("github", sentToGitHub_); }

    void gitLabIsFollowedThroughItsTraps() {
        std::vector<http::Request> sent;
        followThroughTheTraps("gitlab", sent);
    }

    void whatWasSentToGitHubFitsItsOpenApiDescription() {
        if (!std::filesystem::exists(outsideData() / "github-openapi.json")) {
            QSKIP("HEADGATE_TEST_DATA has no github-openapi.json.");
        }
        const Json operations = Json::parse(contentOf(outsideData() / "github-openapi.json"))["paths"];
        std::set<std::string> used;
        for (const http::Request& request : sentToGitHub_) {
            const QString path =
                QString::fromStdString(std::string(request.path())).mid(QString("/api/v3").size());
            Json operation;
            for (const auto& [name, methods] : operations.items()) {
                const QString pattern = QString(name.c_str())
                                            .replace("{branch}", ".+")
                                            .replace(QRegularExpression("{\\w+}"), "[^/]+");
                if (QRegularExpression('^' + pattern + '$').match(path).hasMatch()) {
                    operation = methods.at(foldCase(request.method));
                    used.insert(name);
                }
            }
            if (operation.is_null() && path.endsWith("/commits")) {
                continue; // The extract of the description lacks this route.
            }
            QVERIFY2(!operation.is_null(), qPrintable(path));
            for (const auto& parameter : QUrlQuery(QUrl(request.target.c_str())).queryItems()) {
                VERIFY_HAS(dump(operation["parameters"]),
                           "\"name\":\"" + parameter.first.toStdString() + '"');
            }
            const Json body = request.body.empty() ? Json::object() : Json::parse(request.body);
            for (const auto& [name, value] : body.items()) {
                const Json& schema =
                    operation["requestBody"]["content"]["application/json"]["schema"]["properties"].at(name);
                VERIFY_HAS(dump(schema.value("enum", Json::array({value}))), dump(value));
            }
        }
        QCOMPARE(used.size(), 5U);
    }

    void aHostileAnswerIsRefused() {
        FakeServer elsewhere;
        FakeForge forge("github");
        const auto client =
            makeForgeClient({"f", "github", {{"url", forge.server.url()}}}, {}, "forge-token");
        const auto read = [&](const http::Response& answer) {
            forge.with([&](Data& data) { data.mishaps = {answer}; });
            return waitFor<ForgeAnswer<Heads>>(
                [&](auto done) { client->readHeads("otter/shop", false, done); });
        };
        VERIFY_HAS(read({200, std::string(40 << 20, ' ')}).error().words, "too large");
        QVERIFY(!read({301, "", {{"Location", elsewhere.url() + "/api/v3/repos/otter/shop/branches"}}}));
        QVERIFY(elsewhere.requests().empty());
        QVERIFY(read({301, "", {{"Location", "/api/v3/repos/otter/shop/branches?page=1"}}}).has_value());
    }

    void aForgeThatNeverAnswersSlowsNoBuildAndLosesNoStatus() {
        Sandbox box;
        FakeServer silent([](const http::Request&) { return std::nullopt; });
        box.write("token", "forge-token\n");
        box.buildWith("true",
                      fmt::format("[forges.f]\nkind = \"gitlab\"\nurl = \"{}\"\ntoken_file = \"token\"\n",
                                  silent.url()));
        box.run(AddSite{{.name = "north", .repository = "otter/shop"}});
        Served served(box);
        waitUntil([&] { return !silent.requests().empty(); });
        box.await(box.submit("north", "main", hash(1)), BuildState::Success);
        served.stop();

        FakeForge forge("gitlab");
        box.buildWith("true", forge.config());
        served.start();
        waitUntil([&] { return box.state().all<CommitStatus>().empty(); });
        QCOMPARE(forge.with([](Data& data) { return data.states; }), Strings{"success"});
    }

    void plainGitNeedsNoWebhook() {
        Sandbox box;
        const auto git = [&](const QString& script) {
            QCOMPARE(QProcess::execute("sh", {"-ec",
                                              "cd $0; c() { git -c user.name=T -c user.email=t@example.org "
                                              "commit -qm \"$1\" --allow-empty; };" +
                                                  script,
                                              box.home.dataFolder.c_str()}),
                     0);
        };
        git("git init -q -b trunk all/blog; cd all/blog; c one; git branch old");
        box.buildWith("true", "[forges.local]\nkind = \"git\"\nurl = \"all\"\npoll = \"1s\"\n");
        box.run(AddSite{{.name = "blog", .repository = "blog"}});
        Served served(box);
        awaitFirstLook(box);
        QCOMPARE(box.sql("SELECT default_branch FROM repositories"), "trunk");
        served.stop();
        git("cd all/blog; c two; c three; git branch -qD old");
        served.start();
        waitUntil([&] { return box.history.deliveries({9}).size() == 2; });
        QCOMPARE(box.await(BuildId{1}, BuildState::Success).commit + "\n",
                 contentOf(box.home.dataFolder / "all/blog/.git/refs/heads/trunk"));
        git("mv all gone");
        waitUntil([&] { return faultOf(box).starts_with("cannot read the branches of blog"); });
        QCOMPARE(box.history.deliveries({9}).size(), 2U);
    }

    void noReplayDeploysAnOldCommit() {
        Sandbox box;
        box.run(AddSite{{.name = "a"}});
        const auto step = [](int to, const std::string& key) {
            return Push{"gitea", key, "a", "main", hash(to - 1), hash(to)};
        };
        Together pushes;
        for (int to = 1; to <= 250; ++to) {
            pushes.commands.emplace_back(step(to, std::to_string(to)));
        }
        box.run(pushes);
        for (const Push& replay : {step(5, "5"), step(6, "6"), step(5, "new"), step(6, "newer")}) {
            QVERIFY(box.run(replay).builds.empty());
        }
        box.sql("DELETE FROM deliveries WHERE id < 300"); // As after their retention.
        box.run(step(5, "later"));
        box.run(step(6, "latest"));
        QVERIFY(box.build(BuildId{1}).commit.empty() || box.build(BuildId{1}).commit == hash(250));
    }

    void gitLabsStatusesEndAndFollowARenamedProject() {
        FakeForge forge("gitlab");
        const auto client =
            makeForgeClient({"f", "gitlab", {{"url", forge.server.url()}}}, {}, "forge-token");
        const auto post = [&](CommitState state) {
            return waitFor<ForgeAnswer<void>>([&](auto done) {
                       client->postStatus("otter/shop", {.branch = "main", .commit = hash(1), .state = state},
                                          done);
                   })
                .has_value();
        };
        QVERIFY(post(CommitState::Running));
        forge.with([](Data& data) { data.renamed = true; });
        QVERIFY(post(CommitState::Replaced));
        QCOMPARE(forge.with([](Data& data) { return data.states; }), (Strings{"running", "canceled"}));
    }

    void repositoriesThatFailHoldUpNoOther() {
        Sandbox box;
        int head = 1;
        FakeServer forge([&](const http::Request& request) -> std::optional<http::Response> {
            if (request.path().find("/sound") == std::string::npos) {
                // Half of them never answer.
                return request.path().find("/slow") == std::string::npos ? std::optional(http::Response{504})
                                                                         : std::nullopt;
            }
            return http::Response{
                200, request.path().ends_with("/branches")
                         ? dump(Json::array({{{"name", "main"}, {"commit", {{"id", hash(head)}}}}}))
                         : R"({"default_branch":"main"})"};
        });
        box.write("token", "forge-token\n");
        box.buildWith(
            "true",
            fmt::format("[forges.f]\nkind = \"gitea\"\nurl = \"{}\"\ntoken_file = \"token\"\npoll = \"1s\"\n",
                        forge.url()));
        for (const std::string name : {"bad1", "bad2", "bad3", "slow1", "slow2", "slow3", "sound"}) {
            box.run(AddSite{{.name = name, .repository = "otter/" + name}});
        }
        const Served served(box);
        awaitFirstLook(box);
        forge.locked([&] { head = 2; });
        waitUntil([&] { return builds(box) == "deploy main 2 success"; });
        // Had it waited for the silent ones, they would have timed out and been asked again.
        QVERIFY(std::ranges::count_if(forge.requests(), [](const http::Request& request) {
                    return request.path().find("/slow") != std::string::npos;
                }) <= 3);
    }

    void aPushWritesOneHeadHoweverManyThereAre() {
        Sandbox box;
        box.run(AnnounceForges{{{.name = "git", .kind = "git"}}});
        box.run(AddSite{{.name = "a", .repository = "org/a"}});
        Look first{"git", "org/a", "b0"};
        for (int i = 0; i < 9000; ++i) {
            first.moves.push_back({fmt::format("b{}", i), "", hash(1)});
        }
        box.run(first);
        box.run(Push{"gitea", "key", "org/a", "b0", hash(1), hash(2)});
        QCOMPARE(box.sql("SELECT count(*) || ' of ' || (SELECT count(*) FROM branch_heads) FROM branch_heads "
                         "WHERE xmin = (SELECT xmin FROM deliveries)"),
                 "1 of 9000");
        QVERIFY(std::stoi(box.sql("SELECT length(r::text) FROM repositories r")) < 500);
    }

    void theManualsScriptBuildsABranchAndAPreview() {
        Sandbox box;
        const QString manual = QString::fromStdString(contentOf(HEADGATE_SOURCE "/docs/getting-started.md"));
        const QString script = QRegularExpression("git init.*?HEADGATE_COMMIT_FILE\"",
                                                  QRegularExpression::DotMatchesEverythingOption)
                                   .match(manual)
                                   .captured();
        QCOMPARE(QProcess::execute(
                     "sh", {"-ec",
                            "cd $0; git init -q -b main all/blog; cd all/blog; c() { git -c user.name=T -c "
                            "user.email=t@example.org commit -qm $1 --allow-empty; }; c one; git checkout -q "
                            "--detach; c two; git update-ref refs/pull/1/head HEAD; git checkout -q main",
                            box.home.dataFolder.c_str()}),
                 0);
        box.buildWith(
            "set -e\n" + script.toStdString(),
            fmt::format("[forges.local]\nkind = \"git\"\nurl = \"{}/all\"\n", box.home.dataFolder.string()));
        box.run(AddSite{{.name = "blog", .repository = "blog", .previews = true}});
        const Served served(box);
        awaitFirstLook(box);
        const auto commitAt = [&](const char* ref) {
            return std::string(trimmed(contentOf(box.home.dataFolder / "all/blog/.git/refs" / ref)));
        };
        QCOMPARE(box.await(box.submit("blog"), BuildState::Success).builtCommit, commitAt("heads/main"));
        const Push opened{
            .forge = "gitea",
            .repository = "blog",
            .branch = "pr-1",
            .after = commitAt("pull/1/head"),
            .pullRequest = {{{.number = 1, .headBranch = "fix", .headCommit = commitAt("pull/1/head")}}}};
        QCOMPARE(box.await(box.run(opened).builds.at(0), BuildState::Success).builtCommit,
                 commitAt("pull/1/head"));
    }

    void aBuildGetsItsRepositorysAddressWithoutThePassword() {
        Sandbox box;
        box.buildWith("echo $HEADGATE_REPOSITORY_URL $HEADGATE_REF >given");
        box.run(AddSite{{.name = "blog", .repository = "http://ana:hush@127.0.0.1:3000/acme/blog.git"}});
        const Served served(box);
        box.await(box.submit("blog"), BuildState::Success);
        QCOMPARE(contentOf(box.home.dataFolder / "given"),
                 "http://127.0.0.1:3000/acme/blog.git refs/heads/main\n");
    }
};

} // namespace headgate

HEADGATE_TEST(ForgesTest)
#include "forges_test.moc"
