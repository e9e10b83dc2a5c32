#include "app/backends/kubernetes/kubernetes_driver.h"
#include "models/core/base/text.h"

#include <fmt/format.h>

namespace headgate {

namespace kubernetes {

namespace {

/// Asks for each right that the driver uses, and has the cluster try a Job without making it.
Result<std::string> checkCluster(const Contact& contact) {
    const auto jobTemplate = JobTemplate::of(contact.config, contact.home.configFolder);
    HEADGATE_TRY(jobTemplate);
    ClusterClient client(contact.config, contact.home.configFolder);
    const auto ask = [&](const std::string& path, const Json& body = {}) {
        return waitFor<WebReply>([&](auto done) {
            client.send({.verb = body.is_null() ? "GET" : "POST",
                         .url = path,
                         .body = body.is_null() ? QByteArray() : QByteArray::fromStdString(dump(body)),
                         .patience = 10s},
                        done);
        });
    };
    const WebReply version = ask("/version");
    if (!version.ok()) {
        return fail(Fault::Unavailable, "The cluster cannot be used: {}", version.words());
    }

    std::vector<std::pair<QString, QString>> needed{{"jobs", "create get list watch delete"},
                                                    {"pods", "list watch delete"},
                                                    {"pods/log", "get"},
                                                    {"events", "list watch"}};
    if (contact.config.values.contains("site_variables")) {
        needed.emplace_back("secrets", "create");
    }
    std::vector<std::string> missing;
    for (const auto& [resource, verbs] : needed) {
        for (const QString& verb : verbs.split(' ')) {
            Json review{{"apiVersion", "authorization.k8s.io/v1"}, {"kind", "SelfSubjectAccessReview"}};
            review["spec"]["resourceAttributes"] = {{"namespace", client.space()},
                                                    {"verb", verb.toStdString()},
                                                    {"group", resource == "jobs" ? "batch" : ""},
                                                    {"resource", resource.section('/', 0, 0).toStdString()},
                                                    {"subresource", resource.section('/', 1).toStdString()}};
            const WebReply reply = ask("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", review);
            if (!reply.ok()) {
                return fail(Fault::Unavailable, "The cluster cannot be used: {}", reply.words());
            }
            if (at(jsonOf(reply.body), "/status/allowed") != true) {
                missing.push_back((verb + ' ' + resource).toStdString());
            }
        }
    }
    if (!missing.empty()) {
        return fail(Fault::Forbidden,
                    "In the namespace {}, Headgate may not {}. Give it a Role that allows that.",
                    client.space(), fmt::join(missing, ", "));
    }

    const WebReply trial =
        ask(jobsPath + "?dryRun=All&fieldValidation=Strict",
            jobTemplate->manifestFor({.build = {.branch = "main"}, .site = "trial"}, "trial", ""));
    if (!trial.ok()) {
        return fail(Fault::Invalid, "The cluster refuses the Job: {}", jobTemplate->locate(trial.words()));
    }
    return fmt::format("Kubernetes {} allows all that is needed in the namespace {}, and accepts the Job.",
                       plainLine(textAt(jsonOf(version.body), "/gitVersion"), 40), client.space());
}

} // namespace

} // namespace kubernetes

BackendKind kubernetesKind() {
    using enum ConfigKey::Type;
    return {.form = {"kubernetes",
                     "Kubernetes, a Job for each build",
                     {{"kubeconfig", Text, "Kubeconfig", "As kubectl finds it, or the pod's own account"},
                      {"context", Text, "Context", "Its current one"},
                      {"namespace", Text, "Namespace", "That of the context"},
                      {"image", Text, "Image", "registry.example.org/builder:4"},
                      {"run", Command, "Command", "./build.sh"},
                      {"cpu", Text, "Processor to request", "250m"},
                      {"memory", Text, "Memory to request", "256Mi"},
                      {"job", Text, "Or a Job manifest", "job.yaml"},
                      {"asks_to_publish", Flag, "Its pods ask for their turn before they publish"}}},
            .makeDriver = [](const DriverParts& parts) -> std::unique_ptr<Driver> {
                return std::make_unique<kubernetes::KubernetesDriver>(parts);
            },
            .check = kubernetes::checkCluster};
}

} // namespace headgate
