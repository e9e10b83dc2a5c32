#pragma once

#include "app/formats/json.h"
#include "models/core/base/kinds_of_value.h"

namespace headgate {

/// Text that is null in JSON if it is empty.
struct OrNull {
    std::string_view text;
};

/// Takes the named values of one JSON object. One function lists those for each kind of answer, and from that
/// list come both the answer and its schema in openapi.yaml.
class JsonWriter {
public:
    static Json values(const auto& fill) { return JsonWriter(false).of(fill); }

    /// Only the types of the values that `fill` gives count.
    static Json schema(const auto& fill) { return JsonWriter(true).of(fill); }

    template <class Value>
    void operator()(std::string_view name, const Value& value, std::string_view help = {}) {
        Json& member = json_[std::string(name)] = describing_ ? schemaOf<Value>() : valueOf(value);
        if (describing_ && !help.empty()) {
            member["description"] = help;
        }
    }

    /// Whether to give values that an answer has only sometimes. A schema lists them all.
    [[nodiscard]] bool wants(bool present) const { return present || describing_; }

    void object(const char* name, const auto& fill) { json_[name] = JsonWriter(describing_).of(fill); }

    /// An object, or null.
    template <class Item>
    void object(const char* name, const Item* item, const auto& write) {
        const Item example{};
        json_[name] =
            wants(item)
                ? JsonWriter(describing_).of([&](JsonWriter& inner) { write(inner, item ? *item : example); })
                : Json();
        if (describing_) {
            json_[name]["type"] = {"object", "null"};
        }
    }

    template <class Item>
    void list(const char* name, const std::vector<Item>& items, const auto& write) {
        const auto one = [&](const Item& item) {
            return JsonWriter(describing_).of([&](JsonWriter& inner) { write(inner, item); });
        };
        Json all = Json::array();
        std::ranges::transform(items, std::back_inserter(all), one);
        json_[name] = describing_ ? Json{{"type", "array"}, {"items", one(Item{})}} : std::move(all);
    }

private:
    explicit JsonWriter(bool describing) : describing_(describing) {}

    Json of(const auto& fill) {
        fill(*this);
        return describing_ ? Json{{"type", "object"}, {"properties", std::move(json_)}} : std::move(json_);
    }

    template <class Value>
    static Json valueOf(const Value& value) {
        if constexpr (std::is_same_v<Value, OrNull>) {
            return value.text.empty() ? Json() : Json(value.text);
        } else if constexpr (std::is_same_v<Value, Time>) {
            return formatTime(value);
        } else if constexpr (std::is_same_v<Value, Scope>) {
            return {{"kind", nameOf(value.kind)}, {"name", valueOf(OrNull{value.name})}};
        } else if constexpr (NamedEnum<Value>) {
            return nameOf(value);
        } else if constexpr (IsId<Value>) {
            return value.value;
        } else if constexpr (IsOptional<Value>) {
            return value ? valueOf(*value) : Json();
        } else if constexpr (IsVector<Value>) {
            Json all = Json::array();
            for (const auto& item : value) {
                all.push_back(valueOf(item));
            }
            return all;
        } else {
            return value;
        }
    }

    template <class Value>
    static Json schemaOf() {
        if constexpr (std::is_same_v<Value, OrNull>) {
            return schemaOf<std::optional<std::string>>();
        } else if constexpr (std::is_same_v<Value, Time>) {
            return {{"type", "string"}, {"format", "date-time"}};
        } else if constexpr (NamedEnum<Value>) {
            return {{"type", "string"}, {"enum", enumNames(Value{})}};
        } else if constexpr (IsOptional<Value>) {
            Json schema = schemaOf<typename Value::value_type>();
            schema["type"] = Json::array({schema["type"], "null"});
            if (schema.contains("enum")) {
                schema["enum"].push_back(nullptr);
            }
            return schema;
        } else if constexpr (IsVector<Value>) {
            return {{"type", "array"}, {"items", schemaOf<typename Value::value_type>()}};
        } else {
            return {{"type", std::is_same_v<Value, bool>                                   ? "boolean"
                             : std::is_integral_v<Value> || IsId<Value>                    ? "integer"
                             : std::is_floating_point_v<Value>                             ? "number"
                             : std::is_same_v<Value, Json> || std::is_same_v<Value, Scope> ? "object"
                                                                                           : "string"}};
        }
    }

    bool describing_;
    Json json_ = Json::object();
};

// The records that others contain.
void write(JsonWriter& out, const Control& control);
void write(JsonWriter& out, const SiteView& view);
void write(JsonWriter& out, const RolloutView& view);
void write(JsonWriter& out, const EnvironmentView& view);
void write(JsonWriter& out, const DeploymentView& view);
void write(JsonWriter& out, const VariableView& view);
void write(JsonWriter& out, const ApprovalView& view);
void write(JsonWriter& out, const Hook& hook, const std::string& site);
void write(JsonWriter& out, const Hook& hook, const std::string& site, const std::string& url);
void write(JsonWriter& out, const EventDestination& destination);
void write(JsonWriter& out, const State& state, const SiteView& view);

} // namespace headgate
