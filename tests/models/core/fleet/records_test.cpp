#include "models/core/fleet/redeploy.h"
#include "models/core/scheduling/instances.h"
#include "tests/support/world.h"

namespace headgate {

class FleetRecordsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void anInstanceIsDueAfterItsAppsIntervalAsThatIsNow() {
        World world;
        const AppPolicy weekly{.backend = "local", .redeployDays = 7};
        world.run(SaveApp{"shop", weekly});
        const Time deployed = world.now - 7h;
        world.run(ImportInstances{.rows = {{.name = "a", .app = "shop", .lastDeployedAt = deployed},
                                           {.name = "b",
                                            .app = "shop",
                                            .lastDeployedAt = deployed,
                                            .nextRedeployAt = deployed + 100h}}});
        QCOMPARE(countDue(world.state, world.now), 0);
        QCOMPARE(nextRedeployOf(world.state, world.instance("a")), deployed + 168h + jitterOf("a"));
        QCOMPARE(nextRedeployOf(world.state, world.instance("b")), deployed + 100h);

        const Receipt saved =
            world.run(SaveApp{"shop", {.backend = "local", .branch = "v2", .redeployDays = 1}, weekly});
        QCOMPARE(countDue(world.state, deployed + 23h), 0);
        QCOMPARE(countDue(world.state, deployed + 27h), 2);
        QCOMPARE(saved.summary,
                 "Saved app shop (no pool, redeployed every 1 day, back end local, new instances on branch "
                 "v2). Changed the branch from main to v2; the days between redeploys from 7 to 1");
        QCOMPARE(saved.notes, Strings{"Existing instances keep their branch and back end."});
    }

    void namesThatOnlyLookTheSameAreRefused() {
        World world({"a", "caf\u00e9"});
        world.run(SaveApp{"shop", {}});
        for (const char* name : {"a\u200b", "a\u00a0", "\ufeffa", "a\u00ad", "cafe\u0301"}) {
            QVERIFY(!world.attempt(AddSite{{.name = name}}));
            QVERIFY(!world.attempt(SaveApp{name, {}}));
            QVERIFY(!world.attempt(ImportInstances{.rows = {{.name = name, .app = "shop"}}}));
        }
        world.run(AddSite{{.name = "サイト/ü"}});
    }

    void suchANameStillWorksIfItWasStored() {
        World world;
        Draft draft(world.state, world.now);
        draft.put(Site{.name = "cafe\u0301", .backend = "local"});
        draft.keep();
        world.run(EditSite{{.name = "cafe\u0301", .parallelBranches = true}});
        QVERIFY(world[world.submit("cafe\u0301")].inProgress());
        VERIFY_HAS(refusalOf(world.attempt(AddSite{{.name = "caf\u00e9"}})), "already a site");
    }
};

} // namespace headgate

HEADGATE_TEST(FleetRecordsTest)
#include "records_test.moc"
