#include "models/core/insight/diagnosis.h"
#include "models/core/scheduling/protection.h"
#include "tests/support/world.h"

namespace headgate {

class ControlsTest : public QObject {
    Q_OBJECT

    static std::string troubles(const World& world) {
        std::string all;
        for (const Diagnosis& diagnosis : diagnose(world.state, world.now)) {
            all += fmt::format("{}: {} ", nameOf(diagnosis.trouble), diagnosis.text);
        }
        return all;
    }

private Q_SLOTS:

    void pausingSeveralSitesGivesTheirNamesAndOneTotal() {
        World world({"a", "b"});
        world.flood("a", 5);
        world.flood("b", 3);
        const auto paused =
            world.run(Together{{Pause{Scope::site("a"), "why"}, Pause{Scope::site("b"), "why"}}});
        QCOMPARE(paused.summary, "Paused 2 sites: a, b");
        QCOMPARE(paused.notes,
                 std::vector<std::string>{"4 in progress will finish; 4 waiting will be held."});
    }

    void releasingASlotEndsTheBuildAndStartsTheNext() {
        World world({"a"});
        world.set(LimitKey::siteCap("a"), 1);
        const auto ids = world.flood("a", 2);
        VERIFY_HAS(world.attempt(ReleaseSlot{{ids[0]}}).error().message, "reason");
        QVERIFY(!world.attempt(ReleaseSlot{{ids[1]}, "it only waits"}));
        world.run(ReleaseSlot{{ids[0]}, "the builder is gone"});
        QCOMPARE(world[ids[0]].state, BuildState::Error);
        QCOMPARE(world.started.back().id, ids[1]);
        world.report(ids[0]);
        QCOMPARE(world[ids[0]].state, BuildState::Error);
    }

    void extendingAControlPutsItsEndLater() {
        World world({"a"});
        world.run(Pause{{}, "upgrade", 10min});
        const ControlId pause = world.state.all<Control>().begin()->first;
        const BuildId waiting = world.submit("a");
        world.advance(5min);
        world.run(ExtendControl{pause, 20min});
        world.advance(24min);
        QCOMPARE(world.reasons(waiting), "paused");
        world.advance(1min);
        QCOMPARE(world.started.size(), 1U);
        QVERIFY(!world.attempt(ExtendControl{pause, 20min}));

        world.run(Pause{{}, "for good"});
        QVERIFY(!world.attempt(ExtendControl{world.state.all<Control>().begin()->first, 20min}));
    }

    void aRemovedSiteBuildsNoMoreAndLeavesMemory() {
        World world({"a"});
        world.set(LimitKey::siteCap("a"), 1);
        const auto ids = world.flood("a", 2);
        VERIFY_HAS(world.attempt(RemoveSite{"a"}).error().message, "1 build in progress");
        world.run(Pause{Scope::site("a"), "closing"});
        world.report(ids[0]);
        world.run(RemoveSite{"a"});
        QCOMPARE(world[ids[1]].state, BuildState::Cancelled);
        QVERIFY(!world.attempt(Submit{"a", "main"}));
        QVERIFY(world.state.all<Site>().empty() && world.state.all<Control>().empty());
        world.restart();
        QVERIFY(!world.attempt(Retry{{ids[1]}}));
        world.run(AddSite{{.name = "a"}});
        QVERIFY(world[world.submit("a")].site != world[ids[0]].site);
    }

    void aRampHoldsAcrossARestart() {
        World world({"a"});
        world.set({LimitKind::GlobalCap}, 50);
        world.set({LimitKind::SiteCap}, 300);
        world.buildsTake = 20s;
        world.run(Pause{{}, "maintenance"});
        const auto ids = world.flood("a", 300);
        world.run(Resume{{}, 5});
        QCOMPARE(world.reasons(ids.back()), "ramp");
        world.advance(20min + 10s);
        world.restart();
        world.advance(45min);
        QCOMPARE(world.started.size(), 300U);
        QCOMPARE(world.busiest(Source::Push, 1min), 5);
        QVERIFY(world.state.all<Control>().empty());
    }

    void aRampDoesNotOutlastItsBacklogForBuildsThatAreShutIn() {
        World world({"a", "blocked"});
        world.set(LimitKey::siteCap("blocked"), 0);
        world.set(LimitKey::gateRate(Gate::Nightly), 0);
        world.buildsTake = 1s;
        world.run(Pause{{}, "maintenance"});
        world.submit("blocked");
        world.submit("a", "night", {}, Source::Nightly);
        world.flood("a", 7);
        world.run(Resume{{}, 3});
        VERIFY_HAS(refusalOf(world.attempt(Resume{})), "end control 2");
        world.advance(3min);
        QCOMPARE(world.busiest(Source::Push, 1min), 3);
        QVERIFY(world.state.all<Control>().empty());
    }

