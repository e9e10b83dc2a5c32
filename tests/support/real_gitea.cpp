#include "tests/support/real_gitea.h"

#include <QStandardPaths>
#include <QTcpServer>

#include <unistd.h>

namespace headgate {

QString RealGitea::program() {
    return QStandardPaths::findExecutable("gitea");
}

RealGitea::RealGitea(int headgatePort) {
    const std::string settings = fmt::format(
        "[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = {}\nROOT_URL = {}\nDISABLE_SSH = true\nOFFLINE_MODE = "
        "true\n"
        "[database]\nDB_TYPE = sqlite3\n[security]\nINSTALL_LOCK = true\nPASSWORD_HASH_ALGO = pbkdf2\n"
        "[queue]\nBATCH_LENGTH = 1\n[webhook]\nALLOWED_HOST_LIST = loopback\n[cron.update_checker]\nENABLED "
        "= "
        "false\n[api]\nMAX_RESPONSE_ITEMS = 2\n",
        port_, url());
    QFile::setPermissions(folder_.path(), QFile::Permissions(0x7777));
    const QString script = "cd; unset USER; mkdir -p custom/conf; printf 'RUN_USER = %s\\n%s' \"$(id -un)\" "
                           "\"$1\" > custom/conf/app.ini; export USER=$(id -un); $0 migrate;"
                           "$0 admin user create --username tester --password test-only-1 --email "
                           "t@example.org --must-change-password=false; exec $0 web";
    QStringList command{
        "env",     "HOME=" + folder_.path(), "GITEA_WORK_DIR=" + folder_.path(), "sh", "-ec", script,
        program(), settings.c_str()};
    if (::geteuid() == 0) {
        command = QStringList{"setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"} + command;
    }
    process_.setStandardOutputFile(QProcess::nullDevice());
    process_.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    process_.start(command.front(), command.mid(1));
    waitUntil([&] { return fetch("GET", url() + "/api/v1/version").status == 200; }, 2min);
    call("POST", "/user/repos", {{"name", "site"}, {"private", true}});
    call("POST", "/repos/tester/site/hooks",
         {{"type", "gitea"},
          {"active", true},
          {"events", Json::array({"push", "delete", "pull_request", "status"})},
          {"config",
           {{"url", fmt::format("http://127.0.0.1:{}/v1/webhooks/gitea", headgatePort)},
            {"content_type", "form"},
            {"secret", "shared-secret"}}}});
    git(QStringLiteral("git init -q -b main; git remote add origin "
                       "http://tester:test-only-1@127.0.0.1:%1/tester/site.git")
            .arg(port_));
}

RealGitea::~RealGitea() {
    process_.kill();
    process_.waitForFinished();
}

Json RealGitea::call(const QByteArray& verb, const std::string& path, const Json& body) const {
    const Answered answer =
        fetch(verb, url() + "/api/v1" + path, body.is_null() ? "" : dump(body),
              {{"Authorization", "Basic " + QByteArray("tester:test-only-1").toBase64().toStdString()}});
    if (answer.status / 100 != 2) {
        abandon(path + ": " + answer.text);
    }
    return answer.text.empty() ? Json() : answer.json();
}

std::string RealGitea::git(const QString& script) const {
    QProcess shell;
    shell.setWorkingDirectory(clone_.path());
    shell.start(
        "sh",
        {"-ec",
         R"(commit() { git -c user.name=Test -c user.email=test@example.org commit -qm "$1" --allow-empty; }; )" +
             script});
    waitUntil([&] { return shell.state() == QProcess::NotRunning; }, 2min);
    if (shell.exitCode() != 0) {
        abandon(shell.readAllStandardError().toStdString());
    }
    return shell.readAllStandardOutput().trimmed().toStdString();
}

} // namespace headgate
