#include "app/import/cells.h"

#include "models/core/base/enums.h"
#include "models/core/base/text.h"

#include <QLocale>
#include <QRegularExpression>
#include <QStringList>

#include <cmath>

namespace headgate {
namespace {

template <std::size_t Count>
bool isOneOf(std::string_view cell, const std::array<std::string_view, Count>& words) {
    return std::ranges::count(words, foldCase(cell)) > 0;
}

QString textOf(std::string_view cell) {
    return QString::fromUtf8(cell.data(), std::ssize(cell)).simplified().toLower();
}

} // namespace

bool isBlank(std::string_view cell) {
    return cell.empty() ||
           (cell.size() <= 5 && isOneOf(cell, spelled("null", "none", "n/a", "na", "nan", "#n/a", "-", "–",
                                                      "—", "\\n", "never")));
}

Result<std::optional<bool>> readFlag(std::string_view cell) {
    if (isBlank(cell)) {
        return std::nullopt;
    }
    if (isOneOf(cell, spelled("yes", "y", "true", "t", "1", "1.0", "1,0", "x", "on", "✓"))) {
        return true;
    }
    if (isOneOf(cell, spelled("no", "n", "false", "f", "0", "0.0", "0,0", "off"))) {
        return false;
    }
    return fail(Fault::Invalid, "{} is neither yes nor no.", quote(cell));
}

Result<std::optional<double>> readNumber(std::string_view cell) {
    if (isBlank(cell)) {
        return std::nullopt;
    }
    static const QRegularExpression ambiguous(R"(^-?[1-9]\d{0,2}[.,]\d{3}$)");
    const QString text = textOf(cell).remove(' ');
    if (ambiguous.match(text).hasMatch()) {
        return fail(
            Fault::Invalid,
            "{} may hold a decimal or a thousands mark. Write it without the one, or with fewer decimals.",
            quote(cell));
    }
    static const std::array locales{QLocale::c(), QLocale(QLocale::English), QLocale(QLocale::German)};
    for (const QLocale& locale : locales) {
        bool valid = false;
        if (const double value = locale.toDouble(text, &valid); valid && std::isfinite(value)) {
            return value;
        }
    }
    return fail(Fault::Invalid, "{} is not a number.", quote(cell));
}

Result<std::optional<int>> readWholeNumber(std::string_view cell) {
    const auto number = readNumber(cell);
    HEADGATE_TRY(number);
    if (*number && (std::floor(**number) != **number || std::abs(**number) > 1e9)) {
        return fail(Fault::Invalid, "{} is not a whole number of a usable size.", quote(cell));
    }
    return *number ? std::optional(static_cast<int>(**number)) : std::nullopt;
}

std::vector<std::string> splitList(std::string_view list) {
    static const QRegularExpression comma(R"((?:^|(?<=,))\s*/.*?/(?=\s*(?:,|$))(*SKIP)(*FAIL)|,)");
    std::vector<std::string> items;
    for (const QString& item : QString::fromUtf8(list.data(), std::ssize(list)).split(comma)) {
        items.push_back(item.trimmed().toStdString());
    }
    return items;
}

} // namespace headgate
