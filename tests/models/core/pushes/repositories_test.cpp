#include "models/core/base/repository_name.h"
#include "tests/support/world.h"

namespace headgate {

class RepositoriesTest : public QObject {
    Q_OBJECT

    static std::string hash(int number) { return fmt::format("{:040x}", number); }

    static Push push(const std::string& branch, int from, int to, const std::string& name = "otter/shop") {
        return {.forge = "gitea",
                .repository = name,
                .branch = branch,
                .before = from == 0 ? "" : hash(from),
                .after = to == 0 ? "" : hash(to),
                .facts = {{"https://forge.test/" + name}, "7", "main"}};
    }

    static Push pull(int commit, int second, bool fromFork = false) {
        Push event = push("pr-4", 0, commit);
        event.pullRequest = {{.number = 4,
                              .title = "Fix",
                              .headBranch = "fix",
                              .headCommit = event.after,
                              .open = commit != 0,
                              .fromFork = fromFork,
                              .changedAt = World::epoch + second * 1s}};
        return event;
    }

    static void add(World& world, SiteFields site) {
        site.repository = site.repository.value_or("git@forge.test:otter/shop.git");
        world.run(AddSite{site});
    }

    static void addForge(World& world) {
        world.duties.statuses = true;
        world.run(
            AnnounceForges{{{.name = "f", .kind = "gitea", .host = "forge.test", .takesStatuses = true}}});
    }

    static Look look(const std::vector<Look::Move>& moves, int doubts = 0) {
        return {"f", "forge.test:otter/shop", "main", moves, doubts};
    }

    static std::string reached(const Receipt& receipt) { return listed(receipt.delivery->sites); }

    static std::string statuses(const World& world) {
        Strings all;
        for (const auto& [id, status] : world.record().all<CommitStatus>()) {
            all.push_back(fmt::format("{} {}", status.commit.back(), status.text));
        }
        return listed(all);
    }

private Q_SLOTS:

    void everySpellingOfARepositoryIsOneAndNoneClimbsOut() {
        for (const char* text :
             {"https://ana:s3cret@Forge.test:8443/otter/shop.git/", "ssh://git@forge.test:2222/otter/shop",
              "git@forge.test:otter/shop.git", "forge.test:otter/shop"}) {
            QCOMPARE(must(RepositoryName::parse(text)).text(), "forge.test:otter/shop");
        }
        for (const char* text : {"../etc", "a/../../b", "--upload-pack=x", "a/%2e%2e/b", "a?b", "a#b",
                                 "ext::sh -c x", "https://ana:s3cret@forge.test/", ""}) {
            const auto name = RepositoryName::parse(text);
            QVERIFY2(!name && name.error().message.find("s3cret") == std::string::npos, text);
        }
    }

    void aPushReachesEachSiteUnderItsOwnRules() {
        World world({"otter/shop"});
        add(world, {.name = "north", .branches = Strings{R"(/^(main|v\d+)$/)"}});
        add(world, {.name = "south", .branches = Strings{"main"}, .skipMarkers = Strings{"[skip ci]"}});
        add(world, {.name = "off", .pushes = false});
        add(world, {.name = "namesake", .repository = "https://other.test/otter/shop"});
        QCOMPARE(reached(world.run(push("main", 0, 1))), "north, south, otter/shop");
        const Receipt release = world.run(push("v2", 0, 1));
        QCOMPARE(reached(release), "north, otter/shop");
        VERIFY_HAS(release.summary, "Not south: it builds only main. Not off: it takes no pushes.");

        Push skipped = push("main", 1, 2);
        skipped.commits.messages = {"a [Skip CI]", "b [DEPLOY SKIP]"};
        QCOMPARE(reached(world.run(skipped)), "north, otter/shop");
    }

    void instancesTakePushesOnlyIfTheirAppSaysSoAndManyAreBulk() {
        World world;
        const AppPolicy quiet{.backend = "local", .repository = "forge.test:otter/shop"};
        world.run(SaveApp{"shop", quiet});
        ImportInstances import;
        for (int i = 0; i < 21; ++i) {
            import.rows.push_back({.line = i, .name = fmt::format("shop-{}", i), .app = "shop"});
        }
        world.run(import);
        VERIFY_HAS(world.run(push("main", 0, 1)).summary, "its app takes no pushes");
        AppPolicy eager = quiet;
        eager.pushes = true;
        world.run(SaveApp{"shop", eager, quiet});
        world.buildsTake = 1min;
        const auto builds = world.run(push("main", 1, 2)).builds;
        QCOMPARE(world.state.load().inProgress, 5);
        QCOMPARE(world.reasons(builds.back()), "bulk_share");
        world.run(push("main", 2, 3));
        QCOMPARE(world[builds.back()].commit, hash(3));
        world.advance(10min);
        QCOMPARE(world.started.size(), 26U);
    }

