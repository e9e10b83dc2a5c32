#include "app/secrets/masking/masker.h"

#include "app/secrets/masking/spellings.h"
#include "app/secrets/masking/text_view.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <mutex>

namespace headgate {

namespace {

constexpr auto none = std::string_view::npos;
/// No more than this is held back, whatever it may be the start of.
constexpr std::size_t mostHeld = 64'000;
constexpr std::size_t mostRemembered = 1'000;
constexpr unsigned hashBits = 20;

struct Known {
    std::mutex mutex;
    std::map<std::string, std::vector<std::string>> bySource; ///< The last seen last.
};

Known& known() {
    static Known instance;
    return instance;
}

std::size_t hashOfStart(std::string_view text) {
    std::uint32_t start = 0;
    static_assert(sizeof start == shortestSecret);
    std::memcpy(&start, text.data(), sizeof start);
    return start * 2654435761U >> (32 - hashBits);
}

/// Whether the part of an address before its first slash has a colon that no port follows. Then that slash is
/// within a password.
bool endsWithinPassword(std::string_view authority) {
    const std::size_t colon = authority.rfind(':');
    return colon != none && !authority.starts_with('[') && authority.find('@') == none &&
           (colon + 1 == authority.size() || authority.find_first_not_of("0123456789", colon + 1) != none);
}

} // namespace

/// Places in the original text.
struct Masker::Findings {
    void hide(const TextView& view, std::size_t at, std::size_t length) {
        hidden.emplace_back(view.beginOf(at), view.endOf(at + length - 1));
    }

    void findCredentials(const TextView& view) {
        constexpr std::string_view scheme = "://";
        const std::string_view text = view.text();
        for (std::size_t at = 0, end = 0; (at = text.find(scheme, at)) != none;) {
            at += scheme.size();
            end = end > at ? end : text.find_first_of(" \t\r\n", at);
            constexpr std::size_t longestCredentials = 16'000;
            const std::string_view address = text.substr(at, std::min(end - at, longestCredentials));
            std::size_t slash = address.find('/');
            if (slash != none && endsWithinPassword(address.substr(0, slash))) {
                slash = address.find('/', address.find('@'));
            }
            if (slash == none && end == none && address.size() < longestCredentials) {
                undecided = std::min(undecided, view.beginOf(at - scheme.size()));
            }
            if (const std::size_t host = address.substr(0, slash).rfind('@'); host != none && host > 0) {
                hide(view, at, host);
                at += host;
            }
        }
        for (const std::string_view start : {":", ":/"}) {
            undecided = text.ends_with(start) ? std::min(undecided, view.beginOf(text.size() - start.size()))
                                              : undecided;
        }
    }

    /// Most lines end like the start of some secret. Such an end is shown at once, and only remembered.
    void noteWeakStart(std::size_t at, std::string_view original) {
        std::size_t& first = original.find('\n', at) == none ? undecided : remembered;
        first = std::min(first, at);
    }

    std::vector<std::pair<std::size_t, std::size_t>> hidden;
    std::size_t undecided = none;  ///< From here on, the text may be the start of something to hide.
    std::size_t remembered = none; ///< From here on, it is searched again with the next piece.
};

Masker::Masker(const std::vector<std::string>& secrets) : starts_(std::size_t{1} << hashBits) {
    for (const std::string& secret : secrets) {
        for (std::string& spelling : spellingsOf(secret)) {
            starts_[hashOfStart(spelling)] = true;
            longest_ = std::max(longest_, spelling.size());
            spellings_.push_back(std::move(spelling));
        }
    }
    std::ranges::sort(spellings_);
    spellings_.erase(std::unique(spellings_.begin(), spellings_.end()), spellings_.end());
}

bool Masker::beginsASpelling(std::string_view text) const {
    const auto next = std::upper_bound(spellings_.begin(), spellings_.end(), text);
    return next != spellings_.end() && next->starts_with(text);
}

void Masker::findSecrets(const TextView& view, Findings& found) const {
    const std::string_view text = view.text();
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view rest = text.substr(at);
        if (rest.size() >= shortestSecret && !starts_[hashOfStart(rest)]) {
            continue;
        }
        // The longest spelling that the rest begins with is the last that is not above it, or a prefix of
        // that.
        for (std::string_view wanted = rest; wanted.size() >= shortestSecret;) {
            const auto next = std::upper_bound(spellings_.begin(), spellings_.end(), wanted);
            const std::string_view candidate = next == spellings_.begin() ? "" : std::string_view(next[-1]);
            if (!candidate.empty() && wanted.starts_with(candidate)) {
                found.hide(view, at, candidate.size());
                break;
            }
            wanted = {wanted.begin(), std::ranges::mismatch(wanted, candidate).in1};
        }
        if (rest.size() >= longest_ || !beginsASpelling(rest)) {
            continue;
        }
        if (rest.size() >= shortestSecret) {
            found.undecided = std::min(found.undecided, view.beginOf(at));
        } else {
            found.noteWeakStart(view.beginOf(at), held_);
        }
    }
}

