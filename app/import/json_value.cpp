#include "app/import/json_value.h"

#include "models/core/base/text.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace headgate {

namespace {

/// The library has no limits of its own, and each value costs it about a hundred bytes, however short it is.
/// Its parser's callback could count too, but takes time in the square of the length of a list of objects.
Result<> checkSize(std::string_view text) {
    int depth = 0;
    int values = 0;
    bool quoted = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (quoted && c == '\\') {
            ++i;
        } else if (c == '"') {
            quoted = !quoted;
        } else if (!quoted) {
            depth += int{c == '[' || c == '{'} - int{c == ']' || c == '}'};
            values += int{c == '[' || c == '{' || c == ','};
        }
        if (depth > JsonValue::mostDepth) {
            return fail(Fault::Invalid, "it is too deeply nested");
        }
        if (constexpr int mostValues = 5'000'000; values > mostValues) {
            return fail(Fault::Invalid, "it has more than the limit of {} values", mostValues);
        }
    }
    return {};
}

} // namespace

Result<nlohmann::json> parseJson(std::string_view text) {
    HEADGATE_TRY(checkSize(text));
    try {
        return nlohmann::json::parse(text);
    } catch (const nlohmann::json::parse_error& error) {
        // The library's own message quotes the text, which may hold a secret.
        return fail(Fault::Invalid, "it is not valid at line {}, byte {}",
                    std::ranges::count(text.substr(0, error.byte - 1), '\n') + 1, error.byte);
    } catch (const nlohmann::json::exception&) {
        return fail(Fault::Invalid, "a number is too large");
    }
}

Result<JsonValue> JsonValue::parse(std::string_view text) {
    auto tree = parseJson(text);
    HEADGATE_TRY(tree);
    return JsonValue(std::make_shared<const nlohmann::json>(std::move(*tree)));
}

JsonValue JsonValue::viewing(const nlohmann::json& tree) {
    return JsonValue({std::shared_ptr<void>(), &tree});
}

JsonValue JsonValue::operator[](std::string_view key) const {
    const auto found = isObject() ? std::optional(node_->find(key)) : std::nullopt;
    return found && *found != node_->end() ? JsonValue({node_, &**found}) : JsonValue();
}

JsonValue JsonValue::at(std::size_t index) const {
    return isList() && index < node_->size() ? JsonValue({node_, &(*node_)[index]}) : JsonValue();
}

bool JsonValue::isNull() const {
    return !node_ || node_->is_null();
}

bool JsonValue::isText() const {
    return node_ && node_->is_string();
}

bool JsonValue::isList() const {
    return node_ && node_->is_array();
}

bool JsonValue::isObject() const {
    return node_ && node_->is_object();
}

std::string JsonValue::text() const {
    return isText() ? node_->get<std::string>() : "";
}

std::optional<double> JsonValue::number() const {
    return node_ && node_->is_number() ? std::optional(node_->get<double>()) : std::nullopt;
}

std::optional<std::int64_t> JsonValue::integer() const {
    constexpr double exactUpTo = 9e15;
    const auto value = number();
    return value && std::floor(*value) == *value && std::abs(*value) < exactUpTo
               ? std::optional(std::llround(*value))
               : std::nullopt;
}

std::optional<bool> JsonValue::flag() const {
    return node_ && node_->is_boolean() ? std::optional(node_->get<bool>()) : std::nullopt;
}

std::vector<JsonValue> JsonValue::items() const {
    std::vector<JsonValue> all;
    for (std::size_t i = 0; isList() && i < node_->size(); ++i) {
        all.push_back(at(i));
    }
    return all;
}

std::vector<std::string> JsonValue::keys() const {
    std::vector<std::string> all;
    if (isObject()) {
        for (const auto& member : node_->items()) {
            all.push_back(member.key());
        }
    }
    return all;
}

} // namespace headgate
