#include "tests/support/proxy.h"
#include "tests/support/real_cluster.h"
#include "tests/support/served.h"

#include <QDirIterator>

namespace headgate {

/// How pods really end, on a real kubelet. ctest runs it through tests/cluster/closed_machine.py.
class RealNodeTest : public QObject {
    Q_OBJECT

    static constexpr const char* image = "localhost/busybox:1";

    std::optional<RealCluster> cluster_;

    RealCluster& cluster() { return cluster_ ? *cluster_ : cluster_.emplace(); }

    /// `container` and `pod` are merged into those parts of the Job's manifest.
    void setUp(Sandbox& box, const std::string& script, Json container = Json::object(),
               Json pod = Json::object()) {
        container.update({{"name", "own"}, {"image", image}});
        pod["containers"] = Json::array({container});
        box.write(
            "job.yaml",
            dump({{"apiVersion", "batch/v1"}, {"kind", "Job"}, {"spec", {{"template", {{"spec", pod}}}}}}));
        box.write("headgate.toml", cluster().backend(script, image) + "job = \"job.yaml\"\n");
        box.run(AddSite{{.name = "a", .backend = "cluster", .cap = 10}});
    }

    static Build endOf(Sandbox& box, BuildId id) {
        waitUntil([&] { return !box.build(id).live(); }, 3min);
        return box.build(id);
    }

    static std::string logOf(Sandbox& box, BuildId id) {
        return box.history.log(LogId::of(box.build(id)), 0, 1 << 30).value_or(LogPiece{}).text;
    }

    static void awaitLog(Sandbox& box, BuildId id, const std::string& text) {
        waitUntil([&] { return logOf(box, id) == text; }, 2min);
    }

private Q_SLOTS:

    void initTestCase() {
        NEED_CLUSTER();
        if (!qEnvironmentVariableIsSet("HEADGATE_REAL_NODE")) {
            QSKIP(qPrintable("There can be no real node here: " +
                             qEnvironmentVariable("HEADGATE_NO_NODE", "run this test with ctest")));
        }
    }

    void cleanup() {
        if (QTest::currentTestFailed()) {
            qInfo().noquote() << cluster().describe().c_str();
        }
        cluster().kubectl("delete jobs --all --cascade=foreground");
    }

    void variablesComeInASecretThatTheJobOwns() {
        Sandbox box;
        box.write("headgate.toml", cluster().backend("echo \"$COLOUR $KEY ${#KEY}\"; sleep 600", image) +
                                       "site_variables = ['*']\n");
        box.run(AddSite{{.name = "a", .backend = "cluster"}});
        const Served served(box);
        QCOMPARE(box.start({"var", "set", "COLOUR", "$(red)", "--site", "a"}).finish(), 0);
        QCOMPARE(box.start({"var", "import", box.write("env", "KEY=sesame-42"), "--site", "a", "--secret"})
                     .finish(),
                 0);
        const BuildId id = box.submit("a");
        awaitLog(box, id, "$(red) *** 9\n");
        QVERIFY(cluster().kubectl("get jobs,pods,events -o json").find("sesame") == std::string::npos);
        VERIFY_HAS(cluster().kubectl("get secrets -l headgate-owner -o name"), "secret/headgate-");
        box.run(Cancel{{id}, "test"});
        QCOMPARE(endOf(box, id).state, BuildState::Cancelled);
        waitUntil([&] { return cluster().kubectl("get secrets -l headgate-owner -o name").empty(); }, 2min);
    }

    void namesStayTextAndEndsAreToldPlainly() {
        Sandbox box;
        setUp(box,
              "case $HEADGATE_BRANCH in fails) echo \"error: no theme\"; exit 3;; grows) exec tail "
              "/dev/zero;; esac\n"
              "echo abc1234 >$HEADGATE_COMMIT_FILE; printf '%s %s' \"$HEADGATE_BRANCH\" \"$(echo "
              "$DEPLOY_TOKEN)\"",
              {{"resources", {{"limits", {{"memory", "32Mi"}}}}},
               {"env", Json::array({{{"name", "DEPLOY_TOKEN"}, {"value", "hush-hush"}}})}});
        const Served served(box);
        const std::array ids{box.submit("a", "$(HEADGATE_APP)/$$é"), box.submit("a", "fails"),
                             box.submit("a", "grows")};
        QCOMPARE(endOf(box, ids[0]).builtCommit, "abc1234");
        QCOMPARE(logOf(box, ids[0]), "$(HEADGATE_APP)/$$é ***");
        QCOMPARE(endOf(box, ids[1]).message,
                 "The command exited with status 3. Its log says: error: no theme");
        // containerd may see the exit before it hears of the cause.
        const std::string killed = endOf(box, ids[2]).message.str();
        QVERIFY2(killed.find("ran out of memory") != std::string::npos ||
                     killed.find("killed by signal 9") != std::string::npos,
                 killed.c_str());
    }

