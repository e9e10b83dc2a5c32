#include "app/host/installation.h"

#include "app/files/config_file.h"
#include "app/host/demo.h"

#include <QByteArray>

namespace headgate {

Result<Installation> Installation::open(const Home& home) {
    if (home.isDemo) {
        HEADGATE_TRY(writeDemoFiles(home));
    }
    const auto config = readConfig(home.configFile());
    HEADGATE_TRY(config);
    const std::string url = home.isDemo ? "" : qgetenv("HEADGATE_DATABASE_URL").trimmed().toStdString();
    return Installation{home, *config,
                        url.empty() ? Database::embedded(home.cluster()) : Database::shared(url)};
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
