#include "app/backends/command/places.h"

#include "app/runner/hand_off_folder.h"
#include "models/core/base/addresses.h"

#include <QDir>

namespace headgate {
namespace fs = std::filesystem;

namespace {

fs::path linkAt(const Home& home, const std::string& path) {
    return (home.configFolder / path.substr(0, path.find_last_not_of('/') + 1)).lexically_normal();
}

/// Deletes a few of the folders that lie `depth` levels below this one, and have not been used for long.
void pruneUnused(const QString& folder, int depth, int& left) {
    const QDateTime oldest = QDateTime::currentDateTimeUtc().addDays(-30);
    for (const QFileInfo& entry :
         QDir(folder).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot | QDir::NoSymLinks, QDir::Unsorted)) {
        if (depth > 1) {
            pruneUnused(entry.filePath(), depth - 1, left);
        } else if (entry.lastModified() < oldest && left-- > 0) {
            removeTree(entry.filesystemFilePath());
        }
    }
}

} // namespace

fs::path publishFolderOf(const Home& home, const ServiceConfig& backend) {
    const std::string pattern = backend.text("publish_to");
    const std::size_t brace = pattern.find('{');
    return linkAt(home, brace == std::string::npos ? pattern : pattern.substr(0, brace) + 'x').parent_path();
}

Result<ShelfPlan> shelfFor(const Home& home, const ServiceConfig& backend, const Job& job) {
    constexpr int usualMebibytes = 10'240;
    ShelfPlan shelf{.site = dnsLabelOf(job.site),
                    .branch = dnsLabelOf(job.build.branch),
                    .key = job.build.republishes() ? job.build.keptKey.str() : handOffKey(job.build),
                    .keep = backend.keeps(),
                    .mostBytes = std::int64_t{backend.number("keep_mib").value_or(usualMebibytes)} << 20U};
    if (shelf.key.find_first_not_of("0123456789-") != std::string::npos) {
        return fail(Fault::Invalid, "The kept deploy has an impossible name. Was the table edited by hand?");
    }
    const std::string pattern = backend.text("publish_to");
    if (pattern.empty()) {
        shelf.root = shelf.keep > 0 ? (home.kept() / backend.name).string() : "";
        return shelf;
    }
    if (pattern.find("{branch}") == std::string::npos && !job.production &&
        traitsOf(job.build.action).deploys) {
        return fail(Fault::Invalid,
                    "The back end's publish_to has no {{branch}}, so it publishes only production.");
    }
    shelf.root = publishFolderOf(home, backend) / ".headgate";
    shelf.link = linkAt(home, fillAddressIn(pattern, job.site, job.build.branch));
    return shelf;
}

fs::path cacheFor(const Home& home, const Job& job) {
    // A site goes by its id, so that the next site of the same name inherits nothing.
    const fs::path ofSite =
        home.caches() / fmt::format("{}.{}.{}", job.database, job.build.site.value, dnsLabelOf(job.site));
    return job.build.action == Action::Remove             ? ofSite
           : job.pullRequest && job.pullRequest->fromFork ? fs::path()
                                                          : ofSite / dnsLabelOf(job.build.branch);
}

void pruneCheckouts(const Home& home) {
    int left = 5;
    pruneUnused(home.mirrors().c_str(), 1, left);
    pruneUnused(home.caches().c_str(), 2, left);
}

} // namespace headgate