    void aCancelStopsAPlainScriptAndSparesAStrangersJob() {
        Sandbox box;
        cluster().kubectl(QString("create job stranger --image=%1 -- true").arg(image));
        setUp(box, "echo up; while :; do sleep 0.1; done; echo published");
        const Served served(box);
        const BuildId id = box.submit("a");
        awaitLog(box, id, "up\n");
        // As process 1, it would ignore the signal.
        QCOMPARE(cluster()
                     .kubectl(QString("exec job/%1 -- cat /proc/1/cmdline")
                                  .arg(QString::fromStdString(box.build(id).reference).section('/', 1)))
                     .find("published"),
                 std::string::npos);
        box.run(Cancel{{id}});
        QCOMPARE(endOf(box, id).state, BuildState::Cancelled);
        waitUntil([&] { return cluster().kubectl("get jobs -o name") == "job.batch/stranger"; });
    }

    void aBuildThatFinishesAlthoughItWasCancelledIsLive() {
        Sandbox box;
        setUp(
            box,
            "trap 'echo abc1234 >$HEADGATE_COMMIT_FILE; exit 0' TERM; echo up; while :; do sleep 0.1; done");
        const Served served(box);
        const BuildId id = box.submit("a");
        awaitLog(box, id, "up\n");
        box.run(Cancel{{id}});
        QCOMPARE(endOf(box, id).state, BuildState::Success);
        QCOMPARE(box.sql("SELECT split_part(deployments, ' ', 4) FROM environments"), "abc1234");
    }

    void anEvictedPodIsLostAlthoughItExitsWithZero() {
        Sandbox box;
        setUp(box,
              "trap 'exit 0' TERM; [ $HEADGATE_BRANCH = fills ] && head -c 9000000 /dev/zero >/scratch/big; "
              "echo up; while :; do sleep 0.1; done",
              {{"volumeMounts", Json::array({{{"name", "scratch"}, {"mountPath", "/scratch"}}})}},
              {{"volumes", Json::array({{{"name", "scratch"}, {"emptyDir", {{"sizeLimit", "1Mi"}}}}})}});
        const Served served(box);
        const std::array ids{box.submit("a"), box.submit("a", "fills")};
        awaitLog(box, ids[0], "up\n");
        const std::string pod =
            cluster().kubectl("get pods -o jsonpath={.items[0].metadata.name} -l job-name=" +
                              QString::fromStdString(box.build(ids[0]).reference).section('/', 1));
        cluster().kubectl(
            QString("create -f - --raw /api/v1/namespaces/builds/pods/%1/eviction").arg(pod.c_str()),
            dump({{"apiVersion", "policy/v1"}, {"kind", "Eviction"}, {"metadata", {{"name", pod}}}}));
        VERIFY_HAS(endOf(box, ids[0]).message, "EvictionByEvictionAPI");
        VERIFY_HAS(endOf(box, ids[1]).message, "exceeds the limit");
        QCOMPARE(box.sql("SELECT count(*) FROM builds WHERE state = 'error'"), "2");
    }

    void theOutputOfAnInitContainerThatFailsIsTheLog() {
        Sandbox box;
        setUp(box, "true", Json::object(),
              {{"initContainers",
                Json::array({{{"name", "clone"},
                              {"image", image},
                              {"command", {"sh", "-c", "echo fatal: no such repository; exit 128"}}}})}});
        const Served served(box);
        const BuildId id = box.submit("a");
        VERIFY_HAS(endOf(box, id).message, "The container clone exited with status 128");
        QCOMPARE(logOf(box, id), "fatal: no such repository\n");
    }

