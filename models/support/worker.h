#pragma once

#include <QObject>
#include <QThreadPool>

#include <atomic>
#include <memory>

namespace headgate {

/// Stands for the newest of a series of background jobs. Starting another, or destroying this, drops the
/// older one's result, so an outdated answer never reaches the screen, nor a callback a dead widget.
class LatestJob {
public:
    enum class Stage { Running, Delivered, Dropped };
    using Ticket = std::shared_ptr<std::atomic<Stage>>;

    LatestJob() = default;

    ~LatestJob() { drop(); }

    LatestJob(const LatestJob&) = delete;
    LatestJob& operator=(const LatestJob&) = delete;

    Ticket next() {
        drop();
        return ticket_ = std::make_shared<std::atomic<Stage>>(Stage::Running);
    }

    void drop() {
        if (ticket_) {
            *ticket_ = Stage::Dropped;
        }
    }

    [[nodiscard]] bool busy() const { return ticket_ && *ticket_ == Stage::Running; }

private:
    Ticket ticket_;
};

/// One background thread. Jobs run in order, and their results arrive on the thread that made the worker.
class Worker {
public:
    Worker() {
        pool_.setMaxThreadCount(1);
        pool_.setExpiryTimeout(-1);
    }

    ~Worker() { stop(); }

    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    void post(std::function<void()> work) { pool_.start(std::move(work)); }

    template <class Work, class Done>
    void run(const LatestJob::Ticket& ticket, Work work, Done done) {
        post([this, ticket, work = std::move(work), done = std::move(done)]() mutable {
            if (*ticket == LatestJob::Stage::Dropped) {
                return;
            }
            const auto result = std::make_shared<decltype(work())>(work());
            QMetaObject::invokeMethod(
                &home_,
                [ticket, result, done = std::move(done)] {
                    if (*ticket == LatestJob::Stage::Running) {
                        *ticket = LatestJob::Stage::Delivered;
                        done(std::move(*result));
                    }
                },
                Qt::QueuedConnection);
        });
    }

    /// Frees something large without stalling the caller.
    template <class T>
    void dispose(T large) {
        post([held = std::make_shared<std::optional<T>>(std::move(large))] { held->reset(); });
    }

    /// Drops the jobs that have not begun, and waits for the one that has.
    void stop() {
        pool_.clear();
        pool_.waitForDone();
    }

private:
    QObject home_;
    QThreadPool pool_;
};

} // namespace headgate
