#include "tests/simulation/faulty_world.h"

#include "app/engine/engine.h"
#include "models/core/insight/environment_views.h"
#include "tests/simulation/conditions.h"
#include "tests/simulation/convergence.h"
#include "tests/simulation/flaky_builders.h"
#include "tests/simulation/narrative.h"
#include "tests/simulation/platform.h"
#include "tests/simulation/site_health.h"
#include "tests/simulation/web_sites.h"

namespace headgate {

namespace {

struct Process {
    Process(MemoryDatabase& database, Platform& platform, const Candidate& self, Position& lastSeen)
        : store(database, self.process, lastSeen),
          builders(platform, database),
          engine({.store = store,
                  .builders = builders,
                  .zoneOffset = [](const std::string&, Time) { return std::optional(0ms); },
                  .self = self,
                  .seed = std::stoull(self.process)}) {}

    MemoryStore store;
    FlakyBuilders builders;

    Engine engine;
    int frozenFor = 0;
};

/// How many epochs there had been, counting those that were lost, when the record's latest began.
int epochsIn(const Record& record) {
    return record.all<Epoch>().empty()
               ? 0
               : static_cast<int>(record.all<Epoch>().rbegin()->first.value / 1'000'000);
}

class FaultyWorld {
public:
    /// A world `withForge` has sites that follow one, and an operator who works on their releases.
    FaultyWorld(std::uint64_t seed, FaultTally& tally, bool withForge) : dice_(seed), tally_(tally) {
        if (withForge) {
            forge_.emplace(dice_);
            if (dice_.chance(50)) {
                health_.emplace();
            }
            gated_ = seed % 2 == 1;
            platform_.headOf = [this](const std::string& branch) { return forge_->headOf(branch); };
        }
    }

    [[nodiscard]] const Record& record() const { return database_.contents.checker.record(); }

    void run() {
        order(0, gated_ ? Together{{webSites(), gatedSite(dice_)}} : forge_ ? webSites() : smallFleet());
        step(0);
        if (forge_) {
            beginFollowing();
        }
        database_.faultPercent = 1 + dice_.below(6);
        const int outageBegins = dice_.below(600);
        const int outageEnds = outageBegins + dice_.below(100);
        for (int round = 0; round < 250; ++round) {
            platform_.refusesEverything = round >= outageBegins && round < outageEnds;
            if (health_) {
                health_->outage = round + 300 >= outageBegins && round + 300 < outageEnds;
            }
            tally_.outages += round == outageBegins ? 1 : 0;
            disturb();
            step(static_cast<std::size_t>(dice_.below(3)));
            platform_.step();
        }
        database_.faultPercent = 0;
        platform_.refusesEverything = false;
        if (health_) {
            health_->outage = false;
        }
        checkProgress();
        if (forge_) {
            checkConvergence(quietWorld());
        }
        if (gated_) {
            checkEvents(record());
        }
        if (health_ && platform_.losses == 0) {
            SiteHealth::checkVerdicts(record());
        }
        for (const auto& [id, assessment] : record().all<Assessment>()) {
            tally_.badVerdicts += assessment.verdict == CheckVerdict::Bad ? 1 : 0;
        }
        for (const auto& [id, rollout] : record().all<Rollout>()) {
            tally_.waves += static_cast<std::size_t>(rollout.wave) + 1;
        }
        for (const auto& [id, control] : record().all<Control>()) {
            tally_.holds += control.kind() == ControlKind::Hold ? 1 : 0;
            tally_.pins += control.kind() == ControlKind::Pin ? 1 : 0;
            tally_.windows += control.kind() == ControlKind::Window ? 1 : 0;
        }
        for (const auto& [id, build] : record().all<Build>()) {
            tally_.overtaken += build.stop == Stop::Overtaken ? 1 : 0;
            tally_.teardowns += build.action == Action::Teardown ? 1 : 0;
            tally_.republished += build.republishes() && build.state == BuildState::Success ? 1 : 0;
            tally_.stoodIn += build.standsIn ? 1 : 0;
        }
        tally_.deliveries += record().all<Delivery>().size();
        tally_.commits += static_cast<std::size_t>(database_.commits);
        tally_.failedGuards += database_.failedGuards;
        tally_.switchOvers += database_.switchOvers;
        tally_.starts += database_.contents.checker.starts();
        tally_.leaders += static_cast<std::size_t>(database_.contents.lease.term);
    }

private:
    Process& process(std::size_t index) {
        auto& slot = processes_.at(index);
        if (!slot) {
            // The first two share a data folder, and the third is a console.
            slot.emplace(database_, platform_,
                         Candidate{std::to_string(++births_), "host", index < 2 ? "shared" : "own",
                                   index < 2 ? Rank::Serve : Rank::Console},
                         lastSeen_.at(index / 2));
        }
        return *slot;
    }

