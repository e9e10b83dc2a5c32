#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <map>
#include <set>

namespace headgate {

template <class T>
void setMember(std::set<T>& set, const T& element, bool member) {
    if (member) {
        set.insert(element);
    } else {
        set.erase(element);
    }
}

/// A std::map by id with a hash table beside it. The rules need both the order and a look-up in one step.
template <class Key, class Value>
class IndexedMap {
public:
    IndexedMap() = default;

    IndexedMap(const IndexedMap& other) : map_(other.map_), index_(map_.size()) {
        for (auto& [key, value] : map_) {
            index_.emplace(key.value, &value);
        }
    }

    IndexedMap(IndexedMap&&) noexcept = default;
    ~IndexedMap() = default;

    IndexedMap& operator=(const IndexedMap& other) {
        *this = IndexedMap(other);
        return *this;
    }

    IndexedMap& operator=(IndexedMap&&) noexcept = default;

    [[nodiscard]] const std::map<Key, Value>& ordered() const { return map_; }

    [[nodiscard]] const Value* find(Key key) const { return const_cast<IndexedMap*>(this)->find(key); }

    Value* find(Key key) {
        const auto found = index_.find(key.value);
        return found == index_.end() ? nullptr : static_cast<Value*>(found->second);
    }

    /// `key` must be new.
    template <class... Arguments>
    Value& add(Key key, Arguments&&... arguments) {
        Value& value = map_.try_emplace(map_.end(), key, std::forward<Arguments>(arguments)...)->second;
        index_.emplace(key.value, &value);
        return value;
    }

    void erase(Key key) {
        index_.erase(key.value);
        map_.erase(key);
    }

private:
    std::map<Key, Value> map_;
    boost::unordered_flat_map<std::int64_t, void*>
        index_; ///< Untyped, so that it is compiled once for all rows.
};

} // namespace headgate
