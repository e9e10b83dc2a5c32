#include "tests/support/servers.h"

#include "app/os/text_file.h"
#include "app/store/cluster.h"

#include <QTcpServer>
#include <QTcpSocket>

#include <pwd.h>
#include <unistd.h>

namespace headgate {

PostgresServer::PostgresServer(std::optional<int> primaryPort) {
    if (const passwd* account = ::getpwnam("postgres"); ::geteuid() == 0) {
        std::ignore = ::chown(qPrintable(folder_.path()), account->pw_uid, account->pw_gid);
    }
    const QString primary =
        QStringLiteral("postgresql://headgate@127.0.0.1:%1?sslmode=disable").arg(primaryPort.value_or(0));
    if (!(primaryPort
              ? run("pg_basebackup", {"--write-recovery-conf", "--checkpoint=fast", "--dbname", primary})
              : run("initdb", {"--username=headgate", "--auth=trust", "--encoding=UTF8", "--locale=C"}))) {
        abandon("A PostgreSQL server could not be made.");
    }
    start();
}

PostgresServer::~PostgresServer() {
    std::ignore = run("pg_ctl", {"stop", "--mode=immediate"});
}

bool PostgresServer::run(const std::string& tool, QStringList arguments) const {
    arguments.prepend((postgresPrograms() / tool).c_str());
    arguments << "--pgdata" << dataFolder();
    if (tool != "pg_ctl") {
        arguments << "--no-sync";
    }
    if (::geteuid() == 0) { // PostgreSQL refuses to run as root.
        arguments =
            QStringList{"setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"} + arguments;
    }
    QProcess process;
    process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    process.setWorkingDirectory(folder_.path());
    process.start(arguments.front(), arguments.mid(1));
    return process.waitForFinished(120'000) && process.exitCode() == 0;
}

void PostgresServer::start() const {
    const QString options =
        QStringLiteral("-p %1 -c listen_addresses=127.0.0.1 -c unix_socket_directories=''").arg(port);
    if (!run("pg_ctl", {"start", "--log=log", "--options", options})) {
        abandon("PostgreSQL did not start: " + contentOf(folder_.filePath("log").toStdString()));
    }
}

void PostgresServer::stop(const QString& mode) const {
    if (!run("pg_ctl", {"stop", "--mode", mode})) {
        abandon("PostgreSQL did not stop.");
    }
}

void PostgresServer::promote() const {
    if (!run("pg_ctl", {"promote"})) {
        abandon("The replica was not promoted.");
    }
}

std::string PostgresServer::url(const std::string& name) const {
    return fmt::format("postgresql://headgate@127.0.0.1:{}/{}?sslmode=disable", port, name);
}

std::string PostgresServer::sql(const std::string& statement) const {
    std::string value;
    Connection(url()).script("SET search_path = headgate;" + statement,
                             [&](auto fields) { value = fields[0].value_or(""); });
    return value;
}

Pooler::Pooler(int serverPort) {
    const std::string settings = folder_.filePath("pooler.ini").toStdString();
    must(writeFile(settings, fmt::format(R"([databases]
brief = host=127.0.0.1 port={0} dbname=postgres user=headgate pool_mode=transaction
whole = host=127.0.0.1 port={0} dbname=postgres user=headgate pool_mode=session
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {1}
unix_socket_dir =
auth_type = any
default_pool_size = 50
server_login_retry = 1
{2})",
                                         serverPort, port, ::geteuid() == 0 ? "user = postgres" : "")));
    process_.setStandardErrorFile(QProcess::nullDevice());
    process_.start("/usr/sbin/pgbouncer", {settings.c_str()});
    waitUntil([this] {
        QTcpSocket probe;
        probe.connectToHost(QHostAddress::LocalHost, static_cast<quint16>(port));
        return probe.waitForConnected(1000);
    });
}

Pooler::~Pooler() {
    process_.kill();
    process_.waitForFinished();
}

std::string Pooler::url(const std::string& name) const {
    return fmt::format("postgresql://headgate@127.0.0.1:{}/{}", port, name);
}

} // namespace headgate