    void order(std::size_t index, Command command) {
        const bool request = std::holds_alternative<Submit>(command.kind());
        const std::string who = fmt::format("order {}", ++orders_);
        process(index).engine.execute(
            {std::move(command), {who, Channel::Http}, [this, request, who](const Result<Receipt>& receipt) {
                 requireNoFaultOfOurs(receipt ? "" : receipt.error().message);
                 if (receipt && request) {
                     acknowledged_.insert(who);
                 }
             }});
    }

    void tell(std::size_t index, Command news) {
        process(index).engine.execute(
            {std::move(news), {"forge", Channel::Http}, [](const Result<Receipt>& receipt) {
                 requireNoFaultOfOurs(receipt ? "" : receipt.error().message);
             }});
    }

    void beginFollowing() {
        tell(0, *forge_->look({.wantsPulls = true}));
        if (health_) {
            tell(0, AnnounceChecks{{{.name = "up", .kind = "http", .every = 2s, .passes = 2, .within = 6s}}});
        }
        for (const char* site : {"web-0", "web-1", "web-2"}) {
            order(0, Submit{site, "main", forge_->headOf("main"), Source::Api});
        }
        step(0);
    }

    /// Passes on what checks see, deliveries and, now and then, a look. Deliveries may overtake a look while
    /// it is under way.
    void hearFromTheForge(int lookPercent) {
        if (Observed seen =
                health_ ? health_->look(dice_, record(), platform_.live, database_.now) : Observed();
            !seen.looks.empty()) {
            process(0).engine.execute(
                {std::move(seen), Actor::scheduler(), [](const Result<Receipt>& receipt) {
                     requireNoFaultOfOurs(receipt ? "" : receipt.error().message);
                 }});
        }
        if (gated_ && dice_.chance(std::max(15, lookPercent))) {
            process(0).engine.inspect([this](const State* state, Time) {
                questions_ = state ? questionsForForges(*state) : questions_;
            });
            for (const CiQuestion& question : std::exchange(questions_, {})) {
                tell(0, answerTo(question, *forge_));
            }
        }
        for (Push& push : forge_->deliver()) {
            tell(lookPercent == 100 ? 0 : static_cast<std::size_t>(dice_.below(3)), std::move(push));
        }
        if (look_ && dice_.chance(std::max(50, lookPercent))) {
            tell(0, *std::exchange(look_, {}));
            return;
        }
        const auto& repositories = record().all<Repository>();
        if (!look_ &&
            dice_.chance(repositories.begin()->second.doubts > 0 ? std::max(60, lookPercent) : lookPercent)) {
            process(0).engine.inspect([this](const State* state, Time) {
                look_ = state ? forge_->look(recordOf(*state, SimulatedForge::repository)) : std::nullopt;
            });
        }
    }

    [[nodiscard]] State storedState() const {
        State state;
        state.apply(record().snapshot());
        return state;
    }

