#include "tests/support/web.h"
#include "tests/ui/console_driver.h"

#include <QDBusConnection>
#include <QDBusConnectionInterface>
#include <QDBusMessage>
#include <QDBusVirtualObject>

namespace headgate {

class DesktopTest : public QObject {
    Q_OBJECT

    /// The desktop's side of the notifications' protocol, on the real session bus.
    struct Notifier final : QDBusVirtualObject {
        [[nodiscard]] QString introspect(const QString& /*path*/) const override { return {}; }

        bool handleMessage(const QDBusMessage& message, const QDBusConnection& /*connection*/) override {
            const std::scoped_lock lock(mutex);
            bodies << message.arguments().value(4).toString();
            return true;
        }

        QStringList shown() {
            const std::scoped_lock lock(mutex);
            return bodies;
        }

        std::mutex mutex;
        QStringList bodies;
    };

    static void setUpBuilder(Sandbox& box, const FakeServer& builder, const std::string& more = {}) {
        box.write("headgate.toml",
                  fmt::format("[http]\nlisten = \"0\"\n[backends.far]\nkind = \"http\"\nurl = \"{}\"\n{}",
                              builder.url(), more));
        box.run(AddSite{{.name = "a"}, {{"far"}}});
    }

    static std::string tokenSentTo(FakeServer& builder) {
        waitUntil([&] { return !builder.requests().empty(); });
        return builder.requests().back().header("authorization");
    }

private Q_SLOTS:

    void aFinishedDrainNotifiesTheDesktopInPlainText() {
        Notifier notifier;
        QDBusConnection bus = QDBusConnection::connectToBus(QDBusConnection::SessionBus, "desktop");
        QVERIFY(bus.registerService("org.freedesktop.Notifications") &&
                bus.registerVirtualObject("/org/freedesktop/Notifications", &notifier));
        Sandbox box;
        box.run(AddSite{{.name = "<b>a"}});
        const ConsoleDriver driver(box);
        box.run(Pause{Scope::site("<b>a"), "why", {}, true});
        waitUntil([&] { return !notifier.shown().isEmpty(); });
        VERIFY_HAS(notifier.shown().join('\n').toStdString(), "&lt;b&gt;a");
        bus.unregisterObject("/org/freedesktop/Notifications");
    }

    void withNoKeyringASecretIsAskedForAndNeverWritten() {
        Sandbox box;
        FakeServer builder;
        setUpBuilder(box, builder, "token_keychain = true\n");
        const ConsoleDriver driver(box);
        driver.awaitText("why", "no keyring");
        driver.type("secret", "sesame");
        driver.click("accept");
        box.submit("a");
        QCOMPARE(tokenSentTo(builder), "Bearer sesame");
        QCOMPARE(QProcess::execute("grep", {"-rq", "sesame", box.home.dataFolder.c_str()}), 1);
    }

    void aSecretMakesARoundTripThroughTheKeyring() {
        Sandbox box;
        QProcess keyring;
        keyring.start("env", {"HOME=" + qt(box.home.dataFolder.string()),
                              "XDG_DATA_HOME=" + qt(box.home.dataFolder.string()), "gnome-keyring-daemon",
                              "--foreground", "--unlock", "--components=secrets",
                              "--control-directory=" + qt(box.home.dataFolder.string())});
        const auto stop = qScopeGuard([&] {
            keyring.terminate();
            keyring.waitForFinished();
        });
        keyring.write("pw");
        keyring.closeWriteChannel();
        waitUntil([] {
            return QDBusConnection::sessionBus()
                .interface()
                ->isServiceRegistered("org.freedesktop.secrets")
                .value();
        });

        FakeServer builder;
        setUpBuilder(box, builder);
        {
            const ConsoleDriver driver(box);
            driver.press(QKeySequence("Ctrl+9"));
            const std::string before = contentOf(box.home.dataFolder / "keyrings/login.keyring");
            driver.click("edit-farButton");
            driver.type("token", "sesame");
            driver.accept();
            waitUntil([&] {
                return contentOf(box.home.dataFolder / "keyrings/login.keyring").size() > before.size() + 100;
            });
        }
        const ConsoleDriver driver(box);
        box.submit("a");
        QCOMPARE(tokenSentTo(builder), "Bearer sesame");
        QCOMPARE(QProcess::execute("grep", {"-rq", "sesame", box.home.dataFolder.c_str()}), 1);
    }
};

} // namespace headgate

HEADGATE_TEST(DesktopTest)
#include "desktop_test.moc"
