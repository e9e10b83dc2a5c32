#include "tests/support/world.h"

namespace headgate {

class TrialsTest : public QObject {
    Q_OBJECT

    /// The apps "lax" and "tidy" give trials of a week.
    struct Trials : World {
        Trials() {
            duties.passes = true;
            buildsTake = 1min;
            for (const char* app : {"lax", "tidy"}) {
                run(AddApp{app, {.url = "https://{site}.example.org", .trialDays = 7}});
            }
        }

        std::string claim(const std::string& app) { return run(Claim{app}).instance->name; }
    };

private Q_SLOTS:

    void anExpiredTrialIsRemovedOnlyWhereItsAppAskedForThat() {
        Trials world;
        world.run(EditApp{"tidy", {.removeExpiredAfter = "2d"}});
        const std::string kept = world.claim("lax");
        const std::string gone = world.claim("tidy");
        const std::string converted = world.claim("tidy");
        world.advance(std::chrono::days(9) - 1s);
        QVERIFY(world.instance(kept).expired && world.instance(gone).expired);
        QCOMPARE(world.startedSites(Action::Remove), "");
        world.run(EditInstance{.name = converted, .noTrial = true});
        world.restart(0s);
        world.advance(std::chrono::days(30));
        QCOMPARE(world.startedSites(Action::Remove), gone);
        QVERIFY(world.instance(kept).live() && world.instance(converted).live() &&
                !world.instance(gone).live());
    }

    void aRemovalThatWaitsIsCalledOffByAnExtension() {
        Trials world;
        world.run(EditApp{"tidy", {.removeExpiredAfter = "1h"}});
        const std::string name = world.claim("tidy");
        world.advance(1h);
        world.run(Pause{{}, "test"});
        world.advance(std::chrono::days(8));
        QCOMPARE(world.state.all<Build>().size(), 1U);
        world.run(EditInstance{.name = name, .expires = "7d"});
        world.run(Resume{});
        world.advance(std::chrono::days(6));
        QCOMPARE(world.startedSites(Action::Remove), "");
        world.advance(std::chrono::days(2));
        QCOMPARE(world.startedSites(Action::Remove), name);
    }

    void turningRemovalOnListsItsVictimsAndSparesWhatWasImported() {
        Trials world;
        world.run(ImportInstances{{{.name = "old", .app = "lax", .trial = true}}});
        const std::string name = world.claim("lax");
        world.advance(std::chrono::days(30));
        VERIFY_HAS(refusalOf(world.attempt(EditApp{"lax", {.removeExpiredAfter = "1d"}})),
                   "destroyed at once: " + name + '.');
        world.run(EditApp{"lax", {.removeExpiredAfter = "1d"}, true});
        world.advance(std::chrono::days(30));
        QCOMPARE(world.startedSites(Action::Remove), name);
    }

    void aClaimGivesAnAddressAndIsAllOrNothing() {
        Trials world;
        world.run(Announce{.backends = {{.name = "local", .kind = "command", .variables = {"TITLE"}}}});
        VERIFY_HAS(refusalOf(world.attempt(Claim{"lax", {"TITLE"}})), "NAME=VALUE");
        QVERIFY(world.state.all<Instance>().empty());
        const Receipt claimed = world.run(Claim{"lax", {"TITLE=a=b, c"}});
        QCOMPARE(claimed.instance->url, "https://" + claimed.instance->name + ".example.org");
        QCOMPARE(world.state.all<Variable>().size(), 1U);
    }

    void aSitesOwnNightlyRunsOnceADayThroughChangesOfTheClocks() {
        using namespace std::chrono;
        // In Zurich, 02:30 does not come on the first of these Sundays, and comes twice on the second.
        for (const auto sunday : {2026y / 3 / 29, 2026y / 10 / 25}) {
            World world({}, sys_days(sunday) - days(2) + 12h);
            world.duties.passes = true;
            world.buildsTake = 1min;
            world.run(AddSite{{.name = "a", .nightlyAt = "02:30", .zone = "Europe/Zurich"}});
            for (std::size_t day = 1; day <= 4; ++day) {
                world.advance(24h);
                world.restart();
                QCOMPARE(world.started.size(), day);
            }
            QCOMPARE(world.started.back().gate(), Gate::Nightly);
            QCOMPARE(formatTime(world.started.back().requestedAt).substr(11, 5),
                     sunday.month() == March ? "00:30" : "01:30");
        }
    }
};

} // namespace headgate

HEADGATE_TEST(TrialsTest)
#include "trials_test.moc"
