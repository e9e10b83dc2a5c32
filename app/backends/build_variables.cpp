#include "app/backends/build_variables.h"

#include "app/secrets/reading/signing.h"
#include "models/core/base/text.h"

#include <QRegularExpression>

namespace headgate {

std::map<std::string, std::string> variablesOf(const Job& job, const std::string& workFolder,
                                               const std::string& commitFile, const std::string& urlFile) {
    const PullRequest pull = job.pullRequest.value_or(PullRequest{});
    return {{"HEADGATE_BUILD_ID", std::to_string(job.build.id.value)},
            {"HEADGATE_SITE", job.site},
            {"HEADGATE_APP", job.app},
            {"HEADGATE_REPOSITORY", job.repository},
            {"HEADGATE_REPOSITORY_URL", job.repositoryUrl},
            {"HEADGATE_REF", job.ref},
            {"HEADGATE_ROOT", job.root},
            {"HEADGATE_PULL_REQUEST", job.pullRequest ? std::to_string(pull.number) : ""},
            {"HEADGATE_HEAD_BRANCH", pull.headBranch},
            {"HEADGATE_BASE_BRANCH", pull.baseBranch},
            {"HEADGATE_BRANCH", job.build.branch},
            {"HEADGATE_COMMIT", job.build.commit},
            {"HEADGATE_ACTION", std::string(nameOf(job.build.action))},
            {"HEADGATE_SOURCE", std::string(nameOf(job.build.source))},
            {"HEADGATE_COMMIT_FILE", commitFile},
            {"HEADGATE_URL_FILE", urlFile},
            {"HEADGATE_WORK_DIR", workFolder}};
}

std::string callbackOf(const Job& job, const std::string& address) {
    return fmt::format("{}/v0/build/{}/status/{}", address, job.build.id.value,
                       callbackToken(job.callbackKey, job.build.id, job.build.tag));
}

bool looksSecret(std::string_view name, std::string_view value) {
    static const QRegularExpression secret(
        "(token|secret|passw(or)?d|passphrase|credential|apikey|webhook|(^|_)(key|"
        "pass|auth|pat|dsn)(_|$)|_pwd(_|$))(?!.*(file|path|dir|sock)$)",
        QRegularExpression::CaseInsensitiveOption);
    return secret.match(QString::fromUtf8(name.data(), std::ssize(name))).hasMatch() &&
           foldCase(value) != "true" && foldCase(value) != "false";
}

QProcessEnvironment environmentWithout(std::set<std::string> secrets) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString& name : environment.keys()) {
        if (name.startsWith("HEADGATE_")) {
            environment.remove(name);
        }
    }
    secrets.insert(
        {"PGPASSWORD", "PGPASSFILE", "PGSERVICE", "PGSERVICEFILE", "PGSSLKEY", "CREDENTIALS_DIRECTORY"});
    for (const std::string& name : secrets) {
        environment.remove(QString::fromStdString(name));
    }
    return environment;
}

} // namespace headgate
