#include "app/runner/hand_off_folder.h"
#include "tests/support/real_gitea.h"
#include "tests/support/real_nginx.h"
#include "tests/support/terminal.h"

#include <thread>

namespace headgate {
namespace fs = std::filesystem;

/// From a real Gitea, through a real `serve` and its sandbox, to a real nginx.
class HostingTest : public QObject {
    Q_OBJECT

    /// The site a builds the private repository tester/site with the build.sh that each commit has.
    struct Host {
        const int port = freePort();
        Sandbox box;
        RealNginx nginx;
        RealGitea gitea{port};
        const std::string token =
            gitea.call("POST", "/users/tester/tokens",
                       {{"name", "t"}, {"scopes", Json::array({"write:repository"})}})["sha1"];
        std::optional<Program> serve;

        explicit Host(const std::string& more = {}) {
            box.write("secret", "shared-secret");
            box.write("token", token);
            box.write(
                "headgate.toml",
                fmt::format(
                    "[http]\nlisten = '{}'\n[webhooks]\nsecret_file = 'secret'\n"
                    "[forges.g]\nkind = 'gitea'\nurl = '{}'\ntoken_file = 'token'\npoll = '1h'\n"
                    "[backends.web]\nkind = 'command'\ncheckout = true\nrun = ['sh', 'build.sh']\n"
                    "output = 'public'\npublish_to = '{}/{{site}}/{{branch}}'\nsite_variables = ['*']\n{}",
                    port, gitea.url(), nginx.root().string(), more));
            serve.emplace(box.home.dataFolder, Strings{"serve"}, Variables{{"OF_THE_SCHEDULER", "private"}});
            serve->address();
            const std::string first = push("echo first > public/index.html");
            waitUntil([&] { return box.sql("SELECT count(*) FROM deliveries") != "0"; });
            addSite("a", "--previews");
            succeed(box.submit("a", "main", first));
        }

        std::string run(const std::string& line) const { // NOLINT(modernize-use-nodiscard)
            Program verb = box.start(wordsOf(line.c_str()));
            if (verb.finish() != 0) {
                abandon(line + ": " + verb.err());
            }
            return verb.out();
        }

        void addSite(const std::string& name, const std::string& options) const {
            run(fmt::format("site add {} --repository {}/tester/site.git --url {}/{{site}}/{{branch}}/ {}",
                            name, gitea.url(), nginx.url(), options));
        }

        /// Commits a build.sh that makes the folder public and then runs this. Returns the commit.
        std::string push(const std::string& script,
                         const std::string& to = "main") const { // NOLINT(modernize-use-nodiscard)
            return gitea.git(
                fmt::format("cat > build.sh <<'END'\nset -e; mkdir -p public\n{}\nEND\n"
                            "git add -A; commit Change; git push -qf origin HEAD:{}; git rev-parse HEAD",
                            script, to)
                    .c_str());
        }

        Build endOf(BuildId id) {
            waitUntil([&] { return !box.build(id).live(); });
            return box.build(id);
        }

        /// Waits for the first build of this commit to end.
        Build endOf(const std::string& commit, const std::string& site = "a") {
            const std::string query =
                fmt::format("SELECT coalesce(min(builds.id), 0) FROM builds, sites WHERE sites.id = site_id "
                            "AND name = '{}' AND commit = '{}'",
                            site, commit);
            waitUntil([&] { return box.sql(query) != "0"; });
            return endOf(BuildId{std::stoll(box.sql(query))});
        }

        template <class Which>
        Build succeed(const Which& which, std::source_location where = std::source_location::current()) {
            Build build = endOf(which);
            if (build.state != BuildState::Success) {
                abandon(build.message.str() + run(fmt::format("log {}", build.id.value)), where);
            }
            return build;
        }

        [[nodiscard]] std::string page(const std::string& path = "a/main") const {
            const Answered answer = fetch("GET", fmt::format("{}/{}/", nginx.url(), path));
            return answer.status == 200 ? std::string(trimmed(answer.text)) : std::to_string(answer.status);
        }

        BuildId rollBack() { return box.run(Rollback{"a", "main", {}, "test"}).builds.front(); }
    };

    static std::string shell(const std::string& script, const Sandbox& box) {
        QProcess process;
        process.setWorkingDirectory(box.home.dataFolder.c_str());
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(
            "sh",
            {"-c", fmt::format("export HEADGATE_HOME=$PWD PATH={}:$PATH; {}", HEADGATE_BIN, script).c_str()});
        waitUntil([&] { return process.state() == QProcess::NotRunning; });
        return process.readAll().toStdString();
    }

private Q_SLOTS:

    void init() {
        if (RealGitea::program().isEmpty() || RealNginx::program().isEmpty() || !canSandbox()) {
            QSKIP("Gitea or nginx is not installed, or bubblewrap cannot run.");
        }
    }

