// headgate-runner FOLDER SITE
//
// Stands between a scheduler and one build, so that the build outlives the scheduler and its result is kept.
// The site is there only for those who list processes.

#include "app/runner/steps.h"

#include <chrono>
#include <cstdio>
#include <thread>

int main(int argc, char** argv) {
    using headgate::HandOffFolder;
    const auto plan = argc == 3 && argv[1][0] == '/'
                          ? headgate::Plan::decode(headgate::Descriptor(::dup(STDIN_FILENO)).readAll())
                          : std::nullopt;
    if (!plan) {
        std::fputs("headgate-runner is started by Headgate, once for each build. See `headgate --help`.\n",
                   stderr);
        return 2;
    }
    ::close_range(3, ~0U, 0);
    ::setsid();
    ::dup2(headgate::Descriptor("/dev/null", O_RDONLY).get(), STDIN_FILENO);

    const HandOffFolder handOff(argv[1]);
    const headgate::Descriptor alive = handOff.holdAsRunner();
    if (!alive || handOff.standingClaim() != HandOffFolder::Claim::None ||
        handOff.claim(HandOffFolder::Claim::Runner) != HandOffFolder::Claim::Runner) {
        return 1;
    }
    std::error_code ignored;
    std::filesystem::create_directory(handOff.workFolder(), ignored);
    const HandOffFolder::Result result = headgate::carryOut(*plan, handOff);
    handOff.removeWork();
    handOff.recreate();

    // On a full disk the result waits for room, for as long as its folder exists.
    while (!handOff.writeResult(result) && !handOff.result() &&
           std::filesystem::exists(handOff.folder(), ignored)) {
        std::this_thread::sleep_for(std::chrono::seconds(1));
    }
    return 0;
}
