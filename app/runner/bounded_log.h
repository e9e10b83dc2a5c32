#pragma once

#include "app/posix/descriptor.h"

#include <string>

namespace headgate {

/// Keeps the start of a build's output as it comes, and its end, where a failure shows, when it is over.
class BoundedLog {
public:
    static constexpr std::size_t headBytes = std::size_t{4} << 20U;
    static constexpr std::size_t tailBytes = std::size_t{1} << 20U;

    explicit BoundedLog(const std::filesystem::path& path) : file_(path, O_WRONLY | O_CREAT | O_APPEND) {}

    void add(std::string_view bytes) {
        const std::size_t room = headBytes - std::min(seen_, headBytes);
        write(bytes.substr(0, room));
        if (bytes.size() > room) {
            if (seen_ <= headBytes) {
                write("\n[Headgate: the log has reached 4 MiB. Its last 1 MiB will follow when the build "
                      "ends.]\n");
            }
            tail_ += bytes.substr(room);
            if (tail_.size() > 2 * tailBytes) {
                tail_.erase(0, tail_.size() - tailBytes);
            }
        }
        seen_ += bytes.size();
    }

    void finish() {
        tail_.erase(0, tail_.size() - std::min(tail_.size(), tailBytes));
        if (seen_ > headBytes + tail_.size()) {
            write("[Headgate: " + std::to_string(seen_ - headBytes - tail_.size()) + " bytes left out.]\n");
        }
        write(tail_);
    }

private:
    /// A full disk costs the log, not the build.
    void write(std::string_view bytes) const { (void)file_.writeAll(bytes); }

    Descriptor file_;
    std::size_t seen_ = 0;
    std::string tail_;
};

} // namespace headgate
