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

/// An option for each kind of scope, such as --site; all builds if none is given.
struct ScopeOptions {
    Scope scope;

    void addTo(CLI::App& verb, const std::vector<ScopeKind>& kinds = {ScopeKind::Site, ScopeKind::Team,
                                                                      ScopeKind::Gate, ScopeKind::Backend});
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

/// --NAME and --no-NAME.
CLI::Option* addSwitch(CLI::App& verb, const std::string& name, std::optional<bool>& on,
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
