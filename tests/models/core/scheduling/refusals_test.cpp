#include "models/core/fleet/pools.h"
#include "models/simulation/forecast.h"
#include "tests/support/world.h"

namespace headgate {

class RefusalsTest : public QObject {
    Q_OBJECT

    using Kind = Report::Kind;

    /// For so long, the platform answers each hand-off at once: with the refusal that `answer` gives, or else
    /// by building it.
    static void play(World& world, Duration span,
                     const std::function<std::optional<Report>(const Build&)>& answer) {
        for (const Time until = world.now + span; world.now < until; world.advance(500ms)) {
            for (const BuildId id : std::set(world.state.inProgress())) {
                Report report = answer(world[id]).value_or(Report{.kind = Kind::Succeeded});
                report.build = id;
                report.attempt = world[id].attempt;
                world.run(report);
            }
        }
    }

    static std::optional<Report> notFound(const Build& /*build*/) {
        return Report{.kind = Kind::PlatformTrouble, .message = "HTTP 404", .unclear = true};
    }

    static std::optional<Report> builds(const Build& /*build*/) { return std::nullopt; }

    static std::ptrdiff_t count(const World& world, BuildState state) {
        return std::ranges::count_if(world.record().all<Build>(),
                                     [&](const auto& entry) { return entry.second.state == state; });
    }

    static void sight(World& world, int deployments) {
        OutsideDeployments sighting{"local"};
        for (int i = 0; i < deployments; ++i) {
            sighting.deployments.push_back(
                {fmt::format("other-{}", i), fmt::format("stranger-{}", i), "main"});
        }
        world.run(sighting);
    }

private Q_SLOTS:

    void aRefusalStaysInViewWhileItsBackEndIsFull() {
        World world({"a", "b"});
        world.set(LimitKey::backendCap("local"), 1);
        const BuildId first = world.submit("a");
        const BuildId second = world.submit("b");
        world.report(first, Report::Kind::InDoubt, "exceeded quota");
        world.advance(2min);
        VERIFY_HAS(reasonsFor(world.state, world.state.at(second), world.now).at(0).text,
                   "has been refusing builds: exceeded quota");
    }

    void aPlatformThatRefusesEverythingFailsNoBuild() {
        for (const int sites : {1, 2, 60}) {
            World world;
            for (int i = 0; i < sites; ++i) {
                world.run(AddSite{{.name = fmt::format("s{}", i)}});
                world.flood(fmt::format("s{}", i), 60 / sites);
            }
            play(world, 10min, notFound);
            QCOMPARE(count(world, BuildState::Error), 0);
            QVERIFY(world.troubles().starts_with("backend"));
            QVERIFY2(world.started.size() < 80, "It must rest, not be asked without end");

            play(world, 2min, builds);
            QCOMPARE(count(world, BuildState::Success), 60);
            QCOMPARE(world.troubles(), "");
        }
    }

    void aRefusalOfOneSiteBlocksNoOther() {
        for (const bool unclear : {true, false}) {
            World world({"bad", "good"});
            world.flood("bad", 30);
            const auto onlyBad = [&](const Build& build) {
                return build.site == SiteId{1}
                           ? std::optional(Report{.kind = Kind::PlatformTrouble, .unclear = unclear})
                           : std::nullopt;
            };
            play(world, 5min, onlyBad);
            const BuildId good = world.submit("good");
            play(world, unclear ? 1s : 61s, onlyBad);
            QCOMPARE(world[good].state, BuildState::Success);
        }
    }

    void aBuildThatIsRefusedWhileOthersAreTakenFails() {
        World world({"a"});
        world.set(LimitKey::siteCap("a"), 1);
        const BuildId bad = world.submit("a", "no-such-branch");
        for (int i = 0; i < 3; ++i) {
            const BuildId good = world.submit("a");
            play(world, 70s,
                 [&](const Build& build) { return build.id == bad ? notFound(build) : std::nullopt; });
            QCOMPARE(world[good].state, BuildState::Success);
        }
        QCOMPARE(world[bad].state, BuildState::Error);
        QCOMPARE(world[bad].message, "HTTP 404");
    }

    void aBuilderThatCallsEveryBuildBadFailsOnlyAFew() {
        World world({"a"});
        world.flood("a", 60);
        play(world, 5min, [](const Build&) {
            return Report{.kind = Kind::BuildRefused, .message = "HTTP 400", .unclear = true};
        });
        QCOMPARE(count(world, BuildState::Error), 5);
        QVERIFY(world.troubles().starts_with("backend"));
    }

