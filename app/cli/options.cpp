#include "app/cli/options.h"

#include "models/core/base/text.h"

#include <charconv>

namespace headgate::cli {
namespace {

template <class Number>
Number parseDecimal(std::string_view text, std::string_view what) {
    Number value = 0;
    const auto [end, problem] = std::from_chars(text.begin(), text.end(), value);
    if (problem != std::errc() || end != text.end()) {
        throw CLI::ValidationError(fmt::format("{} is not {}", quote(text), what));
    }
    return value;
}

} // namespace

CLI::Option* addDuration(CLI::App& verb, const std::string& name, std::optional<Duration>& span,
                         const std::string& description) {
    const auto parse = [&span](const std::string& text) { span = orMisuse(parseDuration(text)); };
    return verb.add_option_function<std::string>(name, parse, description)->type_name("DURATION");
}

int parseNumber(std::string_view text) {
    return parseDecimal<int>(text, "a whole number of a usable size");
}

CLI::Option* addNumber(CLI::App& verb, const std::string& name, std::optional<int>& number,
                       const std::string& description) {
    const auto parse = [&number](const std::string& text) { number = parseNumber(text); };
    return verb.add_option_function<std::string>(name, parse, description)->type_name("N");
}

std::int64_t parseId(std::string_view text) {
    return parseDecimal<std::int64_t>(text.substr(text.starts_with('#') ? 1 : 0), "an id, which is a number");
}

} // namespace headgate::cli
