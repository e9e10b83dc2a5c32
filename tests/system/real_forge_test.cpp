#include "app/secrets/reading/signing.h"
#include "models/core/environments/conditions.h"
#include "tests/support/proxy.h"
#include "tests/support/real_gitea.h"
#include "tests/support/served.h"

namespace headgate {

class RealForgeTest : public QObject {
    Q_OBJECT

    /// `more` are further settings of the forge.
    static void follow(Sandbox& box, const RealGitea& gitea, const std::string& more = {}) {
        waitUntil([&] { return !gitea.call("GET", "/repos/tester/site")["empty"].get<bool>(); });
        box.write("secret", "shared-secret");
        box.write("token",
                  gitea.call("POST", "/users/tester/tokens",
                             {{"name", "t"}, {"scopes", Json::array({"write:repository"})}})["sha1"]);
        box.buildWith(
            R"sh(echo "$HEADGATE_ACTION $HEADGATE_SITE $HEADGATE_BRANCH $HEADGATE_HEAD_BRANCH" >> ran)sh",
            fmt::format("[webhooks]\nsecret_file = \"secret\"\n[forges.g]\nkind = \"gitea\"\nurl = "
                        "\"{}\"\ntoken_file = \"token\"\n{}",
                        gitea.url(), more));
    }

private Q_SLOTS:

    void init() {
        if (RealGitea::program().isEmpty()) {
            QSKIP("Gitea is not installed.");
        }
    }

    void aYoungBranchsDeletionAndAQuickReopeningCountAtOnce() {
        Sandbox box;
        Served served(box);
        const RealGitea gitea(QUrl(served.url().c_str()).port());
        gitea.git(
            "commit one; git push -q origin main; commit 'Mend the footer'; git push -q origin HEAD:fix");
        follow(box, gitea, "poll = \"1h\"\n");
        box.run(AddSite{{.name = "a",
                         .repository = gitea.url() + "/tester/site.git",
                         .previews = true,
                         .previewTitles = "Preview*"}});
        const auto await = [&](const std::string& rows) {
            waitUntil([&] { return box.sql("SELECT count(*) FROM " + rows) != "0"; });
        };
        await("repositories WHERE pulls_epoch IS NOT NULL");

        box.run(Pause{{}, "test"});
        gitea.git("git push -q origin HEAD:young");
        await("builds WHERE branch = 'young'");
        gitea.git("git push -q origin :young");
        await("builds WHERE branch = 'young' AND state = 'cancelled'");
        box.run(Resume{});

        gitea.call("POST", "/repos/tester/site/pulls", {{"title", "Fix"}, {"head", "fix"}, {"base", "main"}});
        await("deliveries WHERE branch = 'pr-1' AND result LIKE '%only titles that fit%'");
        gitea.call("PATCH", "/repos/tester/site/pulls/1", {{"title", "Preview this"}});
        await("builds WHERE branch = 'pr-1' AND state = 'success'");
        COMPARE_JSON(box.start({"deployments", "a", "pr-1", "--json"}).json().at(0)["subject"],
                     "Mend the footer");

        const std::string before = box.sql("SELECT max(id) FROM deliveries");
        gitea.call("PATCH", "/repos/tester/site/pulls/1", {{"state", "closed"}});
        gitea.call("PATCH", "/repos/tester/site/pulls/1", {{"state", "open"}});
        await("(SELECT FROM deliveries WHERE NOT polled AND id > " + before + " OFFSET 1) second");
        await("environments, repositories WHERE name = 'pr-1' AND wish = 'commit' AND fate = 'met' AND "
              "doubts = 0");
        waitUntil([&] { return box.state().all<Build>().empty(); });
        QVERIFY(contentOf(box.home.dataFolder / "ran").ends_with("deploy a pr-1 fix\n"));
    }

