#include "tests/benchmarks/rig/rig.h"
#include "tests/support/real_gitea.h"
#include "tests/support/real_nginx.h"

#include <unistd.h>

namespace headgate {

namespace {

/// The manual's script that clones, and its publish step.
constexpr const char* cloning = R"(git init --quiet "$HEADGATE_WORK_DIR"; cd "$HEADGATE_WORK_DIR"
git fetch --quiet --tags "$HEADGATE_REPOSITORY_URL" "$HEADGATE_REF"
git checkout --quiet "${HEADGATE_COMMIT:-FETCH_HEAD}"; git rev-parse HEAD > "$HEADGATE_COMMIT_FILE")";

/// It makes 2,000 commits. The first adds 5,000 pages of 4 kB, and each other rewrites three.
constexpr const char* history = R"(awk 'BEGIN { srand(1); for (c = 0; c < 2000; c++) {
  printf "commit refs/heads/main\ncommitter T <t@example.org> %d +0000\ndata 2\nc\n", 1700000000 + c
  for (i = 0; i < (c ? 3 : 5000); i++) { f = c ? int(rand() * 5000) : i
    printf "M 644 inline public/%d/%d.html\ndata <<END\n", f % 100, f
    for (w = 0; w < 500; w++) printf "word%d ", rand() * 999
    print "\nEND" } } }' | git fast-import --quiet; git checkout -qf main; git push -q origin main)";

/// A real Gitea and nginx, with the back ends "web", which checks out, and "script", which clones.
struct Hosting {
    Rig& rig;
    RealNginx nginx;
    RealGitea gitea{freePort()};
    const std::filesystem::path trace = nginx.root().parent_path() / "git-trace";
    std::optional<Program> serve;

    explicit Hosting(Rig& given) : rig(given) {
        gitea.call("PATCH", "/repos/tester/site", {{"private", false}});
        rig.box.buildWith(
            "exec sleep 600",
            fmt::format(
                "[backends.web]\nkind = 'command'\ncheckout = true\nrun = ['true']\noutput = 'public'\n"
                "publish_to = '{0}/{{site}}'\n[backends.script]\nkind = 'command'\nrun = ['sh', '-ec', "
                "'''{1}''']\n"
                "publish = ['sh', '-c', 'rsync -a $HEADGATE_WORK_DIR/public/ {0}/$HEADGATE_SITE/']\n",
                nginx.root().string(), cloning));
        Variables variables = rig.environment;
        variables["GIT_TRACE"] = trace.c_str();
        serve.emplace(rig.box.home.dataFolder, Strings{"serve"}, variables);
        waitUntil([&] { return rig.valueOf("SELECT count(*) FROM backends WHERE configured") == "3"; });
    }

    [[nodiscard]] Command site(const std::string& name, const std::string& backend) const {
        return AddSite{{.name = name,
                        .backend = backend,
                        .repository = gitea.url() + "/tester/site.git",
                        .team = "web"}};
    }

    [[nodiscard]] std::string push(int version) const {
        return gitea.git(
            QString("mkdir -p public; printf %1 > public/index.html; git add public/index.html; commit %1;"
                    "git push -q origin main; git rev-parse HEAD")
                .arg(version));
    }

    void awaitIdle() const {
        waitUntil([&] { return rig.valueOf("SELECT count(*) FROM builds WHERE finished_at IS NULL") == "0"; },
                  10min);
    }

    /// From a command, as a process of its own, until nginx serves that version.
    [[nodiscard]] double timeToLive(const Strings& command, const std::string& name, int version) const {
        const Stopwatch clock;
        const Program verb = rig.box.start(command, rig.environment);
        waitUntil(
            [&] { return fetch("GET", nginx.url() + '/' + name + '/').text == std::to_string(version); },
            2min);
        return clock.ms();
    }
};

} // namespace

Measured pushToLive(Rig& rig) {
    const Hosting hosting(rig);
    hosting.gitea.git(history);
    rig.seed(2,
             [&](int i) { return i == 0 ? hosting.site("web", "web") : hosting.site("script", "script"); });
    std::map<std::string, std::vector<double>> times;
    for (int version = 0; version < 8; ++version) {
        const std::string commit = hosting.push(version);
        for (const std::string name : {"web", "script"}) {
            ::sync(); // Neither pays for what the other has left unwritten.
            const Stopwatch clock;
            std::ignore = hosting.timeToLive({"submit", name, "main", "--commit", commit}, name, version);
            hosting.awaitIdle();
            times[name + (version == 0 ? "_first" : "")].push_back(clock.ms());
        }
    }
    rig.seed(20, [](int i) { return Submit{fmt::format("s{}", i), "main"}; });
    waitUntil([&] { return rig.valueOf("SELECT count(*) FROM builds WHERE state = 'processing'") == "10"; });
    return {{"checkout_first_ms", times["web_first"].front()},
            {"checkout_p50_ms", quantile(times["web"], 0.5)},
            {"script_p50_ms", quantile(times["script"], 0.5)},
            {"rollback_served_ms",
             hosting.timeToLive({"rollback", "web", "main", "--reason", "bench"}, "web", 6)}};
}

Measured wideRevert(Rig& rig) {
    constexpr int count = 1000;
    const Hosting hosting(rig);
    rig.seed(count, [&](int i) { return hosting.site(fmt::format("w{}", i), "web"); });
    const std::string first = hosting.push(1);
    const Stopwatch deploying;
    rig.seed(count, [&](int i) { return Submit{fmt::format("w{}", i), "main", first, Source::Push}; });
    hosting.awaitIdle();
    Measured measured{{"deployed_ms", deploying.ms()},
                      {"fetches", QString(contentOf(hosting.trace).c_str()).count("built-in: git fetch")}};

    rig.runCommand({"rollout", "start", "--team", "web", "--commit", hosting.push(2), "--waves", "100%",
                    "--bake", "0s", "--rate", "1000000", "--reason", "bench"});
    waitUntil([&] { return rig.valueOf("SELECT state FROM rollouts") == "done"; }, 10min);
    const Stopwatch reverting;
    rig.runCommand({"rollout", "revert", rig.valueOf("SELECT id FROM rollouts"), "--reason", "bench"});
    waitUntil([&] { return rig.valueOf("SELECT state FROM rollouts") == "reverted"; }, 10min);
    measured["reverted_ms"] = reverting.ms();
    for (int i = 0; i < count; ++i) {
        measured["serving_the_first"] +=
            fetch("GET", fmt::format("{}/w{}/", hosting.nginx.url(), i)).text == "1" ? 1 : 0;
    }
    return measured;
}

} // namespace headgate
