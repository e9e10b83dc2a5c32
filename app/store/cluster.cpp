#include "app/store/cluster.h"

#include "models/core/base/text.h"
#include "models/ports/store.h"

#include <QDir>
#include <QFile>
#include <QProcess>
#include <QStandardPaths>

#include <cstring>
#include <fstream>
#include <thread>

#include <grp.h>
#include <libpq-fe.h>
#include <pwd.h>
#include <sys/stat.h>

namespace headgate {
namespace fs = std::filesystem;

namespace {

constexpr int inherited = 100;
const std::string seenByServer = fmt::format("/proc/self/fd/{}", inherited);

[[noreturn]] void throwErrno(std::string_view action, const fs::path& path) {
    throw StoreError(fmt::format("Cannot {} {}: {}. Set HEADGATE_HOME to a folder that you may write to.",
                                 action, path.string(), std::strerror(errno)));
}

fs::path sibling(const fs::path& folder, std::string_view suffix) {
    return folder.string() + std::string(suffix);
}

std::string storedMajor(const fs::path& folder) {
    std::string major;
    std::ifstream(folder / "data/PG_VERSION") >> major;
    return major;
}

/// PostgreSQL takes any live process whose id is in a lock file for a server of this folder. After a reboot,
/// or in a copy of the folder, it is some other process. The rest of the file still guards the shared memory.
void disownStaleLock(const fs::path& lockFile, const fs::path& data) {
    std::ifstream stored(lockFile);
    pid_t process = 0;
    std::error_code notOurs;
    if (stored >> process && !fs::equivalent(fmt::format("/proc/{}/cwd", process), data, notOurs)) {
        const std::string rest(std::istreambuf_iterator<char>(stored), {});
        std::ofstream(lockFile) << std::numeric_limits<pid_t>::max() << rest;
    }
}

std::string lastLines(const fs::path& log) {
    constexpr qint64 tailBytes = 600;
    QFile file(log);
    if (!file.open(QIODevice::ReadOnly) || !file.seek(std::max<qint64>(0, file.size() - tailBytes))) {
        return {};
    }
    return file.readAll().toStdString();
}

} // namespace

fs::path postgresPrograms(const std::string& major) {
    const QDir versions("/usr/lib/postgresql");
    int newest = 0;
    for (const QString& version : versions.entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        if (versions.exists(version + "/bin/initdb") && (major.empty() || version.toStdString() == major)) {
            newest = std::max(newest, version.toInt());
        }
    }
    return newest > 0 ? versions.filesystemPath() / std::to_string(newest) / "bin" : fs::path();
}

Cluster::~Cluster() {
    if (!membership_) {
        return;
    }
    try {
        const Descriptor turn = takeTurn();
        if (membership_.lock(LOCK_EX | LOCK_NB) && answers()) {
            (void)runTool("pg_ctl", {"stop", "--mode=fast", "--pgdata", seenByServer + "/data"});
        }
        membership_ =
            Descriptor(); // Within our turn, or two that leave together would each count on the other.
    } catch (const StoreError&) { // NOLINT(bugprone-empty-catch): its folder has gone, and the server stops
                                  // by itself.
    }
}

Descriptor Cluster::takeTurn() const {
    Descriptor turn(sibling(folder_, ".lock"), O_RDONLY | O_CREAT);
    if (!turn || !turn.lock(LOCK_EX)) {
        throwErrno("lock", sibling(folder_, ".lock"));
    }
    return turn;
}

std::string Cluster::ensureRunning() {
    const std::scoped_lock lock(mutex_);
    std::error_code ignored;
    fs::create_directories(folder_.parent_path(), ignored);
    const Descriptor turn = takeTurn();
    if (!membership_) {
        join();
    }
    if (!answers()) {
        if (!fs::exists(folder_ / "data", ignored)) {
            create();
        }
        start();
    }
    return connectionString();
}

// Every keyword is given, so that no PG* variable in the environment can send us elsewhere.
std::string Cluster::connectionString() const {
    return fmt::format("host=/proc/self/fd/{} hostaddr='' port=5432 user=headgate dbname=postgres options='' "
                       "sslmode=disable connect_timeout=5",
                       directory_.get());
}

std::string Cluster::folderIdentity() const {
    struct statx status{};
    ::statx(directory_.get(), "", AT_EMPTY_PATH, STATX_INO | STATX_BTIME, &status);
    return fmt::format("{} {}.{}", status.stx_ino, status.stx_btime.tv_sec, status.stx_btime.tv_nsec);
}

bool Cluster::answers() const {
    return PQping(connectionString().c_str()) == PQPING_OK;
}

void Cluster::join() {
    if (::mkdir(folder_.c_str(), 0700) != 0 && errno != EEXIST) {
        throwErrno("create", folder_);
    }
    directory_ = Descriptor(folder_, O_RDONLY | O_DIRECTORY);
    struct stat status{};
    if (!directory_ || ::fstat(directory_.get(), &status) != 0 || ::fchmod(directory_.get(), 0700) != 0) {
        throwErrno("open", folder_);
    }
    // PostgreSQL refuses to run as root.
    if (status.st_uid == 0) {
        const passwd* account = ::getpwnam("postgres");
        if (!account) {
            throw StoreError(
                "There is no postgres account to run the embedded database. Install the postgresql package.");
        }
        if (::fchown(directory_.get(), account->pw_uid, account->pw_gid) != 0) {
            throwErrno("hand over", folder_);
        }
    }
    Descriptor membership(sibling(folder_, ".users"), O_RDONLY | O_CREAT);
    if (!membership || !membership.lock(LOCK_SH)) {
        throwErrno("lock", sibling(folder_, ".users"));
    }
    membership_ = std::move(membership);
}

void Cluster::create() const {
    // Made under another name, so that an interrupted first start leaves nothing that looks like a database.
    std::error_code problem;
    fs::remove_all(folder_ / "data.new", problem);
    if (const auto output = runTool("initdb", {"--pgdata", seenByServer + "/data.new", "--username=headgate",
                                               "--auth=trust", "--encoding=UTF8", "--locale=C"})) {
        throw StoreError(fmt::format("Cannot create the embedded database in {}: {}", folder_.string(),
                                     plainLine(*output)));
    }
    fs::rename(folder_ / "data.new", folder_ / "data", problem);
    if (problem || ::fsync(directory_.get()) != 0) {
        throwErrno("write to", folder_);
    }
}

void Cluster::start() const {
    // A server that is recovering from a crash needs time, not a second server.
    for (int tries = 0; tries < 600 && PQping(connectionString().c_str()) == PQPING_REJECT; ++tries) {
        std::this_thread::sleep_for(100ms);
    }
    if (answers()) {
        return;
    }
    disownStaleLock(folder_ / "data/postmaster.pid", folder_ / "data");
    disownStaleLock(folder_ / ".s.PGSQL.5432.lock", folder_ / "data");
    std::error_code ignored;
    fs::rename(folder_ / "server.log", folder_ / "server.log.old", ignored);
    const std::string options = fmt::format(
        "-c listen_addresses='' -c port=5432 -c unix_socket_directories={} -c max_connections=200 "
        "-c log_min_error_statement=panic -c log_checkpoints=off",
        seenByServer);
    if (runTool("pg_ctl", {"start", "--pgdata", seenByServer + "/data", "--log", seenByServer + "/server.log",
                           "--options", options})) {
        throw StoreError(fmt::format("The embedded database in {} did not start. Its server.log ends: {}",
                                     folder_.string(), plainLine(lastLines(folder_ / "server.log"))));
    }
}

std::optional<std::string> Cluster::runTool(const std::string& tool,
                                            const std::vector<std::string>& arguments) const {
    const std::string major = storedMajor(folder_);
    const fs::path programs = postgresPrograms(major);
    if (programs.empty() && major.empty()) {
        throw StoreError(
            "PostgreSQL is not installed. Install the postgresql package, or set HEADGATE_DATABASE_URL.");
    }
    if (programs.empty()) {
        throw StoreError(fmt::format("The embedded database in {0} was made by PostgreSQL {1}, which is not "
                                     "installed. It is untouched. "
                                     "To move it: install postgresql-{1}; run `headgate backup FILE`; move "
                                     "that folder aside; run `headgate restore FILE`.",
                                     folder_.string(), major));
    }

    struct stat owner{};
    ::fstat(directory_.get(), &owner);
    QProcess process;
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.setWorkingDirectory("/");
    process.setEnvironment({"PATH=/usr/bin:/bin", "LC_ALL=C"});
    process.setChildProcessModifier([owner, directory = directory_.get()] {
        // The server outlives us, and must not keep our files, locks or sockets open.
        ::close_range(3, ~0U, CLOSE_RANGE_CLOEXEC);
        const bool ready = ::dup2(directory, inherited) == inherited && ::fcntl(inherited, F_SETFD, 0) == 0 &&
                           (::geteuid() != 0 || (::setgroups(0, nullptr) == 0 &&
                                                 ::setgid(owner.st_gid) == 0 && ::setuid(owner.st_uid) == 0));
        if (!ready) {
            ::_exit(1);
        }
    });
    QStringList words;
    for (const std::string& argument : arguments) {
        words << QString::fromStdString(argument);
    }
    process.start(QString::fromStdString(programs / tool), words);
    if (process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit &&
        process.exitCode() == 0) {
        return std::nullopt;
    }
    const QByteArray output = process.readAll();
    return output.isEmpty() ? process.errorString().toStdString() : output.right(600).toStdString();
}

} // namespace headgate
