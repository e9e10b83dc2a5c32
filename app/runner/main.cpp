// headgate-runner SPOOL PROGRAM [ARGUMENT...]
//
// Stands between a scheduler and one build, so that the build outlives the scheduler and its result is kept.

#include "app/runner/supervisor.h"

#include <chrono>
#include <cstdio>
#include <thread>

int main(int argc, char** argv) {
    using headgate::Spool;
    if (argc < 3 || argv[1][0] != '/') {
        std::fputs("headgate-runner is started by Headgate, once for each build. See `headgate --help`.\n",
                   stderr);
        return 2;
    }
    ::close_range(3, ~0U, 0);

    const Spool spool(argv[1]);
    const headgate::Descriptor alive = spool.holdAsRunner();
    if (!alive || spool.standingClaim() != Spool::Claim::None ||
        spool.claim(Spool::Claim::Runner) != Spool::Claim::Runner) {
        return 1;
    }
    std::error_code ignored;
    std::filesystem::create_directory(spool.workFolder(), ignored);
    const Spool::Result result = headgate::supervise(spool, argv + 2);
    std::filesystem::remove_all(spool.workFolder(), ignored);

    // On a full disk the result waits for room, for as long as its folder exists.
    while (!spool.writeResult(result) && !spool.result() &&
           std::filesystem::exists(spool.folder(), ignored)) {
        std::this_thread::sleep_for(std::chrono::seconds(1));
    }
    return 0;
}
