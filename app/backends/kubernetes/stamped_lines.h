#pragma once

#include <deque>
#include <string>
#include <string_view>

namespace headgate::kubernetes {

/// Takes the time stamps off a pod's log, and uses them to drop what has been read before. The API has no
/// offsets, and a node that rotates a log can send a part of it twice, even within one stream.
class StampedLines {
public:
    /// Returns the part of a piece that is new.
    std::string take(std::string_view piece);

    /// The pieces that follow are of another stream, which may begin with what is known.
    void beginStream();

    /// The second in which the latest line was written, for the API's sinceTime; empty if there was none.
    [[nodiscard]] std::string latestSecond() const;

private:
    void beginLine(std::string& fresh);

    std::string stamp_;   ///< Of the line that is being read.
    bool inText_ = false; ///< Its stamp has been read whole.
    std::string latest_;
    std::deque<std::string> recent_; ///< The last stamps that were the latest, in order.
    std::size_t bytesAtLatest_ = 0;  ///< Taken of the lines that have that stamp.
    bool repeating_ = false;
    bool firstOfStream_ = false;
    std::size_t toDrop_ = 0; ///< While it is repeating: how many more of those bytes are known.
};

} // namespace headgate::kubernetes
