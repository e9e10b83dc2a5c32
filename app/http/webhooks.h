#pragma once

#include "app/http/message.h"
#include "models/core/commands/commands.h"

namespace headgate::http {

enum class Forge { GitHub, GitLab, Gitea };

constexpr auto enumNames(Forge) {
    return spelled("github", "gitlab", "gitea");
}

/// The header in which a forge proves that it knows the secret.
std::string proofHeaderOf(Forge forge);

/// Checks the proof, and only then reads the body. A false proof is Forbidden.
Result<Push> readWebhook(Forge forge, const Request& request, const std::string& secret);

/// Reads what the Pages builder posts to its status callback. The report has no attempt yet.
Result<Report> readStatusCallback(BuildId build, const Request& request);

} // namespace headgate::http
