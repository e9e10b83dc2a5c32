#pragma once

#include "models/core/base/result.h"

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace headgate {

/// Refuses a document that is too deep or has too many values. The message of a failure names the line.
Result<nlohmann::json> parseJson(std::string_view text);

/// A part of a JSON document that someone else wrote. Asking for what is absent, or of another type, gives an
/// empty value rather than an exception.
class JsonValue {
public:
    static constexpr int mostDepth = 1024;

    JsonValue() = default;

    /// The message of a failure names the line.
    static Result<JsonValue> parse(std::string_view text);

    /// `tree` must outlive the result.
    static JsonValue viewing(const nlohmann::json& tree);

    JsonValue operator[](std::string_view key) const;
    [[nodiscard]] JsonValue at(std::size_t index) const;

    [[nodiscard]] bool exists() const { return node_ != nullptr; }

    /// Also if it is absent.
    [[nodiscard]] bool isNull() const;
    [[nodiscard]] bool isText() const;
    [[nodiscard]] bool isList() const;
    [[nodiscard]] bool isObject() const;

    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::optional<double> number() const;
    [[nodiscard]] std::optional<std::int64_t> integer() const;
    [[nodiscard]] std::optional<bool> flag() const;
    [[nodiscard]] std::vector<JsonValue> items() const;
    [[nodiscard]] std::vector<std::string> keys() const;

private:
    explicit JsonValue(std::shared_ptr<const nlohmann::json> node) : node_(std::move(node)) {}

    std::shared_ptr<const nlohmann::json> node_; ///< Keeps the whole document alive.
};

} // namespace headgate
