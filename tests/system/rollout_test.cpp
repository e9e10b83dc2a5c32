#include "tests/support/sandbox.h"

#include <csignal>

namespace headgate {

/// The real programs take the commits of a real repository to 200 instances, each a file that holds its
/// commit.
class RolloutTest : public QObject {
    Q_OBJECT

    /// `breaks` is a pattern of the sites on which the release fails.
    static std::string release(const Sandbox& box, const std::string& breaks) {
        box.write("breaks", breaks);
        QProcess git;
        git.setWorkingDirectory(box.home.dataFolder.c_str());
        git.start("sh", {"-ec", "git init -qb main git/shop; cp breaks git/shop; cd git/shop; git add .; "
                                "git -c user.name=t -c user.email=t@example.org commit -qm release "
                                "--allow-empty; git rev-parse HEAD"});
        git.waitForFinished();
        return git.readAll().trimmed().toStdString();
    }

    static int sitesOn(const Sandbox& box, const std::string& commit) {
        return static_cast<int>(
            std::ranges::count_if(std::filesystem::directory_iterator(box.home.dataFolder / "live"),
                                  [&](const auto& file) { return contentOf(file) == commit + '\n'; }));
    }

private Q_SLOTS:

    void goodBadAndHalfBadReleases() {
        Sandbox box;
        box.buildWith(R"sh(set -e
mkdir -p live
commit=$(git -C git/shop rev-parse "${HEADGATE_COMMIT:-$HEADGATE_BRANCH}")
echo "$commit" >"live/$HEADGATE_SITE"
echo "$commit" >"$HEADGATE_COMMIT_FILE"
echo "$HEADGATE_SITE" >>"ran-$commit"
case $HEADGATE_SITE in $(git -C git/shop show "$commit:breaks")) echo "error: update 10201 failed on $HEADGATE_SITE"; exit 1; esac
)sh",
                      "[forges.local]\nkind = \"git\"\nurl = \"" + (box.home.dataFolder / "git").string() +
                          "\"\n");
        std::string rows = "name,app\n";
        for (int i = 1; i <= 200; ++i) {
            rows += fmt::format("shop-{},shop\n", i);
        }
        const std::string good = release(box, "none");
        QCOMPARE(box.start({"app", "add", "shop", "--repository", "shop"}).finish(), 0);
        QCOMPARE(box.start({"import", "instances", box.write("fleet.csv", rows)}).finish(), 0);
        Program first = box.start({"serve"});
        waitUntil([&] { return !box.state().all<Forge>().empty(); });
        const Program second = box.start({"serve"});
        const Strings rollOut{"rollout", "start",   "--app",    "shop",    "--bake", "1s",
                              "--rate",  "1000000", "--reason", "release", "--wait", "--json"};

        Program pipeline = box.start(rollOut);
        waitUntil([&] { return box.state().all<Environment>().size() > 40; });
        first.signal(SIGKILL);
        const std::string bad = release(box, "*"); // The head moves on while the rollout runs.
        waitUntil([&] { return !box.state().at(RolloutId{1}).active(); }, 2min);
        QCOMPARE(pipeline.finish(), 0);
        COMPARE_JSON(pipeline.json()["succeeded"], 200);
        QCOMPARE(sitesOn(box, good), 200);
        QCOMPARE(std::ranges::count(contentOf(box.home.dataFolder / ("ran-" + good)), '\n'), 200);
        COMPARE_JSON(box.start({"site", "show", "shop-7", "--json"}).json()["branches"][0]["live_commit"],
                     good);

        Program halting = box.start(rollOut);
        QCOMPARE(halting.finish(), 1);
        COMPARE_JSON(halting.json()["state"], "halted");
        QCOMPARE(sitesOn(box, bad), 1);
        QCOMPARE(box.start({"rollout", "revert", "2", "--wait"}).finish(), 0);

        const std::string halfBad = release(box, "*[05]");
        Program partly = box.start(rollOut);
        QCOMPARE(partly.finish(), 1);
        COMPARE_JSON(partly.json()["wave"], 2);
        QVERIFY(sitesOn(box, halfBad) > 10 && sitesOn(box, halfBad) <= 20);
        waitUntil([&] {
            return std::ranges::any_of(box.history.audit({.text = "rollout 3"}), [](const AuditEntry& entry) {
                return entry.action == "alert" &&
                       entry.summary.find("shop-5, shop-10, shop-15") != std::string::npos &&
                       entry.summary.find("error: update 10201") == std::string::npos;
            });
        });
        VERIFY_HAS(dump(partly.json()), "error: update 10201");
        QCOMPARE(box.start({"rollout", "revert", "3", "--wait"}).finish(), 0);
        QCOMPARE(sitesOn(box, good), 200);
    }
};

} // namespace headgate

HEADGATE_TEST(RolloutTest)
#include "rollout_test.moc"
