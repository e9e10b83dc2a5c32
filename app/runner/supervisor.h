#pragma once

#include "app/runner/bounded_log.h"
#include "app/runner/hand_off_folder.h"
#include "app/secrets/masking/masker.h"

#include <array>
#include <chrono>
#include <functional>
#include <map>
#include <vector>

namespace headgate {

/// One program to run.
struct Step {
    std::vector<std::string> words;
    std::map<std::string, std::string> variables; ///< These add to the runner's own.
    std::filesystem::path directory;              ///< If this is empty, it is the runner's.
    bool captured = false;                        ///< What it prints is returned, and not logged.
    bool inheritsVariables = true;
    std::string options; ///< It can read these from descriptor 3.
};

struct StepEnd : HandOffFolder::Result {
    std::string output;
    std::string complaints;

    [[nodiscard]] Result result() const { return static_cast<const Result&>(*this); }
};

/// Runs programs one at a time, each in a process group of its own, and logs their output without the
/// secrets.
///
/// When a program exits, its group is ended, and a server that it has detached stays. When it is stopped or
/// killed, every descendant is ended, whatever its group or session. run() returns once they have gone.
class Supervisor {
public:
    Supervisor(const HandOffFolder& handOff, const std::vector<std::string>& secrets);
    ~Supervisor();
    Supervisor(const Supervisor&) = delete;
    Supervisor& operator=(const Supervisor&) = delete;

    StepEnd run(const Step& step);

    /// Waits for up to a day. The result is Stopped if the build is stopped meanwhile. `what` follows "waited
    /// for".
    HandOffFolder::Result waitFor(const std::string& what, const std::function<bool()>& holds);

    /// Adds a line of Headgate's own to the log.
    void say(const std::string& text);

private:
    using Clock = std::chrono::steady_clock;

    void awaitNews(int milliseconds);
    void awaitEnd();
    [[nodiscard]] bool cutShort() const;
    void signalBuild(int number) const;
    [[nodiscard]] bool groupAlive() const;
    bool copyOutput();
    bool takeSignals();
    void reap();

    const HandOffFolder& handOff_;
    pid_t group_ = 0;
    // These are the two ends of the pipe that the build writes to.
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

} // namespace headgate
