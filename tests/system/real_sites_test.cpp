#include "tests/support/real_nginx.h"
#include "tests/support/served.h"

#include <csignal>

namespace headgate {

class RealSitesTest : public QObject {
    Q_OBJECT

    static constexpr const char* first = "aaa0001";
    static constexpr const char* second = "aaa0002";
    static constexpr const char* fixed = "aaa0003";
    static constexpr const char* forbidden = "bad0403";
    static constexpr const char* empty = "bad0000";
    static constexpr const char* partial = "bad0010"; ///< It breaks only the last team.

    /// Sites on a real nginx, of which the last ten are one team, under a real `serve`. What a commit serves
    /// depends on its name.
    struct Fleet {
        const int size = std::max(40, qEnvironmentVariableIntValue("HEADGATE_CHECKED_SITES"));
        Sandbox box;
        RealNginx nginx;
        std::optional<Program> serve;

        Fleet() {
            box.buildWith(fmt::format(R"sh(sleep 0.2; cd {}/$HEADGATE_SITE
case $HEADGATE_COMMIT:$HEADGATE_SITE in bad0403:* | bad0010:z*) rm -f index.html; exit ;; bad0000:*) : > new ;; *) echo $HEADGATE_COMMIT > new ;; esac
mv new index.html)sh",
                                      nginx.root().string()),
                          "[checks.up]\nkind = 'http'\nhosts = ['127.0.0.1']\nevery = '1s'\npasses = "
                          "1\nwithin = '2s'\n");
            ImportInstances import;
            Together teams;
            for (int i = 0; i < size; ++i) {
                import.rows.push_back({.line = i, .name = name(i), .app = "shop", .liveCommit = first});
                nginx.put(name(i), first);
                if (name(i).starts_with('z')) {
                    teams.commands.emplace_back(EditSite{{.name = name(i), .team = "last"}});
                }
            }
            box.run(SetLimit{{LimitKind::GlobalCap}, 60});
            box.run(SaveApp{"shop", {.url = nginx.url() + "/{site}/"}});
            box.run(import);
            box.run(teams);
            lead();
        }

        [[nodiscard]] std::string name(int index) const {
            return fmt::format("{}{:04}", index < size - 10 ? 's' : 'z', index);
        }

        /// Kills the leader, if there is one, and starts another.
        void lead() {
            if (serve) {
                serve->signal(SIGKILL);
            }
            serve.emplace(box.home.dataFolder, Strings{"serve"});
            waitUntil([&] { return !box.state().all<Check>().empty(); });
        }

        RolloutId release(const std::string& commit) {
            return *box
                        .run(StartRollout{
                            .app = "shop", .commit = commit, .bake = 1s, .rate = 1'000'000, .reason = "test"})
                        .rollout;
        }

        void await(const std::function<bool(const State&)>& holds) {
            waitUntil([&] { return holds(box.state()); }, 5min);
        }

        RolloutState endOf(RolloutId id) {
            await([&](const State& state) { return !state.at(id).moving() && state.inProgress().empty(); });
            return box.state().at(id).state;
        }

        /// Counts what nginx's folder really holds.
        [[nodiscard]] int serving(const std::string& page) const {
            int count = 0;
            for (int i = 0; i < size; ++i) {
                const auto file = nginx.root() / name(i) / "index.html";
                count +=
                    (std::filesystem::exists(file) ? trimmed(contentOf(file)) == page : page == "nothing")
                        ? 1
                        : 0;
            }
            return count;
        }
    };

