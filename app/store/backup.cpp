#include "app/store/administration.h"
#include "app/store/cluster.h"
#include "app/store/codec.h"
#include "app/store/queries.h"
#include "models/core/text.h"

#include <QProcess>
#include <QTemporaryFile>

#include <unistd.h>

namespace headgate {

namespace {

/// The password goes in the environment, where other users cannot read it as they could an argument.
Result<std::string> runTool(const Database& database, const std::string& tool, QStringList arguments) {
    if (postgresPrograms().empty()) {
        return fail(Fault::NotFound, "{} is not installed. Install the postgresql package.", tool);
    }
    const auto [address, password] = splitPassword(database.connectionString());
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    if (!password.empty()) {
        environment.insert("PGPASSWORD", QString::fromStdString(password));
    }
    if (!arguments.contains("--list")) {
        arguments << "--no-password" << "--dbname"
                  << QString::fromStdString(address).replace("/proc/self/",
                                                             QStringLiteral("/proc/%1/").arg(::getpid()));
    }
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(QString::fromStdString(postgresPrograms() / tool), arguments);
    if (!process.waitForFinished(-1) || process.exitStatus() != QProcess::NormalExit ||
        process.exitCode() != 0) {
        const QByteArray said = process.readAllStandardError().trimmed();
        return fail(
            {Fault::Unavailable,
             plainLine(said.isEmpty() ? process.errorString().toStdString() : said.toStdString(), 600)});
    }
    return process.readAllStandardOutput().toStdString();
}

} // namespace

Result<> backUp(const Database& database, const std::filesystem::path& file) {
    (void)database.connect();
    const std::filesystem::path target = std::filesystem::absolute(file);
    QTemporaryFile draft(QString::fromStdString(target) + ".XXXXXX");
    if (!draft.open()) {
        return fail(Fault::Unavailable, "Cannot write {}: {}.", file.string(),
                    draft.errorString().toStdString());
    }
    const auto dumped =
        runTool(database, "pg_dump",
                {"--format=custom", "--schema=headgate", "--no-acl", "--file", draft.fileName()});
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
    const auto contents = runTool(database, "pg_restore", {"--list", path});
    if (!contents || contents->find("TABLE DATA headgate head ") == std::string::npos) {
        return fail(Fault::Invalid, "{} is not a backup of Headgate, or not a whole one. {}", file.string(),
                    contents ? "" : contents.error().message);
    }
    bool used = false;
    bool led = false;
    database.connect()->script(query("restore_in_use"), [&](auto fields) { decodeRow(fields, used, led); });
    if (used || led) {
        return fail(Fault::Conflict, "Nothing was restored: {}",
                    used ? "this database is not empty. Restore into a new one, or move the embedded one's "
                           "folder aside."
                         : "a scheduler is running on this database. Stop it first.");
    }
    if (const auto restored =
            runTool(database, "pg_restore",
                    {"--single-transaction", "--clean", "--if-exists", "--no-owner", "--no-acl", path});
        !restored) {
        return fail(Fault::Unavailable, "Nothing was restored. {}", restored.error().message);
    }
    database.connect()->script(query("restore_finish"));
    return {};
}

} // namespace headgate
