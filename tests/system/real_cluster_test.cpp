#include "app/os/text_file.h"
#include "tests/support/proxy.h"
#include "tests/support/real_cluster.h"

#include <QScopeGuard>

#include <csignal>
#include <sstream>

namespace headgate {

/// The real programs on a real control plane.
class KubernetesSystemTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void fiftyBuildsRunOnceThroughAKillARestartAndAFullQuota() {
        NEED_CLUSTER();
        RealCluster cluster;
        Sandbox box;
        const Proxy server(box);
        const std::string config = cluster.backend(
            "echo \"start $HEADGATE_BUILD_ID $HEADGATE_SITE\" >>marks; echo \"first of $HEADGATE_BUILD_ID\"; "
            "sleep 1\nwhile [ -e hold ]; do sleep 0.1; done; echo \"last of $HEADGATE_BUILD_ID\"; echo \"end "
            "$HEADGATE_BUILD_ID $HEADGATE_SITE\" >>marks");
        box.write("headgate.toml", config);
        const QTemporaryDir secondFolder;
        const std::filesystem::path second = secondFolder.path().toStdString();
        must(writeFile(second / "headgate.toml", config));
        const Variables shared{{"HEADGATE_DATABASE_URL", server.url().c_str()}};
        box.run(SetLimit{{LimitKind::GlobalCap}, 6});
        for (int i = 0; i < 50; ++i) {
            const std::string site = fmt::format("site-{}", i % 5);
            if (i < 5) {
                box.run(AddSite{{.name = site, .backend = "cluster"}});
            }
            box.submit(site, fmt::format("b{}", i));
        }
        const auto awaitLeft = [&](int most) {
            waitUntil([&] { return box.state().load().waiting() + box.state().load().inProgress <= most; },
                      3min);
        };

        const auto explain = qScopeGuard([&] {
            if (QTest::currentTestFailed()) {
                Program builds = box.start({"builds"});
                builds.finish();
                qInfo().noquote() << builds.out().substr(0, 1500).c_str() << '\n'
                                  << cluster.describe().c_str();
            }
        });

        const Program first = box.start({"serve"});
        awaitLeft(42);
        const Program other(second, {"serve"}, shared);
        first.signal(SIGKILL);
        awaitLeft(32);
        must(writeFile(cluster.folder() / "hold", ""));
        // If the API server dies as a pod is being made, Kubernetes' own Job controller may make a second.
        waitUntil(
            [&] {
                return box.sql("SELECT bool_and(processing_at IS NOT NULL AND processing_at < now() - "
                               "interval '2 s') FROM builds WHERE state IN ('tasked', 'processing')") == "t";
            },
            2min);
        cluster.restartApiServer();
        std::filesystem::remove(cluster.folder() / "hold");
        awaitLeft(22);

        for (const char* full : {"count/jobs.batch=0", "pods=0"}) {
            cluster.kubectl(QString("create quota full --hard=") + full);
            waitUntil(
                [&] {
                    Program list = box.start({"builds"});
                    return list.finish() == 0 && list.out().find("exceeded quota: full") != std::string::npos;
                },
                2min);
            cluster.kubectl("delete quota full");
            const int left = box.state().load().waiting();
            waitUntil([&] { return box.state().load().waiting() < left - 1; }, 2min);
        }
        awaitLeft(0);

        QCOMPARE(box.sql("SELECT count(*) FROM builds WHERE state = 'success'"), "50");
        std::map<std::string, int> starts;
        std::map<std::string, int> running;
        std::istringstream marks(contentOf(cluster.folder() / "marks"));
        for (std::string what, id, site; marks >> what >> id >> site;) {
            const int step = what == "start" ? 1 : -1;
            running[site] += step;
            running["all"] += step;
            starts[id] += int{step > 0};
            QVERIFY2(running[site] <= 2 && running["all"] <= 6 && starts[id] <= 1,
                     (fmt::format("At {} {}: ", what, id) + marks.str()).c_str());
        }
        QCOMPARE(starts.size(), 50U);
        const QTemporaryDir third;
        for (int id = 1; id <= 50; ++id) {
            Program log(third.path().toStdString(), {"log", std::to_string(id)}, shared);
            QCOMPARE(log.finish(), 0);
            QCOMPARE(log.out(), fmt::format("first of {0}\nlast of {0}\n", id));
        }
        waitUntil([&] { return cluster.kubectl("get jobs,pods -o name").empty(); }, 2min);
    }
};

} // namespace headgate

HEADGATE_TEST(KubernetesSystemTest)
#include "real_cluster_test.moc"
