#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

struct pcre2_real_code_8;

namespace headgate {

/// A regular expression over bytes, so that a log need not be valid UTF-8. Threads can share one.
class LogPattern {
public:
    /// Throws std::logic_error if `source` is not valid, as all sources are part of the program.
    explicit LogPattern(std::string_view source);

    /// Where the first match in `text` ends.
    [[nodiscard]] std::optional<std::size_t> endIn(std::string_view text) const;

    [[nodiscard]] bool isIn(std::string_view text) const { return endIn(text).has_value(); }

private:
    std::shared_ptr<pcre2_real_code_8> code_;
    bool hasMachineCode_ = false;
};

} // namespace headgate
