#include "app/backends/kubernetes/sighting.h"
#include "app/backends/kubernetes/stamped_lines.h"
#include "tests/support/test.h"

namespace headgate {

/// Statuses that a kubelet's source shows, and that a test cannot bring about.
class SightingTest : public QObject {
    Q_OBJECT

    static kubernetes::PodSighting seen(const std::string& phase, const Json& state,
                                        const Json& metadata = Json::object()) {
        kubernetes::PodSighting pod;
        pod.see(
            {{"metadata", metadata},
             {"spec", {{"shareProcessNamespace", true}, {"containers", Json::array({{{"name", "build"}}})}}},
             {"status",
              {{"phase", phase},
               {"containerStatuses", Json::array({{{"name", "build"}, {"state", state}}})}}}},
            false);
        return pod;
    }

private Q_SLOTS:

    void aRebootIsNotTheBuildsFault() {
        QVERIFY(seen("Failed", {{"terminated", {{"exitCode", 255}, {"reason", "Unknown"}}}}).disrupted);
        QVERIFY(!seen("Failed", {{"terminated", {{"exitCode", 255}, {"reason", "Error"}}}}).disrupted);
    }

    void aPodThatWasEvictedHasNotSucceededWhateverItsPhase() {
        kubernetes::PodSighting pod = seen("Succeeded", {{"terminated", {{"exitCode", 0}}}});
        QVERIFY(pod.succeeded);
        pod.seeEviction("Usage of EmptyDir volume exceeds the limit");
        QVERIFY(!pod.succeeded && pod.disrupted);
    }

    void aCacheThatIsSlowToFillIsGivenTime() {
        const auto waiting = [](const char* message) {
            return seen("Pending",
                        {{"waiting", {{"reason", "CreateContainerConfigError"}, {"message", message}}}});
        };
        QVERIFY(!waiting("failed to sync secret cache: timed out waiting for the condition").hopeless);
        QVERIFY(waiting("secret \"deploy\" not found").hopeless);
    }

    void aPodThatFinishedBeforeItsDeletionHasSucceeded() {
        const auto finishedAt = [](const char* time) {
            return seen("Succeeded", {{"terminated", {{"exitCode", 0}, {"finishedAt", time}}}},
                        {{"deletionTimestamp", "2026-03-01T10:00:10Z"}, {"deletionGracePeriodSeconds", 5}});
        };
        QVERIFY(finishedAt("2026-03-01T10:00:04Z").succeeded);
        QVERIFY(!finishedAt("2026-03-01T10:00:06Z").succeeded);
    }

    void linesThatANodeSendsAgainAreDropped() {
        const auto line = [](int number) {
            return fmt::format("2026-03-01T10:00:00.{:09}Z line {}\n", number, number);
        };
        kubernetes::StampedLines lines;
        lines.beginStream();
        std::string text =
            lines.take(line(1) + line(2) + line(3) + line(2) + line(3) + line(4).substr(0, 34));
        lines.beginStream();
        text += lines.take(line(3) + line(4) + line(5));
        QCOMPARE(text, "line 1\nline 2\nline 3\nline 4\nline 5\n");
    }
};

} // namespace headgate

HEADGATE_TEST(SightingTest)
#include "sighting_test.moc"
