#include "app/backends/command/log_files.h"

#include "app/runner/hand_off_folder.h"
#include "models/ports/retention.h"

#include <QDirIterator>
#include <QFile>

#include <set>

namespace headgate {
namespace fs = std::filesystem;

Result<std::string> readLog(const Home& home, const std::string& database, const Build& build,
                            std::int64_t offset, std::int64_t most) {
    if (!build.startedAt) {
        return fail(Fault::NotFound, "{}",
                    build.waiting() ? "There is no log yet: the build has not started."
                                    : "There is no log: the build never started.");
    }
    QFile file(HandOffFolder(home.handOffFolderOf(database, build)).log());
    if (file.open(QIODevice::ReadOnly) && file.seek(offset)) {
        return file.read(most).toStdString();
    }
    if (build.node != home.node().value_or("")) {
        return fail(Fault::NotFound, "The log is on the machine whose scheduler started this build.");
    }
    return fail(Fault::NotFound, "There is no log here. Only command back ends keep one, for {}.",
                describe(retention::logs));
}

void pruneLogs(const Home& home) {
    constexpr int mostAtOnce = 200;
    const QDateTime oldest = QDateTime::currentDateTimeUtc().addMSecs(-retention::logs.count());
    int pruned = 0;
    for (const QFileInfo& database : QDir(home.logs()).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        // Folders are named by rising ids, so the few lowest tell whether there is anything to do.
        std::set<std::pair<qint64, QString>> lowest;
        std::error_code problem;
        for (const fs::directory_entry& entry :
             fs::directory_iterator(database.filesystemFilePath(), problem)) {
            lowest.emplace(std::strtoll(entry.path().filename().c_str(), nullptr, 10),
                           QString::fromStdString(entry.path()));
            if (lowest.size() > mostAtOnce) {
                lowest.erase(std::prev(lowest.end()));
            }
        }
        for (const auto& [id, path] : lowest) {
            const QFileInfo folder(path);
            if (pruned < mostAtOnce && folder.lastModified() < oldest &&
                !HandOffFolder(folder.filesystemFilePath()).runnerAlive()) {
                removeTree(folder.filesystemFilePath());
                ++pruned;
            }
        }
    }
}

} // namespace headgate
