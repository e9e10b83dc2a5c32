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
        if (const auto sound = kind.validate ? kind.validate(backend) : Result<>(); !sound) {
            return fail(Fault::Invalid, "The back end cannot be used: {}.", sound.error().message);
        }
        HEADGATE_TRY(kind.check({.home = home, .config = backend}));
    }
    return {};
}

Result<> saveBackend(const Home& home, const ServiceConfig& backend) {
    HEADGATE_TRY(checkBackendName(backend.name));
    HEADGATE_TRY(checkLocally(home, backend));
    return editConfig(home.configFile(), [&](Config& config) { putByName(config.backends, backend); });
}

Result<ServiceConfig> backendForCommand(const Home& home, const CommandSetup& setup, std::string_view site) {
    const auto words = splitCommand(setup.run);
    HEADGATE_TRY(words);
    const auto config = readConfig(home.configFile());
    HEADGATE_TRY(config);
    const auto publish = setup.publish.empty() ? std::vector<std::string>() : splitCommand(setup.publish);
    HEADGATE_TRY(publish);

    ServiceConfig backend{.kind = "command", .values = {{"run", *words}}};
    backend.set("publish", *publish);
    backend.set("output", setup.output);
    if (setup.publishTo.empty()) {
        backend.set("directory", setup.folder);
    } else {
        // A plain folder gets a place for each site and branch.
        const std::filesystem::path folder = std::filesystem::path(setup.folder) / setup.publishTo;
        backend.set("checkout", true);
        backend.set(
            "publish_to",
            (setup.publishTo.find('{') == std::string::npos ? folder / "{site}/{branch}" : folder).string());
    }
    HEADGATE_TRY(checkLocally(home, backend));
    for (const ServiceConfig& existing : config->backends) {
        if (existing.kind == backend.kind && existing.flag("checkout") == backend.flag("checkout") &&
            existing.words("publish") == *publish &&
            existing.text("publish_to") == backend.text("publish_to") &&
            std::ranges::all_of(backend.values, [&](const auto& each) {
                return existing.values.contains(each.first) && existing.values.at(each.first) == each.second;
            })) {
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
