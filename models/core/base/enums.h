#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace headgate {

/// An enum with an `enumNames` overload that spells its values, in order, as users and the database see them.
template <class E>
concept NamedEnum = requires(E value) { enumNames(value); };

template <class... Names>
constexpr auto spelled(Names... names) {
    return std::array{std::string_view(names)...};
}

/// The names in a table of traits, which has a row for each value of an enum.
template <class Traits, std::size_t Size>
constexpr auto namesIn(const std::array<Traits, Size>& table) {
    std::array<std::string_view, Size> names;
    for (std::size_t i = 0; i < Size; ++i) {
        names.at(i) = table.at(i).name;
    }
    return names;
}

template <NamedEnum E>
constexpr std::string_view nameOf(E value) {
    return enumNames(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum E>
constexpr auto allOf() {
    std::array<E, enumNames(E{}).size()> values{};
    for (std::size_t i = 0; i < values.size(); ++i) {
        values.at(i) = static_cast<E>(i);
    }
    return values;
}

template <NamedEnum E>
constexpr std::optional<E> parseEnum(std::string_view name) {
    for (const E value : allOf<E>()) {
        if (nameOf(value) == name) {
            return value;
        }
    }
    return std::nullopt;
}

} // namespace headgate
