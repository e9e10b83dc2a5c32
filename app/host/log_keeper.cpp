#include "app/host/log_keeper.h"

#include "app/masking/masker.h"
#include "models/core/state/limits.h"
#include "models/ports/store.h"

#include <QFile>

#include <spdlog/spdlog.h>

namespace headgate {

namespace {

constexpr Duration shipPeriod = 300ms;
constexpr Duration tidyPeriod = 20s;

std::int64_t sizeOf(const std::filesystem::path& file) {
    std::error_code absent;
    const auto size = std::filesystem::file_size(file, absent);
    return absent ? 0 : static_cast<std::int64_t>(size);
}

} // namespace

void LogKeeper::start(Operations& operations) {
    thread_ = std::jthread([this, &operations](const std::stop_token& stop) { run(stop, operations); });
}

void LogKeeper::stop() {
    thread_ = {};
}

void LogKeeper::later(std::function<void()> task) {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    wake_.notify_one();
}

void LogKeeper::run(const std::stop_token& stop, Operations& operations) {
    using Clock = std::chrono::steady_clock;
    for (auto shipAt = Clock::now(), tidyAt = Clock::now() + 2s; !stop.stop_requested();) {
        std::unique_lock lock(mutex_);
        if (wake_.wait_until(lock, stop, shipAt, [this] { return !tasks_.empty(); })) {
            const auto task = std::move(tasks_.front());
            tasks_.pop_front();
            lock.unlock();
            task();
        } else {
            lock.unlock();
        }
        if (Clock::now() >= shipAt) {
            shipGrown();
            shipAt = Clock::now() + (trouble_.empty() ? shipPeriod : 2s);
        }
        if (Clock::now() >= tidyAt) {
            tidyAt = Clock::now() + tidyPeriod;
            operations.inspect([this](const State* state, Time) {
                if (state && state->lease.holder == self_) {
                    const int days = limitOf(*state, {LimitKind::KeepBuilds}).value;
                    later([this,
                           limits = Limits{std::int64_t{limitOf(*state, {LimitKind::LogStorage}).value} << 20,
                                           days == unlimited ? std::nullopt : std::optional(days)}] {
                        prune(limits);
                    });
                }
            });
        }
    }
}

bool LogKeeper::attempt(bool final, const std::function<void()>& write) {
    // A connection may have died while it was idle, so one failure says little.
    for (int tries = trouble_.empty() ? 2 : 1; tries > 0; --tries) {
        try {
            store_.transact(final, write);
            trouble_.clear();
            return true;
        } catch (const StoreError& error) {
            for (auto& [log, source] : sources_) {
                source.stored = 0;
            }
            if (tries == 1 && std::exchange(trouble_, error.what()) != trouble_) {
                spdlog::warn("Logs cannot be stored for now: {}", trouble_);
            }
        }
    }
    return false;
}

void LogKeeper::ship(LogId log, Source& source) {
    constexpr qint64 mostBytes = 2 * (logHeadBytes + logTailBytes); // A build could write to the file itself.
    source.stored = store_.open(log).length;
    if (QFile file(source.file); file.open(QIODevice::ReadOnly) && file.seek(source.stored)) {
        const std::string bytes =
            file.read(std::clamp<qint64>(file.size() - source.stored, 0,
                                         std::max<qint64>(0, mostBytes - source.stored)))
                .toStdString();
        store_.append(log, source.stored, bytes, 0);
        source.stored += std::ssize(bytes);
    }
}

void LogKeeper::shipGrown() {
    std::vector<LogId> due;
    for (const auto& [log, source] : sources_) {
        if (source.ended || sizeOf(source.file) > source.stored) {
            due.push_back(log);
        }
    }
    if (!due.empty() && attempt(false, [&] {
            std::ranges::for_each(due, [&](LogId log) { ship(log, sources_.at(log)); });
        })) {
        std::erase_if(sources_, [](const auto& entry) { return entry.second.ended; });
    }
}

void LogKeeper::prune(const Limits& limits) {
    bool more = false;
    attempt(false, [&] {
        more =
            store_.pruneLogs(limits.logBytes) || (limits.buildDays && store_.pruneBuilds(*limits.buildDays));
    });
    if (more) {
        later([this, limits] { prune(limits); });
    }
}

void LogKeeper::follow(LogId log, const std::filesystem::path& file) {
    later([=, this] { sources_.try_emplace(log, Source{file}).first->second.ended = false; });
}

void LogKeeper::drop(LogId log) {
    later([=, this] {
        if (sources_.contains(log)) {
            sources_.at(log).ended = true;
        }
    });
}

void LogKeeper::finish(LogId log, const std::filesystem::path& file, std::function<void(bool)> done) {
    later([=, this] {
        Source& source = sources_[log] = {.file = file, .ended = true};
        const bool stored = attempt(true, [&] { ship(log, source); });
        if (stored) {
            sources_.erase(log);
        }
        done(stored);
    });
}

void LogKeeper::post(LogId log, std::string text, std::optional<std::int64_t> offset,
                     std::function<void(bool)> done) {
    later([this, log, text = std::move(text), offset, done = std::move(done)] {
        done(attempt(true, [&] {
            const LogStore::Extent extent = store_.open(log);
            const std::int64_t from = offset.value_or(extent.received);
            if (const std::int64_t known = std::max<std::int64_t>(0, extent.received - from);
                known < std::ssize(text)) {
                store_.append(log, extent.length,
                              withoutSecrets(std::string_view(text).substr(static_cast<std::size_t>(known))),
                              from + std::ssize(text));
                store_.trim(log);
            }
        }));
    });
}

} // namespace headgate
