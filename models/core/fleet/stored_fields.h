#pragma once

#include "models/core/base/enums.h"
#include "models/core/base/field.h"
#include "models/core/base/text.h"

#include <fmt/format.h>

namespace headgate {

// These functions treat every field of a site or an app alike.

/// Sets the fields that an edit gives.
template <class Record>
void applyChanges(Record& record, const typename FieldTable<Record>::Changes& changes) {
    FieldTable<Record>::forEach([&](const StoredField&, auto stored, auto given) {
        if (changes.*given) {
            record.*stored = *(changes.*given);
        }
    });
}

/// The edit that turns one record into the other.
template <class Record>
typename FieldTable<Record>::Changes changesBetween(const Record& before, const Record& after) {
    typename FieldTable<Record>::Changes changes;
    FieldTable<Record>::forEach([&](const StoredField&, auto stored, auto given) {
        if (before.*stored != after.*stored) {
            (changes.*given).emplace(after.*stored);
        }
    });
    return changes;
}

template <class Value>
Result<> checkValue(const StoredField& field, const Value& value) {
    constexpr std::size_t longestList = 1000;
    if constexpr (std::is_same_v<Value, std::string>) {
        return field.check && !value.empty() ? field.check(value) : Result<>();
    } else if constexpr (std::is_same_v<Value, std::vector<std::string>>) {
        if (value.size() > longestList) {
            return fail(Fault::Invalid, "A list holds at most {} items, and {} are {}.", longestList,
                        field.words, value.size());
        }
        for (const std::string& item : value) {
            HEADGATE_TRY(field.check ? field.check(item) : Result<>());
        }
    } else if constexpr (std::is_same_v<Value, std::optional<int>>) {
        if (const auto [least, most] = field.range; value && (*value < least || *value > most)) {
            return fail(Fault::Invalid, "{} is out of range for {}. Give a number from {} to {}.", *value,
                        field.words, least, most);
        }
    }
    return {};
}

/// Checks the fields that have changed. A stored value was checked by the rules of its time, and may stay.
template <class Record>
Result<> checkChanges(const Record& before, const Record& after) {
    Result<> checked;
    FieldTable<Record>::forEach([&](const StoredField& field, auto stored, auto) {
        if (checked && before.*stored != after.*stored) {
            checked = checkValue(field, after.*stored);
        }
    });
    return checked;
}

template <class Value>
std::string valueInWords(const Value& value) {
    if constexpr (std::is_same_v<Value, std::string>) {
        return value.empty() ? "the default" : value;
    } else if constexpr (std::is_same_v<Value, std::vector<std::string>>) {
        return value.empty() ? "none" : '[' + listed(value) + ']';
    } else if constexpr (std::is_same_v<Value, bool>) {
        return value ? "on" : "off";
    } else if constexpr (std::is_same_v<Value, int>) {
        return std::to_string(value);
    } else if constexpr (NamedEnum<Value>) {
        return std::string(nameOf(value));
    } else {
        return value ? valueInWords(*value) : "the default";
    }
}

/// Adds a phrase such as "the production branch from main to live", if the two values differ.
template <class Value>
void noteChange(std::vector<std::string>& phrases, std::string_view words, const Value& before,
                const Value& after) {
    if (before != after) {
        phrases.push_back(fmt::format("{} from {} to {}", words, valueInWords(before), valueInWords(after)));
    }
}

/// A phrase for each field that differs.
template <class Record>
std::vector<std::string> describeChanges(const Record& before, const Record& after) {
    std::vector<std::string> phrases;
    FieldTable<Record>::forEach([&](const StoredField& field, auto stored, auto) {
        noteChange(phrases, field.words, before.*stored, after.*stored);
    });
    return phrases;
}

} // namespace headgate
