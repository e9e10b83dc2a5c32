#pragma once

#include "models/core/ids.h"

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
inline std::string callbackToken(const std::string& key, BuildId build) {
    return signatureOf(std::to_string(build.value), key);
}

} // namespace headgate
