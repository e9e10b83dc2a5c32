#include "app/service/installation.h"

#include "app/config/config_file.h"
#include "app/os/environment.h"
#include "app/service/demo.h"
#include "models/core/base/text.h"

#include <QByteArray>

namespace headgate {

Result<Installation> Installation::open(const Home& home) {
    if (home.isDemo) {
        HEADGATE_TRY(writeDemoFiles(home));
    }
    const auto config = readConfig(home.configFile());
    const auto url = home.isDemo ? std::nullopt : variableNamed("HEADGATE_DATABASE_URL");
    HEADGATE_TRY(url);
    return Installation{home, config.value_or(Config{}),
                        *url ? Database::shared(std::string(trimmed(**url)), {}, home.lastSeen())
                             : Database::embedded(home.cluster()),
                        config ? std::nullopt : std::optional(config.error())};
}

std::string Installation::label() const {
    if (home.isDemo) {
        return "demo";
    }
    if (!config.environment.empty()) {
        return config.environment;
    }
    return database.isEmbedded() ? "local" : "shared";
}

} // namespace headgate
