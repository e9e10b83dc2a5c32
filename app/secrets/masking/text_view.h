#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace headgate {

/// A text with some things left out or decoded, that knows where each of its bytes came from.
class TextView {
public:
    explicit TextView(std::string_view original) : text_(original) {}

    TextView(const TextView&) = delete;
    TextView& operator=(const TextView&) = delete;

    enum class Change {
        DropInvisible,  ///< Colours and other escape sequences.
        DropLineBreaks, ///< As when a long line is wrapped.
        Unescape,       ///< Percent-encoding, a plus for a space, and backslashes.
    };

    /// `source` must outlive it. If the text is not `whole`, a sequence that is cut off is left for later.
    TextView(const TextView& source, Change change, bool whole);

    [[nodiscard]] std::string_view text() const { return text_; }

    /// Whether it differs from its source.
    [[nodiscard]] bool changed() const { return source_ && text_.data() != source_->text_.data(); }

    /// Where in the original the byte at `at` begins and ends.
    [[nodiscard]] std::size_t beginOf(std::size_t at) const;
    [[nodiscard]] std::size_t endOf(std::size_t at) const;

    /// Where in the original a sequence begins that is cut off; npos if none is.
    [[nodiscard]] std::size_t unfinishedAt() const { return unfinishedAt_; }

private:
    /// From `at` on, the bytes are those of the source from `from` on. The first stands for `width` of them.
    struct Run {
        std::size_t at = 0;
        std::size_t from = 0;
        std::size_t width = 1;
    };

    [[nodiscard]] const Run& runOf(std::size_t at) const;

    const TextView* source_ = nullptr;
    std::string own_;
    std::string_view text_;
    std::vector<Run> runs_;
    std::size_t unfinishedAt_ = std::string_view::npos;
};

} // namespace headgate
