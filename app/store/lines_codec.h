#pragma once

#include "app/store/codec.h"
#include "models/core/base/kinds_of_value.h"
#include "models/core/records/event.h"
#include "models/core/records/repository.h"

#include <boost/pfr/core.hpp>

namespace headgate {

/// Stores a list of small records as a line for each, with tabs between its fields. The fields go by
/// position, and a line that ends early leaves the rest at their defaults. A tab or a line break within a
/// text becomes a space.
template <class Record>
struct LinesCodec {
    static constexpr std::string_view sqlType = "text";

    static std::string encode(const std::vector<Record>& records) {
        std::string text;
        for (const Record& record : records) {
            write(text, record);
            text.back() = '\n';
        }
        return text;
    }

    static std::vector<Record> decode(std::string_view text) {
        std::vector<Record> records;
        while (!text.empty()) {
            std::string_view line = take(text, '\n');
            read(line, records.emplace_back());
        }
        return records;
    }

private:
    template <class T>
    static constexpr bool isRecord = std::is_aggregate_v<T> && !IsId<T>;

    static std::string_view take(std::string_view& text, char end) {
        const std::string_view part = text.substr(0, text.find(end));
        text.remove_prefix(std::min(text.size(), part.size() + 1));
        return part;
    }

    template <class T>
    static void write(std::string& text, const T& value) {
        if constexpr (isRecord<T>) {
            boost::pfr::for_each_field(value, [&](const auto& field) { write(text, field); });
        } else if constexpr (IsOptional<T>) {
            value ? write(text, *value) : text.push_back('\t');
        } else if constexpr (std::is_same_v<T, Time>) {
            write(text, value.time_since_epoch());
        } else {
            const auto start = std::ssize(text);
            text += Codec<T>::encode(value);
            std::replace_if(
                text.begin() + start, text.end(), [](char c) { return c == '\t' || c == '\n'; }, ' ');
            text += '\t';
        }
    }

    template <class T>
    static void read(std::string_view& line, T& value) {
        if constexpr (isRecord<T>) {
            boost::pfr::for_each_field(value, [&](auto& field) { read(line, field); });
        } else if (line.empty() || line.front() == '\t') {
            take(line, '\t');
        } else if constexpr (IsOptional<T>) {
            read(line, value.emplace());
        } else if constexpr (std::is_same_v<T, Time>) {
            value = Time(Codec<Duration>::decode(take(line, '\t')));
        } else {
            value = Codec<T>::decode(take(line, '\t'));
        }
    }
};

template <>
struct Codec<std::vector<CiResult>> : LinesCodec<CiResult> {};

template <>
struct Codec<std::vector<Event>> : LinesCodec<Event> {};

template <>
struct Codec<std::vector<EventAttempt>> : LinesCodec<EventAttempt> {};

template <>
struct Codec<std::vector<EventProgress::Held>> : LinesCodec<EventProgress::Held> {};

} // namespace headgate
