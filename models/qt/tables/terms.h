#pragma once

#include <QStringList>

namespace headgate {

/// Explains each of Headgate's own words that a text uses, one to a line.
QStringList explainTermsIn(const QString& text);

/// The same as a tooltip, which is empty if the text uses none.
QString termsTip(const QString& text);

} // namespace headgate
