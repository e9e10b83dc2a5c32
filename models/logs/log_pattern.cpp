#include "models/logs/log_pattern.h"

#include <fmt/format.h>

#include <stdexcept>

#include <pcre2.h>

namespace headgate {

LogPattern::LogPattern(std::string_view source) {
    int error = 0;
    PCRE2_SIZE offset = 0;
    code_.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(source.data()), source.size(),
                              PCRE2_NO_AUTO_CAPTURE, &error, &offset, nullptr),
                &pcre2_code_free);
    if (!code_) {
        throw std::logic_error(fmt::format("The pattern {} is not valid at byte {}.", source, offset));
    }
    // A service may be denied executable memory. The pattern then still works, but more slowly.
    hasMachineCode_ = pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE) == 0;
}

std::optional<std::size_t> LogPattern::endIn(std::string_view text) const {
    thread_local const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
        pcre2_match_data_create(1, nullptr), &pcre2_match_data_free);
    const auto run = hasMachineCode_ ? &pcre2_jit_match : &pcre2_match;
    if (text.empty() || !match ||
        run(code_.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), 0, 0, match.get(), nullptr) <
            0) {
        return std::nullopt;
    }
    return pcre2_get_ovector_pointer(match.get())[1];
}

} // namespace headgate
