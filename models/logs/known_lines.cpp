#include "models/logs/known_lines.h"

#include "models/logs/plain_text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <string>

namespace headgate {

namespace {

constexpr unsigned logLetter = 1;
constexpr unsigned logDigit = 2;

constexpr auto logByteKinds = [] {
    std::array<unsigned char, 256> kinds{};
    for (unsigned byte = 0; byte < kinds.size(); ++byte) {
        if (byte >= '0' && byte <= '9') {
            kinds[byte] = logDigit;
        } else if (byte >= 0x80 || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z')) {
            kinds[byte] = logLetter;
        }
    }
    return kinds;
}();

unsigned logByteKind(char byte) {
    return logByteKinds[static_cast<unsigned char>(byte)];
}

/// Short words are compared as numbers, as there may be a million of them.
constexpr std::uint64_t packedLogWord(std::string_view word) {
    std::uint64_t packed = 0;
    for (const char byte : word) {
        packed = std::rotl(packed, 7) ^ static_cast<unsigned char>(byte);
    }
    return packed;
}

template <class... Words>
bool isLogWordAmong(std::uint64_t word, const Words&... words) {
    return ((word == packedLogWord(words)) || ...);
}

bool namesDayOrMonth(std::uint64_t word) {
    return isLogWordAmong(word, "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun", "Jan", "Feb", "Mar", "Apr",
                          "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec", "AM", "PM");
}

bool namesUnitOfTime(std::uint64_t word) {
    return isLogWordAmong(word, "ms", "s", "sec", "secs", "second", "seconds", "min", "minute", "minutes");
}

/// Hashes the words of a line, except those that differ from run to run. A word with a digit is one of those,
/// unless it is a small number on its own: "status 200" and "status 503" must stay apart.
std::uint64_t lastingHashOfLine(std::string_view text) {
    constexpr std::uint64_t mixer = 0x9e3779b97f4a7c15;
    std::uint64_t hash = 1;
    // A small number waits for the next word, which may show it to be part of a date or a duration.
    std::uint64_t number = 0;
    bool afterDigits = false;
    bool inDate = false;
    const char* const end = text.data() + text.size();
    for (const char* at = text.data(); at != end;) {
        if (logByteKind(*at) == 0) {
            ++at;
            continue;
        }
        const char* const start = at;
        std::uint64_t word = 0;
        unsigned kinds = 0;
        for (; at != end && logByteKind(*at) != 0; ++at) {
            kinds |= logByteKind(*at);
            word = std::rotl(word, 7) ^ static_cast<unsigned char>(*at);
        }
        if (kinds != logLetter) {
            const bool alone = start != text.data() && start[-1] == ' ' &&
                               (at == end || at + 1 == end || *at == ' ' || at[1] == ' ');
            number = kinds == logDigit && at - start <= 3 && alone && !inDate ? word : 0;
        } else if (inDate = at - start <= 3 && *start <= 'Z' && namesDayOrMonth(word); inDate) {
            number = 0;
        } else {
            if (!afterDigits || !namesUnitOfTime(word)) {
                hash = (std::rotl(hash + number, 29) ^ word) * mixer;
            }
            number = 0;
        }
        afterDigits = kinds != logLetter;
    }
    return (hash + number) * mixer | 1;
}

} // namespace

KnownLines::KnownLines(std::string_view log) {
    std::vector<std::uint64_t> hashes;
    std::string buffer;
    for (std::size_t taken = 0; !log.empty() && taken < mostLogLinesRead; ++taken) {
        if (const auto text = plainLogText(takeLastLogLine(log), buffer); !text.empty()) {
            hashes.push_back(lastingHashOfLine(text));
        }
    }
    if (!hashes.empty()) {
        slots_.resize(std::bit_ceil(hashes.size() * 3 / 2 + 1));
    }
    for (const std::uint64_t hash : hashes) {
        slots_[slotOf(hash)] = hash;
    }
}

bool KnownLines::has(std::string_view line) const {
    if (slots_.empty()) {
        return false;
    }
    std::string buffer;
    return slots_[slotOf(lastingHashOfLine(plainLogText(line, buffer)))] != 0;
}

std::size_t KnownLines::slotOf(std::uint64_t hash) const {
    // The high bits of a product are the well mixed ones.
    std::size_t slot = hash >> (64 - std::countr_zero(slots_.size()));
    while (slots_[slot] != 0 && slots_[slot] != hash) {
        slot = (slot + 1) & (slots_.size() - 1);
    }
    return slot;
}

} // namespace headgate
