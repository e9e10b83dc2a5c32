#pragma once

#include "app/formats/json.h"

namespace headgate {

// How the core's values are spelled in JSON.

inline Json field(Time time) {
    return formatTime(time);
}

inline Json field(int number) {
    return number;
}

/// Empty text stands for none.
inline Json field(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

template <class Row>
Json field(Id<Row> id) {
    return id.value;
}

template <NamedEnum E>
Json field(E value) {
    return nameOf(value);
}

inline Json field(const Scope& scope) {
    return {{"kind", field(scope.kind)}, {"name", field(scope.name)}};
}

template <class T>
Json field(const std::optional<T>& value) {
    return value ? field(*value) : Json();
}

template <class Row>
Json field(const std::vector<Id<Row>>& ids) {
    Json array = Json::array();
    for (const Id<Row> id : ids) {
        array.push_back(id.value);
    }
    return array;
}

} // namespace headgate
