#include "tests/support/fake_forge.h"
#include "tests/support/served.h"

#include <QStandardPaths>

#include <unistd.h>

namespace headgate {

class BuildPageTest : public QObject {
    Q_OBJECT

    /// Returns the page's elements, as headless Chromium has them once it has loaded it.
    static std::string inChromium(const std::string& url) {
        const QTemporaryDir profile;
        QStringList options{"--headless",
                            "--dump-dom",
                            "--user-data-dir=" + profile.path(),
                            "--disable-background-networking",
                            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                            url.c_str()};
        if (::geteuid() == 0) {
            options << "--no-sandbox"; // Chromium does not start as root with its sandbox.
        }
        QProcess browser;
        browser.start("chromium", options);
        waitUntil([&] { return browser.state() == QProcess::NotRunning; }, 3min);
        return browser.readAllStandardOutput().toStdString();
    }

private Q_SLOTS:

    void aStatusLeadsToAPageThatTellsOnlyWhatItsAuthorMayKnow() {
        Sandbox box;
        FakeForge forge("github");
        FakeServer elsewhere;
        const std::string commit(40, 'a');
        box.write("token", "forge-token\n");
        Served served(box);
        box.write("headgate.toml",
                  fmt::format("[http]\npublic_url = \"{}\"\n{}", served.url(), forge.config()));
        box.run(AddSite{{.name = "north", .repository = "otter/shop", .follow = false}});
        box.run(Pause{{}, "the password leaked", 2h});
        waitUntil([&] { return !box.state().all<Forge>().empty(); });
        const std::string subject =
            fmt::format("<img src={}/x><script>document.title=1</script>", elsewhere.url());
        box.run(Push{.forge = "github",
                     .repository = "otter/shop",
                     .branch = "main",
                     .after = commit,
                     .commits = {{subject, "Ana & <b>Bo</b>", elsewhere.url() + "/\"onclick=x"}}});
        std::string url;
        waitUntil([&] {
            for (const http::Request& request : forge.server.requests()) {
                url = request.method == "POST" ? Json::parse(request.body).value("target_url", "") : url;
            }
            return !url.empty();
        });

        const WebReply page = sendAndWait({"GET", url});
        QCOMPARE(page.header("referrer-policy"), "no-referrer");
        VERIFY_HAS(page.body.toStdString(), "Builds are paused");
        VERIFY_HAS(page.body.toStdString(), "<dt>Until</dt>");
        QVERIFY(!page.body.contains("password"));
        QCOMPARE(fetch("GET", url.substr(0, url.size() - 1)).status, 404);
        QCOMPARE(
            fetch("GET", QString(url.c_str()).replace("/pages/1/1/", "/pages/1/2/").toStdString()).status,
            404);

        if (QStandardPaths::findExecutable("chromium").isEmpty()) {
            QSKIP("Chromium is not installed.");
        }
        const std::string shown = inChromium(url);
        VERIFY_HAS(shown, "<title>Waiting · north</title>");
        VERIFY_HAS(shown, "&lt;script&gt;document.title=1&lt;/script&gt;");
        VERIFY_HAS(shown, "Ana &amp; &lt;b&gt;Bo&lt;/b&gt;");
        VERIFY_HAS(shown, "/&quot;onclick=x\" rel");
        QVERIFY(elsewhere.requests().empty());
    }
};

} // namespace headgate

HEADGATE_TEST(BuildPageTest)
#include "build_page_test.moc"
