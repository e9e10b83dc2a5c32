#include "app/os/home.h"

#include "app/os/environment.h"

#include <QStandardPaths>
#include <QUuid>

namespace headgate {
namespace fs = std::filesystem;

Result<Home> Home::fromEnvironment() {
    const auto folder = variableNamed("HEADGATE_HOME");
    HEADGATE_TRY(folder);
    if (*folder) {
        return at(fs::absolute(**folder).lexically_normal());
    }
    const auto within = [](QStandardPaths::StandardLocation location) {
        return fs::path(QStandardPaths::writableLocation(location).toStdString()) / "headgate";
    };
    return Home{within(QStandardPaths::GenericConfigLocation), within(QStandardPaths::GenericDataLocation)};
}

fs::path Home::handOffFolderOf(const std::string& database, const Build& build) const {
    return logs() / database / fmt::format("{}.{}", handOffKey(build), build.attempt);
}

Result<std::string> Home::node() const {
    // As a link, it appears whole or not at all, and the first of several processes wins.
    std::error_code problem;
    fs::create_directories(dataFolder, problem);
    if (!problem) {
        fs::create_symlink(QUuid::createUuid().toString(QUuid::Id128).left(12).toStdString(),
                           dataFolder / "node", problem);
    }
    if (problem && problem != std::errc::file_exists) {
        return fail(Fault::Unavailable,
                    "Cannot write to {}: {}. Set HEADGATE_HOME to a folder that you may write to.",
                    dataFolder.string(), problem.message());
    }
    return fs::read_symlink(dataFolder / "node", problem).string();
}

} // namespace headgate
