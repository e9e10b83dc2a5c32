#pragma once

#include "models/core/base/ids.h"

#include <optional>
#include <vector>

namespace headgate {

// These helpers serve code that treats every field of a record by its type.

template <class T>
concept IsOptional = std::same_as<T, std::optional<typename T::value_type>>;

template <class T>
concept IsVector = std::same_as<T, std::vector<typename T::value_type>>;

template <class T>
inline constexpr bool isAnId = false;
template <class Row>
inline constexpr bool isAnId<Id<Row>> = true;

template <class T>
concept IsId = isAnId<T>;

} // namespace headgate
