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

/// Removes the text up to the next separator, and returns it.
std::string_view takeUpTo(char separator, std::string_view& text) {
    const std::string_view part = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), part.size() + 1));
    return part;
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

std::string Codec<std::map<std::string, std::vector<std::string>>>::encode(const Groups& groups) {
    return nlohmann::json(groups).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

auto Codec<std::map<std::string, std::vector<std::string>>>::decode(std::string_view text) -> Groups {
    return parsed<Groups>(text);
}

std::string Codec<std::vector<CompactText>>::encode(const std::vector<CompactText>& commits) {
    return fmt::format("{}", fmt::join(commits, " "));
}

std::vector<CompactText> Codec<std::vector<CompactText>>::decode(std::string_view text) {
    std::vector<CompactText> commits;
    while (!text.empty()) {
        commits.push_back(CompactText::common(takeUpTo(' ', text)));
    }
    return commits;
}

std::string Codec<std::vector<Deployment>>::encode(const std::vector<Deployment>& deployments) {
    std::string text;
    for (const Deployment& each : deployments) {
        fmt::format_to(
            std::back_inserter(text), "{}{} {} {:d}{} {}", text.empty() ? "" : "\n", each.build.value,
            each.at.time_since_epoch().count(), each.rebuilt,
            each.verdict == CheckVerdict::Unchecked ? "" : std::to_string(static_cast<int>(each.verdict)),
            each.commit);
    }
    return text;
}

std::vector<Deployment> Codec<std::vector<Deployment>>::decode(std::string_view text) {
    std::vector<Deployment> deployments;
    deployments.reserve(text.empty() ? 0 : static_cast<std::size_t>(std::ranges::count(text, '\n')) + 1);
    while (!text.empty()) {
        std::string_view line = takeUpTo('\n', text);
        Deployment& each = deployments.emplace_back();
        each.build = Codec<BuildId>::decode(takeUpTo(' ', line));
        each.at = Time(Codec<Duration>::decode(takeUpTo(' ', line)));
        const std::string_view digits = takeUpTo(' ', line);
        const int verdict = digits.size() > 1 ? Codec<int>::decode(digits.substr(1)) : 0;
        if (verdict < 0 || verdict >= std::ssize(allOf<CheckVerdict>())) {
            throwUnreadable(digits);
        }
        each.rebuilt = digits.starts_with('1');
        each.verdict = static_cast<CheckVerdict>(verdict);
        each.commit = CompactText::common(line);
    }
    return deployments;
}

std::string Codec<std::vector<KeptDeploy>>::encode(const std::vector<KeptDeploy>& deploys) {
    std::string text;
    for (const KeptDeploy& each : deploys) {
        fmt::format_to(std::back_inserter(text), "{} {} {}\n", each.key, each.inputs, each.commit);
    }
    return text;
}

std::vector<KeptDeploy> Codec<std::vector<KeptDeploy>>::decode(std::string_view text) {
    std::vector<KeptDeploy> deploys;
    while (!text.empty()) {
        std::string_view line = takeUpTo('\n', text);
        KeptDeploy& each = deploys.emplace_back();
        each.key = takeUpTo(' ', line);
        each.inputs = Codec<int>::decode(takeUpTo(' ', line));
        each.commit = CompactText::common(line);
    }
    return deploys;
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
