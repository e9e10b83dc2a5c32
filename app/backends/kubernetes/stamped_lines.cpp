#include "app/backends/kubernetes/stamped_lines.h"

#include <algorithm>
#include <utility>

namespace headgate::kubernetes {
namespace {

// A stamp has a fixed width, such as 2027-01-05T22:00:00.123456789Z, so stamps compare as texts.
constexpr std::size_t upToSeconds = 19;
constexpr std::size_t longestStamp = 40;
constexpr std::size_t mostRemembered = 1000;

bool isStamp(std::string_view text) {
    return text.size() > upToSeconds && text[4] == '-' && text[10] == 'T';
}

} // namespace

void StampedLines::beginStream() {
    stamp_.clear();
    inText_ = false;
    firstOfStream_ = !latest_.empty();
}

std::string StampedLines::latestSecond() const {
    // A node may give its own zone instead of Z.
    const std::size_t zone = latest_.find_first_of("Z+-", upToSeconds);
    return zone == std::string::npos ? "" : latest_.substr(0, upToSeconds) + latest_.substr(zone);
}

void StampedLines::beginLine(std::string& fresh) {
    inText_ = true;
    const bool first = std::exchange(firstOfStream_, false);
    if (first && stamp_ > latest_) {
        fresh += "\n[Headgate: the node has rotated the log, so some of it may be missing.]\n";
    }
    // Standard output and standard error are stamped apart, so a line can be a little older than the one
    // before. It begins a repeat only if that very stamp has been seen, or is older than all that are
    // remembered.
    const bool seen = stamp_ < latest_ && ((recent_.size() == mostRemembered && stamp_ < recent_.front()) ||
                                           std::ranges::binary_search(recent_, stamp_));
    if (first || (seen && !repeating_)) {
        repeating_ = true;
        toDrop_ = bytesAtLatest_;
    }
    if (stamp_ > latest_) {
        latest_ = recent_.emplace_back(stamp_);
        if (recent_.size() > mostRemembered) {
            recent_.pop_front();
        }
        bytesAtLatest_ = 0;
        repeating_ = false;
    }
}

std::string StampedLines::take(std::string_view piece) {
    std::string fresh;
    while (!piece.empty()) {
        const std::size_t end = std::min(piece.find_first_of(inText_ ? "\n" : " \n"), piece.size() - 1) + 1;
        std::string_view part = std::exchange(piece, piece.substr(end)).substr(0, end);
        const bool endsLine = part.ends_with('\n');
        if (!inText_) {
            stamp_ += part;
            if (part.ends_with(' ') && isStamp(stamp_)) {
                stamp_.pop_back();
                beginLine(fresh);
            } else if (part.ends_with(' ') || endsLine || stamp_.size() > longestStamp) {
                fresh += std::exchange(stamp_, {}); // The node's own complaint has no stamp.
                inText_ = !endsLine;
            }
            continue;
        }
        if (repeating_ && !stamp_.empty()) {
            const std::size_t known = stamp_ < latest_ ? part.size() : std::min(toDrop_, part.size());
            toDrop_ -= stamp_ < latest_ ? 0 : known;
            part.remove_prefix(known);
        }
        bytesAtLatest_ += stamp_ == latest_ ? part.size() : 0;
        fresh += part;
        if (endsLine) {
            stamp_.clear();
            inText_ = false;
        }
    }
    return fresh;
}

} // namespace headgate::kubernetes
