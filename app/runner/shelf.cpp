#include "app/runner/shelf.h"

#include "app/runner/hand_off_folder.h"
#include "app/runner/notes.h"
#include "app/runner/output.h"

#include <algorithm>
#include <cstring>
#include <thread>

#include <sys/stat.h>

namespace headgate {
namespace fs = std::filesystem;

namespace {

fs::path noteOf(const fs::path& deploy) {
    return deploy.string() + ".kept";
}

/// Returns the folder that a link leads to, by its spelling; an empty path if it is no link.
fs::path targetOf(const fs::path& link) {
    const std::string target = readNote(link);
    return target.empty() ? fs::path() : (link.parent_path() / target).lexically_normal();
}

std::vector<fs::path> foldersIn(const fs::path& folder) {
    std::vector<fs::path> folders;
    std::error_code problem;
    for (fs::directory_iterator next(folder, problem); !problem && next != fs::directory_iterator();
         next.increment(problem)) {
        if (std::error_code gone; next->symlink_status(gone).type() == fs::file_type::directory) {
            folders.push_back(*next);
        }
    }
    return folders;
}

/// Makes a folder and any that are missing above it, whatever the umask. Returns whether it was missing.
bool makeFolder(const fs::path& folder, mode_t mode, mode_t modeAbove) {
    if (std::error_code problem; fs::exists(folder, problem) || problem) {
        return false;
    }
    makeFolder(folder.parent_path(), modeAbove, modeAbove);
    return ::mkdir(folder.c_str(), mode) == 0 && ::chmod(folder.c_str(), mode) == 0;
}

constexpr mode_t readable = 0755;

} // namespace

Shelf::Shelf(ShelfPlan plan)
    : plan_(std::move(plan)), folder_(fs::path(plan_.root) / plan_.site / plan_.branch) {
    // A web server may pass through these folders, but not list them.
    const mode_t mode = plan_.link.empty() ? 0700 : 0711;
    makeFolder(plan_.root, mode, readable);
    makeFolder(folder_, mode, mode);
    lock_ = Descriptor(folder_, O_RDONLY);
}

bool Shelf::tryLock() {
    return !lock_ ||
           lock_.lock(LOCK_EX | LOCK_NB); // Without its folder, whatever follows fails and says why.
}

bool Shelf::hasDeploy() const {
    std::error_code absent;
    return !readNote(noteOf(deploy())).empty() && !fs::is_empty(deploy(), absent) && !absent;
}

std::string Shelf::store(const fs::path& built) {
    const std::int64_t bytes = bytesOf(built);
    std::error_code problem;
    if (fs::rename(built, deploy(), problem); problem == std::errc::cross_device_link) {
        fs::copy(built, deploy(), fs::copy_options::recursive | fs::copy_options::copy_symlinks, problem);
        if (!problem && !plan_.link.empty()) {
            std::ignore = prepareOutput(deploy()); // The umask has had its say on the copy's folders.
        }
    }
    // After a power cut the link must not lead to files that were never written.
    if (!problem && (::syncfs(lock_.get()) != 0 || !createNote(noteOf(deploy()), std::to_string(bytes)))) {
        problem.assign(errno, std::generic_category());
    }
    if (problem) {
        removeTree(deploy());
        return "It cannot be stored in " + plan_.root + ": " + problem.message() + ".";
    }
    addToTotal(bytes);
    return "";
}

std::string Shelf::objection() const {
    std::error_code absent;
    return !plan_.link.empty() && fs::exists(fs::symlink_status(plan_.link, absent)) &&
                   targetOf(plan_.link).parent_path() != folder_
               ? plan_.link +
                     " is in the way, and Headgate did not make it for this environment. Move it aside."
               : "";
}

std::string Shelf::switchLink() {
    const fs::path link = plan_.link;
    if (makeFolder(link.parent_path(), readable, readable)) {
        replaceNote(folder_.parent_path() / "made.note", link.parent_path());
    }
    replaceNote(folder_ / "link", link);
    replaced_ = targetOf(link);
    // A visitor may be half-way through the old link, which must not be freed under it.
    ::unlink((folder_ / "former").c_str());
    std::ignore = ::link(link.c_str(), (folder_ / "former").c_str());

    const fs::path next = link.parent_path() / (".headgate-" + plan_.key);
    std::error_code problem;
    if (!replaceNote(next, deploy().lexically_relative(link.parent_path()))) {
        problem.assign(errno, std::generic_category());
    } else if (!fs::equivalent(next, deploy(), problem)) {
        problem = std::make_error_code(std::errc::too_many_links); // A folder on the way is itself a link.
    } else {
        fs::rename(next, link, problem);
    }
    if (problem) {
        ::unlink(next.c_str());
        return "The link " + plan_.link + " cannot be switched: " + problem.message() + ".";
    }
    ::fsync(Descriptor(link.parent_path(), O_RDONLY).get());
    return "";
}

std::string Shelf::makeLive() {
    std::string fault = objection();
    fault = fault.empty() && !plan_.link.empty() ? switchLink() : fault;
    if (fault.empty()) {
        ::utimensat(AT_FDCWD, noteOf(deploy()).c_str(), nullptr, AT_SYMLINK_NOFOLLOW);
    }
    return fault;
}

std::vector<Shelf::Kept> Shelf::keptIn(const fs::path& folder) {
    const fs::path served = targetOf(readNote(folder / "link"));
    std::vector<Kept> all;
    for (const fs::path& each : foldersIn(folder)) {
        struct stat note{};
        ::lstat(noteOf(each).c_str(), &note);
        all.push_back({each, std::strtoll(readNote(noteOf(each)).c_str(), nullptr, 10),
                       note.st_mtim.tv_sec * 1'000'000'000 + note.st_mtim.tv_nsec, each == served});
    }
    std::ranges::sort(all, std::greater(),
                      [](const Kept& each) { return std::pair(each.live, each.publishedAt); });
    if (!all.empty()) {
        all.front().live = true; // Where a command publishes, there is no link to tell.
    }
    return all;
}

void Shelf::discard(const Kept& kept) const {
    if (kept.folder == replaced_) {
        std::this_thread::sleep_for(
            std::chrono::milliseconds(300)); // A visitor may have just passed the old link.
    }
    ::unlink(noteOf(kept.folder).c_str());
    removeTree(kept.folder);
}

/// A running total saves each deploy from looking at all others. An eviction counts afresh.
std::int64_t Shelf::addToTotal(std::int64_t bytes, bool fromZero) const {
    const Descriptor root(plan_.root, O_RDONLY);
    const fs::path note = fs::path(plan_.root) / "total.note";
    const std::int64_t total =
        bytes + (root.lock(LOCK_EX) && !fromZero ? std::strtoll(readNote(note).c_str(), nullptr, 10) : 0);
    replaceNote(note, std::to_string(total));
    return total;
}

void Shelf::evict() const {
    std::vector<Kept> all;
    std::int64_t total = 0;
    for (const fs::path& site : foldersIn(plan_.root)) {
        for (const fs::path& environment : foldersIn(site)) {
            for (Kept& kept : keptIn(environment)) {
                total += kept.bytes;
                all.push_back(std::move(kept));
            }
        }
    }
    std::erase_if(all, [](const Kept& each) { return each.live; });
    std::ranges::sort(all, {}, &Kept::publishedAt);
    for (auto kept = all.begin(); kept != all.end() && total > plan_.mostBytes; ++kept) {
        const fs::path environment = kept->folder.parent_path();
        const Descriptor turn(environment, O_RDONLY);
        // It may have become live since it was listed.
        if (const auto now = environment == folder_ || turn.lock(LOCK_EX | LOCK_NB) ? keptIn(environment)
                                                                                    : std::vector<Kept>();
            !now.empty() && now.front().folder != kept->folder) {
            discard(*kept);
            total -= kept->bytes;
        }
    }
    addToTotal(total, true);
}

void Shelf::tidy() {
    std::int64_t freed = 0;
    for (int place = 0; const Kept& kept : keptIn(folder_)) {
        if (const bool whole = kept.publishedAt != 0; (++place > plan_.keep || !whole) && !kept.live) {
            discard(kept);
            freed += kept.bytes;
        }
    }
    if (addToTotal(-freed) > plan_.mostBytes) {
        evict();
    }
}

std::string Shelf::clear() {
    const fs::path link = readNote(folder_ / "link");
    if (targetOf(link).parent_path() == folder_ && ::unlink(link.c_str()) != 0) {
        return "The link " + link.string() + " cannot be deleted: " + std::strerror(errno) + ".";
    }
    for (const Kept& kept : keptIn(folder_)) {
        addToTotal(-kept.bytes);
    }
    removeTree(folder_);
    if (const fs::path site = folder_.parent_path(); foldersIn(site).empty()) {
        ::rmdir(readNote(site / "made.note").c_str()); // This fails unless it is empty.
    }
    return "";
}

} // namespace headgate
