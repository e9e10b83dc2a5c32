#pragma once

#include "models/ports/builders.h"
#include "models/ports/logs.h"

namespace headgate {

/// Reports a build's end once its log is stored, so that whoever sees the end can read all of it. A slow log
/// holds the build's slot for half a second at most, and follows later. `stored` is called once it is whole
/// in the database. The wait is timed on this thread, and ends unreported if the thread does.
void reportEndAfterLog(LogSink& logs, const Build& build, const std::filesystem::path& file, Report end,
                       Sink sink, std::function<void()> stored = {});

} // namespace headgate
