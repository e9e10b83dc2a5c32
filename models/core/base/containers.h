#pragma once
#include <algorithm>

namespace headgate {

template <class Set>
void setMember(Set& set, const typename Set::value_type& element, bool member) {
    if (member) {
        set.insert(element);
    } else {
        set.erase(element);
    }
}

/// Adds an item to the front of a list, which keeps at most `most`.
template <class List>
void putFirst(List& list, typename List::value_type item, std::size_t most) {
    list.resize(std::min(list.size(), most - 1));
    list.reserve(list.size() + 1); // There are very many such lists, so none gets spare room.
    list.insert(list.begin(), std::move(item));
}

} // namespace headgate
