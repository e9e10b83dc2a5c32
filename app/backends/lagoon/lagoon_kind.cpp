#include "app/backends/kinds.h"
#include "app/backends/lagoon/lagoon_driver.h"
#include "models/core/base/text.h"

namespace headgate {

namespace {

Result<JsonValue> askLagoon(const Contact& contact, const char* operation, Duration patience) {
    lagoon::Client client(contact.secrets, patience);
    client.configure(contact.config);
    client.useToken(contact.token);
    return client.ask(operation);
}

Result<std::string> checkLagoon(const Contact& contact) {
    const auto live = askLagoon(contact, lagoon::live, 10s);
    HEADGATE_TRY(live);
    return fmt::format("Lagoon answers, and has {} under way.{}", counted(live->items().size(), "deployment"),
                       contact.config.flag("watch_only") ? " Headgate only watches it." : "");
}

Result<Import> readLagoonProjects(const Contact& contact, const std::string& app) {
    const auto projects = askLagoon(contact, lagoon::projects, 2min);
    HEADGATE_TRY(projects);
    if (!projects->at(0).exists()) {
        return fail(Fault::NotFound, "That Lagoon shows no project to this token.");
    }
    return lagoon::importOf(*projects, contact.config.name, app);
}

} // namespace

BackendKind lagoonKind() {
    using enum ConfigKey::Type;
    return {.form = {"lagoon",
                     "Lagoon",
                     {{.name = "url",
                       .type = Url,
                       .label = "Address",
                       .example = "https://api.example.org/graphql",
                       .required = true},
                      {.name = "token",
                       .type = Secret,
                       .label = "Token",
                       .example = "ssh -p 32222 lagoon@ssh.example.org token",
                       .required = true},
                      {.name = "watch_only",
                       .type = Flag,
                       .label = "Only watch its deployments, and change nothing there",
                       .onAtFirst = true},
                      {.name = "git_url",
                       .label = "Pools: git address",
                       .example = "git@example.org:apps/{app}.git",
                       .hiddenBy = "watch_only"},
                      {.name = "kubernetes",
                       .type = Number,
                       .label = "Pools: deploy target",
                       .example = "Its number in Lagoon",
                       .hiddenBy = "watch_only"},
                      {.name = "deploy_key_file",
                       .label = "Pools: deploy key",
                       .example = "The private key's file",
                       .hiddenBy = "watch_only"},
                      {.name = "organization",
                       .type = Number,
                       .label = "Pools: organization",
                       .example = "Its number in Lagoon",
                       .hiddenBy = "watch_only"},
                      {.name = "group", .label = "Pools: group", .hiddenBy = "watch_only"},
                      {.name = "variables",
                       .type = Words,
                       .label = "Pools: variables",
                       .example = "APP={app}",
                       .hiddenBy = "watch_only"}}},
            .makeDriver = [](const DriverParts& parts) -> std::unique_ptr<Driver> {
                return std::make_unique<LagoonDriver>(parts.secrets, parts.timings, parts.permit, parts.logs,
                                                      parts.sink);
            },
            .check = checkLagoon,
            .readProjects = readLagoonProjects};
}

} // namespace headgate
