#pragma once

#include "app/cli/shell.h"

namespace headgate::cli {

// Options that several verbs share.

/// Ends a verb as wrong usage, with exit status 2, if the result is an error.
template <class T>
T orMisuse(Result<T> result) {
    if (!result) {
        const std::string& message = result.error().message;
        throw CLI::ValidationError(message.substr(0, message.size() - 1));
    }
    if constexpr (!std::is_void_v<T>) {
        return std::move(*result);
    }
}

/// An option whose value is a duration such as 30m.
CLI::Option* addDuration(CLI::App& verb, const std::string& name, std::optional<Duration>& span,
                         const std::string& description);

/// Reads decimal digits only, because to the parser's own integers 010 would be eight.
int parseNumber(std::string_view text);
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