    /// Whether the forge has nothing more to tell, and Headgate has nothing more in mind.
    [[nodiscard]] bool isQuiet() const {
        if (!forge_) {
            return true;
        }
        const State state = storedState();
        return forge_->undelivered.empty() && !forge_->look(recordOf(state, SimulatedForge::repository)) &&
               state.all<Control>().empty() &&
               std::ranges::all_of(state.all<Assessment>(),
                                   [](const auto& entry) { return entry.second.stage == Stage::Outage; }) &&
               state.releases().teardownRetries.empty() &&
               std::ranges::none_of(state.all<Rollout>(), [&](const auto& entry) {
                   return entry.second.active() && state.releases().outages.empty();
               });
    }

    [[nodiscard]] QuietWorld quietWorld() const {
        const Record& record = database_.contents.checker.record();
        QuietWorld world{
            *forge_, database_.contents.checker, platform_.live, {}, platform_.losses + database_.epochs > 0};
        const State state = storedState();
        if (world.wentBack) {
            world.running.clear();
        }
        for (const auto& [id, environment] : record.all<Environment>()) {
            if (const auto behind =
                    environment.live() ? whyBehind(state, environment, database_.now) : std::nullopt) {
                world.shown[{environment.site, environment.name}] = behind->code;
            }
            // Nobody can know what the platform did in a past that the database has lost.
            if (world.wentBack && environment.live() && !environment.deployments.empty()) {
                world.running[{environment.site, environment.name}] = environment.liveCommit();
            }
        }
        return world;
    }

    void step(std::size_t index) {
        Process& stepping = process(index);
        if (stepping.frozenFor > 0) {
            --stepping.frozenFor;
            stepping.builders.step(); // Only its engine waits for the database.
            return;
        }
        try {
            stepping.engine.step();
            stepping.builders.step();
        } catch (const Crash&) {
            processes_.at(index).reset();
            ++tally_.crashes;
        }
    }

    void disturb() {
        if (const Record& record = database_.contents.checker.record(); dice_.chance(forge_ ? 25 : 45)) {
            const auto index = static_cast<std::size_t>(dice_.below(3));
            order(index,
                  forge_ ? randomReleaseCommand(dice_, record, *forge_) : randomCommand(dice_, record));
        }
        if (gated_ && dice_.chance(20)) {
            order(static_cast<std::size_t>(dice_.below(3)), randomConditionCommand(dice_, record(), *forge_));
        }
        if (forge_ && dice_.chance(10)) {
            forge_->change(database_.now);
        }
        if (forge_) {
            hearFromTheForge(4);
        }
        if (dice_.chance(2)) {
            process(static_cast<std::size_t>(dice_.below(3))).frozenFor = dice_.below(15);
        }
        if (dice_.chance(1) && (!forge_ || dice_.chance(50))) {
            goBackOrCopy();
        }
        pass(1ms * dice_.below(1200));
        if (dice_.chance(2)) {
            database_.now += dice_.chance(60) ? 1s * dice_.below(3000) : -1s * dice_.below(120);
        }
    }

    void pass(Duration span) {
        database_.now += span;
        database_.elapsed += span;
    }

    void goBackOrCopy() {
        if (dice_.chance(20)) {
            ++database_.server; // To a replica that has caught up.
            ++database_.restarts;
        } else if (!copy_ || dice_.chance(30)) {
            copy_.emplace(database_.contents, acknowledged_);
        } else if (dice_.chance(40)) {
            restore();
        } else {
            loseLastCommits();
        }
    }

    /// All that happened after the copy is forgotten, but not by the platform.
    void goBack() {
        std::tie(database_.contents, acknowledged_) = *copy_;
        ++database_.restarts;
        ++platform_.losses;
    }

    void restore() {
        std::ranges::for_each(processes_, [](auto& stopped) { stopped.reset(); });
        goBack();
        database_.beginEpoch();
        ++tally_.restores;
    }

