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
    using headgate::HandOffFolder;
    if (argc < 3 || argv[1][0] != '/') {
        std::fputs("headgate-runner is started by Headgate, once for each build. See `headgate --help`.\n",
                   stderr);
        return 2;
    }
    ::close_range(3, ~0U, 0);
    ::setsid();
    // What to hide in the log comes on standard input, with a NUL between two, where no other process can
    // read it.
    std::vector<std::string> secrets;
    for (std::string secret; std::getline(std::cin, secret, '\0');) {
        secrets.push_back(secret);
    }
    ::dup2(headgate::Descriptor("/dev/null", O_RDONLY).get(), STDIN_FILENO);

    const HandOffFolder handOff(argv[1]);
    const headgate::Descriptor alive = handOff.holdAsRunner();
    if (!alive || handOff.standingClaim() != HandOffFolder::Claim::None ||
        handOff.claim(HandOffFolder::Claim::Runner) != HandOffFolder::Claim::Runner) {
        return 1;
    }
    std::error_code ignored;
    std::filesystem::create_directory(handOff.workFolder(), ignored);
    const std::span words(argv + 2, argv + argc);
    const char* given = std::getenv(headgate::publishWordsVariable);
    const std::size_t publishWords = std::min(words.size() - 1, given ? std::strtoul(given, nullptr, 10) : 0);
    ::unsetenv(headgate::publishWordsVariable);
    const HandOffFolder::Result result = headgate::supervise(
        handOff, words.first(words.size() - publishWords), words.last(publishWords), secrets);
    headgate::removeTree(handOff.workFolder());
    handOff.recreate();

    // On a full disk the result waits for room, for as long as its folder exists.
    while (!handOff.writeResult(result) && !handOff.result() &&
           std::filesystem::exists(handOff.folder(), ignored)) {
        std::this_thread::sleep_for(std::chrono::seconds(1));
    }
    return 0;
}
