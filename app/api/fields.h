#pragma once

#include "app/import/json_value.h"
#include "app/net/server/message.h"
#include "models/core/commands/commands.h"

#include <fmt/format.h>

#include <set>

namespace headgate::http {

/// Ends the handling of a request with this answer.
struct Rejection {
    Response response;
};

Response refusal(const Error& error);

template <class T>
T orReject(Result<T> result) {
    if (!result) {
        throw Rejection{refusal(result.error())};
    }
    if constexpr (!std::is_void_v<T>) {
        return std::move(*result);
    }
}

/// An object of JSON that is nested no more than 1024 deep.
Result<JsonValue> parseObject(std::string_view text);

/// The named values of a request: those of its JSON body or, for a GET, of its query. Each reader gives none
/// for one that is absent, and throws a Rejection for one that is null, empty or of the wrong type.
class Fields {
public:
    explicit Fields(const Request& request);

    std::optional<std::string> text(const std::string& name);
    std::string required(const std::string& name);
    std::optional<std::int64_t> id(const std::string& name);
    std::optional<int> number(const std::string& name);
    std::optional<bool> flag(const std::string& name);
    std::optional<Duration> span(const std::string& name);
    std::optional<std::vector<std::string>> words(const std::string& name);
    std::optional<std::vector<BuildId>> builds(const std::string& name);

    std::string reason() { return text("reason").value_or(""); }

    /// From site, team, gate or backend; all builds if none is given.
    Scope scope();

    [[nodiscard]] bool has(const std::string& name) const { return values_[name].exists(); }

    /// For the few fields whose null has a documented meaning: it then reads as absent.
    Fields& allowingNull(const std::string& name);

    /// The same for two requests with the same fields, however they were laid out.
    [[nodiscard]] std::string fingerprint() const;

    template <NamedEnum E>
    std::optional<E> choice(const std::string& name) {
        const auto word = text(name);
        if (word && !parseEnum<E>(*word)) {
            reject(name, fmt::format("one of {}", fmt::join(enumNames(E{}), ", ")));
        }
        return word ? parseEnum<E>(*word) : std::nullopt;
    }

    /// Refuses a name that no reader asked for: a misspelt "site" must not pause everything.
    void finish() const;

    [[noreturn]] static void reject(const std::string& name, std::string_view what);

private:
    JsonValue take(const std::string& name);

    JsonValue values_;
    std::vector<std::string> known_;
    std::set<std::string> nullable_;
    bool fromQuery_;
};

} // namespace headgate::http
