#pragma once

#include "app/os/descriptor.h"

#include <string>

namespace headgate {

/// Keeps the start of a build's output as it comes, and its end, where a failure shows, when it is over.
/// Meanwhile the end goes round in a file, so a build that never stops printing costs no memory.
class BoundedLog {
public:
    static constexpr std::size_t headBytes = std::size_t{4} << 20U;
    static constexpr std::size_t tailBytes = std::size_t{1} << 20U;

    explicit BoundedLog(const std::filesystem::path& path)
        : file_(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND), folder_(path.parent_path()) {}

    void add(std::string_view bytes) {
        const std::string_view head = bytes.substr(0, headBytes - std::min(seen_, headBytes));
        write(head);
        seen_ += head.size();
        bytes.remove_prefix(head.size());
        if (!bytes.empty() && seen_ == headBytes) {
            write(
                "\n[Headgate: the log has reached 4 MiB. Its last 1 MiB will follow when the build ends.]\n");
            ring_ = Descriptor(folder_ / "tail", O_RDWR | O_CREAT | O_TRUNC);
            ::unlink((folder_ / "tail").c_str());
        }
        while (!bytes.empty()) {
            const std::string_view piece = bytes.substr(0, tailBytes - place());
            std::ignore = ::pwrite(ring_.get(), piece.data(), piece.size(), static_cast<off_t>(place()));
            seen_ += piece.size();
            bytes.remove_prefix(piece.size());
        }
    }

    void finish() {
        std::string tail(ring_ ? tailBytes : 0, '\0');
        tail.resize(static_cast<std::size_t>(
            std::max<ssize_t>(0, ::pread(ring_.get(), tail.data(), tail.size(), 0))));
        if (seen_ > headBytes + tail.size()) {
            write("[Headgate: " + std::to_string(seen_ - headBytes - tail.size()) + " bytes left out.]\n");
        }
        const std::size_t oldest = tail.size() == tailBytes ? place() : 0;
        write(tail.substr(oldest) + tail.substr(0, oldest));
    }

private:
    [[nodiscard]] std::size_t place() const { return (seen_ - headBytes) % tailBytes; }

    /// A full disk costs the log, not the build.
    void write(std::string_view bytes) const { (void)file_.writeAll(bytes); }

    Descriptor file_;
    std::filesystem::path folder_;
    Descriptor ring_;
    std::size_t seen_ = 0;
};

} // namespace headgate
