#include "app/backends/command/command_driver.h"
#include "app/backends/kinds.h"
#include "models/core/base/text.h"

namespace headgate {

BackendKind commandKind() {
    using enum ConfigKey::Type;
    return {
        .form =
            {"command",
             "A command on this machine",
             {{.name = "run", .type = Command, .label = "Command", .example = "./build.sh", .required = true},
              {"publish", Command, "Then publish with", "./publish.sh"},
              {"directory", Folder, "Run in"}}},
        .makeDriver = [](const DriverParts& parts) -> std::unique_ptr<Driver> {
            return std::make_unique<CommandDriver>(parts.home, parts.node, parts.secretVariables, parts.logs,
                                                   parts.sink);
        },
        .check = [](const Contact& contact) -> Result<std::string> {
            const auto program = findProgram(contact.home, contact.config);
            if (!program) {
                return fail(Fault::Invalid, "{}.", capitalised(program.error().message));
            }
            return fmt::format("{} can be run.", program->string());
        },
        .checkIsLocal = true};
}

} // namespace headgate
