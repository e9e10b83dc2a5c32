#include "app/import/cells.h"

#include "models/core/base/enums.h"
#include "models/core/base/text.h"
#include "models/support/zones.h"

#include <QLocale>
#include <QRegularExpression>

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

/// Three parts of a date, each a number or a month's name, and then perhaps a time and a zone.
const QRegularExpression& dateShape() {
    static const QRegularExpression shape(
        R"(^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?([-/., ]+)(\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\d{1,4}))"
        R"((?:(?:t|,? (?:at )?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?(am|pm)?)? ?(?:z|utc|gmt)?(?:([-+])(\d\d):?(\d\d)?)?(?: utc)?$)");
    return shape;
}

enum Part {
    First = 1,
    Separator,
    Second,
    Third,
    Hour,
    Minute,
    Seconds,
    Fraction,
    Half,
    Sign,
    ZoneHours,
    ZoneMinutes
};

int monthNamed(const QString& name) {
    for (int month = 1; month <= 12; ++month) {
        if (QLocale::c().monthName(month).startsWith(name, Qt::CaseInsensitive)) {
            return month;
        }
    }
    return 0;
}

/// Whether only the writer's country says which of the first two numbers is the day.
bool dependsOnCountry(const QRegularExpressionMatch& match) {
    return match.capturedLength(First) <= 2 && match.capturedView(Second).front().isDigit() &&
           match.capturedView(Separator) != u".";
}

QDate dateOf(const QRegularExpressionMatch& match, bool monthFirst) {
    const auto number = [&](Part part) { return match.capturedView(part).toInt(); };
    const auto month = [&](Part part) {
        return match.capturedView(part).front().isDigit() ? number(part) : monthNamed(match.captured(part));
    };
    if (match.capturedLength(First) == 4 && number(First) > 0) {
        return {number(First), month(Second), number(Third)};
    }
    const int year = number(Third) + (match.capturedLength(Third) == 2 ? 2000 : 0);
    if (monthFirst || match.capturedView(First).front().isLetter()) {
        return {year, month(First), number(Second)};
    }
    return {year, month(Second), number(First)};
}

std::optional<Time> momentOf(const QRegularExpressionMatch& match, QDate date) {
    const auto number = [&](Part part) { return match.capturedView(part).toInt(); };
    int hour = number(Hour);
    if (match.hasCaptured(Half) && hour <= 12) {
        hour = hour % 12 + (match.capturedView(Half) == u"pm" ? 12 : 0);
    }
    const QTime time(hour, number(Minute), number(Seconds),
                     (match.captured(Fraction) + "000").left(3).toInt());
    if (!date.isValid() || !time.isValid() || number(ZoneHours) > 14 || number(ZoneMinutes) > 59) {
        return std::nullopt;
    }
    const Duration offset = number(ZoneHours) * 1h + number(ZoneMinutes) * 1min;
    const std::chrono::sys_days day(std::chrono::days(QDate(1970, 1, 1).daysTo(date)));
    return day + Duration(time.msecsSinceStartOfDay()) -
           (match.capturedView(Sign) == u"-" ? -offset : offset);
}

/// 20261230, a spreadsheet's day number, or Unix time in seconds or milliseconds: their ranges do not meet.
std::optional<Time> momentOfNumber(const QString& text) {
    const double number = QString(text).replace(',', '.').toDouble();
    constexpr double spreadsheetEpoch = 25569;
    if (const QDate date = QDate::fromString(text, "yyyyMMdd"); text.size() == 8 && date.isValid()) {
        return toTime(date.startOfDay(Qt::UTC));
    }
    if (number >= 30'000 && number < 80'000) {
        return Time(std::chrono::seconds(std::llround((number - spreadsheetEpoch) * 86'400)));
    }
    if (number >= 5e8 && number < 5e12) {
        return Time(Duration(std::llround(number < 5e9 ? number * 1000 : number)));
    }
    return std::nullopt;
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

void DateReader::learn(std::string_view cell) {
    if (cell.substr(0, 3).find_first_of("/- ") == std::string_view::npos) {
        return;
    }
    if (const auto match = dateShape().match(textOf(cell)); match.hasMatch() && dependsOnCountry(match)) {
        const bool dayFirst = dateOf(match, false).isValid();
        const bool monthFirst = dateOf(match, true).isValid();
        seenDayFirst_ = seenDayFirst_ || (dayFirst && !monthFirst);
        seenMonthFirst_ = seenMonthFirst_ || (monthFirst && !dayFirst);
    }
}

Result<std::optional<Time>> DateReader::read(std::string_view cell) const {
    if (isBlank(cell)) {
        return std::nullopt;
    }
    const QString text = textOf(cell);
    std::optional<Time> moment;
    if (const auto match = dateShape().match(text); match.hasMatch()) {
        QDate date = dateOf(match, false);
        if (const QDate other = dateOf(match, true);
            dependsOnCountry(match) && other.isValid() && other != date) {
            if (date.isValid() && seenDayFirst_ == seenMonthFirst_) {
                return fail(Fault::Invalid,
                            "{} is ambiguous: it may be {} or {}. Write dates as year-month-day.",
                            quote(cell), date.toString(Qt::ISODate).toStdString(),
                            other.toString(Qt::ISODate).toStdString());
            }
            date = !date.isValid() || seenMonthFirst_ ? other : date;
        }
        moment = momentOf(match, date);
    } else {
        moment = momentOfNumber(text);
    }
    if (!moment || moment < Time() || moment > std::chrono::sys_days(std::chrono::year(2200) / 1 / 1)) {
        return fail(Fault::Invalid, "{} is not a date. Write it as 2026-12-30, or 2026-12-30 14:05.",
                    quote(cell));
    }
    return moment;
}

} // namespace headgate
