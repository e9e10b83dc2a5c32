#include "app/service/unsent_logs.h"

#include <fmt/format.h>

#include <sstream>

namespace headgate {

std::filesystem::path UnsentLogs::linkOf(LogId log) const {
    return folder_ / fmt::format("{} {} {}", log.build.value, log.attempt, log.tag);
}

void UnsentLogs::add(LogId log, const std::filesystem::path& file) const {
    std::error_code ignored;
    std::filesystem::create_directories(folder_, ignored);
    std::filesystem::create_symlink(file, linkOf(log), ignored);
}

void UnsentLogs::remove(LogId log) const {
    std::error_code ignored;
    std::filesystem::remove(linkOf(log), ignored);
}

std::map<LogId, std::filesystem::path> UnsentLogs::all() const {
    std::map<LogId, std::filesystem::path> logs;
    std::error_code ignored;
    for (const auto& link : std::filesystem::directory_iterator(folder_, ignored)) {
        if (LogId log;
            std::istringstream(link.path().filename()) >> log.build.value >> log.attempt >> log.tag) {
            logs.emplace(log, std::filesystem::read_symlink(link, ignored));
        }
    }
    return logs;
}

} // namespace headgate
