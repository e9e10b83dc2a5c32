#include "app/runner/output.h"

#include "app/runner/notes.h"

#include <algorithm>

#include <sys/stat.h>

namespace headgate {
namespace fs = std::filesystem;

namespace {

/// A link may climb only at its start, from its own real folder. Any link that it then passes is judged by
/// itself, so together they stay inside wherever the folder is moved.
bool staysInside(const fs::path& target, int depth) {
    bool climbing = true;
    for (const fs::path& part : target) {
        if (part == ".." && (!climbing || --depth < 0)) {
            return false;
        }
        climbing = climbing && (part == ".." || part == ".");
    }
    return target.is_relative();
}

} // namespace

bool liesWithin(const fs::path& inner, const fs::path& outer) {
    const fs::path way = inner.lexically_relative(outer);
    return !way.empty() && *way.begin() != "..";
}

std::optional<fs::path> folderWithin(const fs::path& top, const fs::path& relative) {
    std::error_code problem;
    const fs::path realTop = fs::canonical(top, problem);
    fs::path real = fs::canonical(top / relative, problem);
    return !problem && fs::is_directory(real, problem) && liesWithin(real, realTop) ? std::optional(real)
                                                                                    : std::nullopt;
}

std::string prepareOutput(const fs::path& folder) {
    constexpr mode_t forFolders = 0755;
    constexpr mode_t forFiles = 0644;
    bool hasAFile = false;
    ::chmod(folder.c_str(), forFolders);
    std::error_code problem;
    for (fs::recursive_directory_iterator next(folder, problem);
         !problem && next != fs::recursive_directory_iterator(); next.increment(problem)) {
        const fs::path& path = next->path();
        const auto name = [&] { return path.lexically_relative(folder).string().substr(0, 200); };
        struct stat status{};
        ::lstat(path.c_str(), &status);
        if (S_ISLNK(status.st_mode)) {
            if (!staysInside(readNote(path), next.depth())) {
                return "its link " + name() + " leads out of it";
            }
            continue;
        }
        if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) {
            return "its " + name() + " is neither a file nor a folder";
        }
        hasAFile = hasAFile || S_ISREG(status.st_mode);
        const mode_t wanted =
            S_ISDIR(status.st_mode) || (status.st_mode & S_IXUSR) != 0 ? forFolders : forFiles;
        if ((status.st_mode & ALLPERMS) != wanted) {
            ::chmod(path.c_str(), wanted);
        }
    }
    return problem ? "it cannot be read: " + problem.message() : hasAFile ? "" : "it is empty";
}

std::int64_t bytesOf(const fs::path& folder) {
    std::int64_t bytes = 0;
    std::error_code problem;
    for (fs::recursive_directory_iterator next(folder, problem);
         !problem && next != fs::recursive_directory_iterator(); next.increment(problem)) {
        struct stat status{};
        bytes += ::lstat(next->path().c_str(), &status) == 0 ? status.st_blocks * S_BLKSIZE : 0;
    }
    return bytes;
}

} // namespace headgate
