#pragma once

#include "models/core/base/shared.h"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <iterator>
#include <vector>

namespace headgate {

/// An ordered set, kept in short sorted runs that its copies share. So a small one is little more than an
/// array, and a huge one is still cheap to copy. As with a vector, any change invalidates its iterators.
template <class T>
class SharedSet {
    /// Most sets have one element, which then needs no memory beside its run.
    using Run = boost::container::small_vector<T, 1>;

public:
    using value_type = T;

    class Iterator {
    public:
        using iterator_category = std::bidirectional_iterator_tag;
        using value_type = T;
        using difference_type = std::ptrdiff_t;
        using pointer = const T*;
        using reference = const T&;

        Iterator() = default;

        Iterator(const Shared<Run>* run, std::size_t place) : run_(run), place_(place) {}

        reference operator*() const { return (**run_)[place_]; }

        pointer operator->() const { return &**this; }

        Iterator& operator++() {
            return *this = place_ + 1 < (*run_)->size() ? Iterator(run_, place_ + 1) : Iterator(run_ + 1, 0);
        }

        Iterator& operator--() {
            return *this = place_ > 0 ? Iterator(run_, place_ - 1) : Iterator(run_ - 1, run_[-1]->size() - 1);
        }

        Iterator operator++(int) { return std::exchange(*this, std::next(*this)); }

        Iterator operator--(int) { return std::exchange(*this, std::prev(*this)); }

        bool operator==(const Iterator&) const = default;

    private:
        friend SharedSet;
        const Shared<Run>* run_ = nullptr;
        std::size_t place_ = 0;
    };

    [[nodiscard]] std::size_t size() const { return size_; }

    [[nodiscard]] bool empty() const { return size_ == 0; }

    [[nodiscard]] Iterator begin() const { return empty() ? end() : Iterator(runs_.data(), 0); }

    [[nodiscard]] Iterator end() const { return {runs_.data() + runs_.size(), 0}; }

    [[nodiscard]] auto rbegin() const { return std::reverse_iterator(end()); }

    [[nodiscard]] auto rend() const { return std::reverse_iterator(begin()); }

    // A Key is anything that compares with T.

    // NOLINTBEGIN(readability-identifier-naming): as std::set has them.
    template <class Key>
    [[nodiscard]] Iterator lower_bound(const Key& key) const {
        return firstNot([&](const T& element) { return element < key; });
    }

    template <class Key>
    [[nodiscard]] Iterator upper_bound(const Key& key) const {
        return firstNot([&](const T& element) { return element <= key; });
    }

    // NOLINTEND(readability-identifier-naming)

    template <class Key>
    [[nodiscard]] Iterator find(const Key& key) const {
        const Iterator found = lower_bound(key);
        return found != end() && *found <= key ? found : end();
    }

    [[nodiscard]] bool contains(const T& element) const { return find(element) != end(); }

    /// Returns an element for changing. The change must not affect its place in the order.
    T& own(Iterator element) { return runOf(element)->own()[element.place_]; }

    void insert(T element) {
        if (runs_.empty()) {
            runs_.push_back(Shared<Run>::make());
        }
        Iterator place = lower_bound(element);
        if (place == end()) {
            place = {&runs_.back(), runs_.back()->size()};
        } else if (*place <= element) {
            return;
        }
        const auto at = runOf(place);
        Run& run = at->own();
        if (run.size() == run.capacity()) {
            // There are many small sets, and a vector's own doubling would leave a third of their memory
            // unused.
            run.reserve(run.size() + run.size() / 4 + 1);
        }
        run.insert(run.begin() + static_cast<std::ptrdiff_t>(place.place_), std::move(element));
        ++size_;
        if (run.size() == longestRun) {
            const auto middle = run.begin() + longestRun / 2;
            auto later = Shared<Run>::make(std::move_iterator(middle), std::move_iterator(run.end()));
            run.erase(middle, run.end());
            run.shrink_to_fit();
            runs_.insert(at + 1, std::move(later));
        }
    }

    void erase(const T& element) {
        if (const Iterator found = find(element); found != end()) {
            erase(found);
        }
    }

    void erase(Iterator element) {
        const auto at = runOf(element);
        if (--size_ > 0 && (*at)->size() == 1) {
            runs_.erase(at);
        } else {
            Run& run = at->own();
            run.erase(run.begin() + static_cast<std::ptrdiff_t>(element.place_));
        }
    }

private:
    /// A change moves half a run, so large elements get shorter ones.
    static constexpr std::size_t longestRun = std::clamp<std::size_t>(2048 / sizeof(T), 32, 128);

    auto runOf(Iterator element) { return runs_.begin() + (element.run_ - runs_.data()); }

    template <class Predicate>
    [[nodiscard]] Iterator firstNot(Predicate comesBefore) const {
        const auto run = empty()
                             ? runs_.end()
                             : std::partition_point(runs_.begin(), runs_.end(), [&](const Shared<Run>& each) {
                                   return comesBefore(each->back());
                               });
        if (run == runs_.end()) {
            return end();
        }
        return {&*run,
                static_cast<std::size_t>(std::ranges::partition_point(**run, comesBefore) - (*run)->begin())};
    }

    /// No run is empty, except the only run of an empty set, which keeps its memory for the next element.
    boost::container::small_vector<Shared<Run>, 1> runs_;
    std::size_t size_ = 0;
};

} // namespace headgate
