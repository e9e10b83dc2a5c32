#include "app/host/checks.h"

#include "app/backends/command/command_driver.h"
#include "app/backends/lagoon/lagoon_client.h"
#include "app/store/migrate.h"
#include "app/store/postgres_store.h"
#include "app/system/signing.h"

namespace headgate {

namespace {

constexpr Duration patience = 10s;

Result<std::string> checkBuilder(const SecretReader& secrets, const BackendConfig& backend,
                                 const std::string& token) {
    BearerClient client(secrets);
    client.configure(backend);
    client.useToken(token);
    const auto reply = waitFor<WebReply>(
        [&](auto done) { client.send({.verb = "OPTIONS", .url = backend.url, .patience = patience}, done); });
    // A builder need not know OPTIONS. Any answer but these shows that it is there.
    if (reply.status == 0 || reply.status == 401 || reply.status == 403 ||
        (reply.status >= 502 && reply.status <= 504)) {
        return fail(Fault::Unavailable,
                    "The builder at {} cannot be used: {}. Check its address and its token.", backend.url,
                    reply.words());
    }
    return fmt::format("The builder at {} answers.", backend.url);
}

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

Result<std::string> checkBackend(const Home& home, const SecretReader& secrets, const BackendConfig& backend,
                                 const std::string& token) {
    if (backend.kind == BackendKind::Command) {
        const auto program = findProgram(home, backend);
        if (!program) {
            return fail(Fault::Invalid, "{}.", capitalised(program.error().message));
        }
        return fmt::format("{} can be run.", program->string());
    }
    if (backend.kind == BackendKind::Http) {
        return checkBuilder(secrets, backend, token);
    }
    lagoon::Client client(secrets, patience);
    client.configure(backend);
    client.useToken(token);
    const auto live = client.ask(lagoon::live);
    HEADGATE_TRY(live);
    return fmt::format("Lagoon answers, and has {} under way.{}",
                       counted(static_cast<std::size_t>(live->toArray().size()), "deployment"),
                       backend.watchOnly ? " Headgate only watches it." : "");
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

Result<Import> readLagoon(const Config& config, const SecretReader& secrets, const std::string& backend,
                          const std::string& app) {
    const BackendConfig* found = config.backend(backend);
    if (!found || found->kind != BackendKind::Lagoon) {
        return fail(Fault::NotFound, "headgate.toml has no Lagoon back end named {}.", quote(backend));
    }
    lagoon::Client client(secrets, 2min);
    client.configure(*found);
    const auto projects = client.ask(lagoon::projects);
    HEADGATE_TRY(projects);
    if (projects->toArray().empty()) {
        return fail(Fault::NotFound, "That Lagoon shows no project to this token.");
    }
    return lagoon::importOf(projects->toArray(), backend, app);
}

} // namespace headgate
