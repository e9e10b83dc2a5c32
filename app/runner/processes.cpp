#include "app/runner/processes.h"

#include "app/os/descriptor.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <sstream>

namespace headgate {

namespace fs = std::filesystem;

namespace {

fs::path folderOf(pid_t id) {
    return "/proc/" + std::to_string(id);
}

/// A read fails once the process has gone, and a stream would throw.
std::string contentOf(const fs::path& file) {
    return Descriptor(file, O_RDONLY).readAll();
}

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) {
        parts.push_back(part);
    }
    return parts;
}

/// The same goes for a folder's entries.
std::vector<fs::path> entriesOf(const fs::path& folder) {
    std::vector<fs::path> entries;
    std::error_code gone;
    for (fs::directory_iterator next(folder, gone); next != fs::directory_iterator(); next.increment(gone)) {
        entries.push_back(*next);
    }
    return entries;
}

} // namespace

std::optional<Process> Process::find(pid_t id) {
    // The fields of proc_pid_stat(5), counted from the one after the name.
    enum Field { State = 1, Parent, Group, Session, Threads = 18, StartTime = 20 };

    const std::string status = contentOf(folderOf(id) / "stat");
    const std::vector<std::string> fields = split(status.substr(status.rfind(')') + 1), ' ');
    if (fields.size() <= StartTime || (fields[State] == "Z" && fields[Threads] == "1")) {
        return std::nullopt;
    }
    return Process{id, std::stoi(fields[Parent]), std::stoi(fields[Group]), std::stoi(fields[Session]),
                   fields[StartTime]};
}

std::vector<std::string> Process::arguments() const {
    return split(contentOf(folderOf(id) / "cmdline"), '\0');
}

bool Process::hasVariable(const std::string& assignment) const {
    return std::ranges::count(split(contentOf(folderOf(id) / "environ"), '\0'), assignment) > 0;
}

bool Process::holdsPipe(ino_t pipe) const {
    std::error_code gone;
    return std::ranges::any_of(entriesOf(folderOf(id) / "fd"), [&](const fs::path& descriptor) {
        return fs::read_symlink(descriptor, gone) == "pipe:[" + std::to_string(pipe) + "]";
    });
}

std::vector<Process> allProcesses() {
    std::vector<Process> all;
    for (const fs::path& entry : entriesOf("/proc")) {
        const auto id = static_cast<pid_t>(std::strtol(entry.filename().c_str(), nullptr, 10));
        if (const auto process = id > 0 ? Process::find(id) : std::nullopt) {
            all.push_back(*process);
        }
    }
    return all;
}

std::vector<Process> withDescendants(const std::vector<Process>& all,
                                     const std::function<bool(const Process&)>& matches) {
    std::vector<Process> found;
    std::multimap<pid_t, Process> othersByParent;
    for (const Process& process : all) {
        if (matches(process)) {
            found.push_back(process);
        } else {
            othersByParent.emplace(process.parent, process);
        }
    }
    for (std::size_t i = 0; i < found.size(); ++i) {
        while (auto child = othersByParent.extract(found[i].id)) {
            found.push_back(std::move(child.mapped()));
        }
    }
    return found;
}

} // namespace headgate
