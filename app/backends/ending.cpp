#include "app/backends/ending.h"

#include <QFile>
#include <QTimer>

#include <mutex>

namespace headgate {

namespace {

/// Sends a report once it is complete, and its log is stored or has been waited for long enough.
class PendingEnd {
public:
    explicit PendingEnd(Sink sink) : sink_(std::move(sink)) {}

    void complete(Report end) {
        const std::scoped_lock lock(mutex_);
        end_ = std::move(end);
        sendIfDue();
    }

    void stopWaiting() {
        const std::scoped_lock lock(mutex_);
        waiting_ = false;
        sendIfDue();
    }

private:
    void sendIfDue() {
        if (end_ && !waiting_) {
            sink_(*std::exchange(end_, std::nullopt));
        }
    }

    Sink sink_;
    std::mutex mutex_;
    std::optional<Report> end_;
    bool waiting_ = true;
};

/// Returns nothing if the file has gone, as it does once the log is stored.
std::optional<std::string> endOfLog(const std::filesystem::path& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) && file.seek(std::max<qint64>(0, file.size() - mostLogBytes))
               ? std::optional(file.read(mostLogBytes).toStdString())
               : std::nullopt;
}

} // namespace

void reportEndAfterLog(LogSink& logs, const Build& build, const std::filesystem::path& file, Report end,
                       Sink sink, std::function<void()> stored) {
    constexpr Duration patience = 500ms;
    const auto pending = std::make_shared<PendingEnd>(std::move(sink));
    if (end.toldByLog) {
        logs.explain(build, std::move(end), endOfLog(file),
                     [pending](Report explained) { pending->complete(std::move(explained)); });
    } else {
        pending->complete(std::move(end));
    }
    logs.finish(LogId::of(build), file, [pending, stored = std::move(stored)] {
        if (stored) {
            stored();
        }
        pending->stopWaiting();
    });
    QTimer::singleShot(patience, [pending] { pending->stopWaiting(); });
}

} // namespace headgate
