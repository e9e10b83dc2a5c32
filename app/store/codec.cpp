#include "app/store/codec.h"

#include "models/core/base/text.h"
#include "models/ports/store.h"

#include <nlohmann/json.hpp>

namespace headgate {
namespace {

template <class T>
T parsed(std::string_view text) {
    try {
        return text == "[]" ? T{} : nlohmann::json::parse(text).get<T>();
    } catch (const nlohmann::json::exception&) {
        throwUnreadable(text);
    }
}

} // namespace

void throwUnreadable(std::string_view text) {
    throw UnreadableValue(
        fmt::format("It holds the impossible value {}. Was the table edited by hand?", quote(text)));
}

// "2026-12-30 05:38:07.1234+00": the session's DateStyle and TimeZone fix the form.
Time Codec<Time>::decode(std::string_view text) {
    if (text.size() < 22 || !text.ends_with("+00")) {
        throwUnreadable(text);
    }
    const auto number = [&](std::size_t at, std::size_t digits) {
        return Codec<int>::decode(text.substr(at, digits));
    };
    Time time = std::chrono::sys_days(std::chrono::year(number(0, 4)) / number(5, 2) / number(8, 2));
    time += number(11, 2) * 1h + number(14, 2) * 1min + number(17, 2) * 1s;
    Duration unit = 100ms;
    for (std::size_t at = 20; at < text.size() - 3 && unit > 0ms; ++at, unit /= 10) {
        time += number(at, 1) * unit;
    }
    return time;
}

std::string Codec<std::vector<std::string>>::encode(const std::vector<std::string>& lines) {
    return lines.empty()
               ? "[]"
               : nlohmann::json(lines).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::vector<std::string> Codec<std::vector<std::string>>::decode(std::string_view text) {
    return parsed<std::vector<std::string>>(text);
}

std::vector<std::int64_t> decodeNumbers(std::string_view text) {
    return parsed<std::vector<std::int64_t>>(text);
}

std::string Codec<std::vector<Time>>::encode(const std::vector<Time>& times) {
    nlohmann::json numbers = nlohmann::json::array();
    for (const Time time : times) {
        numbers.push_back(time.time_since_epoch().count());
    }
    return numbers.dump();
}

std::vector<Time> Codec<std::vector<Time>>::decode(std::string_view text) {
    std::vector<Time> times;
    for (const std::int64_t number : decodeNumbers(text)) {
        times.emplace_back(Duration(number));
    }
    return times;
}

void ArrayText::addQuoted(std::string_view element) {
    text_ += text_.size() > 1 ? ",\"" : "\"";
    const auto special = [](char c) { return c == '"' || c == '\\'; };
    for (const auto* from = element.begin(); from != element.end();) {
        const auto* until = std::find_if(from + 1, element.end(), special);
        text_.append(special(*from) ? 1 : 0, '\\').append(from, until);
        from = until;
    }
    text_ += '"';
}

} // namespace headgate