private Q_SLOTS:

    void init() {
        if (RealNginx::program().isEmpty()) {
            QSKIP("nginx is not installed.");
        }
    }

    void aReleaseThatDoesNotWorkStopsEarly() {
        Fleet fleet;
        for (const auto& [commit, page, most] :
             {std::tuple{forbidden, "nothing", 1}, {empty, "", 1}, {partial, "nothing", 3}}) {
            const RolloutId rollout = fleet.release(commit);
            fleet.await(
                [&](const State& state) { return countTargets(state, rollout, TargetState::Checking) > 0; });
            fleet.lead();
            QCOMPARE(fleet.endOf(rollout), RolloutState::Halted);
            QCOMPARE(fleet.serving(page), most);
            fleet.box.run(SteerRollout{rollout, RolloutAction::Revert});
            QCOMPARE(fleet.endOf(rollout), RolloutState::Reverted);
            QCOMPARE(fleet.serving(first), fleet.size);
            fleet.await([](const State& state) { return state.all<Assessment>().empty(); });
        }
    }

    void aGoodReleaseReachesAllThroughOutages() {
        Fleet fleet;
        std::filesystem::remove_all(fleet.nginx.root() / fleet.name(20));
        std::filesystem::create_directories(fleet.nginx.root() / fleet.name(20) / "index.html");
        const RolloutId rollout = fleet.release(second);
        for (const int wave : {1, 2}) {
            fleet.await([&](const State& state) {
                return countTargets(state, rollout, TargetState::Building, wave) > 0;
            });
            fleet.nginx.stop();
            fleet.await([](const State& state) { return !state.releases().outages.empty(); });
            fleet.lead();
            VERIFY_HAS(dump(fleet.box.start({"status", "--json"}).json()), "outage");
            fleet.nginx.start();
        }
        QCOMPARE(fleet.endOf(rollout), RolloutState::Done);
        QCOMPARE(fleet.box.sql("SELECT count(*) FROM environments WHERE rejected <> '' OR deployments NOT "
                               "LIKE '% aaa0002%'"),
                 "0");
        const Json unknown = fleet.box.start({"environments", "--verdict", "unknown", "--json"}).json();
        QCOMPARE(unknown.size(), 1U);
        COMPARE_JSON(unknown[0]["site"], fleet.name(20));
        QCOMPARE(fleet.box.start({"check", fleet.name(20)}).finish(), 1);
        QCOMPARE(fleet.box.start({"check", fleet.name(21), "main"}).finish(), 0);
    }

    void aBadPushUndoesItself() {
        Fleet fleet;
        Sandbox& box = fleet.box;
        QCOMPARE(box.start({"site", "edit", "s0000", "--auto-rollback"}).finish(), 0);
        QCOMPARE(box.start({"doctor"}).finish(), 0);
        box.await(box.submit("s0000", "main", forbidden), BuildState::Success);
        fleet.lead();
        waitUntil([&] { return fleet.serving("nothing") == 0; });
        box.await(box.run(Submit{"s0000", "main", "", Source::Nightly}).builds.at(0), BuildState::Success);
        QCOMPARE(fleet.serving(first), fleet.size);
        box.await(box.submit("s0000", "main", fixed), BuildState::Success);
        waitUntil([&] {
            return box.start({"deployments", "s0000", "main", "--json"}).json()[0]["verdict"] == "good";
        });
        QCOMPARE(fleet.serving(fixed), 1);
    }

    void aBuildReportsItsAddressAndTheMetricsCountItsVerdict() {
        Sandbox box;
        const RealNginx nginx;
        box.buildWith(fmt::format("echo {}/blog/ > $HEADGATE_URL_FILE", nginx.url()),
                      "[checks.up]\nkind = 'http'\nhosts = ['127.0.0.1']\nevery = '1s'\nwithin = '1s'\n");
        box.run(AddSite{{.name = "blog"}});
        Served served(box);
        waitUntil([&] { return !box.state().all<Check>().empty(); });
        box.submit("blog", "main", first);
        const auto bearer = served.bearer(Role::Viewer);
        std::string metrics;
        waitUntil([&] {
            return (metrics = fetch("GET", served.url("/metrics"), {}, bearer).text)
                       .find("verdict=\"bad\"} 1") != std::string::npos;
        });
        VERIFY_HAS(metrics, "headgate_site_failing{site=\"blog\",by=\"checks\"} 1");
        VERIFY_HAS(metrics, "headgate_build_duration_seconds_count{work=\"interactive\"} 1");
        COMPARE_JSON(box.start({"environments", "--json"}).json()[0]["finding"], "up: HTTP 404.");
        nginx.put("blog", "Mended");
        QCOMPARE(box.start({"check", "blog", "main"},
                           served.reachedWith({.name = "laptop", .role = Role::Operator}))
                     .finish(),
                 0);
    }
};

} // namespace headgate

HEADGATE_TEST(RealSitesTest)
#include "real_sites_test.moc"
