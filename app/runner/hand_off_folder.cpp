#include "app/runner/hand_off_folder.h"

#include "app/runner/notes.h"
#include "app/runner/processes.h"

#include <algorithm>
#include <csignal>
#include <fstream>
#include <sstream>
#include <tuple>

#include <sys/stat.h>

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

/// A process as a note names it: "ID BIRTH BOOT", and then whatever else the note has to say.
struct Recorded {
    pid_t id = 0;
    std::string birth;
    std::string boot;
    ino_t folder = 0;
    ino_t pipe = 0;

    explicit Recorded(const fs::path& note) {
        std::istringstream(readNote(note)) >> id >> birth >> boot >> folder >> pipe;
    }

    static std::string self() {
        return std::to_string(::getpid()) + " " + Process::find(::getpid()).value_or(Process{}).birth + " " +
               bootId();
    }

    [[nodiscard]] bool is(const Process& process) const {
        return process.id == id && process.birth == birth && boot == bootId();
    }
};

ino_t inodeOf(const fs::path& path) {
    struct stat status{};
    return ::stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

bool syncFolder(const fs::path& folder) {
    return ::fsync(Descriptor(folder, O_RDONLY).get()) == 0;
}

std::string firstWordOf(const fs::path& path) {
    constexpr std::streamsize longest = 1024;
    std::string word;
    if (std::error_code absent; fs::is_regular_file(path, absent)) {
        std::ifstream file(path);
        file.width(longest);
        file >> word;
    }
    return word;
}

} // namespace

std::error_code HandOffFolder::create() const {
    std::error_code problem;
    if (fs::create_directories(folder_, problem)) {
        fs::permissions(folder_, fs::perms::owner_all, problem);
    }
    return problem;
}

std::string HandOffFolder::builtCommit() const {
    return firstWordOf(commitFile());
}

std::string HandOffFolder::reportedUrl() const {
    return firstWordOf(urlFile());
}

HandOffFolder::Claim HandOffFolder::claim(Claim wanted) const {
    // Made durable before anything runs: a power cut must not make a build that ran look as if it never had.
    if (createNote(folder_ / "claim", wanted == Claim::Runner ? "runner" : "void")) {
        syncFolder(folder_);
    }
    return standingClaim();
}

HandOffFolder::Claim HandOffFolder::standingClaim() const {
    const std::string note = readNote(folder_ / "claim");
    if (note.empty()) {
        return Claim::None;
    }
    return note == "runner" ? Claim::Runner : Claim::Void;
}

Descriptor HandOffFolder::holdAsRunner() const {
    Descriptor folder(folder_, O_RDONLY);
    return folder.lock(LOCK_EX) ? std::move(folder) : Descriptor();
}

bool HandOffFolder::runnerAlive() const {
    const Descriptor folder(folder_, O_RDONLY);
    // A folder that cannot be opened just now, for want of descriptors say, is no proof of death.
    if (folder ? !folder.lock(LOCK_SH | LOCK_NB) : errno != ENOENT) {
        return true;
    }
    if (const Recorded runner(folder_ / "runner"); runner.id != 0) {
        const auto process = Process::find(runner.id);
        return process && runner.is(*process);
    }
    return !result() && std::ranges::any_of(allProcesses(), [&](const Process& process) {
        const std::vector<std::string> words = process.arguments();
        return words.size() > 2 && words[0].ends_with("/headgate-runner") && words[1] == folder_;
    });
}

void HandOffFolder::recordRunner(int output) const {
    createNote(folder_ / "runner", Recorded::self() + " " + std::to_string(inodeOf(folder_)) + " " +
                                       std::to_string(inodeOf("/proc/self/fd/" + std::to_string(output))));
}

void HandOffFolder::recordOwnGroup() const {
    replaceNote(folder_ / "group", Recorded::self());
}

bool HandOffFolder::killLeftovers() const {
    const Recorded runner(folder_ / "runner");
    const Recorded first(folder_ / "group");
    if (runner.id != 0 && runner.folder != inodeOf(folder_)) {
        return false; // This is a copy, and its notes are about the original's processes.
    }
    const bool notesHold = runner.id != 0 && runner.boot == bootId();
    const std::vector<Process> all = allProcesses();
    const std::vector<Process> proven = withDescendants(all, [&](const Process& process) {
        return process.hasVariable("HEADGATE_WORK_DIR=" + workFolder().string()) ||
               (notesHold && (first.is(process) || process.holdsPipe(runner.pipe)));
    });
    // An id alone proves nothing, as it may have been reused. One proven member shows that it has not.
    const bool groupIsOurs = std::ranges::count(proven, first.id, &Process::group) > 0;
    const bool sessionIsOurs = std::ranges::count(proven, runner.id, &Process::session) > 0;
    const std::vector<Process> ours = withDescendants(all, [&](const Process& process) {
        return std::ranges::count(proven, process.id, &Process::id) > 0 ||
               (groupIsOurs && first.id > 1 && process.group == first.id) ||
               (sessionIsOurs && runner.id > 1 && process.session == runner.id);
    });
    for (const Process& process : ours) {
        ::kill(process.id, SIGKILL);
    }
    return !ours.empty();
}

void HandOffFolder::recreate() const {
    if (std::error_code ignored; fs::exists(folder_.parent_path().parent_path().parent_path(), ignored)) {
        std::ignore = create();
    }
}

void HandOffFolder::requestStop() const {
    recreate();
    createNote(folder_ / "stop", "please");
}

bool HandOffFolder::stopRequested() const {
    return !readNote(folder_ / "stop").empty();
}

void HandOffFolder::setPreparing(bool preparing) const {
    if (preparing) {
        createNote(folder_ / "preparing", "nothing has run");
    } else {
        ::unlink((folder_ / "preparing").c_str());
    }
}

bool HandOffFolder::isPreparing() const {
    return !readNote(folder_ / "preparing").empty();
}

void HandOffFolder::removeWork() const {
    removeTree(workFolder());
    removeTree(scratchFolder());
}

bool HandOffFolder::askToPublish() const {
    recreate();
    return asksToPublish() || createNote(folder_ / "ready", "to publish");
}

bool HandOffFolder::asksToPublish() const {
    return !readNote(folder_ / "ready").empty();
}

void HandOffFolder::allowPublishing() const {
    createNote(folder_ / "turn", "granted");
}

bool HandOffFolder::mayPublish() const {
    return !readNote(folder_ / "turn").empty();
}

bool HandOffFolder::writeResult(const Result& result) const {
    constexpr std::size_t longestMessage = 900;
    return createNote(folder_ / "result", std::to_string(static_cast<int>(result.end)) +
                                              result.message.substr(0, longestMessage)) &&
           syncFolder(folder_);
}

std::optional<HandOffFolder::Result> HandOffFolder::result() const {
    const std::string note = readNote(folder_ / "result");
    if (note.empty()) {
        return std::nullopt;
    }
    return Result{static_cast<End>(note.front() - '0'), note.substr(1)};
}

void removeTree(const fs::path& folder) {
    std::error_code problem;
    if (fs::remove_all(folder, problem); !problem) {
        return;
    }
    fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, problem);
    for (fs::recursive_directory_iterator next(folder, problem); next != fs::recursive_directory_iterator();
         next.increment(problem)) {
        if (next->symlink_status(problem).type() == fs::file_type::directory) {
            fs::permissions(*next, fs::perms::owner_all, fs::perm_options::add, problem);
        }
    }
    fs::remove_all(folder, problem);
}

} // namespace headgate
