#include "app/http/webhooks.h"

#include "app/http/fields.h"
#include "app/masking/masker.h"
#include "app/system/signing.h"
#include "models/core/base/text.h"

namespace headgate::http {

namespace {

struct Dialect {
    const char* event;
    const char* proof;
    const char* delivery; ///< The same on a redelivery.
};

constexpr std::array<Dialect, 3> dialects{{{"x-github-event", "x-hub-signature-256", "x-github-delivery"},
                                           {"x-gitlab-event", "x-gitlab-token", "idempotency-key"},
                                           {"x-gitea-event", "x-gitea-signature", "x-gitea-delivery"}}};

/// GitHub and Gitea may send a form with one field. They sign the form, not the field.
Result<QJsonObject> payloadOf(const Request& request) {
    constexpr std::string_view form = "payload=";
    if (!request.body.starts_with(form)) {
        return parseObject(request.body);
    }
    const QByteArray json = QByteArray::fromPercentEncoding(
        QByteArray::fromStdString(request.body).sliced(form.size()).replace('+', ' '));
    return parseObject({json.constData(), static_cast<std::size_t>(json.size())});
}

/// A commit of all zeros stands for none.
std::string commitOf(const QJsonValue& value) {
    const std::string hash = value.toString().toStdString();
    return hash.find_first_not_of('0') == std::string::npos ? "" : hash;
}

} // namespace

std::string proofHeaderOf(Forge forge) {
    return dialects.at(static_cast<std::size_t>(forge)).proof;
}

Result<Push> readWebhook(Forge forge, const Request& request, const std::string& secret) {
    const Dialect& dialect = dialects.at(static_cast<std::size_t>(forge));
    const std::string expected = forge == Forge::GitLab ? secret
                                                        : (forge == Forge::GitHub ? "sha256=" : "") +
                                                              signatureOf(request.body, secret);
    if (!sameSecret(request.header(dialect.proof), expected)) {
        return fail(Fault::Forbidden, "{} does not match. Give the forge and Headgate the same secret.",
                    dialect.proof);
    }
    const auto payload = payloadOf(request);
    HEADGATE_TRY(payload);
    const QJsonObject& json = *payload;
    const std::string event = request.header(dialect.event);
    const std::string ref = json["ref"].toString().toStdString();
    constexpr std::string_view heads = "refs/heads/";

    Push push{.forge = std::string(nameOf(forge)),
              .key = plainLine(request.header(dialect.delivery), 255),
              .repository = (forge == Forge::GitLab ? json["project"]["path_with_namespace"]
                                                    : json["repository"]["full_name"])
                                .toString()
                                .toStdString()};
    if (event.empty()) {
        return fail(Fault::Invalid, "There is no {} header. Is this the address for your forge?",
                    dialect.event);
    }
    if (event == "delete" && json["ref_type"] == "branch") {
        push.branch = ref.substr(ref.starts_with(heads) ? heads.size() : 0);
    } else if (ref.starts_with("refs/tags/") || json["ref_type"] == "tag") {
        push.ignoreBecause = "A tag starts nothing.";
    } else if (event != "push" && event != "Push Hook") {
        push.ignoreBecause = fmt::format("A {} event starts nothing.", quote(event));
    } else if (ref.empty() || push.repository.empty() || json["after"].toString().isEmpty()) {
        return fail(Fault::Invalid, "A push must name its repository, its ref and the commit after it.");
    } else if (!ref.starts_with(heads)) {
        push.ignoreBecause = fmt::format("{} is not a branch.", quote(ref));
    } else {
        push.branch = ref.substr(heads.size());
        push.before = commitOf(json["before"]);
        push.after = commitOf(json["after"]);
    }
    return push;
}

Result<Report> readStatusCallback(BuildId build, const Request& request) {
    static const std::map<QString, Report::Kind> kinds{{"processing", Report::Kind::Processing},
                                                       {"success", Report::Kind::Succeeded},
                                                       {"error", Report::Kind::Failed}};
    const auto body = parseObject(request.body);
    HEADGATE_TRY(body);
    const auto kind = kinds.find(body->value("status").toString());
    if (kind == kinds.end()) {
        return fail(Fault::Invalid, "\"status\" must be processing, success or error.");
    }
    const std::string message =
        QByteArray::fromBase64(body->value("message").toString().toLatin1()).toStdString();
    return Report{.build = build,
                  .kind = kind->second,
                  .message = plainLine(withoutSecrets(message)),
                  .commit = body->value("commit_sha").toString().toStdString()};
}

} // namespace headgate::http
