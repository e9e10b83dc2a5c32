#include "app/runner/spool.h"

#include <csignal>
#include <fstream>
#include <sstream>

namespace headgate {
namespace fs = std::filesystem;

namespace {

std::string firstLineOf(const fs::path& file) {
    std::string line;
    std::getline(std::ifstream(file), line);
    return line;
}

std::string bootId() {
    return firstLineOf("/proc/sys/kernel/random/boot_id");
}

/// When a process began, in clock ticks: with its id, this names it even after the id is reused.
std::string birthOf(pid_t process) {
    constexpr int fieldsAfterName = 20;
    const std::string status = firstLineOf("/proc/" + std::to_string(process) + "/stat");
    std::istringstream fields(status.substr(status.rfind(')') + 1));
    std::string field;
    for (int i = 0; i < fieldsAfterName; ++i) {
        fields >> field;
    }
    return field;
}

/// A symbolic link is created with its content in one step, and never replaces another.
bool createNote(const fs::path& path, const std::string& content) {
    return ::symlink(content.c_str(), path.c_str()) == 0;
}

std::string readNote(const fs::path& path) {
    std::error_code absent;
    return fs::read_symlink(path, absent).string();
}

bool syncFolder(const fs::path& folder) {
    return ::fsync(Descriptor(folder, O_RDONLY).get()) == 0;
}

} // namespace

std::error_code Spool::create() const {
    std::error_code problem;
    if (fs::create_directories(folder_, problem)) {
        fs::permissions(folder_, fs::perms::owner_all, problem);
    }
    return problem;
}

Spool::Claim Spool::claim(Claim wanted) const {
    // Made durable before anything runs: a power cut must not make a build that ran look as if it never had.
    if (createNote(folder_ / "claim", wanted == Claim::Runner ? "runner" : "void")) {
        syncFolder(folder_);
    }
    return standingClaim();
}

Spool::Claim Spool::standingClaim() const {
    const std::string note = readNote(folder_ / "claim");
    if (note.empty()) {
        return Claim::None;
    }
    return note == "runner" ? Claim::Runner : Claim::Void;
}

Descriptor Spool::holdAsRunner() const {
    Descriptor folder(folder_, O_RDONLY);
    return folder.lock(LOCK_EX) ? std::move(folder) : Descriptor();
}

bool Spool::runnerAlive() const {
    const Descriptor folder(folder_, O_RDONLY);
    // A folder that cannot be opened just now, for want of descriptors say, is no proof of death.
    return folder ? !folder.lock(LOCK_SH | LOCK_NB) : errno != ENOENT;
}

void Spool::recordOwnGroup() const {
    createNote(folder_ / "group", std::to_string(::getpid()) + " " + birthOf(::getpid()) + " " + bootId());
}

void Spool::killRecordedGroup() const {
    pid_t group = 0;
    std::string birth;
    std::string boot;
    std::istringstream(readNote(folder_ / "group")) >> group >> birth >> boot;
    // The id is not reused while the group has a member. So if another process has it now, ours are gone.
    const std::string current = birthOf(group);
    if (group > 1 && boot == bootId() && (current.empty() || current == birth)) {
        ::kill(-group, SIGKILL);
    }
}

void Spool::requestStop() const {
    createNote(folder_ / "stop", "please");
}

bool Spool::stopRequested() const {
    return !readNote(folder_ / "stop").empty();
}

bool Spool::writeResult(const Result& result) const {
    constexpr std::size_t longestMessage = 900;
    return createNote(folder_ / "result", std::to_string(static_cast<int>(result.end)) +
                                              result.message.substr(0, longestMessage)) &&
           syncFolder(folder_);
}

std::optional<Spool::Result> Spool::result() const {
    const std::string note = readNote(folder_ / "result");
    if (note.empty()) {
        return std::nullopt;
    }
    return Result{static_cast<End>(note.front() - '0'), note.substr(1)};
}

} // namespace headgate
