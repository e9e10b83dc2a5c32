#pragma once

#include "app/store/connection.h"
#include "models/core/base/compact_text.h"
#include "models/core/base/enums.h"
#include "models/core/base/ids.h"
#include "models/core/records/environment.h"
#include "models/core/records/rolling_window.h"
#include "models/ports/store.h"

#include <charconv>

namespace headgate {

/// How a C++ type is named in SQL, and turned into PostgreSQL's text form and back.
template <class T>
struct Codec;

struct UnreadableValue : StoreError {
    using StoreError::StoreError;
};

[[noreturn]] void throwUnreadable(std::string_view text);

template <std::signed_integral T>
struct Codec<T> {
    static constexpr std::string_view sqlType = sizeof(T) == 8 ? "bigint" : "integer";

    static std::string encode(T value) { return std::to_string(value); }

    static T decode(std::string_view text) {
        T value = 0;
        if (std::from_chars(text.begin(), text.end(), value).ec != std::errc()) {
            throwUnreadable(text);
        }
        return value;
    }
};

template <>
struct Codec<bool> {
    static constexpr std::string_view sqlType = "boolean";

    static std::string encode(bool value) { return value ? "t" : "f"; }

    static bool decode(std::string_view text) { return text == "t"; }
};

template <>
struct Codec<std::string> {
    static constexpr std::string_view sqlType = "text";

    static std::string_view encode(std::string_view value) { return value; }

    static std::string decode(std::string_view text) { return std::string(text); }
};

template <>
struct Codec<CompactText> : Codec<std::string> {
    static CompactText decode(std::string_view text) { return CompactText::common(text); }
};

template <class Row>
struct Codec<Id<Row>> {
    static constexpr std::string_view sqlType = "bigint";

    static std::string encode(Id<Row> id) { return std::to_string(id.value); }

    static Id<Row> decode(std::string_view text) { return {Codec<std::int64_t>::decode(text)}; }
};

template <NamedEnum E>
struct Codec<E> {
    static constexpr std::string_view sqlType = "text";

    static std::string_view encode(E value) { return nameOf(value); }

    static E decode(std::string_view text) {
        const auto value = parseEnum<E>(text);
        if (!value) {
            throwUnreadable(text);
        }
        return *value;
    }
};

template <>
struct Codec<Time> {
    static constexpr std::string_view sqlType = "timestamptz";

    static std::string encode(Time time) { return formatTime(time); }

    static Time decode(std::string_view text);
};

template <>
struct Codec<Duration> {
    static constexpr std::string_view sqlType = "bigint";

    static std::string encode(Duration span) { return std::to_string(span.count()); }

    static Duration decode(std::string_view text) { return Duration(Codec<std::int64_t>::decode(text)); }
};

template <>
struct Codec<std::vector<std::string>> {
    static constexpr std::string_view sqlType = "jsonb";

    static std::string encode(const std::vector<std::string>& lines);
    static std::vector<std::string> decode(std::string_view text);
};

template <>
struct Codec<std::map<std::string, std::vector<std::string>>> {
    using Groups = std::map<std::string, std::vector<std::string>>;
    static constexpr std::string_view sqlType = "jsonb";

    static std::string encode(const Groups& groups);
    static Groups decode(std::string_view text);
};

// Each deploy writes these two, and a fleet has very many, so they are plain text that is quick to read.

/// Commits, with a space between them.
template <>
struct Codec<std::vector<CompactText>> {
    static constexpr std::string_view sqlType = "text";

    static std::string encode(const std::vector<CompactText>& commits);
    static std::vector<CompactText> decode(std::string_view text);
};

/// A line for each: its build, its time in milliseconds, 1 if it is `rebuilt` or else 0, which the number of
/// any verdict follows at once, and its commit.
template <>
struct Codec<std::vector<Deployment>> {
    static constexpr std::string_view sqlType = "text";

    static std::string encode(const std::vector<Deployment>& deployments);
    static std::vector<Deployment> decode(std::string_view text);
};

/// A line for each: its key, the digest of its inputs, and its commit.
template <>
struct Codec<std::vector<KeptDeploy>> {
    static constexpr std::string_view sqlType = "text";

    static std::string encode(const std::vector<KeptDeploy>& deploys);
    static std::vector<KeptDeploy> decode(std::string_view text);
};

std::vector<std::int64_t> decodeNumbers(std::string_view text);

template <class Row>
struct Codec<std::vector<Id<Row>>> {
    static constexpr std::string_view sqlType = "jsonb";

    static std::string encode(const std::vector<Id<Row>>& ids) {
        std::string text;
        for (const Id<Row> id : ids) {
            text += (text.empty() ? "" : ",") + std::to_string(id.value);
        }
        return '[' + text + ']';
    }

    static std::vector<Id<Row>> decode(std::string_view text) {
        std::vector<Id<Row>> ids;
        for (const std::int64_t number : decodeNumbers(text)) {
            ids.push_back({number});
        }
        return ids;
    }
};

/// Milliseconds since 1970.
template <>
struct Codec<std::vector<Time>> {
    static constexpr std::string_view sqlType = "jsonb";

    static std::string encode(const std::vector<Time>& times);
    static std::vector<Time> decode(std::string_view text);
};

template <>
struct Codec<RollingWindow> {
    static constexpr std::string_view sqlType = "jsonb";

    static std::string encode(const RollingWindow& window) {
        return Codec<std::vector<Time>>::encode({window.starts.begin(), window.starts.end()});
    }

    static RollingWindow decode(std::string_view text) {
        const auto starts = Codec<std::vector<Time>>::decode(text);
        return {{starts.begin(), starts.end()}};
    }
};

template <class T>
struct Codec<std::optional<T>> : Codec<T> {};

template <class T>
void decodeInto(T& value, SqlValue field) {
    value = Codec<T>::decode(field.value_or(""));
}

template <class T>
void decodeInto(std::optional<T>& value, SqlValue field) {
    value = field ? std::optional(Codec<T>::decode(*field)) : std::nullopt;
}

/// Reads a row's fields, from the first on, into variables.
template <class... T>
void decodeRow(std::span<const SqlValue> fields, T&... values) {
    std::size_t next = 0;
    (decodeInto(values, fields[next++]), ...);
}

/// Builds the text of an SQL array.
class ArrayText {
public:
    template <class T>
    void add(const T& value) {
        addQuoted(Codec<T>::encode(value));
    }

    template <class T>
    void add(const std::optional<T>& value) {
        if (value) {
            add(*value);
        } else {
            text_ += text_.size() > 1 ? ",NULL" : "NULL";
        }
    }

    std::string finish() && { return std::move(text_ += '}'); }

private:
    void addQuoted(std::string_view element);

    std::string text_ = "{";
};

/// As a column of its type holds it.
template <class T>
std::optional<std::string> fieldOf(const T& value) {
    return std::string(Codec<T>::encode(value));
}

template <class T>
std::optional<std::string> fieldOf(const std::optional<T>& value) {
    return value ? fieldOf(*value) : std::nullopt;
}

template <class T>
std::optional<std::string> parameterOf(const T& value) {
    return fieldOf(value);
}

template <class Row>
std::optional<std::string> parameterOf(const std::vector<Id<Row>>& ids) {
    ArrayText array;
    for (const Id<Row> id : ids) {
        array.add(id);
    }
    return std::move(array).finish();
}

template <class T>
std::optional<std::string> parameterOf(const std::optional<T>& value) {
    return value ? parameterOf(*value) : std::nullopt;
}

template <class... T>
Parameters with(const T&... values) {
    return {parameterOf(values)...};
}

} // namespace headgate
