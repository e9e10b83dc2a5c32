// headgate-runner SPOOL PROGRAM [ARGUMENT...]
//
// Stands between a scheduler and one build, so that the build outlives the scheduler and its result is kept.

#include "app/runner/supervisor.h"

#include <chrono>
#include <cstdio>
#include <iostream>
#include <thread>
#include <vector>

int main(int argc, char** argv) {
    using headgate::Spool;
    if (argc < 3 || argv[1][0] != '/') {
        std::fputs("headgate-runner is started by Headgate, once for each build. See `headgate --help`.\n",
                   stderr);
        return 2;
    }
    ::close_range(3, ~0U, 0);
    ::setsid();
    // What to hide in the log comes on standard input, a line each, where no other process can read it.
    std::vector<std::string> secrets;
    for (std::string line; std::getline(std::cin, line);) {
        secrets.push_back(line);
    }
    ::dup2(headgate::Descriptor("/dev/null", O_RDONLY).get(), STDIN_FILENO);

    const Spool spool(argv[1]);
    const headgate::Descriptor alive = spool.holdAsRunner();
    if (!alive || spool.standingClaim() != Spool::Claim::None ||
        spool.claim(Spool::Claim::Runner) != Spool::Claim::Runner) {
        return 1;
    }
    std::error_code ignored;
    std::filesystem::create_directory(spool.workFolder(), ignored);
    const Spool::Result result = headgate::supervise(spool, argv + 2, secrets);
    headgate::removeTree(spool.workFolder());
    spool.recreate();

    // On a full disk the result waits for room, for as long as its folder exists.
    while (!spool.writeResult(result) && !spool.result() &&
           std::filesystem::exists(spool.folder(), ignored)) {
        std::this_thread::sleep_for(std::chrono::seconds(1));
    }
    return 0;
}
