#include "app/host/backend_setup.h"

#include "app/backends/command/command_driver.h"
#include "app/config/config_edit.h"
#include "app/config/config_file.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/support/command_line.h"

namespace headgate {
namespace {

Result<> checkRunnable(const Home& home, const BackendConfig& backend) {
    if (backend.kind != BackendKind::Command) {
        return {};
    }
    if (const auto program = findProgram(home, backend); !program) {
        return fail(Fault::Invalid, "{}.", capitalised(program.error().message));
    }
    return {};
}

} // namespace

Result<> saveBackend(const Home& home, const BackendConfig& backend) {
    HEADGATE_TRY(checkBackendName(backend.name));
    HEADGATE_TRY(checkRunnable(home, backend));
    return editConfig(home.configFile(), [&](Config& config) { putByName(config.backends, backend); });
}

Result<BackendConfig> backendForCommand(const Home& home, std::string_view commandLine, std::string_view site,
                                        const std::filesystem::path& workingFolder) {
    const auto words = splitCommand(commandLine);
    HEADGATE_TRY(words);
    const auto config = readConfig(home.configFile());
    HEADGATE_TRY(config);

    BackendConfig backend{.run = *words, .directory = workingFolder};
    HEADGATE_TRY(checkRunnable(home, backend));
    for (const BackendConfig& existing : config->backends) {
        if (existing.run == backend.run && existing.directory == backend.directory) {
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
