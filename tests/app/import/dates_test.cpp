#include "app/import/dates.h"
#include "tests/support/test.h"

namespace headgate {

class DatesTest : public QObject {
    Q_OBJECT

    static std::string reading(const std::string& cell, const std::string& neighbour = {}) {
        DateReader reader;
        reader.learn(neighbour);
        reader.learn(cell);
        const auto moment = reader.read(cell);
        return !moment ? moment.error().message : *moment ? formatTime(**moment) : "none";
    }

private Q_SLOTS:

    void everyUsualSpellingGivesTheSameMoment() {
        for (const char* cell :
             {"2026-12-30T14:05:00Z", "2026-12-30 14:05", "2026-12-30 14:05:00 UTC", "2026-12-30 15:05:00+01",
              "2026-12-30 09:05:00 -0500", "2026-12-30T14:05:00.000000+00:00", "2026/12/30 14:05",
              "30.12.2026 14:05", "30/12/26 14:05", "12/30/2026 2:05 PM", "Dec 30, 2026, 2:05:00 pm",
              "30-Dec-2026 14:05", "December 30th, 2026 at 14:05", "Wed, 30 Dec 2026 14:05:00 GMT",
              "1798639500", "1798639500000", "46386,586805556"}) {
            QCOMPARE(cell + (": " + reading(cell)), cell + (": " + reading("2026-12-30T14:05Z")));
        }
        VERIFY_HAS(reading("2026-12-30T14:05Z"), "2026-12-30T14:05:00");
        for (const char* cell : {"2026-12-30", "20261230", "30-12-2026", "30 dec 26", "46386"}) {
            VERIFY_HAS(reading(cell), "2026-12-30T00:00:00");
        }
    }

    void otherRowsSettleWhetherTheDayComesFirst() {
        VERIFY_HAS(reading("01/02/2026"), "ambiguous");
        VERIFY_HAS(reading("01/02/2026", "25/12/2026"), "2026-02-01");
        VERIFY_HAS(reading("01/02/2026", "12/25/2026"), "2026-01-02");
        VERIFY_HAS(reading("01.02.2026"), "2026-02-01");
    }

    void whatIsNoDateIsRefused() {
        for (const char* cell :
             {"2026-02-30", "2026-12-30 25:00", "soon", "7", "2026-12-30 14:05 CET", "13/13/2026"}) {
            VERIFY_HAS(reading(cell), "is not a date");
        }
        QCOMPARE(reading("n/a"), "none");
    }
};

} // namespace headgate

HEADGATE_TEST(DatesTest)
#include "dates_test.moc"
