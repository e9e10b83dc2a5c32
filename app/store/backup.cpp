#include "app/store/administration.h"
#include "app/store/codec.h"
#include "app/store/migrate.h"
#include "app/store/queries.h"
#include "models/core/base/text.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <QSet>
#include <QTemporaryFile>

#include <unistd.h>

namespace headgate {

namespace {

/// The folders that have PostgreSQL's client programs, by major version. They refuse a newer server, and
/// write what an older one cannot read, so the oldest that fits is the best.
std::map<int, QString> toolsFor(const Database& database) {
    int server = 0;
    database.connect()->script("SHOW server_version_num", [&](auto fields) { decodeRow(fields, server); });
    QStringList folders = qEnvironmentVariable("PATH").split(':', Qt::SkipEmptyParts);
    for (const QFileInfo& version :
         QDir("/usr/lib/postgresql").entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        folders.prepend(version.filePath() + "/bin");
    }
    std::map<int, QString> found;
    for (const QString& folder : folders) {
        if (QProcess asked; QFileInfo(folder + "/pg_dump").isExecutable()) {
            asked.start(folder + "/pg_dump", {"--version"});
            asked.waitForFinished();
            found.emplace(QRegularExpression("\\d+").match(asked.readAllStandardOutput()).captured().toInt(),
                          folder);
        }
    }
    found.erase(found.begin(), found.lower_bound(server / 10'000));
    if (found.empty()) {
        throw StoreError(fmt::format("The server is PostgreSQL {0}, and no pg_dump here is as new. Install "
                                     "postgresql-client-{0}, or put its programs on the PATH.",
                                     server / 10'000));
    }
    return found;
}

/// The password goes in the environment, where other users cannot read it as they could an argument.
void startOn(const Database& database, QProcess& process, const QString& tool, QStringList arguments) {
    const auto [address, password] = splitPassword(database.connectionString());
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    if (!password.empty()) {
        environment.insert("PGPASSWORD", QString::fromStdString(password));
    }
    process.setProcessEnvironment(environment);
    process.start(tool, arguments << "--no-password" << "--dbname"
                                  << QString::fromStdString(address).replace(
                                         "/proc/self/", QStringLiteral("/proc/%1/").arg(::getpid())));
}

Result<> outcomeOf(QProcess& process) {
    process.waitForFinished(-1);
    if (process.error() == QProcess::FailedToStart || process.exitStatus() != QProcess::NormalExit ||
        process.exitCode() != 0) {
        const QByteArray said = process.readAllStandardError().trimmed();
        return fail(
            {Fault::Unavailable,
             plainLine(said.isEmpty() ? process.errorString().toStdString() : said.toStdString(), 600)});
    }
    return {};
}

/// The folder of the oldest tools that can read the backup.
Result<QString> toolsToRead(const Database& database, const QString& path) {
    std::string complaint;
    for (const auto& [version, folder] : toolsFor(database)) {
        QProcess list;
        list.start(folder + "/pg_restore", {"--list", path});
        const auto listed = outcomeOf(list);
        if (listed && list.readAllStandardOutput().contains("TABLE DATA headgate head ")) {
            return folder;
        }
        complaint = listed ? "" : listed.error().message;
    }
    return fail(Fault::Invalid, "{} is not a backup of Headgate, or not a whole one. {}", path.toStdString(),
                complaint);
}

QSet<QString> settingsOf(const Database& database) {
    QSet<QString> known;
    database.connect()->script("SELECT lower(name) FROM pg_settings", [&](auto fields) {
        known.insert(QString::fromStdString(std::string(*fields[0])));
    });
    return known;
}

/// Reads pg_restore's script up to its first table or function, and leaves out the settings that are not
/// `known`. A newer pg_restore sets those of its own version, such as transaction_timeout.
QByteArray readPreamble(QProcess& dump, const QSet<QString>& known) {
    QByteArray preamble;
    for (QByteArray line; !line.startsWith("CREATE ") && (dump.canReadLine() || dump.waitForReadyRead(-1));) {
        line = dump.canReadLine() ? dump.readLine() : "";
        const auto setting = QRegularExpression("^SET (\\w+) = ").match(line);
        preamble += !setting.hasMatch() || known.contains(setting.captured(1)) ? line : "";
    }
    return preamble;
}

/// Loads the backup, migrates it and begins its epoch in one transaction, so that no scheduler ever sees the
/// old rows without the hold.
Result<> load(const Database& database, const QString& tools, const QString& path) {
    const QSet<QString> knownSettings = settingsOf(database);
    QProcess psql;
    psql.setStandardOutputFile(QProcess::nullDevice());
    startOn(database, psql, tools + "/psql", {"--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1"});
    const auto send = [&](const QByteArray& script) {
        psql.write(script);
        while (psql.bytesToWrite() > 0 && psql.waitForBytesWritten(-1)) {
        }
    };
    const std::string settings = "SET search_path = headgate; SET client_min_messages = error;\n";
    send(QByteArray::fromStdString(fmt::format("BEGIN; {} LOCK head; DO $$ BEGIN IF (SELECT used FROM ({}) "
                                               "t) THEN RAISE 'The database is no longer empty'; "
                                               "END IF; END $$;\n{}",
                                               settings, query("restore_in_use"), query("restore_clear"))));

    QProcess dump;
    dump.start(tools + "/pg_restore", {"--no-owner", "--no-acl", "--schema=headgate", "--file=-", path});
    send(readPreamble(dump, knownSettings));
    while (dump.waitForReadyRead(-1) || dump.bytesAvailable() > 0) {
        const QByteArray piece = dump.readAllStandardOutput();
        if (psql.state() == QProcess::NotRunning) {
            dump.kill();
        } else {
            send(piece);
        }
    }
    const auto read = outcomeOf(dump);
    const bool listening = psql.state() != QProcess::NotRunning;
    if (read && listening) {
        send(QByteArray::fromStdString(fmt::format(
            "\n{}{}SET LOCAL headgate.cause = 'restored'; SET LOCAL headgate.seen = 0;{}COMMIT;\n", settings,
            migrationScript(), query("epoch_begin"))));
    }
    psql.closeWriteChannel();
    const auto loaded = outcomeOf(psql);
    return read || !listening ? loaded : read;
}

} // namespace

Result<> backUp(const Database& database, const std::filesystem::path& file) {
    const QString tools = toolsFor(database).begin()->second;
    const std::filesystem::path target = std::filesystem::absolute(file);
    QTemporaryFile draft(QString::fromStdString(target) + ".XXXXXX");
    if (!draft.open()) {
        return fail(Fault::Unavailable, "Cannot write {}: {}.", file.string(),
                    draft.errorString().toStdString());
    }
    QProcess dump;
    startOn(database, dump, tools + "/pg_dump",
            {"--format=custom", "--schema=headgate", "--no-acl", "--exclude-table-data=headgate.logs",
             "--exclude-table-data=headgate.log_pieces", "--file", draft.fileName()});
    const auto dumped = outcomeOf(dump);
    std::error_code problem;
    if (dumped) {
        std::filesystem::rename(draft.fileName().toStdString(), target, problem);
    }
    if (!dumped || problem) {
        return fail(Fault::Unavailable, "No backup was written. {}",
                    dumped ? problem.message() + "." : dumped.error().message);
    }
    return {};
}

Result<> restore(const Database& database, const std::filesystem::path& file) {
    const QString path = QString::fromStdString(std::filesystem::absolute(file));
    if (!QFile::exists(path)) {
        return fail(Fault::NotFound, "There is no file {}.", file.string());
    }
    const auto tools = toolsToRead(database, path);
    HEADGATE_TRY(tools);
    bool used = false;
    bool led = false;
    database.connect()->script(query("restore_in_use"), [&](auto fields) { decodeRow(fields, used, led); });
    if (used || led) {
        return fail(Fault::Conflict, "Nothing was restored: {}",
                    used ? "this database is not empty. Restore into a new one, or move the embedded one's "
                           "folder aside."
                         : "a scheduler is running on this database. Stop it first.");
    }
    if (const auto loaded = load(database, *tools, path); !loaded) {
        return fail(Fault::Unavailable, "Nothing was restored. {}", loaded.error().message);
    }
    return {};
}

} // namespace headgate
