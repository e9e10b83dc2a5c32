#pragma once

#include <cstddef>
#include <cstdint>

namespace headgate {

struct FaultTally {
    std::size_t commits = 0;
    std::size_t starts = 0;
    std::size_t crashes = 0;
    std::size_t leaders = 0;
    std::size_t restores = 0;
    std::size_t failedGuards = 0;
    std::size_t losses = 0;
    std::size_t switchOvers = 0;
    std::size_t outages = 0;
    std::size_t waves = 0;
    std::size_t holds = 0;
    std::size_t pins = 0;
    std::size_t windows = 0;
    std::size_t overtaken = 0;
    std::size_t deliveries = 0;
    std::size_t teardowns = 0;
    std::size_t badVerdicts = 0;
    std::size_t republished = 0;
    std::size_t stoodIn = 0;
};

/// Runs three real engines on one simulated store and platform, with every fault that the seed chooses, and
/// then without faults until all work is done. It does so twice: with a fleet that people ask for builds, and
/// with sites that follow a forge. Throws a Violation.
void simulateFaults(std::uint64_t seed, FaultTally& tally);

} // namespace headgate
