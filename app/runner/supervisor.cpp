#include "app/runner/supervisor.h"

#include "app/runner/processes.h"

#include <csignal>
#include <cstring>

#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

namespace headgate {
namespace {

constexpr auto grace = std::chrono::seconds(5);
constexpr int stopCheckMs = 100;
constexpr int cannotRun = 127;

[[noreturn]] void become(const HandOffFolder& handOff, Step step, int output, int complaints) {
    constexpr int optionsDescriptor = 3;
    ::setpgid(0, 0);
    handOff.recordOwnGroup();
    sigset_t none;
    sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    for (int number = 1; number < NSIG; ++number) {
        std::signal(number, SIG_DFL);
    }
    ::dup2(output, STDOUT_FILENO);
    ::dup2(complaints, STDERR_FILENO);
    if (!step.inheritsVariables) {
        ::clearenv();
    }
    for (const auto& [name, value] : step.variables) {
        ::setenv(name.c_str(), value.c_str(), 1);
    }
    std::vector<char*> command;
    std::ranges::transform(step.words, std::back_inserter(command),
                           [](std::string& word) { return word.data(); });
    command.push_back(nullptr);
    const Descriptor options(step.options.empty() ? -1 : ::memfd_create("options", MFD_CLOEXEC));
    if ((step.directory.empty() || ::chdir(step.directory.c_str()) == 0) &&
        (step.options.empty() ||
         (options.writeAll(step.options) && ::lseek(options.get(), 0, SEEK_SET) == 0 &&
          ::dup2(options.get(), optionsDescriptor) >= 0))) {
        ::execvp(command[0], command.data());
    }
    ::dprintf(STDERR_FILENO,
              "Headgate cannot run %s: %s. Check its #! line, and the command in headgate.toml.\n",
              command[0], std::strerror(errno));
    ::_exit(cannotRun);
}

std::string capturedIn(const Descriptor& file) {
    return ::lseek(file.get(), 0, SEEK_SET) == 0 ? file.readAll() : "";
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

} // namespace

Supervisor::Supervisor(const HandOffFolder& handOff, const std::vector<std::string>& secrets)
    : handOff_(handOff), log_(handOff.log()), masker_(secrets) {
    // The build's orphans become ours, so that we can tell when the last of them has gone.
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    std::signal(SIGCHLD, SIG_DFL);
    sigset_t handled;
    sigemptyset(&handled);
    for (const int number : {SIGCHLD, SIGTERM, SIGINT}) {
        sigaddset(&handled, number);
    }
    ::sigprocmask(SIG_BLOCK, &handled, nullptr);
    signalled_ = Descriptor(::signalfd(-1, &handled, SFD_CLOEXEC | SFD_NONBLOCK));
    if (std::array<int, 2> ends{}; signalled_ && ::pipe2(ends.data(), O_CLOEXEC) == 0) {
        output_ = Descriptor(ends[0]);
        sink_ = Descriptor(ends[1]);
        handOff.recordRunner(ends[1]);
        ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
    }
}

Supervisor::~Supervisor() {
    log_.add(masker_.finish());
    log_.finish();
}

StepEnd Supervisor::run(const Step& step) {
    const Descriptor output(step.captured ? ::memfd_create("output", MFD_CLOEXEC) : -1);
    const Descriptor complaints(step.captured ? ::memfd_create("complaints", MFD_CLOEXEC) : -1);
    group_ = sink_ && (!step.captured || (output && complaints)) ? ::fork() : -1;
    if (group_ == 0) {
        become(handOff_, step, (output ? output : sink_).get(), (complaints ? complaints : sink_).get());
    }
    if (group_ < 0) {
        return {cannotStart()};
    }
    ::setpgid(group_, group_); // As well as the child: either may come first.
    awaitEnd();
    // A command that traps the signal and exits with 0 has still not done its work.
    return {stopped_ ? HandOffFolder::Result{HandOffFolder::End::Stopped, "The build was stopped."}
                     : resultOf(*status_),
            capturedIn(output), capturedIn(complaints)};
}

HandOffFolder::Result Supervisor::waitFor(const std::string& what, const std::function<bool()>& holds) {
    constexpr int briskMs = 5;
    const auto began = Clock::now();
    for (auto waited = Clock::duration(); waited < std::chrono::hours(24); waited = Clock::now() - began) {
        if (stopped_ || takeSignals() || handOff_.stopRequested()) {
            stopped_ = true;
            return {HandOffFolder::End::Stopped, "The build was stopped while it waited for " + what + "."};
        }
        if (holds()) {
            return {HandOffFolder::End::Succeeded};
        }
        awaitNews(waited < std::chrono::seconds(1) ? briskMs : stopCheckMs);
    }
    return {HandOffFolder::End::Failed, "It waited a day for " + what + "."};
}

void Supervisor::say(const std::string& text) {
    log_.add(masker_.add("[Headgate: " + text + "]\n"));
}

void Supervisor::awaitNews(int milliseconds) {
    std::array<pollfd, 2> watched{{{output_.get(), POLLIN, 0}, {signalled_.get(), POLLIN, 0}}};
    ::poll(watched.data(), watched.size(), milliseconds);
    copyOutput();
}

void Supervisor::awaitEnd() {
    status_.reset();
    killAt_.reset();
    while (!status_ || (cutShort() ? hasChildren_ : groupAlive())) {
        awaitNews(stopCheckMs);
        const bool toldToQuit = takeSignals();
        reap();
        if (!killAt_ && (status_ || toldToQuit || handOff_.stopRequested())) {
            stopped_ = stopped_ || !status_;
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
}

bool Supervisor::cutShort() const {
    return stopped_ || (status_ && WIFSIGNALED(*status_));
}

void Supervisor::signalBuild(int number) const {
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

bool Supervisor::groupAlive() const {
    return ::kill(-group_, 0) == 0 && (!killAt_ || Clock::now() < *killAt_ + grace);
}

bool Supervisor::copyOutput() {
    const auto bytes = ::read(output_.get(), buffer_.data(), buffer_.size());
    if (bytes > 0) {
        log_.add(masker_.add({buffer_.data(), static_cast<std::size_t>(bytes)}));
    }
    return bytes > 0;
}

bool Supervisor::takeSignals() {
    bool quit = false;
    for (signalfd_siginfo signal{}; ::read(signalled_.get(), &signal, sizeof signal) > 0;) {
        quit = quit || signal.ssi_signo != SIGCHLD;
    }
    return quit;
}

void Supervisor::reap() {
    int status = 0;
    pid_t child = 0;
    while ((child = ::waitpid(-1, &status, WNOHANG)) > 0) {
        if (child == group_) {
            status_ = status;
        }
    }
    hasChildren_ = child == 0; // Orphans become our children, so without one there is no descendant.
}

} // namespace headgate
