#pragma once

#include "app/cli/shell.h"

namespace headgate::cli {

// Options that several verbs share.

/// --site, --gate or --backend; all builds if none is given.
struct ScopeOptions {
    std::optional<std::string> site;
    std::optional<std::string> gate;
    std::optional<std::string> backend;

    void addTo(CLI::App& verb);
    [[nodiscard]] Scope scope() const;
};

void addReason(CLI::App& verb, std::string& reason, bool required = false);

/// An option whose value is a duration such as 30m.
CLI::Option* addDuration(CLI::App& verb, const std::string& name, std::optional<Duration>& span,
                         const std::string& description);

/// An option whose value is a list with commas. It may be given several times.
CLI::Option* addList(CLI::App& verb, const std::string& name, std::optional<std::vector<std::string>>& items,
                     const std::string& description);
CLI::Option* addText(CLI::App& verb, const std::string& name, std::optional<std::string>& text,
                     const std::string& description);

/// Decimal only: to the parser's own integers 010 would be eight.
CLI::Option* addNumber(CLI::App& verb, const std::string& name, std::optional<int>& number,
                       const std::string& description);

/// An id as it is shown, with or without a '#'.
std::int64_t parseId(std::string_view text);

template <NamedEnum E>
CLI::Option* addChoice(CLI::App& verb, const std::string& name, std::optional<E>& choice,
                       const std::string& description) {
    const auto names = enumNames(E{});
    return verb
        .add_option_function<std::string>(
            name, [&choice](const std::string& word) { choice = parseEnum<E>(word); }, description)
        ->transform(CLI::IsMember(std::vector<std::string>(names.begin(), names.end()), CLI::ignore_case));
}

} // namespace headgate::cli