    void aPushAPreviewAndARollbackAreServed() {
        Host host;
        QCOMPARE(host.page(), "first");
        const std::string second = host.push("git log -1 --format=%H > public/index.html");
        QCOMPARE(host.succeed(second).builtCommit, second);
        QCOMPARE(host.page(), second);

        host.run("site edit a --branches main");
        const std::string proposed = host.push("echo proposed > public/index.html", "refs/heads/fix");
        host.gitea.call("POST", "/repos/tester/site/pulls",
                        {{"title", "Fix"}, {"head", "fix"}, {"base", "main"}});
        QCOMPARE(host.succeed(proposed).branch, "pr-1");
        QCOMPARE(host.page("a/pr-1"), "proposed");
        VERIFY_HAS(host.run("environments --json"), host.nginx.url() + "/a/pr-1/");
        host.gitea.call("PATCH", "/repos/tester/site/pulls/1", {{"state", "closed"}});
        waitUntil([&] { return host.page("a/pr-1") == "404"; });

        host.box.run(SetLimit{{LimitKind::GlobalCap}, 1});
        host.addSite("busy", "--no-pushes");
        host.box.await(host.box.submit("busy", "slow", host.push("sleep 600", "refs/heads/slow")),
                       BuildState::Processing);
        QVERIFY(host.succeed(host.rollBack()).republishes());
        QCOMPARE(host.page(), "first");
    }

    void aVisitorNeverGetsAnErrorOrHalfAPage() {
        Host host("keep = 2\n");
        const std::string script = "for i in $(seq 2000); do echo $HEADGATE_COMMIT; done > public/index.html";
        host.succeed(host.push(script));
        host.run("site edit a --no-pushes");
        std::set<std::string> seen;
        std::jthread visitor([&](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
                const std::string page = host.page();
                seen.insert(page.size() == 81'999 && page.ends_with(page.substr(0, 40)) ? page.substr(0, 40)
                                                                                        : "broken");
            }
        });
        for (int i = 0; i < 25; ++i) {
            host.succeed(host.box.submit("a", "main", host.push(script)));
            QVERIFY(host.succeed(host.rollBack()).republishes());
            host.box.run(EndControl{host.box.state().controlsOn(Scope::site("a")).front()->id});
        }
        visitor = {};
        QVERIFY(!seen.contains("broken"));
        QVERIFY(seen.size() > 20);
        QCOMPARE(shell(fmt::format("find {} -name index.html | wc -l", host.nginx.root().string()), host.box),
                 "2\n");
    }

    void aBuildFindsNothingOfAnothersAndNoSecretIsStored() {
        Host host;
        host.addSite("b", "--no-pushes");
        VERIFY_HAS(shell("printf 'of-%s\\n' a-7f3k9q | headgate var set TOKEN --secret --site a;"
                         "printf 'of-%s' b-2m8x4z | headgate var set TOKEN --secret --site b",
                         host.box),
                   "Set the secret");
        const std::string key(trimmed(contentOf(host.box.home.secretsKey())));
        host.gitea.git("git checkout -qb held");
        const std::string held =
            host.push("echo $TOKEN > /cache/t; echo $TOKEN > /tmp/t; sleep 600", "refs/heads/held");
        const BuildId other = host.box.submit("b", "main", held);
        waitUntil([&] { return shell("cat caches/*/*/t", host.box).starts_with("of-b"); });

        const Build looked = host.succeed(
            host.push(fmt::format("echo mine is $TOKEN; exec > public/index.html 2>&1; set +e; env; cat "
                                  "/proc/*/environ /proc/*/cmdline .git/config\n"
                                  "cat /tmp/* /cache/*; for each in {} {} /home /root /var; do test -e $each "
                                  "&& echo sees $each; done\n"
                                  "touch /usr/x && echo writes; true",
                                  host.box.home.dataFolder.string(), host.nginx.root().string())));
        const std::string found = host.page();
        VERIFY_HAS(found, "TOKEN=of-a-7f3k9q");
        for (const std::string& hidden :
             Strings{"of-b-2m8x4z", key, host.token, "OF_THE_SCHEDULER", "sees /", "writes", "sleep"}) {
            QVERIFY2(found.find(hidden) == std::string::npos, hidden.c_str());
        }
        VERIFY_HAS(host.run(fmt::format("log {}", looked.id.value)), "mine is ***");

        const std::string stored = shell("headgate backup b.dump; pg_restore -f - b.dump; headgate export "
                                         "settings; headgate vars --json; headgate audit --json;"
                                         "cat /proc/[0-9]*/cmdline",
                                         host.box) +
                                   host.serve->err();
        VERIFY_HAS(stored, "COPY headgate.variables");
        for (const std::string& hidden : Strings{"of-a-7f3k9q", "of-b-2m8x4z", key, host.token}) {
            QVERIFY2(stored.find(hidden) == std::string::npos, hidden.c_str());
        }
        QVERIFY(host.box.build(other).inProgress());
    }