    void productionTakesEachNewestCommitThatIsGreenStagedAndApproved() {
        Sandbox box;
        Served served(box);
        const RealGitea gitea(QUrl(served.url().c_str()).port());
        gitea.git("commit one; git push -q origin main");
        follow(box, gitea, "poll = \"2s\"\n");
        const std::string repository = gitea.url() + "/tester/site.git";
        box.run(AddSite{{.name = "staging", .repository = repository}});
        box.run(AddSite{{.name = "live",
                         .repository = repository,
                         .require = Strings{"ci/test"},
                         .after = "staging",
                         .approval = true}});
        waitUntil([&] { return !box.state().all<BranchHead>().empty(); });
        const auto deployed = [&](const std::string& site) {
            return box.sql("SELECT string_agg(commit, ' ' ORDER BY started_at) FROM builds JOIN sites ON "
                           "sites.id = site_id "
                           "WHERE started_at IS NOT NULL AND name = '" +
                           site + "'");
        };
        const auto push = [&](const QString& first = {}) {
            const std::string commit =
                gitea.git(first + "commit $(date +%N); git push -qf origin main; git rev-parse HEAD");
            waitUntil([&] { return deployed("staging").ends_with(commit); });
            return commit;
        };
        const auto tell = [&](const std::string& commit, const char* state) {
            gitea.call("POST", "/repos/tester/site/statuses/" + commit,
                       {{"context", "ci/test"}, {"state", state}});
        };
        const auto approve = [&](const std::string& commit) {
            QCOMPARE(
                box.start({"approve", "live", "main", "--commit", commit.substr(0, 8), "--reason", "read"})
                    .finish(),
                0);
        };
        const Strings commits{push(), push(), push(), push(), push()};
        for (std::size_t i = 0; i < commits.size(); ++i) {
            tell(commits[i], std::array{"success", "failure", "pending", "success", "pending"}.at(i));
        }
        COMPARE_JSON(box.start({"approvals", "--json"}).json().at(0)["commit"], commits[4]);
        for (const std::size_t i : {4U, 2U, 1U, 0U}) {
            approve(commits[i]);
        }
        waitUntil([&] { return deployed("live") == commits[0]; });
        tell(commits[2], "success");
        waitUntil([&] { return deployed("live") == commits[0] + ' ' + commits[2]; });
        waitUntil([&] {
            const std::string path = "/repos/tester/site/commits/" + commits[4] + "/status?page=";
            return (dump(gitea.call("GET", path + '1')) + dump(gitea.call("GET", path + '2')))
                       .find("CI is not green") != std::string::npos;
        });

        // The fifth is forced off the branch before it turns green.
        const std::string last = push("git reset -q --hard HEAD~; ");
        tell(commits[4], "success");
        waitUntil([&] { return !proposalOf(box.state(), box.state().siteNamed("live")->id, commits[4]); });
        tell(last, "success");
        approve(last);
        waitUntil([&] { return deployed("live").ends_with(last); });
        QCOMPARE(deployed("live"), commits[0] + ' ' + commits[2] + ' ' + last);
    }

    void anUpgradeBesideGiteaBuildsAndTearsDownNothing() {
        Sandbox box;
        const Proxy server(box);
        Connection(server.url()).script("CREATE DATABASE stored");
        const std::string url = server.url("headgate", "stored");
        Connection(url).script(contentOf(HEADGATE_SOURCE "/tests/fixtures/0.2.0/followed.sql"));
        const auto sql = [&](const std::string& query) {
            std::string value;
            Connection(url).script("SET search_path = headgate; " + query,
                                   [&](auto fields) { value = fields[0].value_or(""); });
            return value;
        };
        const std::string builds = "SELECT string_agg(concat_ws(' ', id, branch, state), '; ' ORDER BY id) "
                                   "FROM builds";
        const std::string before = sql(builds);

        // The third pull request was closed, and the fourth opened, while no scheduler ran.
        const RealGitea gitea(freePort());
        gitea.git(". " HEADGATE_SOURCE "/tests/fixtures/followed_commits.sh; git push -q origin --all");
        follow(box, gitea, "poll = \"1s\"\n");
        for (const std::string branch : {"fix-1", "fix-2", "fix-3", "fix-4"}) {
            waitUntil([&] {
                return gitea.git("git ls-remote origin " + QString(branch.c_str())).ends_with(branch);
            });
            gitea.call("POST", "/repos/tester/site/pulls",
                       {{"title", "Fix"}, {"head", branch}, {"base", "main"}});
        }
        gitea.call("PATCH", "/repos/tester/site/pulls/3", {{"state", "closed"}});

        Program serve = box.start({"serve", "--listen", "0"}, on(url));
        serve.address();
        for (int looks = 0; looks < 2; ++looks) {
            waitUntil([&] {
                return sql("SELECT count(*) FROM repositories WHERE pulls_epoch IS NOT NULL") == "1";
            });
            const std::string branch = fmt::format("unbuilt-{}", looks);
            gitea.git("git push -q origin main:" + QString(branch.c_str()));
            waitUntil([&] {
                return sql("SELECT count(*) FROM deliveries WHERE polled AND branch = '" + branch + "'") ==
                       "1";
            });
        }
        QCOMPARE(sql(builds), before);
        Strings shown;
        for (const Json& each : box.start({"environments", "--json"}, on(url)).json()) {
            shown.push_back(fmt::format("{} {} {}", each.value("site", ""), each.value("branch", ""),
                                        dump(each["behind"])));
        }
        QCOMPARE(shown, (Strings{R"(a main null)", "a pr-1 null", "a pr-2 null", R"(a pr-3 "leftover")",
                                 R"(b main "pinned")", R"(c main "rejected")", R"(d main "failed")",
                                 "e main null"}));
    }

    void threeSitesFollowOneRepositoryOnGitea() {

        Sandbox box;
        Served served(box);
        const RealGitea gitea(QUrl(served.url().c_str()).port());
        const std::string first = gitea.git("commit one; git push -q origin main; git rev-parse HEAD");
        follow(box, gitea);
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
