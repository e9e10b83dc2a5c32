#pragma once

#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>

#include <utility>

namespace headgate {

/// A value that its copies share until one of them changes it. Each copy may belong to another thread.
template <class T>
class Shared {
public:
    template <class... Arguments>
    static Shared make(Arguments&&... arguments) {
        Shared shared;
        shared.box_ = new Box(std::in_place, std::forward<Arguments>(arguments)...);
        return shared;
    }

    explicit operator bool() const { return box_ != nullptr; }

    const T& operator*() const { return box_->value; }

    const T* operator->() const { return &box_->value; }

    /// Returns the value for changing. If others share it, they keep it, and this holder gets a copy.
    T& own() {
        if (box_->use_count() > 1) [[unlikely]] {
            *this = make(std::as_const(box_->value));
        }
        return box_->value;
    }

private:
    // Unlike std::shared_ptr's, this count is read in step with the other threads' last use of the value.
    struct Box : boost::intrusive_ref_counter<Box> {
        template <class... Arguments>
        explicit Box(std::in_place_t /*tag*/, Arguments&&... arguments)
            : value(std::forward<Arguments>(arguments)...) {}

        T value;
    };

    boost::intrusive_ptr<Box> box_;
};

} // namespace headgate
