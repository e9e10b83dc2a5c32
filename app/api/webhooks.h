#pragma once

#include "app/net/server/message.h"
#include "models/core/commands/commands.h"

namespace headgate::http {

enum class WebhookKind { GitHub, GitLab, Gitea };

constexpr auto enumNames(WebhookKind) {
    return spelled("github", "gitlab", "gitea");
}

/// The header in which a forge proves that it knows the secret.
std::string proofHeaderOf(WebhookKind forge);

/// Checks the proof, and only then reads the body. A false proof is Forbidden.
Result<Push> readWebhook(WebhookKind forge, const Request& request, const std::string& secret);

/// Reads what the Pages builder posts to its status callback. The report has no attempt yet. `secrets` are
/// the build's own.
Result<Report> readStatusCallback(BuildId build, const Request& request,
                                  const std::vector<std::string>& secrets = {});

} // namespace headgate::http
