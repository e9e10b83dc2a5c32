#include "app/backends/kubernetes/kubeconfig.h"

#include "app/backends/kubernetes/yaml_file.h"
#include "app/os/text_file.h"
#include "app/secrets/masking/masker.h"
#include "app/secrets/reading/secret_reader.h"
#include "models/core/base/text.h"

#include <QDir>
#include <QSslKey>
#include <QUrl>

namespace headgate::kubernetes {

namespace {

/// One entry of a kubeconfig's clusters, users or contexts.
struct Entry {
    const YamlFile* file = nullptr;
    std::string pointer;

    [[nodiscard]] const Json& json(const std::string& key) const {
        return at(file->json(), pointer + '/' + key);
    }

    [[nodiscard]] std::string text(const std::string& key) const {
        return textAt(file->json(), pointer + '/' + key);
    }

    [[nodiscard]] tl::unexpected<Error> complain(const std::string& key, std::string_view what) const {
        return file->complain(pointer + '/' + key, what);
    }

    /// What KEY-data holds, or the file that KEY names; empty if neither is given.
    [[nodiscard]] Result<std::string> content(const std::string& key) const {
        if (!text(key + "-data").empty()) {
            return QByteArray::fromBase64(QByteArray::fromStdString(text(key + "-data"))).toStdString();
        }
        const auto read =
            text(key).empty() ? std::string() : readTextFile(file->path().parent_path() / text(key), 4);
        return read ? read : complain(key, read.error().message.substr(0, read.error().message.size() - 1));
    }
};

/// Of several files, the first that has it.
std::optional<Entry> entryNamed(const std::vector<YamlFile>& files, const std::string& kind,
                                const std::string& name) {
    for (const YamlFile& file : files) {
        for (std::size_t index = 0; const Json& entry : listAt(file.json(), '/' + kind + 's')) {
            if (textAt(entry, "/name") == name) {
                return Entry{&file, fmt::format("/{0}s/{1}/{0}", kind, index)};
            }
            ++index;
        }
    }
    return std::nullopt;
}

bool trust(Access& access, const std::string& authorities) {
    const auto certificates = QSslCertificate::fromData(QByteArray::fromStdString(authorities));
    if (!certificates.isEmpty()) {
        access.tls.setCaCertificates(certificates);
    }
    return authorities.empty() || !certificates.isEmpty();
}

bool identify(Access& access, const std::string& certificate, const std::string& key) {
    if (certificate.empty() && key.empty()) {
        return true;
    }
    const QSslKey rsa(QByteArray::fromStdString(key), QSsl::Rsa);
    access.tls.setPrivateKey(rsa.isNull() ? QSslKey(QByteArray::fromStdString(key), QSsl::Ec) : rsa);
    access.tls.setLocalCertificateChain(QSslCertificate::fromData(QByteArray::fromStdString(certificate)));
    return !access.tls.privateKey().isNull() && !access.tls.localCertificateChain().isEmpty();
}

Result<> askPlugin(Access& access, const Entry& user, const std::string& authorities) {
    const std::string program = user.text("exec/command");
    std::vector<std::string> command{program.find('/') == std::string::npos
                                         ? program
                                         : (user.file->path().parent_path() / program).string()};
    for (const Json& word : listAt(user.json("exec"), "/args")) {
        command.push_back(word.is_string() ? word.get<std::string>() : dump(word));
    }
    Json request{{"apiVersion", user.text("exec/apiVersion")},
                 {"kind", "ExecCredential"},
                 {"spec", {{"interactive", false}}}};
    if (user.json("exec/provideClusterInfo") == true) {
        request["spec"]["cluster"] = {
            {"server", access.server},
            {"certificate-authority-data", QByteArray::fromStdString(authorities).toBase64().toStdString()}};
    }
    std::map<std::string, std::string> variables{{"KUBERNETES_EXEC_INFO", dump(request)}};
    for (const Json& variable : listAt(user.json("exec"), "/env")) {
        variables[textAt(variable, "/name")] = textAt(variable, "/value");
    }
    const auto output = outputOf(command, user.file->path().parent_path(), variables);
    if (!output) {
        return user.complain("exec", plainLine(withoutSecrets(output.error().message)));
    }
    const Json status = at(Json::parse(*output, nullptr, false), "/status");
    access.token = textAt(status, "/token");
    if (!identify(access, textAt(status, "/clientCertificateData"), textAt(status, "/clientKeyData")) ||
        (access.token.empty() && !status.contains("clientKeyData"))) {
        return user.complain("exec", "the plugin printed no ExecCredential with a token or a certificate");
    }
    const auto expiry =
        QDateTime::fromString(QString::fromStdString(textAt(status, "/expirationTimestamp")), Qt::ISODate);
    access.renewAt.setRemainingTime(std::clamp<Duration>(
        expiry.isValid() ? Duration(QDateTime::currentDateTimeUtc().msecsTo(expiry)) - 30s : 1h, 1s, 1h));
    return {};
}

Result<> readUser(Access& access, const Entry& user, const std::string& authorities) {
    for (const char* key : {"auth-provider", "username", "as"}) {
        if (!user.json(key).is_null()) {
            return user.complain(
                key,
                fmt::format("{} is not supported. Use a token, a client certificate or an exec plugin", key));
        }
    }
    const auto token = user.content("tokenFile");
    const auto certificate = user.content("client-certificate");
    const auto key = user.content("client-key");
    for (const auto* part : {&token, &certificate, &key}) {
        HEADGATE_TRY(*part);
    }
    access.token = token->empty() ? user.text("token") : std::string(trimmed(*token));
    if (!identify(access, *certificate, *key)) {
        return user.complain("client-certificate",
                             "the client's certificate and key must both be given, as PEM");
    }
    return user.json("exec").is_null() ? Result<>() : askPlugin(access, user, authorities);
}

Result<> readKubeconfig(Access& access, const std::vector<YamlFile>& files, std::string contextName) {
    for (const YamlFile& file : files) {
        contextName = contextName.empty() ? textAt(file.json(), "/current-context") : contextName;
    }
    const auto context = entryNamed(files, "context", contextName);
    if (!context) {
        return files.front().complain("/current-context",
                                      fmt::format("there is no context named {}", quote(contextName)));
    }
    const auto cluster = entryNamed(files, "cluster", context->text("cluster"));
    const auto user = entryNamed(files, "user", context->text("user"));
    if (!cluster || !user) {
        const char* missing = cluster ? "user" : "cluster";
        return context->complain(
            missing, fmt::format("there is no {} named {}", missing, quote(context->text(missing))));
    }
    access.server = cluster->text("server").substr(0, cluster->text("server").find_last_not_of('/') + 1);
    access.serverName = QString::fromStdString(cluster->text("tls-server-name"));
    access.space = context->text("namespace");
    if (const QUrl url(QString::fromStdString(access.server));
        url.scheme() != "https" || url.host().isEmpty() || !url.userInfo().isEmpty()) {
        return cluster->complain("server", "the server must be an https:// address");
    }
    if (cluster->json("insecure-skip-tls-verify") == true) {
        return cluster->complain("insecure-skip-tls-verify",
                                 "Headgate always verifies the server. Give certificate-authority instead");
    }
    if (!cluster->json("proxy-url").is_null()) {
        return cluster->complain("proxy-url", "proxy-url is not supported. Set https_proxy instead");
    }
    const auto authorities = cluster->content("certificate-authority");
    HEADGATE_TRY(authorities);
    if (!trust(access, *authorities)) {
        return cluster->complain("certificate-authority", "the certificate authority is not PEM");
    }
    return readUser(access, *user, *authorities);
}

Result<> readServiceAccount(Access& access) {
    const std::filesystem::path folder = "/var/run/secrets/kubernetes.io/serviceaccount";
    QUrl server("https://");
    server.setHost(qEnvironmentVariable("KUBERNETES_SERVICE_HOST"));
    server.setPort(qEnvironmentVariableIntValue("KUBERNETES_SERVICE_PORT"));
    if (server.host().isEmpty()) {
        return fail(Fault::NotFound,
                    "There is no kubeconfig, and this is no pod. Give the back end's kubeconfig.");
    }
    const auto token = readTextFile(folder / "token", 1);
    const auto authorities = readTextFile(folder / "ca.crt", 4);
    HEADGATE_TRY(token);
    HEADGATE_TRY(authorities);
    access.server = server.toString().toStdString();
    access.token = trimmed(*token);
    access.space = trimmed(readTextFile(folder / "namespace", 1).value_or(""));
    trust(access, *authorities);
    return {};
}

} // namespace

Result<Access> findAccess(const ServiceConfig& config, const std::filesystem::path& configFolder) {
    QStringList paths =
        qEnvironmentVariable("KUBECONFIG", QDir::homePath() + "/.kube/config").split(':', Qt::SkipEmptyParts);
    paths.removeIf([](const QString& path) { return !QFile::exists(path); });
    std::vector<YamlFile> files;
    for (const QString& path : config.text("kubeconfig").empty()
                                   ? paths
                                   : QStringList{(configFolder / config.text("kubeconfig")).c_str()}) {
        auto file = YamlFile::read(std::filesystem::absolute(path.toStdString()));
        HEADGATE_TRY(file);
        files.push_back(std::move(*file));
    }
    Access access{.tls = QSslConfiguration::defaultConfiguration(), .renewAt = QDeadlineTimer(1min)};
    HEADGATE_TRY(files.empty() ? readServiceAccount(access)
                               : readKubeconfig(access, files, config.text("context")));
    access.space = !config.text("namespace").empty() ? config.text("namespace")
                   : access.space.empty()            ? "default"
                                                     : access.space;
    if (access.space.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos) {
        return fail(Fault::Invalid, "{} is not the name of a namespace.", quote(access.space));
    }
    if (plainLine(access.token, 16'000) != access.token) {
        return fail(Fault::Invalid, "The cluster's token must be one line of text.");
    }
    rememberSecret(access.token, "cluster of " + config.name);
    return access;
}

} // namespace headgate::kubernetes