    void aTransferredRepositoryIsFollowedByItsId() {
        World world({"otter/shop"});
        world.run(push("main", 0, 1));
        QCOMPARE(reached(world.run(push("main", 1, 2, "heron/store"))), "otter/shop");
        QCOMPARE(world.state.siteNamed("otter/shop")->repository, "heron/store");
        QCOMPARE(world.run(push("main", 0, 1)).delivery->verdict, Verdict::Late);
        QCOMPARE(world.state.siteNamed("otter/shop")->repository, "heron/store");
    }

    void aRenamedSiteKeepsItsBuildsLimitsControlsAndPushes() {
        World world({"otter/shop", "other"});
        world.set(LimitKey::siteCap("otter/shop"), 7);
        world.run(Pause{Scope::site("otter/shop"), "wait"});
        const BuildId waiting = world.submit("otter/shop");
        QVERIFY(!world.attempt(RenameSite{"otter/shop", "OTHER"}));
        world.run(RenameSite{"otter/shop", "store"});
        world.restart();
        QCOMPARE(world.reasons(waiting), "paused");
        QCOMPARE(siteCap(world.state, *world.state.siteNamed("store")), 7);
        QCOMPARE(world.state.siteNamed("store")->nameOnPlatform(), "otter/shop");
        QCOMPARE(reached(world.run(push("main", 0, 1))), "store");
        QVERIFY(!world.attempt(AddSite{{.name = "otter/shop"}}));
    }

    void theFirstLookOnlyRecordsAndAMovedHeadBuildsOnce() {
        World world;
        add(world, {.name = "north"});
        addForge(world);
        world.run(look({{"main", "", hash(1)}}));
        QVERIFY(world.started.empty());
        world.run(look({{"main", hash(1), hash(3)}}));
        world.report(world.started.at(0).id, Report::Kind::Failed);
        world.run(push("main", 1, 2));
        world.run(push("main", 2, 3));
        world.run(look({}, 2));
        QCOMPARE(world.started.size(), 1U);

        world.run(push("main", 3, 5));
        world.run(look({{"main", hash(3), hash(4)}})); // It began before that delivery.
        world.run(look({{"main", hash(5), hash(3)}})); // The forge's listing lags.
        QCOMPARE(world.started.back().commit, hash(5));
        QCOMPARE(world.state.load().waiting(), 0);
    }

    void aPushThatTheFirstLookOvertakesIsStillBuilt() {
        World world;
        addForge(world);
        add(world, {.name = "a"});
        world.run(look({{"main", "", hash(2)}}));
        QCOMPARE(reached(world.run(push("main", 1, 2))), "a");
        QCOMPARE(world.run(push("main", 1, 2)).delivery->verdict, Verdict::Late);
    }

    void whileABackEndWatchesPushesAreOnlyRecorded() {
        World world;
        add(world, {.name = "north", .previews = true});
        addForge(world);
        world.run(look({{"main", "", hash(1)}}));
        world.run(Announce{.backends = {{"local", "lagoon", "it only watches", true}}});
        VERIFY_HAS(world.run(push("main", 1, 2)).summary, "only watches");
        world.run(pull(0, 1));
        world.run(Announce{.backends = {{"local", "lagoon"}}});
        QVERIFY(world.record().all<Build>().empty() && world.record().all<CommitStatus>().empty());
        QCOMPARE(headsOf(world.state, {1}).at("main"), hash(2));
    }

    void aNightlyPassesOverADeletedBranch() {
        World world;
        add(world, {.name = "north", .nightly = Strings{"old"}});
        world.run(push("old", 1, 0));
        QCOMPARE(listed(world.run(RunPass{Pass::Nightly}).run->left),
                 "Its branch has been deleted (1): north · old");
        world.run(push("old", 0, 2));
        QCOMPARE(world.run(RunPass{Pass::Nightly}).run->chosen.size(), 1U);
    }

    void aPreviewIsBuiltAndTornDownAndLateNewsDoesNotReviveIt() {
        World world;
        add(world, {.name = "north", .parallelBranches = true, .previews = true});
        add(world, {.name = "south"});
        VERIFY_HAS(world.run(pull(1, 1, true)).summary, "from a fork");
        const BuildId preview = world.run(pull(1, 2)).builds.at(0);
        const BuildId teardown = world.run(pull(0, 4)).builds.at(0);
        QCOMPARE(world[preview].stop, Stop::Cancel);
        QCOMPARE(world.reasons(teardown), "branch_busy");
        QCOMPARE(world.run(pull(2, 3)).delivery->verdict, Verdict::Late);
        world.report(preview, Report::Kind::Stopped);
        QCOMPARE(world.startedSites(Action::Teardown), "north");
        QCOMPARE(world.reasons(world.run(pull(2, 5)).builds.at(0)), "branch_busy");
    }

    void aDeletedBranchIsTornDownOnlyByPatternAndNeverProduction() {
        World world;
        add(world, {.name = "north", .standby = "blue", .teardown = Strings{"*"}});
        add(world, {.name = "south"});
        for (const char* branch : {"main", "blue", "feature"}) {
            world.run(push(branch, 1, 0));
        }
        QCOMPARE(world.startedSites(Action::Teardown), "north");
        QCOMPARE(world.started.at(0).branch, "feature");
    }

