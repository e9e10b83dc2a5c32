#pragma once

#include "models/core/base/time.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#include <sys/socket.h>

namespace headgate {

/// Shuts a socket down when a call on it takes too long. A proxy that swallows traffic keeps TCP happy, so
/// neither keep-alives nor the server's own time-outs would ever end the wait.
class Watchdog {
public:
    void arm(int socket, Duration allowance) {
        const std::scoped_lock lock(mutex_);
        socket_ = socket;
        deadline_ = std::chrono::steady_clock::now() + allowance;
    }

    /// Returns whether the socket was shut down.
    bool disarm() {
        const std::scoped_lock lock(mutex_);
        socket_ = -1;
        return fired_;
    }

private:
    void watch(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (!stopped_.wait_for(lock, stop, 1s, [&] { return stop.stop_requested(); })) {
            if (socket_ >= 0 && std::chrono::steady_clock::now() > deadline_) {
                ::shutdown(socket_, SHUT_RDWR);
                fired_ = true;
            }
        }
    }

    std::mutex mutex_;
    std::condition_variable_any stopped_;
    int socket_ = -1;
    std::chrono::steady_clock::time_point deadline_;
    bool fired_ = false;
    std::jthread thread_{[this](const std::stop_token& stop) { watch(stop); }};
};

} // namespace headgate
