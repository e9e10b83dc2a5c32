#include "app/formats/exports.h"
#include "tests/support/sandbox.h"

namespace headgate {

/// Figures from a history whose times are known.
class ReportsTest : public QObject {
    Q_OBJECT

    /// From the hour before last: parks/a runs 0-100 s; parks/b waits 10-100 s and fails at 130 s; news waits
    /// 20-127 s, and is cancelled.
    static Time fill(Sandbox& box) {
        for (const char* site : {"parks/a", "parks/b", "news"}) {
            box.run(Together{{AddSite{{.name = site}}, Submit{site, "main"}}});
        }
        const Time start = std::chrono::floor<std::chrono::hours>(box.now() - 2h);
        box.sql(fmt::format(
            "UPDATE builds b SET state = v.state, requested_at = t + asked * interval '1 s', started_at = t "
            "+ began * interval '1 s', finished_at = t + ended * interval '1 s' "
            "FROM (VALUES (1, 'success', 0, 0, 100), (2, 'error', 10, 100, 130), (3, 'cancelled', 20, NULL, "
            "127)) v (id, state, asked, began, ended), (SELECT '{}'::timestamptz) s (t) WHERE b.id = v.id",
            formatTime(start)));
        box.sql("UPDATE requests SET at = requested_at FROM builds WHERE builds.id = build_id");
        return start;
    }

private Q_SLOTS:

    void usageSumsByTeamSiteAndSource() {
        Sandbox box;
        fill(box);
        QCOMPARE(
            dump(box.start({"usage", "--json"}).json()),
            R"([{"name":"parks","builds":2,"failed":1,"builder_s":130.0,"mean_duration_s":65.0,"wait_s":90.0,"mean_wait_s":45.0,"longest_wait_s":90.0}])");
        COMPARE_JSON(box.start({"usage", "--by", "site", "--json"}).json()[1]["builder_s"], 30.0);
        COMPARE_JSON(box.start({"usage", "--by", "source", "--json"}).json()[0]["name"], "manual");
        QVERIFY(box.start({"usage", "--since", "1h", "--json"}).json().empty());
    }

    void aRemovedSiteStillCountsForItsTeam() {
        Sandbox box;
        fill(box);
        box.run(Together{{SaveApp{"cms", {}}, Claim{"cms"}}});
        box.sql("UPDATE builds SET state = 'success', started_at = requested_at, finished_at = requested_at "
                "WHERE finished_at IS NULL");
        box.sql("UPDATE instances SET status = 'removed'");
        box.sql("UPDATE sites SET removed = true, retired = true WHERE name NOT IN ('parks/a', 'news')");
        const Json usage = box.start({"usage", "--json"}).json();
        QCOMPARE(usage.size(), 2U);
        COMPARE_JSON(usage[0]["builds"], 2);
        COMPARE_JSON(usage[1]["name"], "cms");
    }

    void theBuildsThatRanAreThoseThatUsageCounts() {
        Sandbox box;
        const Time start = fill(box);
        const auto listed = [&](const BuildFilter& filter) {
            std::vector<std::int64_t> stored;
            for (const Build& build : box.history.finishedBuilds({filter})) {
                stored.push_back(build.id.value);
            }
            std::vector<std::int64_t> matching;
            for (const Build& build : box.history.finishedBuilds({})) {
                if (filter.matches(box.state(), build)) {
                    matching.push_back(build.id.value);
                }
            }
            return stored == matching ? fmt::format("{}", fmt::join(stored, " "))
                                      : "the database and the core differ";
        };
        using enum BuildFilter::Phase;
        QCOMPARE(listed({.phase = Ran}), "2 1");
        QCOMPARE(listed({.phase = Ran, .from = start + 110s}), "2");
        QCOMPARE(listed({.phase = Ran, .until = start + 110s}), "1");
        QCOMPARE(listed({.from = start + 5s, .bulk = false}), "3 2");
        QCOMPARE(listed({.bulk = true}), "");
    }

    void anIncidentsFiguresAreExactAlsoWhereTheSpanCutsAWait() {
        Sandbox box;
        const Time start = fill(box);
        const std::string report = Timeline::gather(box.history, start - 1min, start + 1h).markdown();
        for (const char* line : {"| Builds in progress | 1 |", "| Builds waiting | 2 |", "seconds | 107 |",
                                 "| news | 1 | 107 s |", "| parks/b | 1 | 1 | 30 s |"}) {
            VERIFY_HAS(report, line);
        }
        const std::string part = Timeline::gather(box.history, start + 50s, start + 60s).markdown();
        VERIFY_HAS(part, "| Builds waiting | 2 |");
        VERIFY_HAS(part, "| parks/b | 1 | 50 s |");
        VERIFY_HAS(Timeline::gather(box.history, start - 2h, start - 1h).markdown(),
                   "| Builds waiting | 0 |");
    }

    void aReplayOfTheHistorySaysWhatReallyHappenedAndWhatItLeftOut() {
        Sandbox box;
        fill(box);
        const std::string notes = dump(box.start({"simulate", "--history", "1d", "--json"}).json()["notes"]);
        VERIFY_HAS(notes, "people waited 45 s on average");
        VERIFY_HAS(notes, "Left out 1 of 3 requests");
        for (const Json& trial : box.start({"simulate", "--history", "1d", "--recommend", "--json"}).json()) {
            QVERIFY(trial["change_helps"] == false &&
                    (trial["suggested"] == false || trial["site_cap"] == 2));
        }
    }

    void aSitesOwnLimitIsListed() {
        Sandbox box;
        box.run(AddSite{{.name = "a", .cap = 0}});
        COMPARE_JSON(box.start({"limits", "--json"}).json().back()["of"], "a");
    }
};

} // namespace headgate

HEADGATE_TEST(ReportsTest)
#include "reports_test.moc"
