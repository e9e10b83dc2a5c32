#include "app/secrets/masking/text_view.h"

#include "models/core/base/terminal.h"

#include <algorithm>
#include <charconv>
#include <optional>

namespace headgate {
namespace {

/// So many bytes of the source are dropped, or stand for one byte. More than are left means that they are cut
/// off.
struct Replacement {
    std::size_t width = 0;
    std::optional<char> byte;
};

bool mayBeChanged(unsigned char byte, TextView::Change change) {
    if (change == TextView::Change::DropInvisible) {
        return byte < 0x20 || byte == 0x7F || byte == 0xC2 || byte == 0xE2;
    }
    return change == TextView::Change::DropLineBreaks ? byte == '\n' || byte == '\r'
                                                      : byte == '%' || byte == '+' || byte == '\\';
}

Replacement replacementAt(std::string_view text, TextView::Change change) {
    if (change == TextView::Change::DropInvisible) {
        return {invisiblePrefixOf(text)};
    }
    if (text[0] != '%') {
        return {1, text[0] == '+' ? std::optional(' ') : std::nullopt};
    }
    unsigned char byte = 0;
    const std::string_view digits = text.substr(1, 2);
    if (std::from_chars(digits.begin(), digits.end(), byte, 16).ptr != digits.end()) {
        return {};
    }
    // What is decoded is treated as it would be if it had been written out.
    return {3, byte == '\\' ? std::nullopt : std::optional(byte == '+' ? ' ' : static_cast<char>(byte))};
}

} // namespace

TextView::TextView(const TextView& source, Change change, bool whole)
    : source_(&source), text_(source.text_) {
    const std::string_view all = source.text_;
    std::size_t copied = 0;
    const auto copyUpTo = [&](std::size_t end) {
        if (end > copied) {
            runs_.push_back({own_.size(), copied});
            own_ += all.substr(copied, end - copied);
        }
    };
    for (std::size_t at = 0; at < all.size(); ++at) {
        if (!mayBeChanged(static_cast<unsigned char>(all[at]), change)) {
            continue;
        }
        const auto [width, byte] = replacementAt(all.substr(at), change);
        const bool cutOff = at + width > all.size();
        if (width == 0 || (cutOff && whole)) {
            continue;
        }
        copyUpTo(at);
        if (cutOff) {
            unfinishedAt_ = source.beginOf(at);
        } else if (byte) {
            runs_.push_back({own_.size(), at, width});
            own_ += *byte;
        }
        copied = at + width;
        at = copied - 1;
    }
    if (copied > 0) {
        copyUpTo(all.size());
        text_ = own_;
    }
}

const TextView::Run& TextView::runOf(std::size_t at) const {
    return *std::prev(std::ranges::upper_bound(runs_, at, {}, &Run::at));
}

std::size_t TextView::beginOf(std::size_t at) const {
    return !source_ ? at : source_->beginOf(changed() ? runOf(at).from + at - runOf(at).at : at);
}

std::size_t TextView::endOf(std::size_t at) const {
    return !source_
               ? at + 1
               : source_->endOf(changed() ? runOf(at).from + at - runOf(at).at + runOf(at).width - 1 : at);
}

} // namespace headgate
