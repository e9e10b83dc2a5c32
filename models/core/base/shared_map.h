#pragma once

#include "models/core/base/shared.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <iterator>
#include <tuple>
#include <vector>

namespace headgate {

/// A map by id, in their order, whose copies share their values. A copy costs one pointer for every 64 ids,
/// and a change to either copies only the value that changes and its page of pointers.
///
/// An iterator stays valid through any change but the erasure of its own entry.
template <class Key, class Value>
class SharedMap {
public:
    using value_type = std::pair<const Key, Value>;

    class Iterator {
    public:
        using iterator_category = std::bidirectional_iterator_tag;
        using value_type = SharedMap::value_type;
        using difference_type = std::ptrdiff_t;
        using pointer = const value_type*;
        using reference = const value_type&;

        Iterator() = default;

        Iterator(const SharedMap* map, std::int64_t id) : map_(map), id_(id) {}

        reference operator*() const { return *map_->entry(id_); }

        pointer operator->() const { return map_->entry(id_); }

        Iterator& operator++() { return *this = {map_, map_->firstFrom(id_ + 1)}; }

        Iterator& operator--() { return *this = {map_, map_->lastUpTo(id_ - 1)}; }

        Iterator operator++(int) { return std::exchange(*this, std::next(*this)); }

        Iterator operator--(int) { return std::exchange(*this, std::prev(*this)); }

        bool operator==(const Iterator& other) const { return id_ == other.id_; }

    private:
        const SharedMap* map_ = nullptr;
        std::int64_t id_ = pastTheEnd;
    };

    SharedMap() = default;

    SharedMap(const SharedMap& other) : pages_(other.pages_), size_(other.size_) {}

    SharedMap(SharedMap&& other) noexcept
        : pages_(std::move(other.pages_)), size_(std::exchange(other.size_, 0)) {}

    SharedMap& operator=(SharedMap other) noexcept {
        pages_.swap(other.pages_);
        size_ = other.size_;
        return *this;
    }

    ~SharedMap() = default;

    [[nodiscard]] std::size_t size() const { return size_; }

    [[nodiscard]] bool empty() const { return size_ == 0; }

    [[nodiscard]] Iterator begin() const { return {this, empty() ? pastTheEnd : firstOf(pages_.front())}; }

    [[nodiscard]] Iterator end() const { return {this, pastTheEnd}; }

    [[nodiscard]] auto rbegin() const { return std::reverse_iterator(end()); }

    [[nodiscard]] auto rend() const { return std::reverse_iterator(begin()); }

    // NOLINTBEGIN(readability-identifier-naming): as std::map has them.
    [[nodiscard]] Iterator lower_bound(Key key) const { return {this, firstFrom(key.value)}; }

    [[nodiscard]] Iterator upper_bound(Key key) const {
        return key.value == pastTheEnd ? end() : lower_bound({key.value + 1});
    }

    // NOLINTEND(readability-identifier-naming)
    [[nodiscard]] bool contains(Key key) const { return entry(key.value) != nullptr; }

    [[nodiscard]] const Value* find(Key key) const {
        const value_type* found = entry(key.value);
        return found ? &found->second : nullptr;
    }

    /// Returns a value for changing, which the map then shares with no copy.
    Value* own(Key key) {
        value_type* found = ownEntry(key.value);
        return found ? &found->second : nullptr;
    }

    /// While this is on, a value that is read becomes the map's own, so that a reference to it shows later
    /// changes. A copy of the map begins with it off.
    void ownWhatIsRead(bool on) { owning_ = on; }

    [[nodiscard]] bool ownsWhatIsRead() const { return owning_; }

    /// `key` must be new.
    template <class... Arguments>
    Value& add(Key key, Arguments&&... arguments) {
        auto place = placeOf(key.value);
        if (!holds(place, key.value)) {
            place = pages_.insert(place, {pageOf(key.value), 0, Shared<Slots>::make()});
        }
        auto& slot = place->slots.own()[slotOf(key.value)];
        slot = Shared<value_type>::make(std::piecewise_construct, std::tuple(key),
                                        std::forward_as_tuple(std::forward<Arguments>(arguments)...));
        place->used |= bitOf(key.value);
        ++size_;
        return slot.own().second;
    }

