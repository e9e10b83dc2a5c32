#include "app/service/connection_tests.h"

#include "app/backends/kinds.h"
#include "app/net/client/web_client.h"
#include "app/secrets/reading/signing.h"
#include "app/store/migrate.h"
#include "app/store/postgres_store.h"
#include "models/core/base/text.h"
#include "models/ports/keychain.h"

namespace headgate {

namespace {

constexpr Duration patience = 10s;

Result<std::string> addressOf(const Config& config) {
    if (config.address().empty()) {
        return fail(Fault::NotFound, "The HTTP server is off. Give it an address to listen on.");
    }
    return config.address();
}

tl::unexpected<Error> unanswered(const std::string& address, const WebReply& reply) {
    return fail(Fault::Unavailable, "{} did not answer as it should: {}{}", address, reply.words(),
                reply.status == 0 ? ". Is headgate serve, or a console that schedules, running?" : "");
}

} // namespace

Result<std::string> checkBackend(const Home& home, const SecretReader& secrets, const ServiceConfig& backend,
                                 const std::string& token) {
    return backendKindNamed(backend.kind)->check({home, secrets, backend, token});
}

Result<std::string> checkDatabase(const Database& database) {
    try {
        const Identity identity = PostgresStore(database).identity();
        return fmt::format("Connected to the {} database as {} ({}); its schema is version {}.",
                           database.isEmbedded() ? "embedded" : "shared", identity.user,
                           identity.canOperate ? "operator" : "viewer", schemaVersion());
    } catch (const StoreError& error) {
        return fail({Fault::Unavailable, error.what()});
    }
}

Result<std::string> checkWebhooks(const Config& config, const SecretReader& secrets) {
    const auto address = addressOf(config);
    HEADGATE_TRY(address);
    const auto secret = secrets.read(config.webhookSecret, webhookKey);
    HEADGATE_TRY(secret);
    const std::string body = "{}";
    const WebReply reply =
        sendAndWait({.url = *address + "/v1/webhooks/github",
                     .headers = {{"X-GitHub-Event", "ping"},
                                 {"X-Hub-Signature-256", "sha256=" + signatureOf(body, *secret)}},
                     .body = QByteArray::fromStdString(body),
                     .patience = patience});
    if (!reply.ok()) {
        return unanswered(*address, reply);
    }
    return fmt::format("{} took a ping that was signed with the secret.", *address);
}

Result<std::string> checkToken(const Config& config, const std::string& token) {
    const auto address = addressOf(config);
    HEADGATE_TRY(address);
    // Every role may ask for a build, and there is never one numbered 0.
    const WebReply reply = sendAndWait({.verb = "GET",
                                        .url = *address + "/v1/builds/0",
                                        .headers = {{"Authorization", "Bearer " + token}},
                                        .patience = patience});
    if (reply.status != 404 || !reply.body.contains("#0")) {
        return unanswered(*address, reply);
    }
    return fmt::format("{} accepts the token.", *address);
}

Result<Import> readProjects(const Home& home, const Config& config, const SecretReader& secrets,
                            const std::string& backend, const std::string& app) {
    const ServiceConfig* found = config.backend(backend);
    if (!found || !backendKindNamed(found->kind)->readProjects) {
        return fail(Fault::NotFound, "headgate.toml has no Lagoon back end named {}.", quote(backend));
    }
    return backendKindNamed(found->kind)->readProjects({home, secrets, *found}, app);
}

} // namespace headgate
