#include "app/masking/masker.h"

#include <algorithm>
#include <functional>
#include <mutex>

namespace headgate {

namespace {

/// A shorter one would hide ordinary text all over a log, and so give itself away.
constexpr std::size_t shortestSecret = 4;
constexpr std::size_t longestCredentials = 16'000;
constexpr std::string_view scheme = "://";
constexpr std::string_view endsAuthority = "/ \t\r\n";
constexpr std::string_view mask = "***";

struct Known {
    std::mutex mutex;
    std::vector<std::string> secrets; ///< The last seen last.
};

Known& known() {
    static Known instance;
    return instance;
}

std::string withoutCredentials(std::string_view text) {
    std::string shown;
    for (std::size_t at = 0; (at = text.find(scheme)) != std::string_view::npos;) {
        shown += text.substr(0, at + scheme.size());
        text.remove_prefix(at + scheme.size());
        if (const std::size_t host = text.substr(0, text.find_first_of(endsAuthority)).rfind('@');
            host != std::string_view::npos) {
            shown += mask;
            text.remove_prefix(host);
        }
    }
    return shown += text;
}

std::string without(std::string_view text, std::string_view secret) {
    std::string shown;
    for (std::size_t at = 0; (at = text.find(secret)) != std::string_view::npos;
         text.remove_prefix(at + secret.size())) {
        shown.append(text.substr(0, at)).append(mask);
    }
    return shown += text;
}

} // namespace

Masker::Masker(std::vector<std::string> secrets) : secrets_(std::move(secrets)) {
    std::erase_if(secrets_, [](const std::string& secret) { return secret.size() < shortestSecret; });
    std::ranges::sort(secrets_, std::greater(), &std::string::size);
}

std::size_t Masker::undecidedFrom() const {
    const std::string_view text = held_;
    std::size_t from = text.size();
    const auto holdUnfinished = [&](std::string_view word) {
        for (std::size_t at = text.size() - std::min(text.size(), word.size() - 1); at < from; ++at) {
            from = word.starts_with(text.substr(at)) ? at : from;
        }
    };
    holdUnfinished(scheme);
    std::ranges::for_each(secrets_, holdUnfinished);

    // The cut must not fall within an address, or within a secret that is whole.
    for (std::size_t before = text.size() + 1; from < before;) {
        before = from;
        if (const std::size_t url = text.rfind(scheme, from);
            url != std::string_view::npos && text.size() - url < longestCredentials &&
            text.find_first_of(endsAuthority, url + scheme.size()) >= from) {
            from = url;
        }
        for (const std::string& secret : secrets_) {
            if (text.size() - from < longestCredentials) {
                from = std::min(from, text.find(secret, from - std::min(from, secret.size() - 1)));
            }
        }
    }
    return from;
}

std::string Masker::release(std::size_t bytes) {
    std::string shown = held_.substr(0, bytes);
    held_.erase(0, bytes);
    for (const std::string& secret : secrets_) {
        shown = without(shown, secret);
    }
    return withoutCredentials(shown);
}

std::string Masker::add(std::string_view piece) {
    held_ += piece;
    return release(undecidedFrom());
}

std::string Masker::finish() {
    return release(held_.size());
}

void rememberSecret(std::string_view secret) {
    constexpr std::size_t most = 200; // A token that is renewed every few minutes would add up.
    const std::scoped_lock lock(known().mutex);
    std::vector<std::string>& secrets = known().secrets;
    std::erase(secrets, secret);
    secrets.emplace_back(secret);
    if (secrets.size() > most) {
        secrets.erase(secrets.begin());
    }
}

std::vector<std::string> knownSecrets() {
    const std::scoped_lock lock(known().mutex);
    return known().secrets;
}

std::string withoutSecrets(std::string_view text) {
    Masker masker(knownSecrets());
    const std::string shown = masker.add(text);
    return shown + masker.finish();
}

} // namespace headgate