    void erase(Key key) {
        const auto place = placeOf(key.value);
        if (!holds(place, key.value) || (place->used & bitOf(key.value)) == 0) {
            return;
        }
        --size_;
        place->used &= ~bitOf(key.value);
        if (place->used == 0) {
            pages_.erase(place);
        } else {
            place->slots.own()[slotOf(key.value)] = {};
        }
    }

    bool operator==(const SharedMap& other) const { return std::ranges::equal(*this, other); }

private:
    static constexpr std::int64_t pastTheEnd = INT64_MAX;
    static constexpr int pageSize = 64;
    using Slots = std::array<Shared<value_type>, pageSize>;

    /// A page is never empty.
    struct Page {
        std::int64_t first = 0; ///< The id that its first slot is for.
        std::uint64_t used = 0; ///< A bit for each slot.
        Shared<Slots> slots;
    };

    using Place = std::vector<Page>::iterator;

    static std::int64_t pageOf(std::int64_t id) { return id & ~std::int64_t{pageSize - 1}; }

    static std::size_t slotOf(std::int64_t id) { return static_cast<std::size_t>(id & (pageSize - 1)); }

    static std::uint64_t bitOf(std::int64_t id) { return std::uint64_t{1} << slotOf(id); }

    static std::int64_t firstOf(const Page& page) { return page.first + std::countr_zero(page.used); }

    [[nodiscard]] bool holds(Place place, std::int64_t id) const {
        return place != pages_.end() && place->first == pageOf(id);
    }

    /// The page of an id, or the first after it.
    [[nodiscard, gnu::always_inline]] Place placeOf(std::int64_t id) const {
        if (pages_.empty() || pageOf(id) > pages_.back().first) {
            return pages_.end();
        }
        // Ids are given in turn, so the later pages seldom have a gap between them.
        const auto back =
            (static_cast<std::uint64_t>(pages_.back().first) - static_cast<std::uint64_t>(pageOf(id))) /
            pageSize;
        if (back < pages_.size() && holds(pages_.end() - 1 - static_cast<std::ptrdiff_t>(back), id)) {
            return pages_.end() - 1 - static_cast<std::ptrdiff_t>(back);
        }
        return std::ranges::lower_bound(pages_, pageOf(id), {}, &Page::first);
    }

    [[nodiscard]] value_type* ownEntry(std::int64_t id) const {
        const auto place = placeOf(id);
        return holds(place, id) && (place->used & bitOf(id)) != 0 ? &place->slots.own()[slotOf(id)].own()
                                                                  : nullptr;
    }

    [[nodiscard]] const value_type* entry(std::int64_t id) const {
        if (owning_) {
            return ownEntry(id);
        }
        const auto place = placeOf(id);
        return holds(place, id) && (place->used & bitOf(id)) != 0 ? &*(*place->slots)[slotOf(id)] : nullptr;
    }

    [[nodiscard]] std::int64_t firstFrom(std::int64_t id) const {
        auto place = placeOf(id);
        if (holds(place, id)) {
            if (const std::uint64_t later = place->used >> slotOf(id); later != 0) {
                return id + std::countr_zero(later);
            }
            ++place;
        }
        return place == pages_.end() ? pastTheEnd : firstOf(*place);
    }

    /// Returns the highest id in the map up to `id`. The map must have one.
    [[nodiscard]] std::int64_t lastUpTo(std::int64_t id) const {
        const auto place = placeOf(id);
        if (const std::uint64_t earlier = holds(place, id) ? place->used << (pageSize - 1 - slotOf(id)) : 0;
            earlier != 0) {
            return id - std::countl_zero(earlier);
        }
        return std::prev(place)->first + pageSize - 1 - std::countl_zero(std::prev(place)->used);
    }

    mutable std::vector<Page> pages_; ///< Owning a value changes nothing that a reader can tell.
    std::size_t size_ = 0;
    bool owning_ = false;
};

} // namespace headgate
