#pragma once

#include "app/http/message.h"
#include "models/core/commands/commands.h"

#include <QJsonObject>

#include <fmt/format.h>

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
Result<QJsonObject> parseObject(std::string_view text);

/// The named values of a request: those of its JSON body or, for a GET, of its query. Each reader gives none
/// for one that is absent, and throws a Rejection for one that is null, empty or of the wrong type.
class Fields {
public:
    explicit Fields(const Request& request);

    std::optional<std::string> text(const QString& name);
    std::string required(const QString& name);
    std::optional<std::int64_t> id(const QString& name);
    std::optional<int> number(const QString& name);
    std::optional<bool> flag(const QString& name);
    std::optional<Duration> span(const QString& name);
    std::optional<std::vector<std::string>> words(const QString& name);
    std::optional<std::vector<BuildId>> builds(const QString& name);

    std::string reason() { return text("reason").value_or(""); }

    /// From site, gate or backend; all builds if none is given.
    Scope scope();

    [[nodiscard]] bool has(const QString& name) const { return values_.contains(name); }

    /// For the few fields whose null has a documented meaning: it then reads as absent.
    Fields& allowingNull(const QString& name);

    /// The same for two requests with the same fields, however they were laid out.
    [[nodiscard]] std::string fingerprint() const;

    template <NamedEnum E>
    std::optional<E> choice(const QString& name) {
        const auto word = text(name);
        if (word && !parseEnum<E>(*word)) {
            reject(name, fmt::format("one of {}", fmt::join(enumNames(E{}), ", ")));
        }
        return word ? parseEnum<E>(*word) : std::nullopt;
    }

    /// Refuses a name that no reader asked for: a misspelt "site" must not pause everything.
    void finish() const;

    [[noreturn]] static void reject(const QString& name, std::string_view what);

private:
    QJsonValue take(const QString& name);

    QJsonObject values_;
    QStringList known_;
    QStringList nullable_;
    bool fromQuery_;
};

} // namespace headgate::http