    void aFormerLeadersRefusalFreesNoSlot() {
        World world({"a"});
        const BuildId id = world.submit("a");
        world.run(Report{.build = id, .attempt = 1, .kind = Kind::PlatformTrouble, .term = 0});
        QVERIFY(world[id].inProgress());
    }

    void passesGoOnOnceARestIsOver() {
        World world({"a"});
        const BuildId id = world.submit("a");
        world.report(id, Kind::PlatformTrouble, "HTTP 429");
        world.run(Cancel{{id}});
        world.run(SaveApp{"shop", {.pool = 2}});
        world.advance(2s);
        QCOMPARE(world.run(RunPass{Pass::Prewarm}).run->chosen.size(), 2U);
    }

    void creationsThatThePlatformCancelsBackOffAndAreBounded() {
        World world;
        world.duties.passes = true;
        world.run(SaveApp{"shop", {.pool = 50}});
        const auto cancels = [](const Build&) { return Report{.kind = Kind::Stopped}; };
        play(world, 110s, cancels);
        QCOMPARE(world.state.all<Instance>().size(), 10U);
        play(world, 1h, cancels);
        QCOMPARE(world.state.all<Instance>().size(), 20U);

        world.buildsTake = 1s;
        world.advance(8h);
        QCOMPARE(countPools(world.state, world.now).at({1}).ready, 50);
    }

    void aSteadyTimeIsTheUsualTime() {
        World world({"a"});
        sight(world, 3);
        for (int i = 0; i < 20; ++i) {
            const BuildId id = world.submit("a");
            QVERIFY(world[id].inProgress());
            world.run(Report{.build = id, .attempt = 1, .handOff = 1300ms});
            world.report(id);
            world.advance(2s);
        }
        QCOMPARE(world.audited("protect"), 0);
    }

    void selfProtectionLetsOneOfOursThrough() {
        World world({"a"});
        sight(world, 3);
        const BuildId id = world.submit("a");
        world.report(id, Kind::PlatformTrouble, "HTTP 429");
        QCOMPARE(world.state.backendNamed("local")->protection.cap, 3);
        world.advance(1s);
        QVERIFY(world[id].inProgress());
    }

    void othersQueuedDeploymentsTimeOutAndAlert() {
        World world({"a"});
        sight(world, 10);
        const BuildId ours = world.submit("a");
        for (int minute = 0; minute < 15; ++minute) {
            QCOMPARE(world.reasons(ours), "global_cap");
            for (const BuildId id : std::set(world.state.inProgress())) {
                world.report(id, Kind::Queued);
            }
            world.advance(1min);
        }
        QVERIFY(world[ours].inProgress());
        QCOMPARE(world.audited("alert"), 10);
    }

    void theCommitThatWasBuiltIsRecordedAndTheDifferenceShown() {
        World world({"a"});
        for (const auto& [asked, message] :
             std::map<std::string, std::string>{{"aaaaaaa", "Built bbbb1234, not the requested aaaaaaa."},
                                                {"BBBB123", ""},
                                                {"v1.0", ""},
                                                {"2024", ""}}) {
            const BuildId id = world.submit("a", "main", asked);
            world.run(Report{.build = id, .attempt = 1, .kind = Kind::Succeeded, .commit = "bbbb1234"});
            QCOMPARE(world[id].builtCommit, "bbbb1234");
            QCOMPARE(world[id].message, message);
        }
    }

    void anOutageIsTheFirstReasonAndHasNoEstimate() {
        World world({"a"});
        world.run(Announce{.backends = {{"local", "command"}, {"far", "http"}}});
        world.run(AddSite{{.name = "b", .backend = "far"}});
        world.set({LimitKind::GlobalCap}, 1);
        const BuildId refused = world.submit("b");
        world.report(refused, Kind::PlatformTrouble, "HTTP 503");
        QVERIFY(!estimateStarts(world.state, world.now, {}).contains(refused.value));
        world.submit("a");
        world.advance(5min);
        QCOMPARE(world.reasons(refused), "backend_unhealthy global_cap");
    }
};

} // namespace headgate

HEADGATE_TEST(RefusalsTest)
#include "refusals_test.moc"
