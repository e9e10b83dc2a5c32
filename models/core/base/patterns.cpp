#include "models/core/base/patterns.h"

#include "models/core/base/names.h"
#include "models/core/base/text.h"

#include <algorithm>
#include <memory>

#include <fnmatch.h>
#include <pcre2.h>

namespace headgate {

namespace {

bool isExpression(std::string_view pattern) {
    return pattern.size() > 2 && pattern.starts_with('/') && pattern.ends_with('/');
}

auto compiled(std::string_view pattern) {
    int error = 0;
    PCRE2_SIZE offset = 0;
    // The limit keeps a pull request's title from stalling the scheduler on an unlucky expression.
    const std::string source = "(*LIMIT_MATCH=20000)" + std::string(pattern.substr(1, pattern.size() - 2));
    return std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)>(
        pcre2_compile(reinterpret_cast<PCRE2_SPTR>(source.data()), source.size(), PCRE2_UTF, &error, &offset,
                      nullptr),
        &pcre2_code_free);
}

} // namespace

Result<> checkPattern(std::string_view pattern) {
    if (!isExpression(pattern)) {
        std::string example(pattern);
        std::ranges::replace(example, '*', 'x');
        return checkBranch(example);
    }
    if (plainLine(pattern) != pattern || !compiled(pattern)) {
        return fail(Fault::Invalid, "{} is not a valid regular expression.", quote(pattern));
    }
    return {};
}

Result<> checkTitlePattern(std::string_view pattern) {
    if (!isExpression(pattern) && plainLine(pattern, 255) != pattern) {
        return fail(Fault::Invalid, "A pattern of titles is one line of at most 255 characters.");
    }
    return isExpression(pattern) ? checkPattern(pattern) : Result<>();
}

bool fits(const std::string& pattern, const std::string& text) {
    if (!isExpression(pattern)) {
        return ::fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
    }
    const auto code = compiled(pattern);
    const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
        pcre2_match_data_create(1, nullptr), &pcre2_match_data_free);
    return code && pcre2_match(code.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), 0, 0,
                               match.get(), nullptr) >= 0;
}

bool fitsAny(const std::vector<std::string>& patterns, const std::string& text) {
    return std::ranges::any_of(patterns, [&](const std::string& pattern) { return fits(pattern, text); });
}

} // namespace headgate
