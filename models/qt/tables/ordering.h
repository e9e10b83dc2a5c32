#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace headgate {

struct SortKey {
    std::int64_t first = 0;
    std::int64_t second = 0;
    std::string text;

    auto operator<=>(const SortKey&) const = default;
};

/// Ids in the order of their keys. It can be built on one thread and handed to another, and then kept in
/// order one change at a time.
class Ordering {
public:
    explicit Ordering(bool descending = false) : descending_(descending) {}

    Ordering(Ordering&&) = default;
    Ordering& operator=(Ordering&&) = default;
    ~Ordering() = default;

    /// For building: append everything, then sort once.
    void append(std::int64_t id, SortKey key) {
        if (const auto [entry, added] = keys_.emplace(id, std::move(key)); added) {
            rows_.push_back(&*entry);
        }
    }

    void sort() { std::ranges::sort(rows_, Before{descending_}); }

    /// Moves, adds or, given no key, removes.
    void place(std::int64_t id, std::optional<SortKey> key) {
        if (const int row = rowOf(id); row >= 0) {
            rows_.erase(rows_.begin() + row);
            keys_.erase(id);
        }
        if (key) {
            const Entry* entry = &*keys_.emplace(id, std::move(*key)).first;
            rows_.insert(std::ranges::lower_bound(rows_, entry, Before{descending_}), entry);
        }
    }

    [[nodiscard]] int size() const { return static_cast<int>(rows_.size()); }

    [[nodiscard]] std::int64_t idAt(int row) const { return rows_.at(static_cast<std::size_t>(row))->first; }

    [[nodiscard]] const SortKey* keyOf(std::int64_t id) const {
        const auto found = keys_.find(id);
        return found == keys_.end() ? nullptr : &found->second;
    }

    /// -1 if it is absent.
    [[nodiscard]] int rowOf(std::int64_t id) const {
        const auto found = keys_.find(id);
        return found == keys_.end()
                   ? -1
                   : static_cast<int>(std::ranges::lower_bound(rows_, &*found, Before{descending_}) -
                                      rows_.begin());
    }

private:
    using Entry = std::pair<const std::int64_t, SortKey>;

    struct Before {
        bool descending;

        bool operator()(const Entry* a, const Entry* b) const {
            const auto order = std::tie(a->second, a->first) <=> std::tie(b->second, b->first);
            return descending ? order > 0 : order < 0;
        }
    };

    bool descending_;
    std::unordered_map<std::int64_t, SortKey> keys_;
    std::vector<const Entry*> rows_;
};

} // namespace headgate