    void whatCannotBePublishedLeavesTheLiveSiteWhole() {
        Host host;
        for (const auto& [script, why] :
             {std::pair{"true", "it is empty"},
              {"echo x > public/x; ln -s /etc/passwd public/index.html", "leads out of it"},
              {"echo x > public/x; ln -s ../../../b public/up", "leads out of it"},
              {"rmdir public; ln -s /usr public", "no such folder within its own"},
              {"echo x > public/x; mkfifo public/index.html", "neither a file nor a folder"},
              {"echo x > public/index.html; exit 3", "3"}}) {
            const Build build = host.endOf(host.push(script));
            QCOMPARE(build.state, BuildState::Error);
            VERIFY_HAS(build.message, why);
        }
        VERIFY_HAS(host.endOf(host.box.submit("a", "main", std::string(40, 'e'))).message,
                   "is not in the repository");
        VERIFY_HAS(refusalOf(host.box.attempt(EditSite{{.name = "a", .root = "../b"}})),
                   "would leave its folder");
        QCOMPARE(host.page(), "first");

        host.nginx.put("a/mine", "by hand");
        VERIFY_HAS(host.endOf(host.push("echo x > public/index.html", "refs/heads/mine")).message,
                   "is in the way");
        QCOMPARE(host.page("a/mine"), "by hand");
    }

    void aKeptDeployThatIsGoneIsBuiltAgain() {
        Host host;
        const fs::path first = fs::canonical(host.nginx.root() / "a/main");
        host.succeed(host.push("echo second > public/index.html"));
        removeTree(first);
        QVERIFY(!host.succeed(host.rollBack()).republishes());
        QCOMPARE(host.page(), "first");
    }

    void theOldestKeptDeployGoesFirstAndTheLiveOneNever() {
        Host host("keep_mib = 1\n");
        for (const char* size : {"600k", "601k", "2M"}) {
            host.succeed(host.push(
                fmt::format("head -c {0} /dev/zero > public/big; echo {0} > public/index.html", size)));
        }
        QCOMPARE(
            shell(fmt::format("find {} -name index.html | xargs cat", host.nginx.root().string()), host.box),
            "2M\n");
    }

    void aMonorepoBuildsOnlyWhatChanged() {
        Host host;
        host.run("site edit a --no-pushes");
        host.addSite("blog", "--root apps/blog --paths apps/blog,shared");
        const auto change = [&](const char* script) {
            host.gitea.git(script);
            return host.endOf(host.push("true"), "blog").state;
        };
        QCOMPARE(change("mkdir -p apps/blog; echo 'mkdir public; cat ../../shared > public/index.html' > "
                        "apps/blog/build.sh; echo 1 > shared"),
                 BuildState::Success);
        QCOMPARE(change("echo x > other"), BuildState::Skipped);
        QCOMPARE(change("echo 2 > shared"), BuildState::Success);
        QCOMPARE(host.page("blog/main"), "2");
    }

    void onlyAllowedSubmodulesAreFetched() {
        Host host("submodules = ['tester/theme']\n");
        for (const char* name : {"theme", "payroll"}) {
            host.gitea.call("POST", "/user/repos", {{"name", name}, {"private", true}, {"auto_init", true}});
            host.gitea.git(QString("git submodule -q add ../%1.git %1").arg(name));
        }
        const Build build = host.succeed(host.push("find theme payroll -type f > public/index.html"));
        QCOMPARE(host.page(), "theme/README.md");
        VERIFY_HAS(host.run(fmt::format("log {}", build.id.value)), "the submodule payroll is left empty");
    }

    void aForgeThatRefusesMakesBuildsWait() {
        Host host;
        host.run("site edit a --no-pushes");
        const std::string second = host.push("echo second > public/index.html");
        host.gitea.call("PATCH", "/repos/tester/site", {{"name", "away"}});
        host.gitea.call("POST", "/user/repos", {{"name", "site"}});
        host.gitea.call("DELETE", "/repos/tester/site");
        const BuildId id = host.box.submit("a", "main", second);
        waitUntil([&] { return host.run("builds").find("cannot be fetched") != std::string::npos; });
        host.gitea.call("PATCH", "/repos/tester/away", {{"name", "site"}});
        host.succeed(id);
        QCOMPARE(host.page(), "second");
    }
};

} // namespace headgate

HEADGATE_TEST(HostingTest)
#include "hosting_test.moc"
