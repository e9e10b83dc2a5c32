#include "app/checks/check_runner.h"
#include "app/config/config_edit.h"
#include "app/config/config_file.h"
#include "tests/support/real_nginx.h"
#include "tests/support/web.h"

#include <QStandardPaths>

#include <fstream>

namespace headgate {

class ProbesTest : public QObject {
    Q_OBJECT

    static Config configOf(const std::string& keys) {
        return must(parseConfig("[checks.c]\n" + keys, "headgate.toml"));
    }

    /// Returns the kind of the finding, and its words.
    static std::string run(const std::string& keys, const CheckSubject& subject) {
        const Config config = configOf(keys);
        const auto probe = makeProbe(config.checks.at(0), config, {"/"});
        const auto finding = waitFor<Finding>([&](auto done) { probe->run(subject, done); });
        return fmt::format(
            "{}: {}", std::array{"passed", "no data", "failed"}.at(static_cast<std::size_t>(finding.kind)),
            finding.words);
    }

    const std::string http_ = "kind = 'http'\nhosts = ['127.0.0.1']\n";

private Q_SLOTS:

    void aPageIsJudgedByItsStatusAndItsBody() {
        if (RealNginx::program().isEmpty()) {
            QSKIP("nginx is not installed.");
        }
        RealNginx nginx("location /loop { return 302 /loop; } location /drip { limit_rate 1; }");
        nginx.put("good", std::string(300'000, 'x') + "release 1234567");
        nginx.put("empty", "");
        nginx.put("drip", "slowly");
        nginx.put("huge", "");
        std::filesystem::resize_file(nginx.root() / "huge/index.html", std::uintmax_t{4} << 30U);
        std::filesystem::create_directory(nginx.root() / "forbidden");
        const auto see = [&](const std::string& site, const std::string& more = {}) {
            return run(http_ + more, {.commit = "1234567abc", .url = nginx.url() + '/' + site});
        };
        QCOMPARE(see("good", "contains = 'release {commit}'"), "passed: HTTP 200.");
        VERIFY_HAS(see("good", "contains = 'other'"), "failed: HTTP 200, without");
        QCOMPARE(see("empty"), "failed: HTTP 200, with an empty page.");
        QCOMPARE(see("forbidden/"), "failed: HTTP 403.");
        QCOMPARE(see("", "path = '/forbidden/'\nstatus = [403]"), "passed: HTTP 403.");
        QCOMPARE(see("loop"), "failed: HTTP 302, after five redirects.");
        QCOMPARE(see("drip/", "timeout = '1s'"), "failed: No whole answer came in time.");
        QCOMPARE(see("huge/"), "failed: The page is larger than 16 MiB.");
        nginx.stop();
        VERIFY_HAS(see("good"), "failed: Connection refused");
    }

    void aHostThatIsNotListedIsNeverContacted() {
        FakeServer elsewhere;
        FakeServer site(
            [&](const http::Request&) { return http::Response{302, "", {{"Location", elsewhere.url()}}}; });
        const std::string keys =
            fmt::format("kind = 'http'\nhosts = ['{}']", site.url().substr(std::size("http:/")));
        VERIFY_HAS(run(keys, {.url = elsewhere.url()}), "no data: The host");
        VERIFY_HAS(run(keys, {.url = site.url()}), "no data: It redirects, and");
        QVERIFY(elsewhere.requests().empty());
    }

    void aCommandPassesFailsOrCannotTell() {
        const auto see = [](const std::string& script, const std::string& more = {}) {
            return run("kind = 'command'\nrun = ['sh', '-c', '" + script + "']\n" + more,
                       {.site = "a b", .url = "https://a.test"});
        };
        VERIFY_HAS(see("test \"$HEADGATE_SITE $HEADGATE_SITE_URL\" = \"a b https://a.test\""), "passed");
        QCOMPARE(see("echo one; echo two; exit 3"),
                 "failed: The command exited with status 3. Its log says: two");
        VERIFY_HAS(see("exit 75"), "no data");
        VERIFY_HAS(see("yes", "timeout = '1s'"), "failed: The command did not end within 1 s.");
        VERIFY_HAS(run("kind = 'command'\nrun = ['./missing']", {}), "no data");
    }

    void realPrometheusNeverPassesOnNothing() {
        if (QStandardPaths::findExecutable("prometheus").isEmpty()) {
            QSKIP("Prometheus is not installed.");
        }
        const std::string odd = "a\"}or{x";
        FakeServer exporter([](const http::Request&) {
            return http::Response{
                200,
                "errors{site=\"well\"} 0\nerrors{site=\"ill\"} 0.5\nerrors{site=\"a\\\"}or{x\"} 0.01\n",
                {{"Content-Type", "text/plain; version=0.0.4"}}};
        });
        const QTemporaryDir folder;
        std::ofstream(folder.filePath("prometheus.yml").toStdString())
            << "scrape_configs: [{job_name: sites, scrape_interval: 1s, static_configs: [{targets: ['"
            << exporter.url().substr(std::size("http:/")) << "']}]}]";
        const std::string address = fmt::format("127.0.0.1:{}", freePort());
        QProcess prometheus;
        prometheus.setWorkingDirectory(folder.path());
        prometheus.start("prometheus", {"--config.file=prometheus.yml", "--storage.tsdb.path=data",
                                        ("--web.listen-address=" + address).c_str()});
        const auto stop = qScopeGuard([&] {
            prometheus.kill();
            prometheus.waitForFinished();
        });
        const auto see = [&](const std::string& site, const std::string& query = "errors{site=\"{site}\"}") {
            return run(fmt::format("kind = 'prometheus'\nurl = 'http://{}'\nquery = '{}'\nmax = 0.05",
                                   address, query),
                       {.site = site});
        };
        waitUntil([&] { return see("well") == "passed: 0."; }, 2min);
        QCOMPARE(see("ill"), "failed: 0.5 is above 0.05.");
        QCOMPARE(see(odd), "passed: 0.01.");
        VERIFY_HAS(see("absent"), "no data");
        VERIFY_HAS(see("well", "errors{site=\"{site}\"} / 0"), "no data");
        VERIFY_HAS(see("w.ll", "errors{site=~\"{site}\"}"), "no data");
        QCOMPARE(see("well", "errors{site=~\"{site}\"}"), "passed: 0.");
    }

    void sitesThatHangTakeOnlySoManyRequestsAndDelayNoHandOff() {
        FakeServer sites([](const http::Request& request) {
            return request.path() == "/well" ? std::optional(http::Response{200, "up"}) : std::nullopt;
        });
        std::vector<Observed::Look> told;
        CheckRunner runner(configOf(http_ + "timeout = '1h'"), {},
                           [&](const Observed& observed) { told = observed.looks; });
        for (int id = 1; id <= 100; ++id) {
            runner.schedule({.assessment = {id}, .subjects = {{.url = sites.url(), .checks = {"c"}}}});
        }
        waitUntil([&] { return sites.requests().size() >= 40; });
        runner.schedule({.assessment = {101},
                         .urgent = true,
                         .subjects = {{.url = sites.url() + "/well", .checks = {"c"}}}});
        waitUntil([&] { return !told.empty(); });
        QCOMPARE(told.at(0).findings.at(0).words, "c: HTTP 200.");
        QCOMPARE(sites.requests().size(), 41U);
    }

    void aCheckIsReadRefusedAndWrittenAsOtherTablesAre() {
        for (const auto& [keys, words] :
             {std::pair{"kind = 'http'", "hosts must be given"},
              {"kind = 'http'\nhosts = ['https://x.test']", "without a scheme"},
              {"kind = 'http'\nhosts = ['x']\nstatus = [20]", "from 200 to 599"},
              {"kind = 'prometheus'\nurl = 'http://x'\nquery = 'up'", "needs max or min"}}) {
            VERIFY_HAS(refusalOf(parseConfig(std::string("[checks.c]\n") + keys, "headgate.toml")), words);
        }
        const QTemporaryDir folder;
        const std::string file = folder.filePath("headgate.toml").toStdString();
        for (const std::string& keys :
             {http_ + "status = [200, 401]",
              std::string("kind = 'prometheus'\nurl = 'http://x'\nquery = 'up'\nmax = 0")}) {
            must(editConfig(file, [&](Config& config) { config.checks = configOf(keys).checks; }));
            QVERIFY(must(readConfig(file)).checks == configOf(keys).checks);
        }
    }
};

} // namespace headgate

HEADGATE_TEST(ProbesTest)
#include "probes_test.moc"
