#include "models/core/base/time.h"

#include "models/core/base/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

namespace headgate {

std::string formatTime(Time time) {
    const auto midnight = std::chrono::floor<std::chrono::days>(time);
    const std::chrono::year_month_day date(midnight);
    const std::chrono::hh_mm_ss clock(time - midnight);
    return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", static_cast<int>(date.year()),
                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                       clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                       clock.subseconds().count());
}

std::string describe(Duration span) {
    span = std::max(span, 0ms);
    if (span < 1min) {
        return fmt::format("{} s", span / 1s);
    }
    if (span < 1h) {
        return fmt::format("{} min", span / 1min);
    }
    if (span < 10h && span % 1h >= 1min) {
        return fmt::format("{} h {} min", span / 1h, span % 1h / 1min);
    }
    if (span >= 48h && span < 240h && span % 24h >= 1h) {
        return fmt::format("{} days {} h", span / 24h, span % 24h / 1h);
    }
    return span < 48h ? fmt::format("{} h", span / 1h) : fmt::format("{} days", span / 24h);
}

std::string describeRelative(Time time, Time now) {
    return time >= now + 1s ? "in " + describe(time - now) : describe(now - time) + " ago";
}

Result<Duration> parseDuration(std::string_view text, Duration least) {
    static const std::map<std::string_view, Duration> units{
        {"s", 1s},     {"sec", 1s},    {"secs", 1s},     {"second", 1s},    {"seconds", 1s}, {"m", 1min},
        {"min", 1min}, {"mins", 1min}, {"minute", 1min}, {"minutes", 1min}, {"h", 1h},       {"hr", 1h},
        {"hrs", 1h},   {"hour", 1h},   {"hours", 1h},    {"d", 24h},        {"day", 24h},    {"days", 24h}};

    const std::string lower = foldCase(text);
    std::string_view rest = trimmed(lower);
    double totalMs = 0;
    do {
        double amount = 0;
        const auto [end, problem] =
            std::from_chars(rest.begin(), rest.end(), amount, std::chars_format::fixed);
        rest = trimmed({end, rest.end()});
        const std::string_view word = rest.substr(0, rest.find_first_of(" 0123456789"));
        const auto unit = units.find(word);
        if (problem != std::errc() || !std::isfinite(amount) || amount < 0 || unit == units.end()) {
            return fail(Fault::Invalid, "{} is not a duration. Give a number and a unit, such as 30m or 2h.",
                        quote(text));
        }
        totalMs += amount * static_cast<double>(unit->second.count());
        rest = trimmed(rest.substr(word.size()));
    } while (!rest.empty());

    if (totalMs < static_cast<double>(least.count()) ||
        totalMs > static_cast<double>(longestDuration.count())) {
        return fail(Fault::Invalid, "{} is out of range. Give a duration from {}s to 365d.", quote(text),
                    least / 1s);
    }
    return Duration(std::llround(totalMs));
}

Result<int> parseTimeOfDay(std::string_view text) {
    unsigned hour = 0;
    unsigned minute = 0;
    const char* colon = std::from_chars(text.begin(), text.end(), hour).ptr;
    if (colon == text.begin() || text.end() - colon != 3 || *colon != ':' ||
        std::from_chars(colon + 1, text.end(), minute).ptr != text.end() || hour > 23 || minute > 59) {
        return fail(Fault::Invalid, "{} is not a time of day, such as 05:00.", quote(text));
    }
    return static_cast<int>(hour * 60 + minute);
}

Duration backOff(int failures, Duration first, Duration most) {
    return std::min(most, first * (std::int64_t{1} << std::clamp(failures - 1, 0, 20)));
}

} // namespace headgate
