#pragma once

#include "models/ports/logs.h"

#include <map>

namespace headgate {

/// The logs of one database whose builds have ended before they were stored whole. Each is a link to its
/// file, in a folder, so that it is not forgotten when the process ends. A folder that cannot be written to
/// is passed over: the log is then only stored if this process lasts.
class UnsentLogs {
public:
    explicit UnsentLogs(std::filesystem::path folder = {}) : folder_(std::move(folder)) {}

    void add(LogId log, const std::filesystem::path& file) const;
    void remove(LogId log) const;
    [[nodiscard]] std::map<LogId, std::filesystem::path> all() const;

private:
    [[nodiscard]] std::filesystem::path linkOf(LogId log) const;

    std::filesystem::path folder_;
};

} // namespace headgate
