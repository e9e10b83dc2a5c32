#include "app/service/demo.h"

#include "app/os/text_file.h"
#include "app/runner/hand_off_folder.h"
#include "app/service/demo_past.h"
#include "models/core/environments/live.h"

#include <condition_variable>

namespace headgate {
namespace {

constexpr std::string_view noisySite = "agency/cms";
constexpr std::string_view mendedSite = "museum/tickets";
constexpr auto quietSites =
    spelled("city/news", "parks/trails", "health/portal", "labs/docs", "library/catalog", "transit/maps");
constexpr auto quietBranches = spelled("main", "main", "fix-nav", "new-header", "v2", "translations");

constexpr std::string_view configText =
    R"(# The demo's own configuration. Delete this folder to start the demo afresh.
[backends.demo]
kind = "command"
run = ["sh", "demo-build.sh"]
publish = ["sh", "-c", "echo Published $HEADGATE_COMMIT"]

# Stands in for a request to the site. A commit that begins with "bad" builds, and does not work.
[checks.up]
kind = "command"
run = ["sh", "-c", "case $HEADGATE_COMMIT in bad*) echo 'The front page answers 403'; exit 1 ;; esac"]
sites = ["portal-*", "museum/*"]
every = "2s"
passes = 2
within = "8s"
)";

constexpr std::string_view script =
    R"(# Stands in for a build: takes 8 to 20 seconds, and fails now and then. One release breaks some shops.
echo "$HEADGATE_ACTION $HEADGATE_SITE, branch $HEADGATE_BRANCH, commit ${HEADGATE_COMMIT:-(head)}"
pause=$((2 + HEADGATE_BUILD_ID * 7 % 4))
for step in "Fetching sources" "Installing dependencies" "Rendering pages" "Packing"; do
    echo "$(date +%T) $step"
    sleep "$pause"
    if [ "$HEADGATE_COMMIT" = 7c1e9aa ] && [ "${HEADGATE_SITE%[2357]}" != "$HEADGATE_SITE" ]; then
        echo "error: database update 10201 could not run" >&2
        exit 1
    fi
    if [ "$step" = "Rendering pages" ] && [ "$HEADGATE_SOURCE" = push ] && [ $((HEADGATE_BUILD_ID % 29)) = 0 ]; then
        echo "error: layout 'post' not found" >&2
        exit 1
    fi
done
echo "$(date +%T) Done"
)";

ImportInstances fleet(Time now) {
    using std::chrono::days;
    ImportInstances import;
    for (int i = 1; i <= 60; ++i) {
        import.rows.push_back({.name = fmt::format("shop-eu-{:02}", i),
                               .app = "Shop",
                               .status = InstanceStatus::Claimed,
                               .createdAt = now - days(200),
                               .lastDeployedAt = now - days(8 + i % 23),
                               .beta = i % 10 == 0,
                               .liveCommit = "2b90d41"});
    }
    for (int i = 1; i <= 12; ++i) {
        import.rows.push_back({.name = fmt::format("trial-blog-a{}", i),
                               .app = "Trial blog",
                               .status = InstanceStatus::Unclaimed,
                               .createdAt = now - days(14 + i)});
    }
    for (int i = 1; i <= 8; ++i) {
        import.rows.push_back(
            {.name = fmt::format("portal-{}", i), .app = "Portal", .liveCommit = "5e1f0c2"});
    }
    return import;
}

} // namespace

Result<> writeDemoFiles(const Home& home) {
    std::error_code ignored;
    std::filesystem::create_directories(home.configFolder, ignored);
    if (!std::filesystem::exists(home.configFile(), ignored)) {
        HEADGATE_TRY(writeFile(home.configFile(), configText));
    }
    return writeFile(home.configFolder / "demo-build.sh", script);
}

Demo::Demo(Operations& operations, LogSink& logs, Candidate self, Home home)
    : operations_(operations), logs_(logs), self_(std::move(self)), home_(std::move(home)) {
    clock_ = std::jthread([this](const std::stop_token& stop) {
        std::mutex mutex;
        std::condition_variable_any stopped;
        std::unique_lock lock(mutex);
        do {
            operations_.inspect([this](const State* state, Time now) {
                leading_ = state ? state->lease.holder == self_ : leading_.load();
                if (state && leading_) {
                    tick(*state, now);
                }
            });
        } while (!stopped.wait_for(lock, stop, 1s, [&] { return stop.stop_requested(); }));
    });
}

Demo::~Demo() {
    if (!leading_) {
        return;
    }
    std::error_code ignored;
    for (const auto& database : std::filesystem::directory_iterator(home_.logs(), ignored)) {
        for (const auto& folder : std::filesystem::directory_iterator(database, ignored)) {
            if (const HandOffFolder handOff(folder); !handOff.result()) {
                handOff.requestStop();
            }
        }
    }
}

