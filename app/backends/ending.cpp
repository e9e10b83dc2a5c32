#include "app/backends/ending.h"

#include <QTimer>

#include <atomic>

namespace headgate {

void reportEndAfterLog(LogSink& logs, const Build& build, const std::filesystem::path& file, Report end,
                       Sink sink, std::function<void()> stored) {
    constexpr Duration patience = 500ms;
    const auto reportOnce = [sink = std::move(sink), end = std::move(end),
                             sent = std::make_shared<std::atomic<bool>>()] {
        if (!sent->exchange(true)) {
            sink(end);
        }
    };
    logs.finish(LogId::of(build), file, [reportOnce, stored = std::move(stored)] {
        if (stored) {
            stored();
        }
        reportOnce();
    });
    QTimer::singleShot(patience, reportOnce);
}

} // namespace headgate
