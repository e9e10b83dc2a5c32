#pragma once

#include <array>
#include <filesystem>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace headgate {

/// Owns a file descriptor, which child processes do not inherit.
class Descriptor {
public:
    explicit Descriptor(int descriptor = -1) : descriptor_(descriptor) {}

    Descriptor(const std::filesystem::path& path, int flags)
        : descriptor_(::open(path.c_str(), flags | O_CLOEXEC, 0600)) {}

    Descriptor(Descriptor&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}

    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(descriptor_, other.descriptor_);
        return *this;
    }

    ~Descriptor() {
        if (descriptor_ >= 0) {
            ::close(descriptor_);
        }
    }

    explicit operator bool() const { return descriptor_ >= 0; }

    [[nodiscard]] int get() const { return descriptor_; }

    /// flock(2). The kernel releases the lock when its process dies, however it dies.
    [[nodiscard]] bool lock(int operation) const {
        return TEMP_FAILURE_RETRY(::flock(descriptor_, operation)) == 0;
    }

    /// Reads up to the end, or up to a failure.
    [[nodiscard]] std::string readAll() const {
        std::string content;
        std::array<char, 4096> buffer{};
        for (ssize_t bytes = 0; (bytes = ::read(descriptor_, buffer.data(), buffer.size())) > 0;) {
            content.append(buffer.data(), static_cast<std::size_t>(bytes));
        }
        return content;
    }

    [[nodiscard]] bool writeAll(std::string_view bytes) const {
        while (!bytes.empty()) {
            const auto written = TEMP_FAILURE_RETRY(::write(descriptor_, bytes.data(), bytes.size()));
            if (written <= 0) {
                return false;
            }
            bytes.remove_prefix(static_cast<std::size_t>(written));
        }
        return true;
    }

private:
    int descriptor_;
};

} // namespace headgate
