// headgate-fault-simulation FIRST-SEED COUNT

#include "tests/checkers/safety.h"
#include "tests/simulation/faulty_world.h"

#include <spdlog/details/null_mutex.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

namespace {

class FaultSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
protected:
    void sink_it_(const spdlog::details::log_msg& line) override {
        headgate::requireNoFaultOfOurs({line.payload.data(), line.payload.size()});
    }

    void flush_() override {}
};

} // namespace

int main(int argc, char** argv) {
    if (argc != 3) {
        fmt::print(stderr, "Usage: headgate-fault-simulation FIRST-SEED COUNT\n");
        return 2;
    }
    spdlog::default_logger()->sinks() = {std::make_shared<FaultSink>()};
    spdlog::set_level(spdlog::level::err);
    const std::uint64_t first = std::stoull(argv[1]);
    const std::uint64_t count = std::stoull(argv[2]);
    headgate::FaultTally tally;
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
        try {
            headgate::simulateFaults(seed, tally);
        } catch (const headgate::Violation& violation) {
            fmt::print("Seed {}: {}\n", seed, violation.rule);
            return 1;
        } catch (const std::exception& error) {
            fmt::print("Seed {} ended early: {}\n", seed, error.what());
            return 1;
        }
    }
    fmt::print("{} seeds passed: {} commits, {} starts, {} crashes, {} leases, {} failed guards, {} "
               "restores, {} unannounced losses, {} clean switch-overs, {} outages, {} "
               "waves, {} stopped rollouts, {} pins, {} windows, {} overtaken builds, {} deliveries, {} "
               "teardowns, {} bad verdicts, {} kept deploys published again, {} builds that stood in for a "
               "newer commit.\n",
               count, tally.commits, tally.starts, tally.crashes, tally.leaders, tally.failedGuards,
               tally.restores, tally.losses, tally.switchOvers, tally.outages, tally.waves, tally.holds,
               tally.pins, tally.windows, tally.overtaken, tally.deliveries, tally.teardowns,
               tally.badVerdicts, tally.republished, tally.stoodIn);
    return 0;
}
