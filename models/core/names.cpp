#include "models/core/names.h"

#include "models/core/text.h"

#include <algorithm>
#include <optional>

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

Result<> checkBackendName(std::string_view name) {
    if (name.empty() || name.size() > longestName || !madeOf(name, "._-")) {
        return fail(Fault::Invalid,
                    "{} is not a valid back end name: use letters, digits, dots, dashes and underscores.",
                    quote(name));
    }
    return {};
}

} // namespace headgate
