#include "app/backends/command/command_driver.h"
#include "app/backends/command/planning.h"
#include "app/backends/command/sandbox.h"
#include "models/core/base/text.h"

namespace headgate {

namespace {

Result<std::string> checkCommandBackend(const Contact& contact) {
    const auto program = checkTools(contact.home, contact.config);
    const Result<> ready = !program                      ? fail(program.error())
                           : isSandboxed(contact.config) ? trySandbox(contact.home, contact.config)
                                                         : Result<>();
    if (!ready) {
        return fail(Fault::Invalid, "{}.", capitalised(ready.error().message));
    }
    return fmt::format("{} can be run{}.", *program, isSandboxed(contact.config) ? ", in a sandbox" : "");
}

} // namespace

BackendKind commandKind() {
    using enum ConfigKey::Type;
    return {
        .form =
            {"command",
             "A command on this machine",
             {{.name = "run", .type = Command, .label = "Command", .example = "./build.sh", .required = true},
              {"checkout", Flag, "Run it in a checkout of the site's repository"},
              {.name = "sandbox", .type = Switch, .label = "Confine it in a sandbox", .needs = "checkout"},
              {.name = "network", .type = Switch, .label = "Let it use the network", .needs = "checkout"},
              {.name = "pass_env",
               .type = Words,
               .label = "Pass on variables",
               .example = "HTTPS_PROXY",
               .needs = "checkout"},
              {.name = "sandbox_paths",
               .type = Words,
               .label = "Also show it",
               .example = "/srv/tools",
               .needs = "checkout"},
              {.name = "submodules",
               .type = Words,
               .label = "Allow submodules",
               .example = "agency/*",
               .needs = "checkout"},
              {"publish", Command, "Then publish with", "./publish.sh"},
              {"publish_to", Text, "Or publish to", "/srv/www/{site}/{branch}"},
              {"output", Text, "The folder it makes", "public"},
              {"keep", Number, "Deploys to keep", "3 with a folder to publish to, or else none"},
              {.name = "keep_mib", .type = Number, .label = "Within, in MiB", .example = "10240"},
              {"teardown", Command, "Tear down with", "./teardown.sh"},
              {"directory", Folder, "Run in"}}},
        .makeDriver = [](const DriverParts& parts) -> std::unique_ptr<Driver> {
            return std::make_unique<CommandDriver>(parts);
        },
        .check = checkCommandBackend,
        .checkIsLocal = true,
        .validate = validateCommand};
}

} // namespace headgate