    void aLogThatTheNodeRotatesIsStoredOnce() {
        Sandbox box;
        // The node rotates a log of over 200 kB every 3 s.
        setUp(box, "for part in $(seq 10 21); do seq ${part}0000 ${part}2999; sleep 1; done");
        const Served served(box);
        const BuildId id = box.submit("a");
        const auto rotated = [] {
            return QDirIterator("/var/log/pods", {"*.log.*"}, QDir::Files, QDirIterator::Subdirectories)
                .hasNext();
        };
        waitUntil(rotated, 2min);
        QCOMPARE(endOf(box, id).state, BuildState::Success);
        QStringList lines = QString::fromStdString(logOf(box, id)).split('\n', Qt::SkipEmptyParts);
        QCOMPARE(lines.removeDuplicates(), 0);
        QVERIFY(lines.front() == "100000" && lines.back() == "212999");
    }

    void theDefaultJobSuitsAnAutoscaler() {
        Sandbox box;
        box.write("headgate.toml", cluster().backend("echo up; sleep 600", image) + "memory = \"64Mi\"\n");
        box.run(AddSite{{.name = "a", .backend = "cluster"}});
        const Served served(box);
        awaitLog(box, box.submit("a"), "up\n");
        const Json pod = Json::parse(cluster().kubectl("get pods -o json"))["items"].at(0);
        QCOMPARE(dump(pod["spec"]["containers"][0]["resources"]["requests"]),
                 R"({"cpu":"250m","memory":"64Mi"})");
        COMPARE_JSON(pod["metadata"]["annotations"]["cluster-autoscaler.kubernetes.io/safe-to-evict"],
                     "false");
    }

    void aSchedulerInAPodSignsInAsItsServiceAccount() {
        Sandbox box;
        const Proxy database(box);
        box.write("headgate.toml", fmt::format("[backends.cluster]\nkind = \"kubernetes\"\nnamespace = "
                                               "\"builds\"\nimage = \"{}\"\nrun = [\"echo\", \"built\"]\n",
                                               image));
        box.run(AddSite{{.name = "a", .backend = "cluster"}});
        // The image has no Headgate, so the pod borrows this machine's programs and libraries.
        Json volumes;
        Json mounts;
        for (const std::string& path :
             Strings{"/usr", "/lib", "/lib64", "/etc/ssl", HEADGATE_BIN, box.home.configFile()}) {
            const std::string name = fmt::format("v{}", volumes.size());
            volumes.push_back({{"name", name}, {"hostPath", {{"path", path}}}});
            mounts.push_back({{"name", name},
                              {"mountPath", path == box.home.configFile() ? "/tmp/headgate.toml" : path},
                              {"readOnly", true}});
        }
        // Nothing here routes the cluster's service addresses, so the API server's own is given.
        const QUrl server(cluster().kubectl("config view -o jsonpath={.clusters[0].cluster.server}").c_str());
        Json variables;
        for (const auto& [name, value] :
             std::map<std::string, std::string>{{"HEADGATE_HOME", "/tmp"},
                                                {"HEADGATE_DATABASE_URL", database.url()},
                                                {"KUBERNETES_SERVICE_HOST", "127.0.0.1"},
                                                {"KUBERNETES_SERVICE_PORT", std::to_string(server.port())}}) {
            variables.push_back({{"name", name}, {"value", value}});
        }
        const Json container{{"name", "serve"},
                             {"image", image},
                             {"command", {HEADGATE_BIN "/headgate", "serve"}},
                             {"env", variables},
                             {"volumeMounts", mounts}};
        cluster().kubectl("create --namespace=headgate -f -",
                          dump({{"apiVersion", "v1"},
                                {"kind", "Pod"},
                                {"metadata", {{"name", "serve"}}},
                                {"spec",
                                 {{"serviceAccountName", "headgate"},
                                  {"hostNetwork", true},
                                  {"volumes", volumes},
                                  {"containers", Json::array({container})}}}}));
        const BuildId id = box.submit("a");
        QCOMPARE(endOf(box, id).state, BuildState::Success);
        QCOMPARE(logOf(box, id), "built\n");
        cluster().kubectl("delete pod serve --namespace=headgate");
    }
};

} // namespace headgate

HEADGATE_TEST(RealNodeTest)
#include "real_node_test.moc"
