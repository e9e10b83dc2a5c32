#include "tests/support/disguises.h"

#include <QRegularExpression>

namespace headgate {

std::string Disguises::inventSecret() {
    constexpr std::string_view letters =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-/+=&@";
    std::string secret(12 + below(40), ' ');
    std::ranges::generate(secret, [&] { return letters[below(letters.size())]; });
    return secret;
}

std::string Disguises::disguise(const std::string& secret) {
    const QByteArray bytes = QByteArray::fromStdString(secret);
    const QByteArray user(static_cast<qsizetype>(1 + below(6)), 'u');
    const QByteArrayList spellings{bytes,
                                   bytes.toBase64(),
                                   (bytes + '\n').toBase64(QByteArray::Base64UrlEncoding),
                                   "Authorization: Basic " + (user + ':' + bytes).toBase64(),
                                   "?key=" + bytes.toPercentEncoding(),
                                   bytes.toHex()};
    std::string text =
        spellings[static_cast<qsizetype>(below(static_cast<std::size_t>(spellings.size())))].toStdString();
    constexpr std::array breaks{"\x1b[01;31m\x1b[K", "\x1b[m\x1b[K", "\x1b[38;5;208m", "\n", "\r\n"};
    // From the end, so that no break falls within another.
    for (std::size_t left = below(4), at = text.size(); left > 0 && at > 1; --left) {
        at = 1 + below(at - 1);
        text.insert(at, breaks.at(below(breaks.size())));
    }
    return text;
}

Strings Disguises::cut(const std::string& text) {
    Strings pieces;
    for (std::size_t at = 0; at < text.size(); at += pieces.back().size()) {
        pieces.push_back(text.substr(at, 1 + below(12)));
    }
    return pieces;
}

bool Disguises::reveals(const std::string& text, const std::string& secret) {
    static const QRegularExpression unseen("\x1b\\[[0-9;]*[a-zA-Z]|[\r\n]");
    const QByteArray plain = QString::fromStdString(text).remove(unseen).toUtf8();
    QByteArrayList readings{plain, QByteArray::fromPercentEncoding(plain)};
    for (int skipped = 0; skipped < 4; ++skipped) {
        readings << QByteArray::fromBase64(QByteArray(skipped, 'A') +
                                           QByteArray(plain).replace('-', '+').replace('_', '/'))
                 << QByteArray::fromHex(plain + QByteArray(skipped, '0'));
    }
    return std::ranges::any_of(readings,
                               [&](const QByteArray& reading) { return reading.contains(secret.c_str()); });
}

} // namespace headgate
