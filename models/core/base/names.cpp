#include "models/core/base/names.h"

#include "models/core/base/text.h"
#include "models/core/base/time.h"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <optional>

#include <utf8proc.h>

namespace headgate {
namespace {

constexpr std::size_t longestName = 255;

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

bool madeOf(std::string_view text, std::string_view punctuation) {
    return std::ranges::all_of(text, [&](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
               contains(punctuation, {&c, 1});
    });
}

std::optional<std::string> flawOfPath(std::string_view name) {
    if (name.empty() || name.size() > longestName) {
        return "it must be 1 to 255 bytes long";
    }
    if (plainLine(name) != name) {
        return "it must be UTF-8 without control characters";
    }
    if (const auto at = name.find_first_of(" ~^:?*[\\"); at != std::string_view::npos) {
        return name[at] == ' ' ? "it cannot hold a space" : fmt::format("it cannot hold \"{}\"", name[at]);
    }
    for (const std::string_view part : {"..", "//", "/./", "@{"}) {
        if (contains(name, part)) {
            return fmt::format("it cannot hold \"{}\"", part);
        }
    }
    if (name.starts_with('-') || name.starts_with('/') || name.starts_with("./")) {
        return fmt::format("it cannot start with \"{}\"", name.front());
    }
    if (name.ends_with('/') || name.ends_with('.')) {
        return fmt::format("it cannot end with \"{}\"", name.back());
    }
    return std::nullopt;
}

std::string normalised(std::string_view text, utf8proc_option_t form) {
    utf8proc_uint8_t* bytes = nullptr;
    const auto size =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
                     static_cast<utf8proc_option_t>(static_cast<unsigned>(form) | UTF8PROC_STABLE));
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owned(bytes, &std::free);
    return size < 0 ? std::string(text) : std::string(bytes, bytes + size);
}

std::optional<std::string> flawOfRef(std::string_view name) {
    if (name.starts_with('.') || contains(name, "/.")) {
        return "no part of it can start with a dot";
    }
    if (name.ends_with(".lock") || contains(name, ".lock/")) {
        return "no part of it can end with \".lock\"";
    }
    if (name == "@" || name == "HEAD") {
        return "git reserves that name";
    }
    return flawOfPath(name);
}

} // namespace

Result<> checkBranch(std::string_view name) {
    if (const auto flaw = flawOfRef(name)) {
        return fail(Fault::Invalid, "{} is not a valid git branch name: {}.", quote(name), *flaw);
    }
    return {};
}

Result<> checkCommit(std::string_view commit) {
    if (!commit.empty() && (flawOfRef(commit) || !madeOf(commit, "._/+-"))) {
        return fail(Fault::Invalid,
                    "{} is not a commit. Give a hash or a tag, or leave it out to build the branch's head.",
                    quote(commit));
    }
    return {};
}

Result<> checkSiteName(std::string_view name) {
    if (const auto flaw = flawOfPath(name)) {
        return fail(Fault::Invalid, "{} is not a valid site name: {}.", quote(name), *flaw);
    }
    return {};
}

std::string slugOf(std::string_view name, std::string_view ifEmpty) {
    std::string slug;
    for (const char c : foldCase(name.substr(0, 40))) {
        if (madeOf({&c, 1}, "")) {
            slug += c;
        } else if (!slug.empty() && slug.back() != '-') {
            slug += '-';
        }
    }
    if (slug.ends_with('-')) {
        slug.pop_back();
    }
    return slug.empty() ? std::string(ifEmpty) : slug;
}

std::string madeSafe(std::string_view branch) {
    std::string safe = foldCase(branch);
    std::ranges::replace_if(safe, [](char c) { return !madeOf({&c, 1}, ""); }, '-');
    return safe;
}

Result<> checkInnerPath(std::string_view path) {
    if (path.empty() || path.starts_with('/') || plainLine(path, 255) != path ||
        fmt::format("/{}/", path).find("/../") != std::string::npos) {
        return fail(Fault::Invalid,
                    "{} would leave its folder. Give a relative path without .., such as apps/blog.",
                    quote(path));
    }
    return {};
}

Result<> checkBackendName(std::string_view name) {
    if (name.empty() || name.size() > longestName || !madeOf(name, "._-")) {
        return fail(Fault::Invalid,
                    "{} is not a valid back end name: use letters, digits, dots, dashes and underscores.",
                    quote(name));
    }
    return {};
}

Result<> checkNewName(std::string_view name) {
    if (std::ranges::all_of(name, [](char c) { return static_cast<unsigned char>(c) < 0x80; })) {
        return {};
    }
    for (std::string_view rest = name; !rest.empty();) {
        utf8proc_int32_t code = 0;
        const auto bytes =
            utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()), std::ssize(rest), &code);
        const utf8proc_property_t* property = utf8proc_get_property(code);
        if (bytes < 1 || (bytes > 1 && (property->ignorable || property->category == UTF8PROC_CATEGORY_CF ||
                                        property->category == UTF8PROC_CATEGORY_ZS))) {
            return fail(Fault::Invalid,
                        "{} holds a character that cannot be seen (U+{:04X}). Type the name again.",
                        quote(name), code);
        }
        rest.remove_prefix(static_cast<std::size_t>(bytes));
    }
    if (const std::string composed = normalised(name, UTF8PROC_COMPOSE); composed != name) {
        return fail(Fault::Invalid, "{} has an accent apart from its letter. Use the composed spelling, {}.",
                    quote(name), quote(composed));
    }
    return {};
}

std::string decomposed(std::string_view name) {
    return normalised(name, UTF8PROC_DECOMPOSE);
}

Result<> checkShortLine(std::string_view text) {
    if (trimmed(text).empty() || plainLine(text, 100) != text) {
        return fail(Fault::Invalid, "{} is not valid here: use one line of up to 100 bytes.", quote(text));
    }
    return {};
}

Result<> checkTeamName(std::string_view name) {
    HEADGATE_TRY(checkShortLine(name));
    return checkNewName(name);
}

Result<> checkTimeOfDay(std::string_view text) {
    HEADGATE_TRY(parseTimeOfDay(text));
    return {};
}

Result<> checkSpanText(std::string_view text) {
    HEADGATE_TRY(parseDuration(text));
    return {};
}

Result<> checkCiName(std::string_view name) {
    if (foldCase(name).starts_with("headgate/")) {
        return fail(Fault::Invalid, "{} is a status of Headgate's own, which would wait for itself.",
                    quote(name));
    }
    return checkShortLine(name);
}

} // namespace headgate
