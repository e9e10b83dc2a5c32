#include "app/os/text_file.h"
#include "app/service/connection_tests.h"
#include "models/core/insight/diagnosis.h"
#include "tests/support/proxy.h"
#include "tests/support/real_cluster.h"
#include "tests/support/served.h"

#include <QRegularExpression>

namespace headgate {

class KubernetesTest : public QObject {
    Q_OBJECT

    std::optional<RealCluster> cluster_;

    void setUp(Sandbox& box, const std::string& config) {
        box.write("headgate.toml", config);
        box.run(AddSite{{.name = "a", .backend = "cluster", .cap = 10}});
    }

    static void awaitTrouble(Sandbox& box, const std::string& words) {
        waitUntil([&] {
            return std::ranges::any_of(diagnose(box.state(), box.now()), [&](const Diagnosis& found) {
                return found.text.find(words) != std::string::npos;
            });
        });
    }

    static std::string check(const Sandbox& box, const std::string& kubeconfig,
                             const std::string& manifest = {}) {
        box.write("kubeconfig", kubeconfig);
        box.write("job.yaml", manifest);
        const auto found =
            checkBackend(box.home, {box.home.configFolder},
                         {"cluster",
                          "kubernetes",
                          {{"kubeconfig", "kubeconfig"},
                           manifest.empty() ? std::pair{"image", "builder"} : std::pair{"job", "job.yaml"}}});
        return found ? *found : found.error().message;
    }

    static std::string manifestWith(const std::string& line) {
        return "apiVersion: batch/v1\nkind: Job\nspec:\n  ttlSecondsAfterFinished: 0\n  template:\n    "
               "spec:\n      containers:\n      - name: own\n        image: builder\n        " +
               line + "\n";
    }

    RealCluster& cluster() { return cluster_ ? *cluster_ : cluster_.emplace(); }

private Q_SLOTS:

    void cleanup() {
        if (cluster_) {
            cluster_->kubectl("delete jobs --all --cascade=foreground");
        }
    }

    void aBrokenFileIsNamedWithItsLine() {
        const Sandbox box;
        VERIFY_HAS(check(box, "current-context: x\ncontexts: [\n- {"), "kubeconfig, line 3");
        VERIFY_HAS(check(box, "kind: Config\ncurrent-context: x\n"),
                   "line 2: there is no context named \"x\"");
        VERIFY_HAS(check(box, "", "apiVersion: v1\nkind: Pod\n"), "job.yaml, line 2: it must be a Job");
        VERIFY_HAS(check(box, "", manifestWith("env: none")), "job.yaml, line 10: this must be a list");
        VERIFY_HAS(check(box, "", manifestWith("image: twice")), "line 10: a key is given twice");
        VERIFY_HAS(check(box, "", manifestWith("args: []\n      - name: proxy")),
                   "line 11: a second container");
        VERIFY_HAS(check(box, "", "a: &a [*a]\n"), "nested over 50 deep");
    }

    void theCheckKnowsEachCredentialTheRightsAndTheTemplate() {
        NEED_CLUSTER();
        const Sandbox box;
        const std::string token = cluster().token();
        box.write("token", token + '\n');
        box.write("plugin.sh",
                  fmt::format("echo \"$KUBERNETES_EXEC_INFO\" | grep -q ExecCredential && echo "
                              "\"{{\\\"status\\\": {{\\\"token\\\": \\\"$(cat $FROM)\\\"}}}}\""));
        for (const std::string& user :
             Strings{"token: " + token, "tokenFile: token",
                     "exec: {command: sh, args: [plugin.sh], env: [{name: FROM, value: token}], apiVersion: "
                     "client.authentication.k8s.io/v1}"}) {
            VERIFY_HAS(check(box, cluster().kubeconfigWith(user)),
                       "allows all that is needed in the namespace builds");
        }
        VERIFY_HAS(check(box, cluster().kubeconfigWith(fmt::format(
                                  "client-certificate: {0}/certified.crt, client-key: {0}/certified.key",
                                  cluster().folder().string()))),
                   "may not create jobs");
        VERIFY_HAS(check(box, cluster().kubeconfigWith("token: wrong")), "HTTP 401");
        const QString good = QString::fromStdString(cluster().kubeconfigWith("token: " + token));
        VERIFY_HAS(
            check(box,
                  QString(good).remove(QRegularExpression("certificate-authority-data.*")).toStdString()),
            "SSL handshake failed");
        VERIFY_HAS(check(box, good.toStdString(), manifestWith("comand: [make]")), "job.yaml, line 10");
        cluster().kubectl("apply --namespace= --dry-run=server -f -",
                          contentOf(HEADGATE_SOURCE "/installer/kubernetes/serve.yaml"));
    }

