#include "app/http/webhooks.h"

#include "app/http/fields.h"
#include "app/masking/masker.h"
#include "app/system/signing.h"
#include "models/core/base/text.h"

#include <QUrlQuery>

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

/// GitHub and Gitea may send the JSON as the one field of a form. None if the body is not such a form.
std::optional<std::string> fieldOfForm(Forge forge, const Request& request) {
    if (forge == Forge::GitLab ||
        !foldCase(request.header("content-type")).starts_with("application/x-www-form-urlencoded")) {
        return std::nullopt;
    }
    return QUrlQuery(QString::fromStdString(request.body).replace('+', ' '))
        .queryItemValue("payload", QUrl::FullyDecoded)
        .toStdString();
}

/// A commit of all zeros stands for none.
std::string commitOf(const JsonValue& value) {
    const std::string hash = value.text();
    return hash.find_first_not_of('0') == std::string::npos ? "" : hash;
}

} // namespace

std::string proofHeaderOf(Forge forge) {
    return dialects.at(static_cast<std::size_t>(forge)).proof;
}

Result<Push> readWebhook(Forge forge, const Request& request, const std::string& secret) {
    const Dialect& dialect = dialects.at(static_cast<std::size_t>(forge));
    const auto field = fieldOfForm(forge, request);
    const std::string& json = field ? *field : request.body;
    // Of a form, GitHub signs the whole, and Gitea the JSON within.
    const std::string expected = forge == Forge::GitLab   ? secret
                                 : forge == Forge::GitHub ? "sha256=" + signatureOf(request.body, secret)
                                                          : signatureOf(json, secret);
    if (!sameSecret(request.header(dialect.proof), expected)) {
        return fail(Fault::Forbidden, "{} does not match. Give the forge and Headgate the same secret.",
                    dialect.proof);
    }
    if (field && field->empty()) {
        return fail(Fault::Invalid, "The Content-Type says that this is a form, but it has no field named "
                                    "payload. Send JSON as application/json.");
    }
    const auto payload = parseObject(json);
    HEADGATE_TRY(payload);
    const JsonValue& body = *payload;
    const std::string event = request.header(dialect.event);
    const std::string ref = body["ref"].text();
    constexpr std::string_view heads = "refs/heads/";

    Push push{.forge = std::string(nameOf(forge)),
              .key = plainLine(request.header(dialect.delivery), 255),
              .repository = (forge == Forge::GitLab ? body["project"]["path_with_namespace"]
                                                    : body["repository"]["full_name"])
                                .text()};
    if (event.empty()) {
        return fail(Fault::Invalid, "There is no {} header. Is this the address for your forge?",
                    dialect.event);
    }
    if (event == "delete" && body["ref_type"].text() == "branch") {
        push.branch = ref.substr(ref.starts_with(heads) ? heads.size() : 0);
    } else if (ref.starts_with("refs/tags/") || body["ref_type"].text() == "tag") {
        push.ignoreBecause = "A tag starts nothing.";
    } else if (event != "push" && event != "Push Hook") {
        push.ignoreBecause = fmt::format("A {} event starts nothing.", quote(event));
    } else if (ref.empty() || push.repository.empty() || body["after"].text().empty()) {
        return fail(Fault::Invalid, "A push must name its repository, its ref and the commit after it.");
    } else if (!ref.starts_with(heads)) {
        push.ignoreBecause = fmt::format("{} is not a branch.", quote(ref));
    } else {
        push.branch = ref.substr(heads.size());
        push.before = commitOf(body["before"]);
        push.after = commitOf(body["after"]);
    }
    return push;
}

Result<Report> readStatusCallback(BuildId build, const Request& request) {
    static const std::map<std::string, Report::Kind> kinds{{"processing", Report::Kind::Processing},
                                                           {"success", Report::Kind::Succeeded},
                                                           {"error", Report::Kind::Failed}};
    const auto body = parseObject(request.body);
    HEADGATE_TRY(body);
    const auto kind = kinds.find((*body)["status"].text());
    if (kind == kinds.end()) {
        return fail(Fault::Invalid, "\"status\" must be processing, success or error.");
    }
    const std::string message =
        QByteArray::fromBase64(QByteArray::fromStdString((*body)["message"].text())).toStdString();
    return Report{.build = build,
                  .kind = kind->second,
                  .message = plainLine(withoutSecrets(message)),
                  .commit = (*body)["commit_sha"].text()};
}

} // namespace headgate::http