    void aShortOverrideLeavesALongerOneInForce() {
        World world({"a"});
        const LimitKey key = LimitKey::siteCap("a");
        world.run(SetLimit{key, 0, 2h});
        VERIFY_HAS(world.run(SetLimit{key, 1, 1min}).notes.at(0), "set to 0");
        QCOMPARE(limitOf(world.state, key).value, 1);
        world.advance(2min);
        QCOMPARE(limitOf(world.state, key).value, 0);
        world.advance(2h);
        QCOMPARE(limitOf(world.state, key).value, 2);
    }

    void aSiteThatIsImportedAsAnInstanceIsNeverPoolStock() {
        World world({"prod"});
        world.run(SaveApp{"shop", {.pool = 2}});
        const Receipt import = world.run(
            ImportInstances{{{.name = "prod", .app = "shop", .status = InstanceStatus::Unclaimed}}});
        VERIFY_HAS(import.notes.at(0), "Kept as claimed");
        QCOMPARE(world.instance("prod").status, InstanceStatus::Claimed);
    }

    void pausesStackAndAnOldOneRaisesOneAlert() {
        World world({"a"});
        world.duties.alerts = true;
        world.run(Pause{{}, "short", 30min}, "x");
        world.run(Pause{{}, "open-ended"}, "y");
        const BuildId id = world.submit("a");
        QCOMPARE(world.reasons(id), "paused paused");
        world.advance(31min);
        QCOMPARE(reasonsFor(world.state, world[id], world.now).front().text,
                 "All builds paused by y 31 min ago: open-ended");
        QCOMPARE(world.audited("alert"), 0);
        world.advance(2h);
        QCOMPARE(world.audited("alert"), 1);
        QVERIFY(world.started.empty());
    }

    void aDrainToIdleIsAnnouncedOnce() {
        World world({"a"});
        world.set({LimitKind::SiteCap}, 3);
        world.buildsTake = 5min;
        world.flood("a", 8);
        world.run(Pause{{}, "upgrade", {}, true});
        QCOMPARE(world.audited("drained"), 0);
        world.advance(1h);
        world.restart();
        QCOMPARE(world.state.load().inProgress, 0);
        QCOMPARE(world.state.load().waiting(), 5);
        QCOMPARE(world.audited("drained"), 1);
    }

    void aStaleEditIsRefusedAndShowsTheOtherChange() {
        World world;
        world.run(SetLimit{.key = {LimitKind::GlobalCap}, .value = 2, .seenRevision = 0}, "x");
        VERIFY_HAS(refusalOf(world.attempt(
                       SetLimit{.key = {LimitKind::GlobalCap}, .value = 15, .seenRevision = 0}, "y")),
                   "x set it to 2");
        QCOMPARE(globalCap(world.state), 2);
    }

    void aValueComesFromTheStrongestSource() {
        World world;
        world.run(Announce{.limits = {{{LimitKind::GlobalCap}, 7}}});
        QCOMPARE(limitOf(world.state, {LimitKind::GlobalCap}).origin, Origin::Environment);
        world.set({LimitKind::GlobalCap}, 8);
        world.run(SetLimit{{LimitKind::GlobalCap}, 9, 30min});
        QCOMPARE(globalCap(world.state), 9);
        world.advance(30min);
        QCOMPARE(globalCap(world.state), 8);
        world.set({LimitKind::GlobalCap}, std::nullopt);
        QCOMPARE(globalCap(world.state), 7);
    }

    void undoReversesAsANewChangeButNotOverALaterOne() {
        World world;
        const AuditId first = world.run(SetLimit{{LimitKind::GlobalCap}, 3}).undoable.front();
        const AuditId second = world.run(SetLimit{{LimitKind::GlobalCap}, 4}).undoable.front();
        VERIFY_HAS(refusalOf(world.attempt(Undo{first})), "has changed since");
        world.run(Undo{second});
        QCOMPARE(globalCap(world.state), 3);
        QCOMPARE(world.audited("set"), 3);
        world.run(Pause{{}, "why"});
        world.run(Undo{world.run(Resume{}).undoable.front()});
        QVERIFY(isPaused(world.state, {}));
    }

    void startNowGoesOverEverythingButItsBranch() {
        World world({"a"});
        const auto ids = world.flood("a", 3);
        const BuildId twin = world.submit("a", "b0");
        world.run(Pause{{}, "freeze"});
        QCOMPARE(world.reasons(ids[2]), "paused site_cap");
        QCOMPARE(reasonsFor(world.state, world[ids[2]], world.now).back().builds,
                 (std::vector{ids[0], ids[1]}));
        VERIFY_HAS(refusalOf(world.attempt(StartNow{{ids[2]}, " "})), "Give a reason");
        QCOMPARE(world.run(StartNow{{ids[2]}, "hotfix"}).notes.size(), 2U);
        QCOMPARE(world[ids[2]].state, BuildState::Tasked);
        VERIFY_HAS(refusalOf(world.attempt(StartNow{{twin}, "hotfix"})), "b0 is building");
    }