    void aWatchThatDiesInSilenceIsTakenUpAgain() {
        NEED_CLUSTER();
        Sandbox box;
        QString kubeconfig = QString::fromStdString(contentOf(cluster().folder() / "least.kubeconfig"));
        const QRegularExpression address(R"(127\.0\.0\.1:(\d+))");
        Proxy proxy(address.match(kubeconfig).captured(1).toInt());
        box.write("kubeconfig",
                  kubeconfig.replace(address, QString("127.0.0.1:%1").arg(proxy.port())).toStdString());
        setUp(box, "[backends.cluster]\nkind = \"kubernetes\"\nkubeconfig = \"kubeconfig\"\nimage = "
                   "\"builder\"\nrun = [\"true\"]\n");
        const Served served(box);
        box.await(box.submit("a"), BuildState::Success);

        proxy.silenceOpenConnections();
        box.await(box.submit("a"), BuildState::Success);
    }

    void aWrongImageNoRoomAndMissingRightsFailNothing() {
        NEED_CLUSTER();
        Sandbox box;
        setUp(box, cluster().backend("true", "missing"));
        const Served served(box);
        const std::array ids{box.submit("a"), box.submit("a", "other")};
        awaitTrouble(box, "Back-off pulling image");
        cluster().kubectl("cordon stand-in");
        box.write("headgate.toml", cluster().backend("true"));
        awaitTrouble(box, "were unschedulable");
        cluster().kubectl("uncordon stand-in");
        std::ranges::for_each(ids, [&](BuildId id) { box.await(id, BuildState::Success); });

        box.write("headgate.toml", cluster().backend("true") + "namespace = \"default\"\n");
        waitUntil([&] { return !box.state().backendNamed("cluster")->fault.empty(); });
        const BuildId held = box.submit("a");
        awaitTrouble(box, "cannot list resource");
        box.write("headgate.toml", cluster().backend("true"));
        box.await(held, BuildState::Success);
    }

    void aBuildThatIsCancelledAsItStartsLeavesNoJobRunning() {
        NEED_CLUSTER();
        Sandbox box;
        setUp(box, cluster().backend("sleep 600"));
        const Served served(box);
        for (int round = 0; round < 10; ++round) {
            const BuildId id = box.submit("a", fmt::format("b{}", round));
            waitUntil([&] { return box.build(id).inProgress(); });
            box.run(Cancel{{id}});
        }
        waitUntil([&] { return box.state().load() == Load{}; });
        QCOMPARE(cluster().kubectl("get pods --field-selector=status.phase=Running -o name"), "");
    }

    void aPodAsksForItsTurnToPublish() {
        NEED_CLUSTER();
        Sandbox box;
        setUp(box, cluster().backend("echo $HEADGATE_STATUS_CALLBACK | tee callback-$HEADGATE_COMMIT; until "
                                     "[ -e done-$HEADGATE_COMMIT ]; do sleep 0.05; done") +
                       "asks_to_publish = true\n");
        const Served served(box);
        const BuildId older = box.await(box.submit("a", "main", "aaa"), BuildState::Processing).id;
        const BuildId newer = box.await(box.submit("a", "main", "bbb"), BuildState::Processing).id;
        waitUntil([&] {
            return box.history.log({newer, 1}, 0, 100).value_or(LogPiece{}).text.ends_with("/status/***\n");
        });
        const std::string callback(trimmed(contentOf(cluster().folder() / "callback-bbb")));
        QCOMPARE(fetch("POST", callback, R"({"status":"success"})").status, 400);
        COMPARE_JSON(fetch("POST", callback, R"({"status":"ready"})").json()["publish"], "go");
        box.await(older, BuildState::Skipped);
        must(writeFile(cluster().folder() / "done-bbb", ""));
        box.await(newer, BuildState::Success);
    }
};

} // namespace headgate

HEADGATE_TEST(KubernetesTest)

#include "kubernetes_test.moc"
