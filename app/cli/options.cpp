#include "app/cli/options.h"

#include "models/core/base/text.h"

#include <QRegularExpression>
#include <QString>
#include <QStringList>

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

void ScopeOptions::addTo(CLI::App& verb, const std::vector<ScopeKind>& kinds) {
    std::vector<CLI::Option*> others;
    for (const ScopeKind kind : kinds) {
        CLI::Option* option = verb.add_option_function<std::string>(
            fmt::format("--{}", nameOf(kind)),
            [this, kind](const std::string& name) { scope = {kind, name}; },
            fmt::format("Only this {}{}", nounFor(kind),
                        kind == ScopeKind::Gate ? ": redeploy, prewarm or nightly" : ""));
        std::ranges::for_each(others, [&](CLI::Option* other) { option->excludes(other); });
        others.push_back(option);
    }
}

void addReason(CLI::App& verb, std::string& reason, bool required) {
    verb.add_option("--reason", reason, "Why, for the audit log")->required(required);
}

CLI::Option* addDuration(CLI::App& verb, const std::string& name, std::optional<Duration>& span,
                         const std::string& description) {
    const auto parse = [&span](const std::string& text) { span = orMisuse(parseDuration(text)); };
    return verb.add_option_function<std::string>(name, parse, description)->type_name("DURATION");
}

CLI::Option* addList(CLI::App& verb, const std::string& name, std::optional<std::vector<std::string>>& items,
                     const std::string& description) {
    const auto split = [&items, name](const std::vector<std::string>& lists) {
        items.emplace();
        for (const std::string& list : lists) {
            // A comma within a regular expression, such as /^v\d{1,3}$/, separates nothing.
            static const QRegularExpression comma(R"((?:^|(?<=,))\s*/.*?/(?=\s*(?:,|$))(*SKIP)(*FAIL)|,)");
            for (const QString& item : QString::fromStdString(list).split(comma)) {
                if (item.trimmed().isEmpty()) {
                    throw CLI::ValidationError(fmt::format("An item of {} is empty", name));
                }
                items->push_back(item.trimmed().toStdString());
            }
        }
    };
    return verb.add_option_function<std::vector<std::string>>(name, split, description)
        ->allow_extra_args(false);
}

CLI::Option* addText(CLI::App& verb, const std::string& name, std::optional<std::string>& text,
                     const std::string& description) {
    return verb.add_option_function<std::string>(
        name, [&text](const std::string& value) { text = value; }, description);
}

CLI::Option* addNumber(CLI::App& verb, const std::string& name, std::optional<int>& number,
                       const std::string& description) {
    const auto parse = [&number](const std::string& text) {
        number = parseDecimal<int>(text, "a whole number of a usable size");
    };
    return verb.add_option_function<std::string>(name, parse, description)->type_name("N");
}

std::int64_t parseId(std::string_view text) {
    return parseDecimal<std::int64_t>(text.substr(text.starts_with('#') ? 1 : 0), "an id, which is a number");
}

CLI::Option* addSwitch(CLI::App& verb, const std::string& name, std::optional<bool>& on,
                       const std::string& description) {
    return verb.add_flag_function(
        fmt::format("--{0},!--no-{0}", name), [&on](std::int64_t count) { on = count > 0; }, description);
}

} // namespace headgate::cli
