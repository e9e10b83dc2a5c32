#include "app/import/dates.h"

#include "app/import/cells.h"
#include "models/core/base/text.h"
#include "models/support/zones.h"

#include <QLocale>
#include <QRegularExpression>
#include <QTimeZone>

#include <cmath>

namespace headgate {

namespace {

/// A date as it was written, in pieces that Qt has formats for.
struct Written {
    QString date; ///< With single spaces between its parts.
    bool dotted = false;
    QString time;
    QString offset;

    explicit Written(std::string_view cell) {
        static const QRegularExpression pieces(
            R"(^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(.*?)(?:(?:t|,? (?:at )?)(\d{1,2}:\d\d[\d:.,]* ?(?:am|pm)?))?)"
            R"( ?(?:z|utc|gmt)?([-+]\d\d(?::?\d\d)?)?(?: utc)?$)");
        static const QRegularExpression separators(R"((?<=\d)(?:st|nd|rd|th)\b[-/., ]*|[-/., ]+)");
        const auto match =
            pieces.match(QString::fromUtf8(cell.data(), std::ssize(cell)).simplified().toLower());
        time = match.captured(2).remove(' ').replace(',', '.');
        offset = time.isEmpty() ? QString() : match.captured(3);
        // With no time before it, what looks like an offset is the last part of the date.
        date = match.captured(1) + (time.isEmpty() ? match.captured(3) : QString());
        dotted = date.contains('.');
        date.replace(separators, " ").replace("sept ", "sep ");
    }

    /// By the first of Qt's formats that fits. A year of two digits is in this century.
    [[nodiscard]] QDate as(std::initializer_list<const char*> formats) const {
        QString text = date;
        if (text.section(' ', 0, 0).toInt() < 100) {
            text.insert(text.lastIndexOf(' ') + 1, text.section(' ', -1).size() == 2 ? "20" : "");
        }
        for (const char* format : formats) {
            if (const QDate found = QLocale::c().toDate(text, format); found.isValid()) {
                return found;
            }
        }
        return {};
    }

    [[nodiscard]] QDate dayFirst() const { return as({"d M yyyy"}); }

    /// Nobody writes the month first with dots.
    [[nodiscard]] QDate monthFirst() const { return dotted ? QDate() : as({"M d yyyy"}); }

    [[nodiscard]] QDate unambiguous() const {
        return as({"yyyy M d", "d MMM yyyy", "d MMMM yyyy", "MMM d yyyy", "MMMM d yyyy", "yyyy MMM d"});
    }

    [[nodiscard]] QDateTime on(QDate day) const {
        QTime clock =
            time.isEmpty()
                ? QTime(0, 0)
                : QTime::fromString(time.rightJustified(time.size() + int{time.indexOf(':') == 1}, '0'),
                                    Qt::ISODateWithMs);
        if (time.endsWith('m')) {
            clock = QLocale::c().toTime(time, time.count(':') == 1 ? "h:mmap" : "h:mm:ssap");
        }
        return QDateTime::fromString(day.toString(Qt::ISODate) + 'T' + clock.toString(Qt::ISODateWithMs) +
                                         (offset.isEmpty() ? "Z" : offset),
                                     Qt::ISODateWithMs);
    }
};

/// 20261230, a spreadsheet's day number, or Unix time in seconds or milliseconds: their ranges do not meet.
std::optional<Time> momentOfNumber(double number) {
    constexpr double spreadsheetEpoch = 25569;
    if (number >= 19'700'101 && number < 22'000'000) {
        const QDate date = QDate::fromString(QString::number(number, 'g', 12), "yyyyMMdd");
        return date.isValid() ? std::optional(toTime(date.startOfDay(QTimeZone::utc()))) : std::nullopt;
    }
    if (number >= 30'000 && number < 80'000) {
        return Time(std::chrono::seconds(std::llround((number - spreadsheetEpoch) * 86'400)));
    }
    if (number >= 5e8 && number < 5e12) {
        return Time(Duration(std::llround(number < 5e9 ? number * 1000 : number)));
    }
    return std::nullopt;
}

/// The usual case, and the quick one.
QDateTime asIso(std::string_view cell) {
    const QString text = QString::fromLatin1(cell.data(), std::ssize(cell));
    const bool plain = cell.size() >= 10 && cell[4] == '-' &&
                       cell.find_first_not_of("0123456789-+:.TZ ") == std::string_view::npos;
    const bool zoned = plain && cell.find_first_of("Z+-", 10) != std::string_view::npos;
    return plain ? QDateTime::fromString(zoned ? text : text + (cell.size() == 10 ? "T00:00Z" : "Z"),
                                         Qt::ISODateWithMs)
                 : QDateTime();
}

} // namespace

void DateReader::learn(std::string_view cell) {
    if (cell.substr(0, 3).find_first_of("/- ") == std::string_view::npos || isBlank(cell)) {
        return;
    }
    const Written written(cell);
    const bool dayFirst = written.dayFirst().isValid();
    const bool monthFirst = written.monthFirst().isValid();
    seenDayFirst_ = seenDayFirst_ || (dayFirst && !monthFirst);
    seenMonthFirst_ = seenMonthFirst_ || (monthFirst && !dayFirst);
}

Result<std::optional<Time>> DateReader::read(std::string_view cell) const {
    if (isBlank(cell)) {
        return std::nullopt;
    }
    std::optional<Time> moment;
    bool isNumber = false;
    if (const QDateTime iso = asIso(cell); iso.isValid()) {
        moment = toTime(iso);
    } else if (const double number =
                   QByteArray(cell.data(), std::ssize(cell)).replace(',', '.').toDouble(&isNumber);
               isNumber) {
        moment = momentOfNumber(number);
    } else {
        const Written written(cell);
        const QDate dayFirst = written.dayFirst();
        const QDate monthFirst = written.monthFirst();
        if (dayFirst.isValid() && monthFirst.isValid() && dayFirst != monthFirst &&
            seenDayFirst_ == seenMonthFirst_) {
            return fail(Fault::Invalid, "{} is ambiguous: it may be {} or {}. Write dates as year-month-day.",
                        quote(cell), dayFirst.toString(Qt::ISODate).toStdString(),
                        monthFirst.toString(Qt::ISODate).toStdString());
        }
        const QDate numeric =
            monthFirst.isValid() && (seenMonthFirst_ || !dayFirst.isValid()) ? monthFirst : dayFirst;
        const QDateTime whole = written.on(numeric.isValid() ? numeric : written.unambiguous());
        moment = whole.isValid() ? std::optional(toTime(whole)) : std::nullopt;
    }
    if (!moment || moment < Time() || moment > std::chrono::sys_days(std::chrono::year(2200) / 1 / 1)) {
        return fail(Fault::Invalid, "{} is not a date. Write it as 2026-12-30, or 2026-12-30 14:05.",
                    quote(cell));
    }
    return moment;
}

} // namespace headgate
