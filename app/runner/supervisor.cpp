#include "app/runner/supervisor.h"

#include "app/runner/bounded_log.h"
#include "app/runner/processes.h"
#include "app/secrets/masking/masker.h"

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

namespace headgate {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto grace = std::chrono::seconds(5);
constexpr int stopCheckMs = 100;
constexpr int cannotRun = 127;

[[noreturn]] void becomeBuild(const HandOffFolder& handOff, char* const* command, int output) {
    ::setpgid(0, 0);
    handOff.recordOwnGroup();
    sigset_t none;
    sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    for (int number = 1; number < NSIG; ++number) {
        std::signal(number, SIG_DFL);
    }
    ::dup2(output, STDOUT_FILENO);
    ::dup2(output, STDERR_FILENO);
    ::execvp(command[0], command);
    ::dprintf(STDERR_FILENO,
              "Headgate cannot run %s: %s. Check its #! line, and the command in headgate.toml.\n",
              command[0], std::strerror(errno));
    ::_exit(cannotRun);
}

HandOffFolder::Result resultOf(int status) {
    if (WIFSIGNALED(status)) {
        return {HandOffFolder::End::Failed, "The build's process was killed by signal " +
                                                std::to_string(WTERMSIG(status)) + " (" +
                                                ::strsignal(WTERMSIG(status)) + ")."};
    }
    if (WEXITSTATUS(status) == 0) {
        return {HandOffFolder::End::Succeeded, ""};
    }
    return {HandOffFolder::End::Failed,
            "The command exited with status " + std::to_string(WEXITSTATUS(status)) +
                (WEXITSTATUS(status) == cannotRun ? ": a program was not found. Its log says which." : ".")};
}

HandOffFolder::Result cannotStart() {
    return {HandOffFolder::End::Failed,
            std::string("The build's process could not be started: ") + std::strerror(errno) + "."};
}

class Supervisor {
public:
    /// `output` and `sink` are the two ends of the pipe that the build writes to.
    Supervisor(const HandOffFolder& handOff, Descriptor output, Descriptor sink, Descriptor signalled,
               const std::vector<std::string>& secrets)
        : handOff_(handOff),
          output_(std::move(output)),
          sink_(std::move(sink)),
          signalled_(std::move(signalled)),
          log_(handOff.log()),
          masker_(secrets) {}

    HandOffFolder::Result run(std::span<char* const> command, std::span<char* const> publish) {
        HandOffFolder::Result result = runStep(command);
        if (result.end == HandOffFolder::End::Succeeded && !publish.empty()) {
            result = publishInTurn(publish);
        }
        log_.add(masker_.finish());
        log_.finish();
        return result;
    }

private:
    void awaitNews() {
        std::array<pollfd, 2> watched{{{output_.get(), POLLIN, 0}, {signalled_.get(), POLLIN, 0}}};
        ::poll(watched.data(), watched.size(), stopCheckMs);
        copyOutput();
    }

    HandOffFolder::Result publishInTurn(std::span<char* const> publish) {
        for (const auto giveUpAt = Clock::now() + std::chrono::hours(24); Clock::now() < giveUpAt;
             awaitNews()) {
            if (takeSignals() || handOff_.stopRequested()) {
                return {HandOffFolder::End::Stopped, "The build was stopped before it published."};
            }
            if (handOff_.askToPublish() && handOff_.mayPublish()) {
                log_.add(masker_.add("[Headgate: publishing.]\n"));
                HandOffFolder::Result result = runStep(publish);
                result.message.insert(0,
                                      result.end == HandOffFolder::End::Failed ? "Publishing failed. " : "");
                return result;
            }
        }
        return {HandOffFolder::End::Failed,
                "It was built, but no scheduler gave it its turn to publish within a day."};
    }

