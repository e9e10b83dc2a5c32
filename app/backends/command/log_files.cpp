#include "app/backends/command/log_files.h"

#include "app/runner/hand_off_folder.h"
#include "models/ports/retention.h"
#include "models/ports/store.h"

#include <QDirIterator>
#include <QFile>

#include <set>

namespace headgate {
namespace fs = std::filesystem;

Result<LogPiece> readLog(History& history, const Home& home, const std::string& database, const Build& build,
                         std::int64_t offset, std::int64_t most) {
    if (!build.startedAt) {
        return fail(Fault::NotFound, "{}",
                    build.waiting() ? "There is no log yet: the build has not started."
                                    : "There is no log: the build never started.");
    }
    Result<LogPiece> stored;
    try {
        stored = history.log(LogId::of(build), offset, most);
    } catch (const StoreError& error) {
        stored = fail({Fault::Unavailable, error.what()});
    }
    if (stored ? !stored->text.empty() : stored.error().fault == Fault::Forbidden) {
        return stored;
    }
    if (QFile file(HandOffFolder(home.handOffFolderOf(database, build)).log());
        file.open(QIODevice::ReadOnly) && file.seek(offset)) {
        const std::string text = file.read(most).toStdString();
        return LogPiece{text, offset + std::ssize(text)};
    }
    if (stored || stored.error().fault != Fault::NotFound) {
        return stored;
    }
    if (build.live()) {
        return LogPiece{.next = offset};
    }
    return fail(Fault::NotFound,
                "There is no log. Its builder sent none, or it has gone: logs are kept for {} while there is "
                "room, and are not in backups.",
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