std::string Masker::release(bool whole) {
    const TextView raw(held_);
    const TextView visible(raw, TextView::Change::DropInvisible, whole);
    const TextView unbroken(visible, TextView::Change::DropLineBreaks, whole);
    const TextView unescaped(unbroken, TextView::Change::Unescape, whole);
    Findings found{.undecided = visible.unfinishedAt()};
    found.noteWeakStart(unescaped.unfinishedAt(), held_);
    found.findCredentials(visible);
    findSecrets(unbroken, found);
    if (visible.changed()) { // A link or a title can hold one too.
        found.findCredentials(raw);
        findSecrets(raw, found);
    }
    if (unescaped.changed()) {
        findSecrets(unescaped, found);
    }

    std::size_t cut = whole || held_.size() - found.undecided > mostHeld
                          ? held_.size()
                          : std::clamp(found.undecided, shown_, held_.size());
    std::erase_if(found.hidden, [&](const auto& range) { return range.second <= shown_; });
    std::ranges::sort(found.hidden);
    std::string shown;
    std::size_t done = shown_;
    for (auto next = found.hidden.begin(); next != found.hidden.end() && next->first < cut;) {
        auto [begin, end] = *next;
        for (; next != found.hidden.end() && next->first < end; ++next) {
            end = std::max(end, next->second);
        }
        if (end > cut && held_.size() - begin <= mostHeld) {
            cut = std::max(begin, shown_); // It may yet grow.
            found.remembered = std::min(found.remembered, begin);
            break;
        }
        begin = std::max(begin, shown_);
        const std::string_view secret = raw.text().substr(begin, end - begin);
        shown.append(held_, done, begin - done).append("***");
        shown += secret.find('\x1b') == none ? "" : "\x1b[0m"; // A colour may have ended within it.
        done = end;
        cut = std::max(cut, end);
    }
    shown.append(held_, done, cut - done);
    const std::size_t kept = std::min({found.remembered, found.undecided, cut});
    shown_ = whole || cut - kept > mostRemembered ? 0 : cut - kept;
    held_.erase(0, cut - shown_);
    return shown;
}

std::string Masker::add(std::string_view piece) {
    held_ += piece;
    return release(false);
}

std::string Masker::finish() {
    return release(true);
}

void rememberSecret(std::string_view secret, const std::string& source) {
    constexpr std::size_t mostOfASource = 30; // A token that is renewed every few minutes would add up.
    const std::scoped_lock lock(known().mutex);
    std::vector<std::string>& secrets = known().bySource[source];
    std::erase(secrets, secret);
    secrets.emplace_back(secret);
    if (!source.empty() && secrets.size() > mostOfASource) {
        secrets.erase(secrets.begin());
    }
}

std::vector<std::string> knownSecrets() {
    const std::scoped_lock lock(known().mutex);
    std::vector<std::string> all;
    for (const auto& [source, secrets] : known().bySource) {
        all.insert(all.end(), secrets.begin(), secrets.end());
    }
    return all;
}

std::string withoutSecrets(std::string_view text, std::vector<std::string> more) {
    if (text.empty()) {
        return {};
    }
    std::ranges::move(knownSecrets(), std::back_inserter(more));
    Masker masker(more);
    const std::string shown = masker.add(text);
    return shown + masker.finish();
}

} // namespace headgate
