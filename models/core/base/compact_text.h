#pragma once

#include "models/core/base/shared.h"

#include <fmt/format.h>

#include <array>
#include <string>
#include <string_view>

namespace headgate {

/// Text that takes the room of one pointer, and that its copies share. It is for the fields that are empty in
/// most of very many rows, where a std::string would take four times as much.
class CompactText {
public:
    CompactText() = default;

    explicit CompactText(std::string_view text)
        : text_(text.empty() ? Shared<std::string>() : Shared<std::string>::make(text)) {}

    /// Shares the text with a recent one of this thread that is equal. Thousands of sites have the same few
    /// commits, which then take their room once.
    static CompactText common(std::string_view text) {
        thread_local std::array<CompactText, 512> recent;
        CompactText& known = recent.at(std::hash<std::string_view>()(text) % recent.size());
        if (known != text) {
            known = text;
        }
        return known;
    }

    CompactText& operator=(std::string_view text) { return *this = CompactText(text); }

    [[nodiscard]] const std::string& str() const {
        static const std::string none;
        return text_ ? *text_ : none;
    }

    operator const std::string&() const { return str(); }

    operator std::string_view() const { return str(); }

    [[nodiscard]] bool empty() const { return !text_; }

    void clear() { text_ = {}; }

    bool operator==(const CompactText& other) const { return &str() == &other.str() || str() == other.str(); }

    bool operator==(std::string_view other) const { return str() == other; }

private:
    Shared<std::string> text_;
};

} // namespace headgate

template <>
struct fmt::formatter<headgate::CompactText> : fmt::formatter<std::string_view> {
    template <class Context>
    auto format(const headgate::CompactText& text, Context& context) const {
        return fmt::formatter<std::string_view>::format(text.str(), context);
    }
};
