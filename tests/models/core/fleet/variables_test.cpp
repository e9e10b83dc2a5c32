#include "models/core/environments/inputs.h"
#include "tests/support/fleet_world.h"

namespace headgate {

class VariablesTest : public QObject {
    Q_OBJECT

    static void allow(World& world, const Strings& names, const std::string& key = "key") {
        world.run(Announce{.backends = {{.name = "local", .kind = "command", .variables = names}},
                           .sealingKey = key});
    }

    /// The core never opens a secret, so any text will do for one.
    static SetVariables secret(const World& world, const std::string& site,
                               const std::string& branches = {}) {
        return {.scope = {.site = site, .branches = branches},
                .items = {{"TOKEN", "c2VhbGVk"}},
                .sealedTo = "key",
                .sealedFor = {OwnerKind::Site, world.state.siteNamed(site)->id.value}};
    }

    static std::string given(const World& world, const std::string& site,
                             const std::string& branch = "main") {
        Strings all;
        for (const Variable* each : variablesFor(world.state, *world.state.siteNamed(site), branch)) {
            all.push_back(each->secret() ? each->name : each->name + '=' + each->value);
        }
        return fmt::format("{}", fmt::join(all, " "));
    }

    static int outdated(const World& world) {
        return static_cast<int>(std::ranges::count_if(world.state.all<Environment>(), [&](const auto& entry) {
            return isOutdated(world.state, entry.second);
        }));
    }

private Q_SLOTS:

    void theClosestOneWins() {
        FleetWorld world(3);
        allow(world, {"*"});
        world.run(EditSite{{.name = "shop-1", .team = "parks"}});
        world.run(EditSite{{.name = "shop-2", .team = "parks"}});
        world.run(AddSite{{.name = "parks/by-name"}});
        world.run(SetVariables{{.app = "shop"}, {{"V", "app"}}});
        world.run(SetVariables{{.team = "parks"}, {{"V", "team"}}});
        world.run(SetVariables{{.team = "parks", .branches = "fix/*"}, {{"V", "pattern"}}});
        world.run(SetVariables{{.site = "shop-2"}, {{"V", "site"}}});
        QCOMPARE(given(world, "shop-0"), "V=app");
        QCOMPARE(given(world, "shop-1"), "V=team");
        QCOMPARE(given(world, "shop-1", "fix/a"), "V=pattern");
        QCOMPARE(given(world, "shop-2", "fix/a"), "V=site");
        QCOMPARE(given(world, "parks/by-name"), "");
    }

    void aBackEndTakesOnlyTheNamesThatItAllows() {
        World world({"a"});
        const SetVariables three{{.site = "a"}, {{"API_URL", "1"}, {"PATH", "2"}, {"X", "3"}}};
        VERIFY_HAS(refusalOf(world.attempt(three)), "No back end takes a variable named API_URL");
        allow(world, {"*", "PATH"});
        world.run(three);
        QCOMPARE(given(world, "a"), "API_URL=1 PATH=2 X=3");
        allow(world, {"API_*"});
        QCOMPARE(given(world, "a"), "API_URL=1");
        allow(world, {"*"});
        QCOMPARE(given(world, "a"), "API_URL=1 X=3");
    }

