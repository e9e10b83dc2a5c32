#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace headgate {

/// The lines of a successful build's log. Times, durations, hashes and colour codes do not tell lines apart.
class KnownLines {
public:
    KnownLines() = default;
    explicit KnownLines(std::string_view log);

    [[nodiscard]] bool has(std::string_view line) const;

private:
    [[nodiscard]] std::size_t slotOf(std::uint64_t hash) const;

    /// A hash table in which 0 marks a free slot. Sorting or allocating for each line would take too long.
    std::vector<std::uint64_t> slots_;
};

} // namespace headgate