    void neitherAFormerDefaultBranchNorOneMadeAgainIsTornDown() {
        World world;
        add(world, {.name = "north", .teardown = Strings{"*"}});
        world.buildsTake = 1s;
        world.run(push("main", 0, 1));
        Push renamed = push("main", 1, 0);
        renamed.facts.defaultBranch = "trunk";
        world.run(renamed);

        world.run(push("feature", 0, 1));
        world.run(push("feature", 0, 2));
        QCOMPARE(world.run(push("feature", 0, 0)).delivery->verdict, Verdict::Late);
        world.advance(1min);
        QCOMPARE(world.startedSites(Action::Teardown), "");
    }

    void aFollowedHeadIsNotLostAtTheWaitingLimit() {
        World world;
        add(world, {.name = "north"});
        addForge(world);
        world.set({LimitKind::WaitingLimit}, 1);
        world.run(Pause{{}, "wait"});
        world.run(look({}));
        world.run(look({{"a", "", hash(1)}, {"b", "", hash(1)}}));
        QCOMPARE(world.state.load().waiting(), 2);
    }

    void aCommitsStatusFollowsItsBuildAndTellsNoSecrets() {
        World world;
        add(world, {.name = "north"});
        addForge(world);
        world.run(Pause{{}, "the database password leaked"});
        world.run(push("main", 0, 1));
        QCOMPARE(statuses(world), "1 Waiting: builds are paused (build 1)");
        world.run(push("main", 1, 2));
        world.run(Resume{});
        world.report(BuildId{1});
        world.run(Submit{"north", "main", hash(3), Source::Nightly});
        QCOMPARE(statuses(world), "1 Replaced by a newer commit (build 1), 2 Deployed (build 1)");

        world.run(StatusSent{{2}, 1}); // An outdated revision.
        world.run(StatusSent{{1}, 2});
        world.restart();
        QCOMPARE(world.state.all<CommitStatus>().size(), 1U);
        QVERIFY(!world.state.at(Id<CommitStatus>{2}).delivered);
    }

    void aRepositoryStaysWithItsForgeAndOneWithNoneIsATrouble() {
        World world;
        const Forge first{.name = "first", .kind = "git"};
        const Forge second{.name = "second", .kind = "git"};
        world.run(AnnounceForges{{first}});
        add(world, {.name = "blog", .repository = "blog"});
        world.run(Look{"first", "blog", "main", {{"main", "", hash(1)}}});
        world.run(AnnounceForges{{first, second}});
        QCOMPARE(forgeOf(world.state, "blog")->name, "first");
        QCOMPARE(world.troubles(), "");
        add(world, {.name = "wiki", .repository = "wiki"});
        QCOMPARE(world.troubles(), "forge");
    }

    void aMergeQueuesBranchBuildsOnlyWhereItIsNamed() {
        World world;
        add(world, {.name = "any"});
        add(world, {.name = "star", .branches = Strings{"*"}});
        add(world, {.name = "named", .branches = Strings{"gh-readonly-queue/*"}});
        QCOMPARE(reached(world.run(push("gh-readonly-queue/main/pr-7-abc", 0, 1))), "named");
    }

    void aPullRequestsBranchIsCheckedAsAPushsIs() {
        World world;
        add(world, {.name = "north", .previews = true});
        Push event = pull(1, 1);
        event.pullRequest->pull.headBranch = "--upload-pack=x";
        QCOMPARE(world.run(event).delivery->verdict, Verdict::Ignored);
        QVERIFY(world.started.empty());
    }

    void aBranchWithProductionsSafeNameIsNeverTornDown() {
        World world;
        add(world, {.name = "north", .production = "release-prod", .teardown = Strings{"*"}});
        world.run(push("Release/prod", 1, 0));
        QVERIFY(world.record().all<Build>().empty());
    }

    void aFloodOfBranchesIsTakenInSlices() {
        World world;
        Together sites;
        for (int i = 0; i < 200; ++i) {
            sites.commands.emplace_back(
                AddSite{{.name = fmt::format("s{}", i), .repository = "forge.test:otter/shop"}});
        }
        world.run(sites);
        addForge(world);
        world.duties.statuses = false;
        world.run(look({}));
        std::vector<Look::Move> moves;
        moves.reserve(500);
        for (int i = 0; i < 500; ++i) {
            moves.push_back({fmt::format("b{}", i), "", hash(1)});
        }
        world.run(look(moves));
        QCOMPARE(world.record().all<Build>().size(), Look::mostRequests);
        QCOMPARE(headsOf(world.state, {1}).size(), 10U);
        QVERIFY(world.state.all<Repository>().begin()->second.doubts > 0);
    }
};

} // namespace headgate

HEADGATE_TEST(RepositoriesTest)
#include "repositories_test.moc"