    void badInputSetsNothing() {
        World world({"a"});
        allow(world, {"*"});
        for (const auto& [name, value, why] :
             std::vector<std::array<std::string, 3>>{{"1ST", "x", "no digit first"},
                                                     {"A=B", "x", "letters, digits"},
                                                     {"headgate_site", "x", "Headgate's own"},
                                                     {"A", std::string("a\0b", 3), "NUL"},
                                                     {"A", "\xff", "UTF-8"},
                                                     {"A", std::string(65'537, 'x'), "64 KiB"}}) {
            VERIFY_HAS(refusalOf(world.attempt(SetVariables{{.site = "a"}, {{"FINE", "1"}, {name, value}}})),
                       why);
        }
        QVERIFY(!world.attempt(SetVariables{{}, {{"A", "1"}}}));
        QVERIFY(!world.attempt(SetVariables{{.site = "a", .team = "a"}, {{"A", "1"}}}));
        QVERIFY(world.state.all<Variable>().empty());
    }

    void aSecretIsForProductionUnlessItNamesBranches() {
        World world({"a"});
        allow(world, {"*"});
        world.run(secret(world, "a"));
        QCOMPARE(given(world, "a"), "TOKEN");
        QCOMPARE(given(world, "a", "feature"), "");
        world.run(secret(world, "a", "feat*"));
        QCOMPARE(given(world, "a", "feature"), "TOKEN");
    }

    void withoutTheKeyOnlyTheBuildsThatNeedItWait() {
        World world({"a"});
        allow(world, {"*"});
        world.run(secret(world, "a"));
        allow(world, {"*"}, "");
        const BuildId locked = world.submit("a");
        QCOMPARE(world.reasons(locked), "secret_locked");
        QVERIFY(world[world.submit("a", "feature")].inProgress());
        allow(world, {"*"}, "another");
        QCOMPARE(world.reasons(locked), "secret_locked");
        allow(world, {"*"});
        QVERIFY(world[locked].inProgress());
    }

    void theNextSiteOfANameInheritsNothing() {
        World world({"a"});
        allow(world, {"*"});
        world.run(secret(world, "a"));
        world.run(RenameSite{"a", "b"});
        QCOMPARE(given(world, "b"), "TOKEN");
        world.run(RemoveSite{"b", "gone"});
        world.run(AddSite{{.name = "b"}});
        QCOMPARE(given(world, "b"), "");
    }

    void aTeamsTokenReachesOnlyItsOwn() {
        FleetWorld world(2);
        allow(world, {"*"});
        world.run(EditSite{{.name = "shop-0", .team = "parks"}});
        const auto may = [&](const VariableScope& scope) {
            return bool(world.attemptAs("parks", SetVariables{scope, {{"A", "1"}}}));
        };
        QVERIFY(may({.site = "shop-0"}) && may({.team = "parks"}));
        QVERIFY(!may({.site = "shop-1"}) && !may({.team = "shop"}) && !may({.app = "shop"}));
    }

    void aChangeBuildsNothingUntilARolloutSpreadsIt() {
        FleetWorld world(20);
        allow(world, {"*"});
        world.submit("shop-3", "main", "bbb");
        world.work(1s);
        VERIFY_HAS(world.run(SetVariables{{.app = "shop"}, {{"COLOUR", "red"}}}).notes.front(),
                   "20 environments");
        world.work(1min);
        QCOMPARE(world.started.size(), 1U);

        const StartRollout spread{.bake = 20s, .rate = 3600, .reason = "colour", .outdated = true};
        const RolloutId id = *world.run(spread).rollout;
        world.work(10s);
        QCOMPARE(outdated(world), 19);
        world.work(2min);
        QCOMPARE(world.state.at(id).state, RolloutState::Done);
        QCOMPARE(outdated(world), 0);
        QCOMPARE(world.live("shop-3"), "bbb");
        QCOMPARE(world.sitesOn("aaa"), 19);
        VERIFY_HAS(refusalOf(world.attempt(spread)), "No environment there is outdated");

        // The rollout has left no hold, and undoing the change outdates them again.
        QVERIFY(world[world.submit("shop-0", "main", "ccc")].inProgress());
        world.work(1s);
        world.run(UnsetVariable{"COLOUR", {.app = "shop"}});
        QCOMPARE(outdated(world), 20);
    }

    void aChangeDuringABuildLeavesItsDeployOutdated() {
        World world({"a"});
        allow(world, {"*"});
        const BuildId id = world.submit("a", "main", "aaa");
        world.run(SetVariables{{.site = "a"}, {{"A", "1"}}});
        world.report(id);
        QCOMPARE(outdated(world), 1);
        world.run(UnsetVariable{"A", {.site = "a"}});
        QCOMPARE(outdated(world), 0);
    }
};

} // namespace headgate

HEADGATE_TEST(VariablesTest)
#include "variables_test.moc"