void Demo::tick(const State& state, Time now) {
    const Site* noisy = state.siteNamed(noisySite);
    if (!noisy) {
        addSites();
        return;
    }
    const bool seeded = !state.all<App>().empty();
    if (!seeded) {
        addPast(state, now);
        seed(state, now);
    }
    // Once the checks have passed one deploy, two releases follow that they will not pass.
    const Site* mended = state.siteNamed(mendedSite);
    const Environment* live = mended ? environmentOf(state, mended->id, "main") : nullptr;
    if (live && live->verdict() == CheckVerdict::Good && live->wantedCommit == "3c9d7b1") {
        send(Together{
            {inventPush(state, mended->name, "main", "bad1dea", "Require a login for bookings"),
             StartRollout{
                 .app = "Portal", .commit = "bad0e55", .bake = 15s, .rate = 1800, .reason = "A new theme"}}});
    }
    if (state.load(noisy->id).waiting() < 5) {
        flood(state);
    }
    // The state is that of before the past was added, so the first pushes go to branches that have none.
    for (std::size_t i = 0; !seeded && i < 9; ++i) {
        push(state, std::string(quietSites.at(i % quietSites.size())),
             std::string(quietBranches.at(2 + i % 4)));
    }
    if (seeded && random_() % 4 == 0) {
        push(state, std::string(quietSites.at(random_() % quietSites.size())),
             std::string(quietBranches.at(random_() % quietBranches.size())));
    }
}

void Demo::addSites() {
    const std::string backend = "demo";
    Together all{{SetLimit{.key = {LimitKind::GlobalCap},
                           .value = 10,
                           .reason = "A small platform, so that the demo has a queue"},
                  AddSite{{.name = std::string(noisySite), .backend = backend}}}};
    for (const std::string_view site : quietSites) {
        all.commands.emplace_back(AddSite{
            {.name = std::string(site), .backend = backend, .nightly = std::vector<std::string>{"main"}}});
    }
    for (const std::string_view site : sitesOfThePast) {
        all.commands.emplace_back(AddSite{{.name = std::string(site), .backend = backend}});
    }
    send(std::move(all));
}

void Demo::addPast(const State& state, Time now) {
    InventedPast past = inventPast(state, now);
    operations_.execute({std::move(past.rows),
                         {"demo"},
                         [&sink = logs_, logs = std::move(past.logs)](const Result<Receipt>& added) {
                             for (const auto& [log, text] : logs) {
                                 if (added) {
                                     sink.post(log, text, 0, {}, [](bool) {});
                                 }
                             }
                         }});
}

void Demo::seed(const State& state, Time now) {
    const std::string backend = "demo";
    Together all;
    all.commands.emplace_back(
        SaveApp{.name = "Shop", .policy = {.backend = backend, .redeployDays = 7, .betaDays = 1}});
    all.commands.emplace_back(
        SaveApp{.name = "Trial blog", .policy = {.backend = backend, .pool = 12, .refreshDays = 14}});
    all.commands.emplace_back(SaveApp{.name = "Portal", .policy = {.backend = backend}});
    all.commands.emplace_back(
        AddSite{{.name = std::string(mendedSite), .backend = backend, .autoRollback = true}});
    all.commands.emplace_back(inventPush(state, std::string(mendedSite), "main", "3c9d7b1"));
    all.commands.emplace_back(fleet(now));
    all.commands.emplace_back(AddWindow{.name = "weekend",
                                        .from = "Fri 17:00",
                                        .until = "Mon 08:00",
                                        .zone = "UTC",
                                        .scope = Scope::team("health"),
                                        .productionOnly = true,
                                        .reason = "Nobody is on call"});
    all.commands.emplace_back(StartRollout{.app = "Shop",
                                           .commit = "7c1e9aa",
                                           .waves = "1,25%,100%",
                                           .bake = 15s,
                                           .rate = 1800,
                                           .reason = "A security release"});
    all.commands.emplace_back(RunPass{Pass::Redeploy});
    send(std::move(all));
}

void Demo::flood(const State& state) {
    for (int i = 1; i <= 80; ++i) {
        push(state, std::string(noisySite), fmt::format("cms/news-{}", i));
    }
}

void Demo::push(const State& state, const std::string& site, const std::string& branch) {
    send(inventPush(state, site, branch, fmt::format("{:07x}", random_() % 0x10000000)));
}

void Demo::send(Command command) {
    operations_.execute({std::move(command), {"demo"}, [](const auto&) {}});
}

} // namespace headgate
