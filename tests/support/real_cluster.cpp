#include "tests/support/real_cluster.h"

#include "app/os/text_file.h"

#include <QStandardPaths>

#include <fstream>

namespace headgate {

bool RealCluster::installed() {
    return std::ranges::none_of(
        std::array{"etcd", "kubectl", "kube-apiserver", "kube-controller-manager", "kube-scheduler"},
        [](const char* program) { return QStandardPaths::findExecutable(program).isEmpty(); });
}

RealCluster::RealCluster() {
    process_.start("python3", {"-B", HEADGATE_SOURCE "/tests/cluster/control_plane.py", folder_.path()});
    awaitReady();
    kubectl("apply --namespace= -f -", contentOf(HEADGATE_SOURCE "/installer/kubernetes/rights.yaml"));
    must(writeFile(folder() / "least.kubeconfig", kubeconfigWith("token: " + token())));
}

RealCluster::~RealCluster() {
    process_.closeWriteChannel();
    process_.waitForFinished();
}

void RealCluster::awaitReady() {
    waitUntil([this] { return process_.canReadLine() || process_.state() == QProcess::NotRunning; }, 3min);
    if (process_.readLine() != "ready\n") {
        abandon(process_.readAllStandardError().toStdString());
    }
}

void RealCluster::restartApiServer() {
    process_.write("restart\n");
    awaitReady();
}

std::string RealCluster::kubectl(const QString& arguments, const std::string& input) const {
    QProcess process;
    process.start("kubectl", QStringList{"--kubeconfig", folder_.filePath("admin.kubeconfig"), "--cache-dir",
                                         folder_.filePath("cache"), "--namespace=builds"} +
                                 QProcess::splitCommand(arguments));
    process.write(QByteArray::fromStdString(input));
    process.closeWriteChannel();
    if (!process.waitForFinished(60'000) || process.exitCode() != 0) {
        abandon(process.readAllStandardError().toStdString());
    }
    return process.readAllStandardOutput().trimmed().toStdString();
}

std::string RealCluster::describe() {
    std::string text = process_.readAllStandardError().toStdString() +
                       fmt::format("Requests: {}\n", Json(requests()).dump());
    try {
        for (const char* kind : {"nodes", "jobs", "pods", "events"}) {
            text += kubectl(QString("get ") + kind).substr(0, 800) + '\n';
        }
    } catch (const std::runtime_error& unanswered) {
        text += unanswered.what();
    }
    return text;
}

std::string RealCluster::token() const {
    return kubectl("create token headgate --namespace=headgate");
}

std::string RealCluster::kubeconfigWith(const std::string& user) const {
    const std::string server =
        Json::parse(contentOf(folder() / "admin.kubeconfig"))["clusters"][0]["cluster"]["server"];
    return fmt::format(
        "current-context: x\ncontexts:\n- name: x\n  context: {{cluster: c, user: u, namespace: "
        "builds}}\nclusters:\n- name: c\n  cluster:\n    server: {}\n    certificate-authority-data: "
        "{}\nusers:\n- name: u\n  user: {{{}}}\n",
        server, QByteArray::fromStdString(contentOf(folder() / "authority.crt")).toBase64().toStdString(),
        user);
}

std::string RealCluster::backend(const std::string& script, const std::string& image) const {
    return fmt::format("[backends.cluster]\nkind = \"kubernetes\"\nkubeconfig = "
                       "\"{}/least.kubeconfig\"\nimage = \"{}\"\nrun = [\"sh\", \"-c\", {}]\n",
                       folder().string(), image, dump(script));
}

std::map<std::string, int> RealCluster::requests() const {
    std::map<std::string, int> counts;
    std::ifstream audit(folder() / "audit.log");
    for (std::string line; std::getline(audit, line);) {
        const Json event = Json::parse(line);
        const Json object = event.value("objectRef", Json::object());
        ++counts[event.value("verb", "") + ' ' + object.value("resource", "") +
                 (object.contains("subresource") ? '/' + object.value("subresource", "") : "")];
    }
    return counts;
}

} // namespace headgate
