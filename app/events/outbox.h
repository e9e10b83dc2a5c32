#pragma once

#include "models/core/records/event.h"

#include <deque>
#include <map>
#include <set>

namespace headgate {

/// The events that one destination has yet to take, as far as they are in memory. Each site's go in order, so
/// one that fails holds only its own site. It does no I/O, and is told the time.
class Outbox {
public:
    explicit Outbox(EventDestination destination);

    /// Returns the number after which events should be read and added now, if any should.
    [[nodiscard]] std::optional<std::int64_t> wantsAfter(Time now) const;
    void add(const EventBatch& batch);

    void noteNewest(std::int64_t number) { newest_ = std::max(newest_, number); }

    /// Returns the next event to send, or null. Its site's next waits for conclude().
    const Event* next(Time now);

    struct Answer {
        bool delivered = false;
        std::string words;
        std::optional<Duration> retryAfter;
    };

    void conclude(const std::string& site, const Answer& answer, Time now);

    /// Drops what is too far behind or, while the destination fails, too old. Returns whether it dropped any.
    bool dropOld(Time now);

    [[nodiscard]] EventProgress progress() const;

private:
    /// The waiting events of one site, with their numbers.
    struct Line {
        std::deque<std::pair<std::int64_t, Event>> events;
        Time due;
        int failures = 0;
        std::int64_t deliveredBefore =
            -1; ///< So many events of all sites had been delivered when it last failed.
        bool sending = false;
    };

    [[nodiscard]] bool isDown() const;
    void schedule(const std::string& site);
    void noteAttempt(const Event& event, const Answer& answer, Time now);

    EventDestination
        destination_; ///< Its progress is that of the last leader, except for what is counted and listed.
    std::map<std::string, std::int64_t> heldBefore_;
    std::int64_t readTo_;
    std::int64_t newest_ = 0;
    std::map<std::string, Line> lines_;
    std::set<std::tuple<Time, std::int64_t, std::string>> due_;
    std::size_t size_ = 0;
    int sending_ = 0;
    std::int64_t delivered_ = 0;
    int sitesFailedInARow_ = 0;
    int rests_ = 0;
    Time restUntil_;
};

} // namespace headgate
