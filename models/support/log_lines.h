#pragma once

#include <QRegularExpression>

namespace headgate {

/// Finds the lines of a build's log that speak of an error.
inline const QRegularExpression& errorPattern() {
    static const QRegularExpression pattern(
        R"((?<!\b0 |no )\b(\w*errors?|err!|fatal|failed|failure|panic|\w*exception)(?![\w./-]))",
        QRegularExpression::CaseInsensitiveOption);
    return pattern;
}

} // namespace headgate
