#include "app/service/log_keeper.h"

#include "app/backends/explanations.h"
#include "app/secrets/masking/masker.h"
#include "models/core/state/limits.h"
#include "models/ports/store.h"

#include <QFile>

#include <spdlog/spdlog.h>

#include <set>

namespace headgate {

namespace {

constexpr Duration shipPeriod = 300ms;
constexpr Duration tidyPeriod = 20s;
/// A larger batch would keep the log of a build that has just ended waiting for too long.
constexpr std::int64_t mostBytesInABatch = std::int64_t{2} << 20;

/// How much of a file is to be stored.
std::int64_t lengthToStore(const std::filesystem::path& file) {
    std::error_code absent;
    const auto size = std::filesystem::file_size(file, absent);
    return absent ? 0 : std::min(static_cast<std::int64_t>(size), mostLogBytes);
}

std::string bytesOf(const std::filesystem::path& path, std::int64_t from, std::int64_t most) {
    QFile file(path);
    return most > 0 && file.open(QIODevice::ReadOnly) && file.seek(from) ? file.read(most).toStdString() : "";
}

} // namespace

void LogKeeper::start(Operations& operations) {
    thread_ = std::jthread([this, &operations](const std::stop_token& stop) { run(stop, operations); });
}

void LogKeeper::stop() {
    thread_ = {};
    stopped_ = true;
    explainer_.stop();
}

void LogKeeper::explain(const Build& build, Report failure, std::optional<std::string> text,
                        std::function<void(Report)> done) {
    explainer_.post([this, build, failure = std::move(failure), text = std::move(text),
                     done = std::move(done)]() mutable {
        if (stopped_) {
            return;
        }
        std::string successful;
        try {
            if (!text) {
                text = history_.log(LogId::of(build), 0, mostLogBytes).value_or(LogPiece{}).text;
            }
            successful = text->empty() ? "" : history_.successfulLogBefore(build);
        } catch (const StoreError& error) {
            spdlog::debug("The failure of {} is explained without the stored logs: {}", label(build.id),
                          error.what());
        }
        constexpr std::size_t roomBesideTheLine = 750;
        if (const std::string quoted = quoteFrom(text.value_or(""), successful); !quoted.empty()) {
            failure.message =
                (failure.message.empty() ? "It failed." : plainLine(failure.message, roomBesideTheLine)) +
                quoted;
        }
        done(std::move(failure));
    });
}

void LogKeeper::later(std::function<void()> task) {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    wake_.notify_one();
}

void LogKeeper::run(const std::stop_token& stop, Operations& operations) {
    using Clock = std::chrono::steady_clock;
    bool more = false;
    for (auto shipAt = Clock::now(), tidyAt = Clock::now() + 2s; !stop.stop_requested();) {
        std::unique_lock lock(mutex_);
        wake_.wait_until(lock, stop, shipAt, [&] { return !tasks_.empty() || more || !posts_.empty(); });
        const auto tasks = std::exchange(tasks_, {});
        lock.unlock();
        for (const auto& task : tasks) {
            task();
        }
        shipPosts();
        const bool due = Clock::now() >= shipAt;
        more = (due || trouble_.empty()) && shipFiles(due || more);
        if (due) {
            shipAt = Clock::now() + (trouble_.empty() ? shipPeriod : 2s);
        }
        if (Clock::now() >= tidyAt) {
            tidyAt = Clock::now() + tidyPeriod;
            tidy(operations);
        }
    }
}

bool LogKeeper::attempt(const std::function<void()>& write) {
    // A connection may have died while it was idle, so one failure says little.
    for (int tries = trouble_.empty() ? 2 : 1; tries > 0; --tries) {
        try {
            write();
            trouble_.clear();
            return true;
        } catch (const StoreError& error) {
            if (tries == 1 && std::exchange(trouble_, error.what()) != trouble_) {
                spdlog::warn("Logs cannot be stored for now: {}", trouble_);
            }
        }
    }
    return false;
}

/// Stores one batch: first of the logs that have ended, and then of those that have grown. Returns whether
/// another should follow at once.
bool LogKeeper::shipFiles(bool growingToo) {
    std::vector<LogId> order;
    for (const auto& [log, source] : sources_) {
        if (source.ended || growingToo) {
            order.push_back(log);
        }
    }
    std::ranges::rotate(order, std::ranges::upper_bound(order, shippedLast_));
    std::ranges::stable_partition(order, [this](LogId log) { return sources_.at(log).ended; });

    std::map<LogId, LogStore::Addition> batch;
    std::set<LogId> whole;
    std::int64_t room = mostBytesInABatch;
    for (auto log = order.begin(); log != order.end() && room > 0; ++log) {
        const Source& source = sources_.at(*log);
        std::string bytes =
            bytesOf(source.file, source.stored, std::min(lengthToStore(source.file) - source.stored, room));
        room -= std::ssize(bytes);
        if (source.ended && room > 0) {
            whole.insert(*log);
        }
        if (source.ended || !bytes.empty()) {
            batch[shippedLast_ = *log] = {source.stored, std::move(bytes)};
        }
    }
    std::map<LogId, LogStore::Extent> before;
    if (batch.empty() || !attempt([&] { before = store_.write(batch, !whole.empty()); })) {
        return false;
    }

    bool more = room <= 0;
    for (const auto& [log, addition] : batch) {
        Source& source = sources_.at(log);
        const auto extent = before.find(log);
        if (extent != before.end() && extent->second.length != addition.start) {
            source.stored = extent->second.length;
            more = true;
        } else if (extent != before.end() && !whole.contains(log)) {
            source.stored += std::ssize(addition.bytes);
        } else {
            const auto waiting = std::move(source.waiting);
            sources_.erase(log);
            unsent().remove(log);
            std::ranges::for_each(waiting, [](const auto& done) { done(); });
        }
    }
    return more;
}

/// One round trip finds where the logs end, and another adds what is new. A post that another process has
/// overtaken in between stays for the next round.
void LogKeeper::shipPosts() {
    const bool stored =
        posts_.empty() || attempt([this] {
            std::map<LogId, LogStore::Addition> batch;
            for (const Post& post : posts_) {
                batch[post.log];
            }
            for (const auto& [log, extent] : store_.write(batch, false)) {
                batch[log] = {.start = extent.length, .received = extent.received, .trim = true};
            }
            for (const Post& post : posts_) {
                LogStore::Addition& addition = batch[post.log];
                const std::int64_t from = post.offset.value_or(addition.received);
                if (const std::int64_t known = std::max<std::int64_t>(0, addition.received - from);
                    known < std::ssize(post.text)) {
                    addition.bytes += withoutSecrets(
                        std::string_view(post.text).substr(static_cast<std::size_t>(known)), post.secrets);
                    addition.received = from + std::ssize(post.text);
                }
            }
            const auto before = store_.write(batch, true);
            std::erase_if(posts_, [&](const Post& post) {
                const auto extent = before.find(post.log);
                const bool settled = extent == before.end() || extent->second.length == batch[post.log].start;
                if (settled) {
                    post.done(extent != before.end());
                }
                return settled;
            });
        });
    if (!stored) {
        std::ranges::for_each(std::exchange(posts_, {}), [](const Post& post) { post.done(false); });
    }
}

UnsentLogs LogKeeper::unsent() {
    const std::scoped_lock lock(mutex_);
    return unsent_;
}

void LogKeeper::takeUpUnsent() {
    for (const auto& [log, file] : unsent().all()) {
        sources_.try_emplace(log, Source{.file = file, .ended = true});
    }
}

void LogKeeper::tidy(Operations& operations) {
    takeUpUnsent(); // Another process of this data folder may have left some.
    operations.inspect([this](const State* state, Time) {
        if (state && state->lease.holder == self_) {
            const int days = limitOf(*state, {LimitKind::KeepBuilds}).value;
            later([this, limits = Limits{std::int64_t{limitOf(*state, {LimitKind::LogStorage}).value} << 20,
                                         days == unlimited ? std::nullopt : std::optional(days)}] {
                prune(limits);
            });
        }
    });
}

void LogKeeper::prune(const Limits& limits) {
    bool more = false;
    attempt([&] {
        more =
            store_.pruneLogs(limits.logBytes) || (limits.buildDays && store_.pruneBuilds(*limits.buildDays));
    });
    if (more) {
        later([this, limits] { prune(limits); });
    }
}

void LogKeeper::connected(const Identity& identity) {
    if (identity.canOperate) {
        const std::scoped_lock lock(mutex_);
        unsent_ = UnsentLogs(home_.unsentLogs() / identity.database);
    }
    later([this] { takeUpUnsent(); });
}

void LogKeeper::follow(LogId log, const std::filesystem::path& file) {
    later([=, this] {
        Source& source = sources_.try_emplace(log, Source{file}).first->second;
        source.ended = !source.waiting.empty();
    });
}

void LogKeeper::finish(LogId log, const std::filesystem::path& file, std::function<void()> done) {
    unsent().add(log, file); // On this thread, because the keeper's own may be waiting for the database.
    later([=, this] {
        Source& source = sources_.try_emplace(log, Source{file}).first->second;
        source.ended = true;
        if (done) {
            source.waiting.push_back(done);
        }
    });
}

void LogKeeper::post(LogId log, std::string text, std::optional<std::int64_t> offset,
                     std::vector<std::string> secrets, std::function<void(bool)> done) {
    later([this, post = Post{log, std::move(text), offset, std::move(secrets), std::move(done)}]() mutable {
        posts_.push_back(std::move(post));
    });
}

} // namespace headgate
