#include "app/events/outbox.h"

#include "models/core/events/filters.h"

#include <fmt/format.h>

#include <algorithm>

namespace headgate {

namespace {

constexpr int mostSentAtOnce = 6; // Qt opens no more connections to one host.
constexpr std::size_t usuallyInMemory = 2'000;
constexpr std::size_t mostInMemory = 50'000;
constexpr Duration longestRest = 30s;

} // namespace

Outbox::Outbox(EventDestination destination)
    : destination_(std::move(destination)), readTo_(destination_.progress.doneTo) {
    for (const auto& [site, from] : destination_.progress.held) {
        heldBefore_[site] = from;
    }
}

bool Outbox::isDown() const {
    return sitesFailedInARow_ >= mostSentAtOnce;
}

std::optional<std::int64_t> Outbox::wantsAfter(Time now) const {
    // Sites whose events are refused must not use up the room of the others.
    const bool stuck = !isDown() && sending_ == 0 && (due_.empty() || std::get<Time>(*due_.begin()) > now);
    return readTo_ < newest_ && size_ < (stuck ? mostInMemory : usuallyInMemory) ? std::optional(readTo_)
                                                                                 : std::nullopt;
}

void Outbox::add(const EventBatch& batch) {
    std::int64_t number = batch.id.value - std::ssize(batch.events);
    for (const Event& event : batch.events) {
        const auto held = heldBefore_.find(event.site);
        ++number;
        const bool dealtWith = number <= readTo_ || (number <= destination_.progress.readTo &&
                                                     (held == heldBefore_.end() || number < held->second));
        if (dealtWith || !takes(destination_, event)) {
            continue;
        }
        Line& line = lines_[event.site];
        std::string& key = line.events.emplace_back(number, event).second.key;
        key = key.empty() ? fmt::format("evt_{}_{}", number, batch.salt) : key;
        ++size_;
        if (line.events.size() == 1) {
            schedule(event.site);
        }
        if (!event.only.empty()) {
            restUntil_ = {}; // Someone is waiting to see whether it works.
        }
    }
    readTo_ = std::max(readTo_, batch.id.value);
    noteNewest(readTo_);
}

void Outbox::schedule(const std::string& site) {
    if (const Line& line = lines_.at(site); line.events.empty()) {
        lines_.erase(site);
    } else {
        due_.emplace(line.due, line.events.front().first, site);
    }
}

const Event* Outbox::next(Time now) {
    if (due_.empty() || std::get<Time>(*due_.begin()) > now || restUntil_ > now ||
        sending_ >= (isDown() || destination_.filter.chat ? 1 : mostSentAtOnce)) {
        return nullptr;
    }
    Line& line = lines_.at(std::get<std::string>(due_.extract(due_.begin()).value()));
    line.sending = true;
    ++sending_;
    return &line.events.front().second;
}

void Outbox::noteAttempt(const Event& event, const Answer& answer, Time now) {
    std::vector<EventAttempt>& latest = destination_.progress.latest;
    std::erase_if(latest, [&](const EventAttempt& earlier) { return earlier.event.key == event.key; });
    latest.insert(latest.begin(), {now, answer.delivered, answer.words, event});
    latest.resize(std::min(latest.size(), EventDestination::mostAttemptsKept));
}

void Outbox::conclude(const std::string& site, const Answer& answer, Time now) {
    Line& line = lines_.at(site);
    const Event& event = line.events.front().second;
    noteAttempt(event, answer, now);
    line.sending = false;
    --sending_;
    if (answer.delivered) {
        ++delivered_;
        sitesFailedInARow_ = rests_ = 0;
    } else {
        const bool othersGotThrough = std::exchange(line.deliveredBefore, delivered_) != delivered_;
        sitesFailedInARow_ += othersGotThrough ? 1 : 0;
        line.due = now + backOff(++line.failures, 1s, othersGotThrough ? Duration(10min) : longestRest);
        destination_.progress.fault = answer.words;
        if (answer.retryAfter || (isDown() && sending_ == 0)) {
            restUntil_ = now + std::clamp<Duration>(
                                   answer.retryAfter.value_or(backOff(++rests_, 1s, longestRest)), 0s, 1h);
        }
    }
    if (answer.delivered || event.type == EventType::Test) {
        line.events.pop_front();
        line.due = {};
        line.failures = 0;
        line.deliveredBefore = -1;
        --size_;
    }
    schedule(site);
}

bool Outbox::dropOld(Time now) {
    const std::size_t before = size_;
    for (auto next = lines_.begin(); next != lines_.end();) {
        const std::string site = next->first;
        Line& line = (next++)->second;
        // An event that is old only because no scheduler ran gets its try.
        const auto isOld = [&] {
            return !line.events.empty() &&
                   (line.events.front().first <= newest_ - EventDestination::mostBehind ||
                    ((line.failures > 0 || isDown()) &&
                     now - line.events.front().second.at > EventDestination::longestRetried));
        };
        if (!line.sending && isOld()) {
            due_.erase({line.due, line.events.front().first, site});
            for (; isOld(); --size_) {
                line.events.pop_front();
            }
            schedule(site);
        }
    }
    destination_.progress.dropped += static_cast<std::int64_t>(before - size_);
    return size_ < before;
}

EventProgress Outbox::progress() const {
    EventProgress progress = destination_.progress;
    std::map<std::string, std::int64_t> held;
    for (auto site = heldBefore_.begin(); readTo_ < progress.readTo && site != heldBefore_.end(); ++site) {
        held[site->first] = std::max(site->second, readTo_ + 1);
    }
    bool failing = false;
    for (const auto& [site, line] : lines_) {
        held[site] = line.events.front().first;
        failing = failing || line.failures > 0;
    }
    progress.doneTo = progress.readTo = std::max(progress.readTo, readTo_);
    progress.held.clear();
    for (const auto& [site, from] : held) {
        progress.held.push_back({site, from});
        progress.doneTo = std::min(progress.doneTo, from - 1);
    }
    progress.waiting = static_cast<std::int64_t>(size_) + std::max<std::int64_t>(0, newest_ - readTo_);
    const bool untried = delivered_ == 0 && sitesFailedInARow_ == 0 && progress.waiting > 0;
    progress.fault = failing || untried ? progress.fault : "";
    return progress;
}

} // namespace headgate
