#include "models/simulation/forecast.h"
#include "tests/checkers/random_operator.h"
#include "tests/support/world.h"

namespace headgate {

class PropertiesTest : public QObject {
    Q_OBJECT

    /// Safety is checked by the World at each commit.
    static void stir(World& world, Dice& dice) {
        const auto& running = world.state.inProgress();
        if (dice.chance(30) && !running.empty()) {
            const std::array kinds{Report::Kind::Succeeded,       Report::Kind::Succeeded,
                                   Report::Kind::Failed,          Report::Kind::Processing,
                                   Report::Kind::PlatformTrouble, Report::Kind::Absent};
            world.report(*std::next(running.begin(), dice.below(std::ssize(running))),
                         kinds.at(static_cast<std::size_t>(dice.below(kinds.size()))));
        } else if (dice.chance(15)) {
            world.advance(1s * dice.below(dice.chance(10) ? 2400 : 30));
        } else {
            (void)world.attempt(randomCommand(dice, world.record()));
        }
    }

private Q_SLOTS:

    void whatWaitsHasAReasonAndEverythingEnds() {
        for (std::uint64_t seed = 1; seed <= 150; ++seed) {
            Dice dice(seed);
            World world;
            world.duties.passes = true;
            world.run(smallFleet());
            for (int step = 0; step < 300; ++step) {
                stir(world, dice);
                for (const auto& [id, build] : world.state.all<Build>()) {
                    QVERIFY2(
                        !build.waiting() || !world.reasons(id).empty(),
                        fmt::format("seed {}, step {}: {} could start, and did not", seed, step, label(id))
                            .c_str());
                }
            }
            for (int round = 0; round < 2; ++round) { // Cancelling a rollout leaves a control.
                for (const Command& command : clearingTheWay(world.record())) {
                    (void)world.attempt(command);
                }
            }
            world.duties.passes = false;
            world.buildsTake = 1min;
            world.advance(12h);
            QVERIFY2(world.state.load() == Load{}, fmt::format("seed {}: builds never ended", seed).c_str());
        }
    }

    void lookingAheadEndsAndChangesNoDecision() {
        const Durations durations({{SiteId{1}, {1min, 2min, 9min}}});
        for (std::uint64_t seed = 1; seed <= 20; ++seed) {
            std::array<World, 2> worlds;
            std::array dice{Dice(seed), Dice(seed)};
            for (World& world : worlds) {
                world.run(smallFleet());
            }
            for (int step = 0; step < 150; ++step) {
                stir(worlds[0], dice[0]);
                stir(worlds[1], dice[1]);
                (void)estimateStarts(worlds[1].state, worlds[1].now, durations);
                QVERIFY(forecast(worlds[1].state, worlds[1].now, durations, {}, nullptr));
            }
            QVERIFY2(worlds[0].record().all<Build>() == worlds[1].record().all<Build>(),
                     fmt::format("seed {}", seed).c_str());
        }
    }

    void aRestartAtAnyMomentChangesNoDecision() {
        for (std::uint64_t seed = 1; seed <= 40; ++seed) {
            std::array<World, 2> worlds;
            std::array dice{Dice(seed), Dice(seed)};
            for (World& world : worlds) {
                world.run(smallFleet());
            }
            for (int step = 0; step < 200; ++step) {
                stir(worlds[0], dice[0]);
                stir(worlds[1], dice[1]);
                worlds[0].run(Together{});
                worlds[1].restart(0s);
            }
            QVERIFY2(worlds[0].record().all<Build>() == worlds[1].record().all<Build>(),
                     fmt::format("seed {}", seed).c_str());
        }
    }
};

} // namespace headgate

HEADGATE_TEST(PropertiesTest)
#include "properties_test.moc"
