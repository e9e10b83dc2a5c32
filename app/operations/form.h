#pragma once

#include "app/import/json_value.h"
#include "app/operations/refusal.h"
#include "models/core/base/kinds_of_value.h"
#include "models/core/commands/commands.h"

#include <nlohmann/json.hpp>

namespace headgate::ops {

// An operation lists its fields once, to a form. One form describes them, and the other fills them in.

/// The values that a caller gives, as a JSON object.
using Values = nlohmann::json;

/// A field with its type, from which an option and a schema are made.
struct Parameter {
    enum class Type { Text, Number, Id, Flag, Switch, Span, Choice, List, Ids };

    Field field;
    Type type = Type::Text;
    std::vector<std::string_view> choices;
};

/// What the command line calls a field: "--max-failures", or "SITE" for an argument.
std::string optionOf(const Field& field);

/// The fields that a scope is given by. At most one of them may be.
std::vector<std::pair<ScopeKind, Field>> fieldsOfScope(const Field& scope);

class FormDescriber {
public:
    template <class Value>
    void operator()(const Field& field, const Value& /*member*/) {
        parameters.push_back(describe<Value>(field, std::is_same_v<Value, bool>));
    }

    void operator()(const Field& field, const Scope& member);

    /// A field of an edit, which leaves the stored value alone unless it is given.
    template <class Value>
    void change(const Field& field, const std::optional<Value>& /*member*/, const Value& /*byDefault*/) {
        parameters.push_back(describe<Value>(field, false));
    }

    void require(const auto&... /*condition*/) {}

    std::vector<Parameter> parameters;

private:
    template <class Value>
    static Parameter describe(const Field& field, bool plainFlag) {
        using enum Parameter::Type;
        if constexpr (IsOptional<Value>) {
            return describe<typename Value::value_type>(field, false);
        } else if constexpr (NamedEnum<Value>) {
            constexpr auto names = enumNames(Value{});
            return {field, Choice, {names.begin(), names.end()}};
        } else if constexpr (IsVector<Value>) {
            return {field, IsId<typename Value::value_type> ? Ids : List};
        } else {
            return {field, std::is_same_v<Value, bool>          ? (plainFlag ? Flag : Switch)
                           : std::is_same_v<Value, int>         ? Number
                           : std::is_same_v<Value, Duration>    ? Span
                           : std::is_same_v<Value, std::string> ? Text
                                                                : Id};
        }
    }
};

/// Throws a Refusal for a value that is missing, empty or of the wrong type.
class FormReader {
public:
    /// Whether a refusal names a field as the API does, or by its option.
    enum class Naming { Api, Verb };

    FormReader(const Values& values, Naming naming) : values_(JsonValue::viewing(values)), naming_(naming) {}

    template <class Value>
    void operator()(const Field& field, Value& member) {
        if (const JsonValue given = take(field); !given.isNull()) {
            member = convert<Value>(field, given);
        }
    }

    void operator()(const Field& field, Scope& member);

    template <class Value>
    void change(const Field& field, std::optional<Value>& member, const Value& byDefault) {
        if (const JsonValue given = take(field); given.exists()) {
            member.emplace(given.isNull() ? byDefault : convert<Value>(field, given));
        }
    }

    /// For a rule about several fields together.
    static void require(bool met, std::string_view message);

    template <class T>
    static void require(const Result<T>& checked) {
        orRefuse(checked);
    }

private:
    template <class Value>
    [[nodiscard]] Value convert(const Field& field, const JsonValue& given) const {
        if constexpr (IsOptional<Value>) {
            return convert<typename Value::value_type>(field, given);
        } else if constexpr (NamedEnum<Value>) {
            const auto choice = parseEnum<Value>(text(field, given));
            expect(choice.has_value(), field, fmt::format("one of {}", fmt::join(enumNames(Value{}), ", ")));
            return *choice;
        } else if constexpr (IsVector<Value>) {
            expect(given.isList(), field, "a list");
            Value items;
            for (const JsonValue& item : given.items()) {
                items.push_back(convert<typename Value::value_type>(field, item));
            }
            return items;
        } else if constexpr (std::is_same_v<Value, bool>) {
            expect(given.flag().has_value(), field, "true or false");
            return *given.flag();
        } else if constexpr (std::is_same_v<Value, Duration>) {
            return orRefuse(parseDuration(text(field, given), field.is(Field::MayBeZero) ? 0s : 1s));
        } else if constexpr (std::is_same_v<Value, std::string>) {
            return text(field, given);
        } else {
            expect(given.integer().has_value(), field, "a whole number");
            if constexpr (std::is_same_v<Value, int>) {
                expect(std::in_range<int>(*given.integer()), field, "a number of a usable size");
                return static_cast<int>(*given.integer());
            } else {
                return Value{*given.integer()};
            }
        }
    }

    [[nodiscard]] JsonValue take(const Field& field) const;
    [[nodiscard]] std::string text(const Field& field, const JsonValue& given) const;
    [[nodiscard]] std::string nameInWords(const Field& field) const;
    void expect(bool met, const Field& field, std::string_view what) const;

    JsonValue values_;
    Naming naming_;
};

} // namespace headgate::ops
