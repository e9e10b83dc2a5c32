#pragma once

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <utility>
#include <vector>

namespace headgate {

template <class T>
void setMember(std::set<T>& set, const T& element, bool member) {
    if (member) {
        set.insert(element);
    } else {
        set.erase(element);
    }
}

/// A map by id, in order, that finds nearly every key in one step. Ids in use lie close together, so their
/// low bits say where to look, and only an id whose slot another has taken is searched for.
template <class Key, class Value>
class IdMap {
public:
    IdMap() = default;

    IdMap(const IdMap& other) : map_(other.map_) { fillSlots(); }

    IdMap(IdMap&&) noexcept = default;
    ~IdMap() = default;

    IdMap& operator=(const IdMap& other) {
        *this = IdMap(other);
        return *this;
    }

    IdMap& operator=(IdMap&&) noexcept = default;

    [[nodiscard]] const std::map<Key, Value>& ordered() const { return map_; }

    [[nodiscard]] const Value* find(Key key) const {
        if (map_.empty()) {
            return nullptr;
        }
        if (const Slot& slot = slots_[slotOf(key)]; slot.key == key && key != Key{}) {
            return &slot.position->second;
        }
        const auto found = slotted_ == map_.size() ? map_.end() : map_.find(key);
        return found == map_.end() ? nullptr : &found->second;
    }

    Value* find(Key key) { return const_cast<Value*>(std::as_const(*this).find(key)); }

    /// `key` must be new.
    template <class... Arguments>
    Value& add(Key key, Arguments&&... arguments) {
        const auto position = map_.try_emplace(map_.end(), key, std::forward<Arguments>(arguments)...);
        if (map_.size() > slots_.size() / 2) {
            fillSlots();
        }
        takeSlot(position);
        return position->second;
    }

    Value& findOrAdd(Key key) {
        Value* found = find(key);
        return found ? *found : add(key);
    }

    /// `key` must be there.
    void erase(Key key) {
        if (Slot& slot = slots_[slotOf(key)]; slot.key == key && key != Key{}) {
            map_.erase(std::exchange(slot, {}).position);
            --slotted_;
        } else {
            map_.erase(key);
        }
    }

private:
    struct Slot {
        Key key;
        typename std::map<Key, Value>::iterator position;
    };

    [[nodiscard]] std::size_t slotOf(Key key) const {
        return static_cast<std::size_t>(key.value) & (slots_.size() - 1);
    }

    void takeSlot(typename std::map<Key, Value>::iterator position) {
        Slot& slot = slots_[slotOf(position->first)];
        if (position->first != Key{}) {
            slotted_ += slot.key == Key{} ? 1 : 0;
            slot = {position->first, position};
        }
    }

    void fillSlots() {
        slotted_ = 0;
        constexpr std::size_t fewest = 1024;
        slots_.assign(map_.empty() ? 0 : std::max(fewest, std::bit_ceil(2 * map_.size())), {});
        for (auto position = map_.begin(); position != map_.end(); ++position) {
            takeSlot(position);
        }
    }

    std::map<Key, Value> map_;
    std::vector<Slot> slots_;
    std::size_t slotted_ = 0; ///< While every key has a slot, one that has none is absent.
};

} // namespace headgate
