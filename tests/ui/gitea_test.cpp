#include "tests/support/web.h"
#include "tests/ui/console_driver.h"

#include <QStandardPaths>
#include <QTcpServer>

#include <unistd.h>

namespace headgate {

/// From a real git push, through a real Gitea, to the console.
class GiteaTest : public QObject {
    Q_OBJECT

    static int freePort() {
        QTcpServer probe;
        probe.listen(QHostAddress::LocalHost);
        return probe.serverPort();
    }

    static std::string settings(int port) {
        return fmt::format(
            "[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = {}\nDISABLE_SSH = true\nOFFLINE_MODE = true\n"
            "[database]\nDB_TYPE = sqlite3\n[security]\nINSTALL_LOCK = true\nPASSWORD_HASH_ALGO = pbkdf2\n"
            "[webhook]\nALLOWED_HOST_LIST = loopback\n[cron.update_checker]\nENABLED = false\n",
            port);
    }

private Q_SLOTS:

    void thirtyPushedBranchesBuildTwoAtATime() {
        const QString gitea = QStandardPaths::findExecutable("gitea");
        if (gitea.isEmpty()) {
            QSKIP("Gitea is not installed.");
        }
        Sandbox box;
        const int ours = freePort();
        box.write("secret", "shared-secret");
        box.buildWith(markingScript(untilReleased),
                      fmt::format("[http]\nlisten = \"{}\"\n[webhooks]\nsecret_file = \"secret\"\n", ours));
        box.run(AddSite{{.name = "tester/site"}});
        const ConsoleDriver driver(box);

        const QTemporaryDir folder;
        const int port = freePort();
        QFile::setPermissions(folder.path(), QFile::Permissions(0x7777));
        const QString script =
            "cd; unset USER; mkdir -p custom/conf; printf 'RUN_USER = %s\\n%s' \"$(id -un)\" "
            "\"$1\" > custom/conf/app.ini; export USER=$(id -un); $0 migrate;"
            "$0 admin user create --username tester --password test-only-1 --email "
            "t@example.org --must-change-password=false; exec $0 web";
        QStringList command{
            "env", "HOME=" + folder.path(), "GITEA_WORK_DIR=" + folder.path(), "sh", "-ec", script,
            gitea, qt(settings(port))};
        if (::geteuid() == 0) {
            command = QStringList{"setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"} + command;
        }
        QProcess forge;
        forge.setStandardOutputFile(QProcess::nullDevice());
        forge.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        forge.start(command.front(), command.mid(1));
        const auto stop = qScopeGuard([&] {
            forge.kill();
            forge.waitForFinished();
        });
        const std::string api = fmt::format("http://127.0.0.1:{}/api/v1", port);
        const std::map<QByteArray, std::string> login{
            {"Authorization", "Basic " + QByteArray("tester:test-only-1").toBase64().toStdString()}};
        waitUntil([&] { return fetch("GET", api + "/version").status == 200; }, 2min);
        QCOMPARE(fetch("POST", api + "/user/repos", dump({{"name", "site"}}), login).status, 201);
        const Json hook{{"type", "gitea"},
                        {"active", true},
                        {"events", Json::array({"push", "delete"})},
                        {"config",
                         {{"url", fmt::format("http://127.0.0.1:{}/v1/webhooks/gitea", ours)},
                          {"content_type", "json"},
                          {"secret", "shared-secret"}}}};
        QCOMPARE(fetch("POST", api + "/repos/tester/site/hooks", dump(hook), login).status, 201);
        QCOMPARE(
            QProcess::execute(
                "sh", {"-ec",
                       "cd $0; git init -q -b b1 clone; cd clone; git -c user.name=Test -c "
                       "user.email=test@example.org commit -qm First --allow-empty; for i in $(seq 2 30); do "
                       "git branch b$i; done; git push -q --all $1 2>/dev/null",
                       box.home.dataFolder.c_str(),
                       QStringLiteral("http://tester:test-only-1@127.0.0.1:%1/tester/site.git").arg(port)}),
            0);

        waitUntil([&] { return box.state().load().pending == 28; }, 2min);
        driver.awaitText("pressureTable", "tester/site|2 of 2|2|0|28|");
        box.write("go", "");
        driver.awaitText("failedTileRemark", "of 30 finished");
        const Marks marks(box);
        QCOMPARE(marks.ends, 30);
        QCOMPARE(marks.peak, 2);
    }
};

} // namespace headgate

HEADGATE_TEST(GiteaTest)
#include "gitea_test.moc"
