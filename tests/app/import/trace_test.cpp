#include "app/import/trace_file.h"
#include "tests/support/test.h"

namespace headgate {

class TraceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void realExportsAreRead() {
        NEED_OUTSIDE_DATA();
        for (const auto& [file, summary] : std::map<std::string, std::string>{
                 {"gh-run-list-no-branch.json", "8 reagento/dishka unknown-1 442"},
                 {"gh-run-list-no-end-time.json", "50 ApprenticeGC/ithome-ironman-2025 main 300"},
                 {"github-api-runs-utf16.json", "30 WebQx/MMT feat/ci-flutter 0"},
                 {"github-api-runs.json", "30 CatChen/typescript-github-action-template main 38"},
                 {"gitlab-pipelines-detail.json",
                  "16 merico-dev/ee/vdev.co refs/merge-requests/5394/head 1512"},
                 {"gitlab-pipelines-devlake.csv",
                  "16 merico-dev/ee/vdev.co refs/merge-requests/5394/head 1512"}}) {
            const Trace trace = must(readTrace(outsideData() / "exports" / file, 5min));
            const Trace::Item& first = trace.items().front();
            QCOMPARE(fmt::format("{} {} {} {}", trace.items().size(), trace.sites().front(), first.branch,
                                 first.duration / 1s),
                     summary);
        }
        VERIFY_HAS(refusalOf(readTrace(outsideData() / "exports/gh-run-list-no-end-time.json", {})),
                   "--duration");
    }

    void aBadRowIsNamedAndAGapIsNoted() {
        const std::string header = "Site;Branch;Created at;Duration_s\n";
        const Trace trace =
            must(parseTrace(header + "a;main;2026-01-05 09:00;12,5\na;main;2026-01-05 09:01;\n", {}));
        QCOMPARE(trace.items().at(0).duration, 12500ms);
        VERIFY_HAS(trace.notes.at(0), "Left out 1 run");
        VERIFY_HAS(refusalOf(parseTrace(header + "a;main;2026-01-05;-4\n", {})), "Line 2, duration_s");
        VERIFY_HAS(refusalOf(parseTrace("[{}]\n[{}]", {})), "--slurp");
    }

    void endlessValuesAndCellsAreRefused() {
        VERIFY_HAS(refusalOf(parseTrace('[' + QByteArray("0,").repeated(5'000'001).toStdString() + "0]", {})),
                   "limit of 5000000 values");
        VERIFY_HAS(
            refusalOf(parseTrace(
                "site,branch,created_at,duration_s\na," + std::string(100'000, 'b') + ",2026-01-05,4\n", {})),
            "Line 2, branch: it is longer than the limit");
    }
};

} // namespace headgate

HEADGATE_TEST(TraceTest)
#include "trace_test.moc"
