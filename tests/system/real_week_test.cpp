#include "app/import/trace_file.h"
#include "tests/support/sandbox.h"

namespace headgate {

class RealWeekTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void realRequestsAllEndAndTheirProcessesKeepToTheCaps() {
        NEED_OUTSIDE_DATA();
        const Trace week = must(readTrace(outsideData() / "travis-week.csv", {}));
        Sandbox box;
        // None ends before the builders are full, so the peak is reached on a machine of any speed.
        box.buildWith(markingScript(untilReleased + "; sleep 0.1"));
        for (const std::string& site : week.sites()) {
            box.run(AddSite{{.name = site}});
        }
        const Program serve = box.start({"serve"});
        for (const Trace::Item& item : std::span(week.items()).first(300)) {
            box.submit(week.sites()[item.site], item.branch);
        }
        waitUntil([&] { return Marks(box).peak >= 10; });
        box.write("go", "");
        waitUntil([&] { return box.state().load() == Load{}; }, 3min);

        QCOMPARE(box.sql("SELECT sum(requests) FROM builds WHERE state = 'success'"), "300");
        const Marks marks(box);
        QCOMPARE(std::to_string(marks.ends), box.sql("SELECT count(*) FROM builds"));
        QVERIFY(marks.eachOnce());
        QCOMPARE(marks.peak, 10);
        QCOMPARE(marks.peakOfASite, 2);
        QCOMPARE(marks.peakOfABranch, 1);
    }
};

} // namespace headgate

HEADGATE_TEST(RealWeekTest)
#include "real_week_test.moc"
