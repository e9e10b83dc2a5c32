#include "models/core/base/variable_rules.h"

#include "models/core/base/patterns.h"
#include "models/core/base/text.h"

#include <algorithm>

#include <utf8proc.h>

namespace headgate {

Result<> checkVariableName(std::string_view name) {
    constexpr std::size_t longest = 128;
    const auto isAllowed = [](unsigned char c) { return c < 128 && (std::isalnum(c) != 0 || c == '_'); };
    if (name.empty() || name.size() > longest || !std::ranges::all_of(name, isAllowed) ||
        std::isdigit(static_cast<unsigned char>(name.front())) != 0) {
        // What was typed may be NAME=SECRET, so it is not repeated.
        return fail(Fault::Invalid,
                    "A variable's name has up to {} letters, digits and underscores, and no digit first.",
                    longest);
    }
    if (foldCase(name).starts_with("headgate_")) {
        return fail(Fault::Invalid, "{} cannot be set: names that begin with HEADGATE_ are Headgate's own.",
                    name);
    }
    return {};
}

Result<> checkVariableValue(std::string_view name, std::string_view value) {
    if (value.size() > mostVariableBytes) {
        return fail(Fault::Invalid, "The value of {} is over the limit of 64 KiB.", name);
    }
    for (utf8proc_int32_t code = 0; !value.empty();) {
        const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(value.data()),
                                            std::ssize(value), &code);
        if (bytes <= 0 || code == 0) {
            return fail(Fault::Invalid, "The value of {} {}. Encode binary data in base64.", name,
                        bytes <= 0 ? "is not UTF-8 text" : "holds a NUL, which no environment can carry");
        }
        value.remove_prefix(static_cast<std::size_t>(bytes));
    }
    return {};
}

bool allowsVariable(const std::vector<std::string>& patterns, const std::string& name) {
    static const std::vector<std::string> loadingCode{
        "PATH",       "HOME",  "ENV",     "IFS",    "SHELLOPTS", "PS4",          "BASH*",   "LD_*",
        "GCONV_PATH", "GIT_*", "PYTHON*", "PERL5*", "RUBYOPT",   "NODE_OPTIONS", "RSYNC_*", "SSH_ASKPASS*"};
    return checkVariableName(name) && (std::ranges::count(patterns, name) > 0 ||
                                       (fitsAny(patterns, name) && !fitsAny(loadingCode, name)));
}

} // namespace headgate
