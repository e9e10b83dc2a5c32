#pragma once

#include <QCryptographicHash>
#include <QRandomGenerator>

#include <array>
#include <string>

namespace headgate {

/// 32 random bytes from the system, in hex.
inline std::string randomSecret() {
    std::array<quint32, 8> words{};
    QRandomGenerator::system()->fillRange(words.data(), words.size());
    return QByteArray(reinterpret_cast<const char*>(words.data()), sizeof words).toHex().toStdString();
}

inline std::string newToken() {
    return "hg_" + randomSecret();
}

/// A token is too random to guess, so a fast hash protects it as well as a slow one would.
inline std::string hashOfToken(std::string_view token) {
    return QCryptographicHash::hash(QByteArrayView(token.data(), std::ssize(token)),
                                    QCryptographicHash::Sha256)
        .toHex()
        .toStdString();
}

inline std::string pathOfHook(const std::string& secret) {
    return "/hooks/" + secret;
}

} // namespace headgate
