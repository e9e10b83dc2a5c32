#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

namespace headgate {

/// A living process, as /proc shows it.
struct Process {
    pid_t id = 0;
    pid_t parent = 0;
    pid_t group = 0;
    pid_t session = 0;
    std::string birth; ///< In clock ticks. With the id, this names it even after the id is reused.

    /// None if it has ended.
    static std::optional<Process> find(pid_t id);

    [[nodiscard]] std::vector<std::string> arguments() const;
    /// Whether it was started with this NAME=VALUE.
    [[nodiscard]] bool hasVariable(const std::string& assignment) const;
    [[nodiscard]] bool holdsPipe(ino_t pipe) const;
};

std::vector<Process> allProcesses();

/// Those of `all` that match, and their descendants.
std::vector<Process> withDescendants(const std::vector<Process>& all,
                                     const std::function<bool(const Process&)>& matches);

} // namespace headgate
