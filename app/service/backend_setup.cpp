#include "app/service/backend_setup.h"

#include "app/backends/kinds.h"
#include "app/config/config_edit.h"
#include "app/config/config_file.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/support/command_line.h"

namespace headgate {
Result<> checkLocally(const Home& home, const ServiceConfig& backend) {
    if (const BackendKind& kind = *backendKindNamed(backend.kind); kind.checkIsLocal) {
        HEADGATE_TRY(kind.check({.home = home, .config = backend}));
    }
    return {};
}

Result<> saveBackend(const Home& home, const ServiceConfig& backend) {
    HEADGATE_TRY(checkBackendName(backend.name));
    HEADGATE_TRY(checkLocally(home, backend));
    return editConfig(home.configFile(), [&](Config& config) { putByName(config.backends, backend); });
}

Result<ServiceConfig> backendForCommand(const Home& home, std::string_view commandLine,
                                        std::string_view publishLine, std::string_view site,
                                        const std::filesystem::path& workingFolder) {
    const auto words = splitCommand(commandLine);
    HEADGATE_TRY(words);
    const auto config = readConfig(home.configFile());
    HEADGATE_TRY(config);

    ServiceConfig backend{.kind = "command",
                          .values = {{"run", *words}, {"directory", workingFolder.string()}}};
    const auto publish = publishLine.empty() ? std::vector<std::string>() : splitCommand(publishLine);
    HEADGATE_TRY(publish);
    backend.set("publish", *publish);
    HEADGATE_TRY(checkLocally(home, backend));
    for (const ServiceConfig& existing : config->backends) {
        if (existing.kind == backend.kind && existing.words("run") == *words &&
            existing.words("publish") == *publish && existing.text("directory") == workingFolder) {
            return existing;
        }
    }
    const std::string stem = config->backends.empty() ? "local" : slugOf(site, "local");
    backend.name = stem;
    for (int n = 2; config->backend(backend.name); ++n) {
        backend.name = fmt::format("{}-{}", stem, n);
    }
    return backend;
}

} // namespace headgate
