#pragma once

#include <QRegularExpression>

#include <string>

namespace headgate {

/// Hides the user and password of any URL in a text.
inline std::string withoutCredentials(const std::string& text) {
    static const QRegularExpression credentials("(://)[^/\\s]*@");
    return QString::fromStdString(text).replace(credentials, "\\1***@").toStdString();
}

} // namespace headgate