    HandOffFolder::Result runStep(std::span<char* const> words) {
        std::vector command(words.begin(), words.end());
        command.push_back(nullptr);
        group_ = ::fork();
        if (group_ == 0) {
            becomeBuild(handOff_, command.data(), sink_.get());
        }
        if (group_ < 0) {
            return cannotStart();
        }
        ::setpgid(group_, group_); // As well as the child: either may come first.
        status_.reset();
        killAt_.reset();
        while (!status_ || (cutShort() ? hasChildren_ : groupAlive())) {
            awaitNews();
            const bool toldToQuit = takeSignals();
            reap();
            if (!killAt_ && (status_ || toldToQuit || handOff_.stopRequested())) {
                stopped_ = !status_;
                killAt_ = Clock::now() + grace;
                signalBuild(SIGTERM);
                signalBuild(SIGCONT);
            }
            if (killAt_ && Clock::now() >= *killAt_) {
                signalBuild(SIGKILL);
            }
        }
        // Bounded, because a daemon that left the group may hold the pipe and keep writing.
        for (int reads = 0; reads < 32 && copyOutput(); ++reads) {
        }
        // A command that traps the signal and exits with 0 has still not done its work.
        return stopped_ ? HandOffFolder::Result{HandOffFolder::End::Stopped, "The build was stopped."}
                        : resultOf(*status_);
    }

    [[nodiscard]] bool cutShort() const { return stopped_ || (status_ && WIFSIGNALED(*status_)); }

    void signalBuild(int number) const {
        // The whole group in one step, so that none of its members can fork past the signal.
        if (!status_ || !cutShort()) {
            ::kill(-group_, number);
        }
        if (!cutShort()) {
            return;
        }
        for (const Process& process :
             withDescendants(allProcesses(), [](const Process& p) { return p.parent == ::getpid(); })) {
            if (status_ || process.group != group_) {
                ::kill(process.id, number);
            }
        }
    }

    [[nodiscard]] bool groupAlive() const {
        return ::kill(-group_, 0) == 0 && (!killAt_ || Clock::now() < *killAt_ + grace);
    }

    bool copyOutput() {
        const auto bytes = ::read(output_.get(), buffer_.data(), buffer_.size());
        if (bytes > 0) {
            log_.add(masker_.add({buffer_.data(), static_cast<std::size_t>(bytes)}));
        }
        return bytes > 0;
    }

    bool takeSignals() {
        bool quit = false;
        for (signalfd_siginfo signal{}; ::read(signalled_.get(), &signal, sizeof signal) > 0;) {
            quit = quit || signal.ssi_signo != SIGCHLD;
        }
        return quit;
    }

    void reap() {
        int status = 0;
        pid_t child = 0;
        while ((child = ::waitpid(-1, &status, WNOHANG)) > 0) {
            if (child == group_) {
                status_ = status;
            }
        }
        hasChildren_ = child == 0; // Orphans become our children, so without one there is no descendant.
    }

    const HandOffFolder& handOff_;
    pid_t group_ = 0;
    Descriptor output_;
    Descriptor sink_;
    Descriptor signalled_;
    BoundedLog log_;
    Masker masker_;
    std::array<char, 65536> buffer_{};
    std::optional<int> status_;
    std::optional<Clock::time_point> killAt_;
    bool stopped_ = false;
    bool hasChildren_ = true;
};

} // namespace

HandOffFolder::Result supervise(const HandOffFolder& handOff, std::span<char* const> command,
                                std::span<char* const> publish, const std::vector<std::string>& secrets) {
    // The build's orphans become ours, so that we can tell when the last of them has gone.
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    std::signal(SIGCHLD, SIG_DFL);
    sigset_t handled;
    sigemptyset(&handled);
    for (const int number : {SIGCHLD, SIGTERM, SIGINT}) {
        sigaddset(&handled, number);
    }
    ::sigprocmask(SIG_BLOCK, &handled, nullptr);
    Descriptor signalled(::signalfd(-1, &handled, SFD_CLOEXEC | SFD_NONBLOCK));

    std::array<int, 2> ends{};
    if (!signalled || ::pipe2(ends.data(), O_CLOEXEC) != 0) {
        return cannotStart();
    }
    handOff.recordRunner(ends[1]);
    ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return Supervisor(handOff, Descriptor(ends[0]), Descriptor(ends[1]), std::move(signalled), secrets)
        .run(command, publish);
}

} // namespace headgate