    /// Nobody is told. It may be a fail-over, or a disk's snapshot on the same server, and all that could
    /// have noticed may be gone too.
    void loseLastCommits() {
        goBack();
        database_.contents.lease.expiresAt = std::min(database_.contents.lease.expiresAt, database_.now);
        if (dice_.chance(50)) {
            ++database_.server;
        } else {
            database_.contents.server = database_.server;
        }
        if (dice_.chance(40)) {
            std::ranges::for_each(processes_, [](auto& stopped) { stopped.reset(); });
            lastSeen_ = dice_.chance(60) ? decltype(lastSeen_)() : lastSeen_;
        }
        ++tally_.losses;
    }

    /// Once the faults end, every acknowledged request must be served by a build that ends, and no slot stays
    /// held.
    void checkProgress() {
        const Record& record = database_.contents.checker.record();
        const auto unfinished = [&] {
            return std::ranges::find_if(record.all<Build>(),
                                        [](const auto& entry) { return entry.second.live(); });
        };
        for (int round = 0;
             round < 20 || unfinished() != record.all<Build>().end() || round % 5 != 0 || !isQuiet();
             ++round) {
            if (round == 3000 && unfinished() == record.all<Build>().end()) {
                throw Violation("it never went quiet");
            }
            if (round == 3000) {
                const auto reasons = reasonsFor(storedState(), unfinished()->second, database_.now);
                throw Violation(fmt::format("{} never ended: it is {}. {}", label(unfinished()->first),
                                            nameOf(unfinished()->second.state),
                                            reasons.empty() ? "" : reasons.back().text));
            }
            if (gated_ && round % 20 == 18) {
                order(0, endConditions());
            }
            for (Command& command :
                 round >= 18 && round % 20 == 18 ? clearingTheWay(record) : std::vector<Command>()) {
                order(0, std::move(command));
            }
            if (forge_) {
                hearFromTheForge(100);
            }
            for (std::size_t index = 0; index < (round < 20 ? processes_.size() : 1); ++index) {
                step(index);
            }
            platform_.step();
            pass(round % 20 == 19 ? 5min : 1s);
        }
        for (const auto& [id, request] : record.all<Request>()) {
            acknowledged_.erase(request.requester);
        }
        if (!acknowledged_.empty()) {
            throw Violation(*acknowledged_.begin() + " was acknowledged and lost");
        }
        for (const auto& [id, build] : record.all<Build>()) {
            const bool sinceRestore = build.startedAt && database_.contents.checker.startedSinceRestore(id);
            if (build.state == BuildState::Success &&
                platform_.ranAfter(build) < (sinceRestore ? epochsIn(record) : 0)) {
                throw Violation(label(id) + " succeeded without having run");
            }
            if (build.message == Platform::outageWords && platform_.losses == 0) {
                throw Violation(label(id) + " failed because of the platform's trouble");
            }
        }
    }

    Dice dice_;
    FaultTally& tally_;
    MemoryDatabase database_{dice_, std::chrono::sys_days(std::chrono::year(2026) / 3 / 1) + 4h};
    Platform platform_{database_, dice_.chance(50), dice_.chance(60)};
    std::optional<std::pair<MemoryDatabase::Contents, std::set<std::string>>> copy_;
    std::array<Position, 2> lastSeen_; ///< By data folder.
    std::set<std::string> acknowledged_;
    std::array<std::optional<Process>, 3> processes_;
    std::optional<SimulatedForge> forge_;
    std::optional<SiteHealth> health_;
    std::optional<Look> look_; ///< It has been made, and has not reached the core yet.
    bool gated_ = false;
    std::vector<CiQuestion> questions_;
    int births_ = 0;
    int orders_ = 0;
};

} // namespace

void simulateFaults(std::uint64_t seed, FaultTally& tally) {
    for (const bool withForge : {false, true}) {
        FaultyWorld world(seed, tally, withForge);
        try {
            world.run();
        } catch (const Violation&) {
            fmt::print(stderr, "{}", narrativeOf(world.record()));
            throw;
        }
    }
}

} // namespace headgate
