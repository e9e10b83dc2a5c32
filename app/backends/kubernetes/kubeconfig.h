#pragma once

#include "models/core/base/result.h"
#include "models/ports/service_config.h"

#include <QDeadlineTimer>
#include <QSslConfiguration>

#include <filesystem>

namespace headgate::kubernetes {

/// Where a cluster is, and who we are to it.
struct Access {
    std::string server;
    std::string space; ///< The namespace.
    std::string token;
    QSslConfiguration tls;
    QString serverName;
    QDeadlineTimer renewAt; ///< Files are replaced, and a plugin's credential expires.
};

/// From the back end's kubeconfig, or else those of KUBECONFIG, ~/.kube/config, or the pod's service account.
/// An exec plugin may block for 20 s. An error never holds a secret.
Result<Access> findAccess(const ServiceConfig& config, const std::filesystem::path& configFolder);

} // namespace headgate::kubernetes
