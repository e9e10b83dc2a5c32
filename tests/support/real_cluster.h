#pragma once

#include "tests/support/sandbox.h"

namespace headgate {

/// A real Kubernetes control plane on loopback, with installer/kubernetes/rights.yaml applied. Its one node
/// is real within closed_machine.py. Elsewhere it is a stand-in, which runs pods as processes in folder().
class RealCluster {
public:
    static bool installed();

    RealCluster();
    ~RealCluster();

    [[nodiscard]] std::filesystem::path folder() const { return folder_.path().toStdString(); }

    /// As the administrator, in the namespace builds. Abandons the test unless it succeeds.
    std::string kubectl(const QString& arguments,
                        const std::string& input = {}) const; // NOLINT(modernize-use-nodiscard)
    /// A kubeconfig, with this as its user's entry.
    [[nodiscard]] std::string kubeconfigWith(const std::string& user) const;
    /// One of the service account that has the least rights.
    [[nodiscard]] std::string token() const;
    /// The table of a back end named cluster, which runs `script` with sh as that account.
    [[nodiscard]] std::string backend(const std::string& script, const std::string& image = "builder") const;
    /// What that account has asked for, such as "watch pods" or "get pods/log", and how often.
    [[nodiscard]] std::map<std::string, int> requests() const;

    /// For a test that has failed: its Jobs, pods and latest events, and what the stand-in has complained of.
    [[nodiscard]] std::string describe();

    void restartApiServer();

private:
    void awaitReady();

    QTemporaryDir folder_;
    QProcess process_;
};

#define NEED_CLUSTER()                                                                                       \
    if (!headgate::RealCluster::installed()) {                                                               \
        QSKIP("etcd, kubectl and the programs of Kubernetes' control plane are not on the PATH.");           \
    }

} // namespace headgate
