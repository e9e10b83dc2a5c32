#pragma once

#include <QTimer>

#include <functional>

namespace headgate {

/// Runs some work soon after each poke, but no more often than once a period.
class Throttle {
public:
    Throttle(std::chrono::milliseconds period, std::function<void()> work)
        : period_(period), work_(std::move(work)) {
        timer_.setSingleShot(true);
        timer_.callOnTimeout([this] {
            if (std::exchange(poked_, false)) {
                timer_.start(period_);
                work_();
            }
        });
    }

    void poke() {
        poked_ = true;
        if (!timer_.isActive()) {
            timer_.start(0);
        }
    }

private:
    std::chrono::milliseconds period_;
    std::function<void()> work_;
    QTimer timer_;
    bool poked_ = false;
};

} // namespace headgate
