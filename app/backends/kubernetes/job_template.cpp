#include "app/backends/kubernetes/job_template.h"

#include "app/backends/build_variables.h"
#include "app/secrets/reading/signing.h"
#include "models/core/base/text.h"

#include <QRegularExpression>

namespace headgate::kubernetes {

namespace {

const std::string podSpec = "/spec/template/spec";
const std::string firstContainer = podSpec + "/containers/0";

/// Kubernetes would replace $(NAME) in a command or a value, and makes one $ of two.
std::string literal(const std::string& text) {
    return QString::fromStdString(text).replace("$", "$$").toStdString();
}

Result<> checkShape(const YamlFile& file) {
    const Json& job = file.json();
    if (textAt(job, "/kind") != "Job" || textAt(job, "/apiVersion") != "batch/v1") {
        return file.complain("/kind", "it must be a Job of batch/v1");
    }
    if (!at(job, firstContainer).is_object()) {
        return file.complain(firstContainer,
                             "the Job must have a container, in spec.template.spec.containers");
    }
    if (!at(job, podSpec + "/containers/1").is_null()) {
        return file.complain(podSpec + "/containers/1",
                             "a second container could keep the pod running after the build. List it in "
                             "initContainers, with restartPolicy: Always");
    }
    for (const std::string& map : std::vector<std::string>{
             "/metadata", "/metadata/labels", "/metadata/annotations", "/spec/template/metadata",
             "/spec/template/metadata/labels", "/spec/template/metadata/annotations",
             firstContainer + "/resources", firstContainer + "/resources/requests"}) {
        if (!at(job, map).is_null() && !at(job, map).is_object()) {
            return file.complain(map, "this must hold keys and values");
        }
    }
    for (const std::string& list : {podSpec + "/volumes", firstContainer + "/env",
                                    firstContainer + "/envFrom", firstContainer + "/volumeMounts"}) {
        if (!at(job, list).is_null() && !at(job, list).is_array()) {
            return file.complain(list, "this must be a list");
        }
    }
    for (const char* count : {"/spec/completions", "/spec/parallelism"}) {
        if (!at(job, count).is_null() && at(job, count) != 1) {
            return file.complain(count, "a build is one pod, so this must be 1");
        }
    }
    return {};
}

} // namespace

std::string ownerOf(const std::string& database, const std::string& backend) {
    return signatureOf(backend, database).substr(0, 12);
}

std::string jobNameOf(const std::string& owner, const Build& build) {
    return fmt::format("headgate-{}-{}", owner, handOffKey(build));
}

Json secretFor(const Job& job, const std::string& owner, const std::string& jobUid) {
    const std::string name = jobNameOf(owner, job.build);
    const Json itsJob{{"apiVersion", "batch/v1"}, {"kind", "Job"}, {"name", name}, {"uid", jobUid}};
    Json secret{{"apiVersion", "v1"}, {"kind", "Secret"}, {"immutable", true}};
    secret["metadata"] = {
        {"name", name}, {"labels", {{ownerLabel, owner}}}, {"ownerReferences", Json::array({itsJob})}};
    for (const OpenVariable& variable : job.variables) {
        secret["data"][variable.name] = QByteArray::fromStdString(variable.value).toBase64().toStdString();
    }
    return secret;
}

Result<JobTemplate> JobTemplate::of(const ServiceConfig& config, const std::filesystem::path& configFolder) {
    JobTemplate made;
    if (config.text("job").empty() && config.text("image").empty()) {
        return fail(Fault::Invalid, "Give the back end an image, or a Job manifest as its job.");
    }
    if (config.text("job").empty()) {
        made.job_ = {{"apiVersion", "batch/v1"}, {"kind", "Job"}};
        made.job_["spec"]["template"]["spec"] = {{"automountServiceAccountToken", false},
                                                 {"containers", Json::array({{{"name", "build"}}})}};
    } else {
        auto file = YamlFile::read(configFolder / config.text("job"));
        HEADGATE_TRY(file);
        HEADGATE_TRY(checkShape(*file));
        made.job_ = file->json();
        made.file_ = std::move(*file);
    }
    Json container = at(made.job_, firstContainer);
    if (!config.text("image").empty()) {
        container["image"] = config.text("image");
    }
    // With no requests, an autoscaler sees no reason to add a node.
    for (const auto& [key, usual] : {std::pair{"cpu", "250m"}, {"memory", "256Mi"}}) {
        if (!config.text(key).empty() || config.text("job").empty()) {
            container["resources"]["requests"][key] = config.text(key).empty() ? usual : config.text(key);
        }
    }
    Json& pod = made.job_["spec"]["template"];
    for (const auto& [key, value] : {std::pair{"cluster-autoscaler.kubernetes.io/safe-to-evict", "false"},
                                     {"karpenter.sh/do-not-disrupt", "true"}}) {
        pod["metadata"]["annotations"].emplace(key, value);
    }
    // As process 1, a script would ignore the signal that cancels it, and could go on to publish.
    if (at(pod, "/spec/hostPID") != true) {
        pod["spec"].emplace("shareProcessNamespace", true);
    }
    pod["spec"].emplace("terminationGracePeriodSeconds", 5);
    if (std::vector<std::string> words = config.words("run"); !words.empty()) {
        std::ranges::transform(words, words.begin(), literal);
        container["command"] = words;
        container.erase("args");
    }
    made.job_[Json::json_pointer(firstContainer)] = std::move(container);
    return made;
}

Json JobTemplate::manifestFor(const Job& job, const std::string& owner, const std::string& callback) const {
    const std::string workFolder = "/headgate-work";
    Json manifest = job_;
    manifest.erase("status");
    manifest["metadata"] = {{"name", jobNameOf(owner, job.build)},
                            {"labels", at(job_, "/metadata/labels")},
                            {"annotations", at(job_, "/metadata/annotations")}};
    manifest["metadata"]["annotations"].update(
        {{"headgate-site", job.site}, {"headgate-branch", job.build.branch}});
    for (Json* metadata : {&manifest["metadata"], &manifest["spec"]["template"]["metadata"]}) {
        (*metadata)["labels"].update({{ownerLabel, owner}, {"headgate-job", jobNameOf(owner, job.build)}});
    }

    // Each of these could run the build again, or delete the Job before its result is known.
    Json& spec = manifest["spec"];
    spec["backoffLimit"] = 0;
    spec["template"]["spec"]["restartPolicy"] = "Never";
    for (const char* key : {"ttlSecondsAfterFinished", "podFailurePolicy", "backoffLimitPerIndex"}) {
        spec.erase(key);
    }

    spec["template"]["spec"]["volumes"].push_back({{"name", "headgate-work"}, {"emptyDir", Json::object()}});
    Json& container = manifest[Json::json_pointer(firstContainer)];
    container["volumeMounts"].push_back({{"name", "headgate-work"}, {"mountPath", workFolder}});
    // A container leaves only one file behind, which therefore takes both its commit and its address.
    const std::string chosen = textAt(container, "/terminationMessagePath");
    const std::string file = chosen.empty() ? "/dev/termination-log" : chosen;
    auto variables = variablesOf(job, workFolder, file, file);
    if (!callback.empty()) {
        variables["HEADGATE_STATUS_CALLBACK"] = callback;
    }
    Json all = Json::array(); // Ours first, so that the template's can refer to them.
    for (const auto& [name, value] : variables) {
        all.push_back({{"name", name}, {"value", literal(value)}});
    }
    std::ranges::copy_if(listAt(container, "/env"), std::back_inserter(all),
                         [&](const Json& own) { return !variables.contains(textAt(own, "/name")); });
    container["env"] = all;
    if (!job.variables.empty()) {
        container["envFrom"].push_back({{"secretRef", {{"name", jobNameOf(owner, job.build)}}}});
    }
    return manifest;
}

std::vector<std::string> JobTemplate::secrets() const {
    std::vector<std::string> values;
    for (const char* list : {"/containers", "/initContainers"}) {
        for (const Json& container : listAt(job_, podSpec + list)) {
            for (const Json& variable : listAt(container, "/env")) {
                if (looksSecret(textAt(variable, "/name"), textAt(variable, "/value"))) {
                    values.push_back(textAt(variable, "/value"));
                }
            }
        }
    }
    return values;
}

std::string JobTemplate::locate(const std::string& refusal) const {
    static const QRegularExpression field(R"(\b(spec|metadata)(\.\w+|\[\d+\])+)");
    QString path = field.match(QString::fromStdString(refusal)).captured();
    if (!file_ || path.isEmpty()) {
        return refusal;
    }
    return file_->complain('/' + path.remove(']').replace('[', '/').replace('.', '/').toStdString(), refusal)
        .value()
        .message;
}

} // namespace headgate::kubernetes
