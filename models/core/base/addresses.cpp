#include "models/core/base/addresses.h"

#include "models/core/base/names.h"
#include "models/core/base/text.h"

namespace headgate {

bool isWebAddress(std::string_view text) {
    const std::size_t host = text.starts_with("https://") ? 8 : text.starts_with("http://") ? 7 : 0;
    const std::size_t hostEnd = std::min(text.size(), text.find_first_of("/?#", host));
    return host > 0 && hostEnd > host && text == plainLine(text, 500) &&
           text.find_first_of(" \\") == std::string::npos && text.find('@') >= hostEnd;
}

Result<> checkAddressTemplate(std::string_view text) {
    const std::string example = fillAddressIn(text, "site", "branch");
    if (!isWebAddress(example) || example.find_first_of("{}") != std::string::npos) {
        return fail(
            Fault::Invalid,
            "Give an http:// or https:// address without a password. It may hold {{site}} and {{branch}}.");
    }
    return {};
}

std::string dnsLabelOf(std::string_view name) {
    constexpr std::size_t longest = 63;
    constexpr std::size_t hashRoom = 7;
    const bool plain = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
    if (plain && name.size() <= longest && !name.starts_with('-') && !name.ends_with('-')) {
        return std::string(name);
    }
    std::string stem = slugOf(name, "x").substr(0, longest - hashRoom);
    stem.erase(stem.find_last_not_of('-') + 1);
    return fmt::format("{}-{:06x}", stem, stableHashOf(name) & 0xffffffU);
}

std::string fillAddressIn(std::string_view pattern, std::string_view site, std::string_view branch) {
    return replaced(replaced(std::string(pattern), "{site}", dnsLabelOf(site)), "{branch}",
                    dnsLabelOf(branch));
}

} // namespace headgate
