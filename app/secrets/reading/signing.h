#pragma once

#include "models/core/base/ids.h"
#include "models/core/records/build.h"

#include <QMessageAuthenticationCode>

#include <openssl/crypto.h>

namespace headgate {

/// HMAC-SHA256, in hex.
inline std::string signatureOf(std::string_view message, std::string_view key) {
    return QMessageAuthenticationCode::hash(QByteArray::fromRawData(message.data(), std::ssize(message)),
                                            QByteArray(key.data(), std::ssize(key)),
                                            QCryptographicHash::Sha256)
        .toHex()
        .toStdString();
}

/// In a time that tells nothing of where they differ, nor of the length of either.
inline bool sameSecret(std::string_view a, std::string_view b) {
    const std::string first = signatureOf(a, "compare");
    return CRYPTO_memcmp(first.data(), signatureOf(b, "compare").data(), first.size()) == 0;
}

/// What proves that a status callback is from the builder of this build. Any scheduler can work it out.
/// It begins with what the hand-off's key has beyond the id, so that it can be checked without the state.
inline std::string callbackToken(const std::string& key, BuildId build, std::int64_t tag) {
    return (tag != 0 ? std::to_string(tag) + "-" : "") + signatureOf(handOffKey(build, tag), key);
}

/// The tag that a callback's token names; 0 if it names none.
inline std::int64_t tagOfToken(std::string_view token) {
    return token.find('-') == std::string_view::npos ? 0
                                                     : std::strtoll(std::string(token).c_str(), nullptr, 10);
}

/// Returns the path of a build's page, which nobody can guess. It names the site too, because a database that
/// has gone back in time may give the build's id to another.
inline std::string pathOfBuildPage(const std::string& key, SiteId site, BuildId build) {
    const std::string page = fmt::format("/pages/{}/{}", site.value, build.value);
    return page + '/' + signatureOf(page, key).substr(0, 32);
}

} // namespace headgate
