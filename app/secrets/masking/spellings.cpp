#include "app/secrets/masking/spellings.h"

#include "app/secrets/masking/text_view.h"

#include <algorithm>
#include <ranges>

namespace headgate {
namespace {

/// The digits that depend on `bytes` alone, if `before` other bytes precede them. The runner has no library
/// to ask, and none would leave out the digits that the neighbours share.
std::string digitsOf(std::string_view bytes, std::size_t before, std::string_view alphabet) {
    const std::size_t width = alphabet.size() == 16 ? 4 : 6;
    std::string digits;
    for (std::size_t first = (width - 8 * before % width) % width; first + width <= 8 * bytes.size();
         first += width) {
        unsigned digit = 0;
        for (std::size_t bit = first; bit < first + width; ++bit) {
            digit = digit << 1U | (static_cast<unsigned char>(bytes[bit / 8]) >> (7 - bit % 8) & 1U);
        }
        digits += alphabet[digit];
    }
    return digits;
}

} // namespace

std::vector<std::string> spellingsOf(std::string_view secret) {
    if (secret.size() < shortestSecret) {
        return {};
    }
    std::vector<std::string> all;
    for (const auto line : secret | std::views::split('\n')) {
        all.emplace_back(line.begin(), line.end());
    }
    // As the masker sees it in each of its views of a text.
    const TextView raw(secret);
    const TextView visible(raw, TextView::Change::DropInvisible, true);
    const TextView unbroken(visible, TextView::Change::DropLineBreaks, true);
    all.emplace_back(unbroken.text());
    all.emplace_back(TextView(unbroken, TextView::Change::Unescape, true).text());
    // Percent-encoding hides the secret's own percent signs from that view.
    std::string& once = all.emplace_back(unbroken.text());
    std::erase(once, '\\');
    std::ranges::replace(once, '+', ' ');

    const std::string letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    for (std::size_t before = 0; before < 3; ++before) {
        all.push_back(digitsOf(secret, before, letters + "+/"));
        all.push_back(digitsOf(secret, before, letters + "-_"));
    }
    all.push_back(digitsOf(secret, 0, "0123456789abcdef"));
    all.push_back(digitsOf(secret, 0, "0123456789ABCDEF"));

    std::erase_if(all, [](const std::string& spelling) { return spelling.size() < shortestSecret; });
    return all;
}

} // namespace headgate
