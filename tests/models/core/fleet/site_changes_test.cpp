#include "tests/support/world.h"

namespace headgate {

class SiteChangesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void anEditSaysWhatChangedFromWhatToWhat() {
        World world({"a"});
        world.run(EditSite{{.name = "a", .production = "live"}});
        VERIFY_HAS(
            world.run(EditSite{{.name = "a", .cap = 5, .production = "prod", .standby = "blue"}}).summary,
            "Changed the production branch from live to prod; the standby branch from the default to blue; "
            "the cap from the default to 5");
    }

    void aChangeThatWouldFreeHeldBuildsNeedsConfirming() {
        World world({"acme/web"});
        world.run(AddWindow{.name = "freeze",
                            .from = "09:00",
                            .until = "12:00",
                            .scope = Scope::team("acme"),
                            .productionOnly = true,
                            .reason = "launch"});
        const BuildId held = world.submit("acme/web");
        for (const Command& change : std::vector<Command>{
                 RenameSite{"acme/web", "acme-web"}, EditSite{{.name = "acme/web", .team = "other"}},
                 EditSite{{.name = "acme/web", .production = "live"}}}) {
            VERIFY_HAS(refusalOf(world.attempt(change)), "freeze");
            QVERIFY(world[held].waiting());
        }
        world.run(RenameSite{"acme/web", "acme/www"});
        world.run(RenameSite{.name = "acme/www", .newName = "acme-web", .freeHeld = true});
        QVERIFY(world[held].inProgress());
    }

    void aCommandIsRefusedWhereTheLeaderWouldNotRunIt() {
        World world;
        VERIFY_HAS(refusalOf(world.attempt(AddSite{.site = {.name = "own", .backend = "local"},
                                                   .localBackends = {.addingNode = "laptop"}})),
                   "Builds are run by the scheduler on host");
        world.run(
            AddSite{.site = {.name = "own", .backend = "local"}, .localBackends = {.addingNode = "node"}});
    }
};

} // namespace headgate

HEADGATE_TEST(SiteChangesTest)
#include "site_changes_test.moc"
