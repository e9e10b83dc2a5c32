#include "app/secrets/reading/signing.h"
#include "tests/support/real_gitea.h"
#include "tests/support/served.h"

namespace headgate {

class RealForgeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void threeSitesFollowOneRepositoryOnGitea() {
        if (RealGitea::program().isEmpty()) {
            QSKIP("Gitea is not installed.");
        }
        Sandbox box;
        Served served(box);
        const RealGitea gitea(QUrl(served.url().c_str()).port());
        const std::string first = gitea.git("commit one; git push -q origin main; git rev-parse HEAD");
        waitUntil([&] { return !gitea.call("GET", "/repos/tester/site")["empty"].get<bool>(); });
        box.write("secret", "shared-secret");
        box.write("token",
                  gitea.call("POST", "/users/tester/tokens",
                             {{"name", "t"}, {"scopes", Json::array({"write:repository"})}})["sha1"]);
        box.buildWith(
            R"sh(echo "$HEADGATE_ACTION $HEADGATE_SITE $HEADGATE_BRANCH $HEADGATE_HEAD_BRANCH" >> ran)sh",
            fmt::format("[webhooks]\nsecret_file = \"secret\"\n[forges.g]\nkind = \"gitea\"\nurl = "
                        "\"{}\"\ntoken_file = \"token\"\n",
                        gitea.url()));
        waitUntil([&] { return !box.state().all<Forge>().empty(); });
        for (const std::string name : {"a", "b", "c"}) {
            box.run(AddSite{{.name = name,
                             .branches = Strings{"main", "x*"},
                             .repository = gitea.url() + "/tester/site.git",
                             .previews = name == "a"}});
        }
        waitUntil([&] {
            return box.sql("SELECT count(*) FROM repositories WHERE first_look_at IS NOT NULL") == "1";
        });
        QCOMPARE(box.start({"doctor"}).finish(), 0);
        const auto count = [&](const std::string& where) {
            return std::stoi(box.sql("SELECT count(*) FROM builds WHERE " + where));
        };

        box.run(Pause{{}, "test"});
        const std::string second = gitea.git("commit two; git push -q origin main; git rev-parse HEAD");
        const auto status = [&] {
            const Json all =
                gitea.call("GET", "/repos/tester/site/commits/" + second + "/statuses?sort=leastindex");
            return all.empty() ? ""
                               : all[0]["status"].get<std::string>() + ": " +
                                     all[0]["description"].get<std::string>();
        };
        waitUntil([&] { return status().starts_with("pending: Waiting: builds are paused"); });
        box.run(Resume{});
        waitUntil([&] {
            return count("state = 'success' AND commit = '" + second + "'") == 3 &&
                   box.state().all<CommitStatus>().empty();
        });
        VERIFY_HAS(status(), "success: Deployed");

        served.stop();
        const std::string third = gitea.git("commit three; git push -q origin main; git rev-parse HEAD");
        const std::string fourth =
            gitea.git("commit four; git push -q origin main main:x1 main:x2; git rev-parse HEAD");
        waitUntil(
            [&] { return gitea.call("GET", "/repos/tester/site/branches?limit=2&page=2").size() == 1; });
        served.start();
        waitUntil([&] { return count("state = 'success' AND commit = '" + fourth + "'") == 9; });

        const std::string replay = dump({{"ref", "refs/heads/main"},
                                         {"before", first},
                                         {"after", second},
                                         {"repository", gitea.call("GET", "/repos/tester/site")}});
        COMPARE_JSON(
            fetch("POST", served.url("/v1/webhooks/gitea"), replay,
                  {{"X-Gitea-Event", "push"}, {"X-Gitea-Signature", signatureOf(replay, "shared-secret")}})
                .json()["verdict"],
            "late");

        gitea.git("commit five; git push -q origin HEAD:fix");
        waitUntil([&] { return box.sql("SELECT count(*) FROM deliveries WHERE branch = 'fix'") != "0"; });
        gitea.call("POST", "/repos/tester/site/pulls", {{"title", "Fix"}, {"head", "fix"}, {"base", "main"}});
        waitUntil([&] { return count("state = 'success' AND branch = 'pr-1'") == 1; });
        const std::string sixth = gitea.git("commit six; git push -q origin HEAD:fix; git rev-parse HEAD");
        waitUntil([&] { return count("state = 'success' AND commit = '" + sixth + "'") == 1; });
        gitea.call("PATCH", "/repos/tester/site/pulls/1", {{"state", "closed"}});
        waitUntil([&] { return count("state = 'success' AND action = 'teardown'") == 1; });
        VERIFY_HAS(contentOf(box.home.dataFolder / "ran"),
                   "deploy a pr-1 fix\ndeploy a pr-1 fix\nteardown a pr-1");

        // Anyone who may read can make a pull request in this way.
        gitea.git("commit seven; git push -q origin HEAD:refs/for/main -o topic=idea");
        waitUntil([&] { return box.sql("SELECT count(*) FROM deliveries WHERE branch = 'pr-2'") != "0"; });
        VERIFY_HAS(box.sql("SELECT result FROM deliveries WHERE branch = 'pr-2'"), "from a fork");

        // A slow Gitea sends the third commit's webhook once the server is back. That may build, but never
        // after the fourth.
        QCOMPARE(count(fmt::format("commit NOT IN ('{}', '{}')", first, third)), 15);
        QCOMPARE(count(fmt::format(
                     "commit = '{}' AND EXISTS (SELECT FROM builds newer WHERE newer.commit = '{}' AND "
                     "newer.branch = 'main' AND newer.site_id = builds.site_id AND newer.id < builds.id)",
                     third, fourth)),
                 0);
    }
};

} // namespace headgate

HEADGATE_TEST(RealForgeTest)
#include "real_forge_test.moc"
