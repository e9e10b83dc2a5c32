#pragma once

#include "models/ports/operations.h"

#include <deque>
#include <mutex>

namespace headgate {

/// Work on its way from other threads to the engine's.
class Inbox {
public:
    using Look = std::function<void(const State*, Time)>;

    /// Requests are refused past this many; news from back ends never is, as the builds in progress bound it.
    static constexpr std::size_t mostWaiting = 20'000;
    static constexpr std::size_t mostInBatch = 2'000;

    /// Leaves `order` untouched if there is no room.
    bool add(Order& order) {
        const std::scoped_lock lock(mutex_);
        if (order.done && orders_.size() >= mostWaiting) {
            return false;
        }
        orders_.push_back(std::move(order));
        return true;
    }

    void add(Look look) {
        const std::scoped_lock lock(mutex_);
        looks_.push_back(std::move(look));
    }

    void putBack(std::vector<Order> orders) {
        const std::scoped_lock lock(mutex_);
        orders_.insert(orders_.begin(), std::make_move_iterator(orders.begin()),
                       std::make_move_iterator(orders.end()));
    }

    std::vector<Order> takeOrders(std::size_t most = mostInBatch) {
        const std::scoped_lock lock(mutex_);
        const auto end = orders_.begin() + static_cast<std::ptrdiff_t>(std::min(most, orders_.size()));
        std::vector batch(std::make_move_iterator(orders_.begin()), std::make_move_iterator(end));
        orders_.erase(orders_.begin(), end);
        return batch;
    }

    /// Null if there is none.
    Look takeLook() {
        const std::scoped_lock lock(mutex_);
        Look look;
        if (!looks_.empty()) {
            look = std::move(looks_.front());
            looks_.pop_front();
        }
        return look;
    }

    [[nodiscard]] bool empty() const {

        const std::scoped_lock lock(mutex_);
        return orders_.empty() && looks_.empty();
    }

private:
    mutable std::mutex mutex_;
    std::deque<Order> orders_;
    std::deque<Look> looks_;
};

} // namespace headgate
