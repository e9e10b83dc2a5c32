#pragma once

namespace headgate {

template <class Set>
void setMember(Set& set, const typename Set::value_type& element, bool member) {
    if (member) {
        set.insert(element);
    } else {
        set.erase(element);
    }
}

} // namespace headgate