    void aBacklogDrainIncludesWhatIsDueAndEndsByItself() {
        World world;
        world.buildsTake = 1min;
        world.run(SaveApp{"shop", {.redeployDays = 7}});
        ImportInstances import;
        for (int i = 0; i < 80; ++i) {
            import.rows.push_back({.name = fmt::format("due-{}", i), .app = "shop"});
        }
        world.run(import);
        world.run(DrainBacklog{Scope::gate(Gate::Redeploy), 30, "catch up"});
        world.advance(130min);
        QCOMPARE(world.started.size(), 80U);
        QCOMPARE(world.busiest(Source::Redeploy, 1h), 40);
        QVERIFY(world.state.all<Control>().empty());
    }

    void eachTroubleIsNamed() {
        World world({"noisy", "quiet"});
        QCOMPARE(troubles(world), "");
        const auto ids = world.flood("noisy", 40);
        VERIFY_HAS(troubles(world), "flood: noisy has 38 builds waiting");
        world.set({LimitKind::GlobalCap}, 2);
        world.submit("quiet");
        world.advance(20min);
        VERIFY_HAS(troubles(world), "long_wait: quiet · main has waited 20 min");
        VERIFY_HAS(troubles(world), "stuck: #1");
        world.run(SaveApp{"app", {.pool = 5}});
        VERIFY_HAS(troubles(world), "pool_empty");
        world.run(Announce{.backends = {{"local", "command", "its program is gone"}}});
        VERIFY_HAS(troubles(world), "backend: Back end local cannot run: its program is gone");
        world.now += 1min;
        VERIFY_HAS(troubles(world), "no_scheduler");
    }

    void aTroubleThatComesAndGoesIsOneAlert() {
        World world({"noisy"});
        world.duties = {.starts = false, .alerts = true};
        for (int round = 0; round < 4; ++round) {
            const auto ids = world.flood("noisy", 30);
            world.advance(1min);
            world.run(Cancel{ids});
            world.advance(2min);
        }
        QCOMPARE(world.audited("alert"), 1);
        world.advance(5min);
        QCOMPARE(world.audited("alert-over"), 1);
    }

    void aBackEndThatDegradesIsGivenWhatItBears_data() {
        QTest::addColumn<bool>("refuses");
        QTest::newRow("errors") << true;
        QTest::newRow("slow hand-offs") << false;
    }

    void aBackEndThatDegradesIsGivenWhatItBears() {
        QFETCH(bool, refuses);
        World world({"a"});
        world.set({LimitKind::GlobalCap}, 20);
        world.set({LimitKind::SiteCap}, 20);
        world.buildsTake = 47s;
        const auto ids = world.flood("a", 500);
        std::vector<int> loads;
        for (int second = 0; second < 3600 && world.state.load() != Load{}; ++second) {
            const int bears = second < 1800 ? 6 : 100;
            for (const BuildId id : std::set(world.state.inProgress())) {
                const auto accepted = std::ranges::count_if(world.state.inProgress(), [&](BuildId other) {
                    return world[other].heardAt.has_value();
                });
                if (const bool strained = accepted >= bears; world[id].inProgress() && !world[id].heardAt) {
                    world.run(Report{.build = id,
                                     .attempt = world[id].attempt,
                                     .kind = strained && refuses ? Report::Kind::PlatformTrouble
                                                                 : Report::Kind::Processing,
                                     .message = "503",
                                     .handOff = strained ? 9s : 200ms});
                }
            }
            if (second >= 600 && second < 1800) {
                loads.push_back(world.state.load().inProgress);
            }
            world.advance(1s);
        }
        const double mean =
            std::accumulate(loads.begin(), loads.end(), 0.0) / static_cast<double>(loads.size());
        qInfo("Mean load under strain: %.2f, at most %d", mean, std::ranges::max(loads));
        QVERIFY(mean > 5 && mean < 7);
        QVERIFY(std::ranges::all_of(ids, [&](BuildId id) { return world[id].state == BuildState::Success; }));
        QCOMPARE(effectiveCap(world.state, "local", false), unlimited);
        QVERIFY(world.audited("protect") > 0);
        QCOMPARE(world.audited("protect-over"), 1);
    }

    void aBuildsOwnFailureIsNoSignalAndProtectionCanBeOff() {
        World world({"a"});
        world.set({LimitKind::SiteCap}, 10);
        for (const BuildId id : world.flood("a", 10)) {
            world.report(id, Report::Kind::Failed);
        }
        world.set({LimitKind::SelfProtection}, 0);
        world.report(world.flood("a", 10).back(), Report::Kind::PlatformTrouble);
        QCOMPARE(world.audited("protect"), 0);
    }
};

} // namespace headgate

HEADGATE_TEST(ControlsTest)
#include "controls_test.moc"
