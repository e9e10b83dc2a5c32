#include "models/core/scheduling/backend_health.h"
#include "tests/support/fake_lagoon.h"
#include "tests/support/served.h"

namespace headgate {

class LagoonTest : public QObject {
    Q_OBJECT

    struct Scene {
        Scene(Json& sent, const std::string& more = {}) : log(sent) {
            lagoon.with([](FakeLagoon::Data& data) { data.projects["a"] = {"main"}; });
            box.write("token", "first-token\n");
            box.write("headgate.toml", lagoon.config(more));
            box.run(AddSite{{.name = "a"}, {{"lagoon"}}});
            served.emplace(box);
        }

        ~Scene() {
            served.reset();
            for (const http::Request& request : lagoon.server.requests()) {
                log.push_back(Json::parse(request.body));
            }
        }

        void awaitDeployments(std::size_t count) {
            waitUntil([&] { return lagoon.deployments().size() >= count; });
        }

        std::ptrdiff_t calls(const std::string& operation) {
            return std::ranges::count_if(lagoon.server.requests(), [&](const http::Request& request) {
                return request.body.find(operation) != std::string::npos;
            });
        }

        void awaitPolls() {
            waitUntil([&, before = calls("query Live")] { return calls("query Live") >= before + 3; });
        }

        Json& log;
        Sandbox box;
        FakeLagoon lagoon;
        std::optional<Served> served;
    };

    Json sent_ = Json::array();

private Q_SLOTS:

    void deploymentsAreFollowedWithOneCallAndAcrossARestart() {
        Scene scene(sent_);
        const BuildId first = scene.box.submit("a", "main", "abc123");
        scene.awaitDeployments(1);
        const BuildId second = scene.box.submit("a", "other");
        scene.awaitDeployments(2);
        QCOMPARE(scene.lagoon.deployments()[0].commit, "abc123");
        scene.lagoon.setStatus(0, "running");
        QCOMPARE(scene.box.await(first, BuildState::Processing).reference, "lagoon-build-1");
        scene.awaitPolls();
        QCOMPARE(scene.calls("query One"), 0);

        scene.served->stop();
        scene.lagoon.setStatus(0, "complete");
        scene.lagoon.setStatus(1, "failed");
        scene.served->start();
        scene.box.await(first, BuildState::Success);
        VERIFY_HAS(scene.box.await(second, BuildState::Error).message, "lagoon-build-2 ended as failed");
        waitUntil([&] {
            return scene.box.history.log({second, 1}, 0, 100).value_or(LogPiece{}).text ==
                   "The log of lagoon-build-2";
        });
        QCOMPARE(scene.lagoon.deployments().size(), 2U);
    }

    void variablesGoWithTheDeployment() {
        Scene scene(sent_, "site_variables = ['*']\n");
        QCOMPARE(scene.box.start({"var", "set", "COLOUR", "red", "--site", "a"}).finish(), 0);
        scene.box.submit("a");
        scene.awaitDeployments(1);
        QCOMPARE(scene.calls(R"("buildVariables":[{"name":"COLOUR","value":"red"}])"), 1);
    }

    void noMishapDeploysTwice() {
        Scene scene(sent_);
        using enum FakeLagoon::Mishap;
        std::size_t deployed = 0;
        for (const auto mishap : {ReplyLost, RequestLost, Busy, ServerError}) {
            scene.lagoon.with([&](FakeLagoon::Data& data) { data.mishaps = {mishap}; });
            const BuildId id = scene.box.submit("a");
            scene.awaitDeployments(++deployed);
            scene.lagoon.setStatus(deployed - 1, "complete");
            QCOMPARE(scene.box.await(id, BuildState::Success).attempt, mishap == ReplyLost ? 1 : 2);
            QCOMPARE(scene.lagoon.deployments().size(), deployed);
        }
    }

    void aRefusalFailsTheBuildInLagoonsWords() {
        Scene scene(sent_);
        VERIFY_HAS(scene.box.await(scene.box.submit("a", "unmatched"), BuildState::Error).message,
                   "Skipped: configured regex");
        VERIFY_HAS(scene.box.await(scene.box.submit("a", "limit"), BuildState::Error).message,
                   "would exceed the configured limit");
        VERIFY_HAS(scene.box.await(scene.box.submit("a", "disabled"), BuildState::Error).message,
                   "have been disabled");
        const Build refused = scene.box.await(scene.box.submit("a", "over-limit"), BuildState::Error);
        VERIFY_HAS(refused.message, "exceed development limit");
        QCOMPARE(refused.attempt, 1);
    }

    void anErrorThatMayPassFailsNoBuild() {
        Scene scene(sent_);
        std::size_t deployed = 0;
        for (const char* words : {"fetch failed", "Unauthorized", "Too many connections"}) {
            scene.lagoon.with([&](FakeLagoon::Data& data) { data.errors["Deploy"] = words; });
            const BuildId id = scene.box.submit("a");
            waitUntil([&] {
                const Build build = scene.box.build(id);
                return build.attempt > 0 && build.waiting();
            });
            scene.lagoon.with([](FakeLagoon::Data& data) { data.errors.clear(); });
            scene.awaitDeployments(++deployed);
            scene.lagoon.setStatus(deployed - 1, "complete");
            scene.box.await(id, BuildState::Success);
        }
    }

    void anErrorAfterTheStartDeploysNothingTwice() {
        Scene scene(sent_);
        scene.lagoon.with([](FakeLagoon::Data& data) {
            data.mishaps = {FakeLagoon::Mishap::ErrorAfterStart};
            data.firstStatus = "complete";
        });
        scene.box.await(scene.box.submit("a"), BuildState::Success);
        QCOMPARE(scene.lagoon.deployments().size(), 1U);
    }

    void unauthorizedDoesNotMeanGone() {
        Scene scene(sent_);
        const auto whileUnauthorized = [&](BuildId id, const std::function<void(FakeLagoon::Data&)>& also) {
            scene.lagoon.with([&](FakeLagoon::Data& data) {
                data.errors = {{"One", "Unauthorized"}, {"Project", "Unauthorized"}};
                also(data);
            });
            waitUntil([&, before = scene.calls("query Project(")] {
                return scene.calls("query Project(") >= before + 5 || !scene.box.build(id).live();
            });
            QVERIFY(scene.box.build(id).inProgress());
            scene.lagoon.with([](FakeLagoon::Data& data) { data.errors.clear(); });
        };
        const BuildId deploy = scene.box.submit("a");
        waitUntil([&] { return scene.box.build(deploy).heardAt.has_value(); });
        whileUnauthorized(deploy, [](FakeLagoon::Data& data) { data.deployments[0].status = "complete"; });
        scene.box.await(deploy, BuildState::Success);

        scene.box.run(ImportInstances{.rows = {{.name = "a", .app = "shop"}}, .addApps = true});
        scene.lagoon.with([](FakeLagoon::Data& data) { data.errors["DeleteProject"] = "fetch failed"; });
        const BuildId removal =
            scene.box
                .await(scene.box.run(RemoveInstance{"a", "done", true}).builds[0], BuildState::Processing)
                .id;
        whileUnauthorized(removal, [](FakeLagoon::Data&) {});
        scene.box.await(removal, BuildState::Success);
        QVERIFY(scene.lagoon.with([](FakeLagoon::Data& data) { return data.projects.empty(); }));
    }

    void aCreationThatLagoonCancelsBacksOff() {
        Scene scene(sent_, "git_url = \"git@example.org:{app}.git\"\nkubernetes = 1\n");
        scene.lagoon.with([](FakeLagoon::Data& data) { data.firstStatus = "cancelled"; });
        scene.box.run(SaveApp{"shop", {}});
        scene.box.await(scene.box.run(Claim{"shop"}).builds[0], BuildState::Cancelled);
        QVERIFY(scene.box.state().appNamed("shop")->backingOff(scene.box.now()));
    }

    void someoneElsesProjectOfAnInstancesNameIsLeftAlone() {
        Scene scene(sent_, "git_url = \"git@example.org:{app}.git\"\nkubernetes = 1\n");
        scene.box.run(Together{{SaveApp{"shop", {}}, Pause{{}, "until the names are known"}}});
        const Receipt first = scene.box.run(Claim{"shop"});
        // The second creation never reaches Lagoon, so nothing has shown whose that name is.
        scene.box.run(Together{{Claim{"shop"}, Cancel{{BuildId{2}}}}});
        const Strings names{first.instance->name, scene.box.build({2}).siteName};
        scene.lagoon.with(
            [&](FakeLagoon::Data& data) { data.projects[names[0]] = data.projects[names[1]] = {"main"}; });
        scene.box.run(Resume{});
        scene.box.await(first.builds[0], BuildState::Error);
        QVERIFY(!scene.box.attempt(Submit{names[0], "main"}));
        for (const std::string& name : names) {
            VERIFY_HAS(
                scene.box
                    .await(scene.box.run(RemoveInstance{name, "failed", true}).builds[0], BuildState::Success)
                    .message,
                "left alone");
        }
        QCOMPARE(scene.calls("mutation Delete"), 0);
    }

    void aCancelledBuildKeepsItsSlotUntilLagoonAgrees() {
        Scene scene(sent_);
        const BuildId id = scene.box.submit("a");
        scene.awaitDeployments(1);
        scene.box.run(Cancel{{id}});
        waitUntil([&] { return scene.calls("mutation Cancel") > 0; });
        scene.awaitPolls();
        QVERIFY(scene.box.build(id).inProgress());
        scene.lagoon.setStatus(0, "cancelled");
        scene.box.await(id, BuildState::Cancelled);
    }

    void timeInLagoonsQueueDoesNotCountEvenIfNobodyWatched() {
        Scene scene(sent_);
        const BuildId id = scene.box.submit("a");
        waitUntil([&] { return scene.box.build(id).heardAt.has_value(); });
        scene.served->stop();
        scene.lagoon.setStatus(0, "queued");
        scene.box.sql("UPDATE builds SET heard_at = heard_at - interval '20 minutes'");
        scene.served->start();
        waitUntil([&] { return scene.box.build(id).heardAt > scene.box.now() - 1min; });
        scene.awaitPolls();
        QCOMPARE(scene.box.build(id).stop, Stop::None);
        QCOMPARE(scene.calls("mutation Cancel"), 0);
    }

    void aRemovalOfUnknownFateIsNotSentUnderAPause() {
        Scene scene(sent_);
        scene.served->stop();
        scene.box.run(ImportInstances{.rows = {{.name = "a", .app = "shop"}}, .addApps = true});
        const BuildId id = scene.box.run(RemoveInstance{"a", "done", true}).builds[0];
        scene.box.run(Pause{{}, "wait"});
        // As a leader leaves it that died between its commit and the call.
        scene.box.sql("UPDATE builds SET state = 'tasked', started_at = now(), attempt = 1, backend = "
                      "'lagoon', backend_kind = 'lagoon'");
        scene.served->start();
        waitUntil([&] { return scene.calls("query Project(") >= 2; });
        QCOMPARE(scene.calls("mutation"), 0);
        scene.box.run(Resume{});
        scene.box.await(id, BuildState::Success);
    }

    void anExpiredTokenIsFetchedAgain() {
        Scene scene(sent_);
        scene.awaitPolls();
        scene.box.write("token", "second-token");
        scene.lagoon.with([](FakeLagoon::Data& data) { data.token = "second-token"; });
        const BuildId id = scene.box.submit("a");
        scene.awaitDeployments(1);
        QCOMPARE(scene.box.build(id).attempt, 1);
    }

    void othersDeploymentsCountAgainstTheCaps() {
        Scene scene(sent_);
        scene.box.run(SetLimit{{LimitKind::GlobalCap}, 1});
        scene.lagoon.with([](FakeLagoon::Data& data) {
            data.deployments.push_back(
                {.id = 1, .project = "stranger", .environment = "main", .status = "running"});
        });
        waitUntil([&] {
            return scene.box.state().load().inProgress == 1 &&
                   healthOf(scene.box.state(), "lagoon", {}).takesBuilds();
        });
        const Receipt ours = scene.box.run(Submit{"a", "main"});
        QCOMPARE(ours.views[0].reasons.at(0).code, ReasonCode::GlobalCap);
        scene.lagoon.setStatus(0, "complete");
        scene.box.await(ours.builds[0], BuildState::Tasked);
        QCOMPARE(scene.box.build({1}).source, Source::External);
    }

    void watchingChangesNothing() {
        Scene scene(sent_, "watch_only = true\n");
        const BuildId id = scene.box.submit("a");
        VERIFY_HAS(refusalOf(scene.box.attempt(StartNow{{id}, "even so"})), "only watches");
        scene.lagoon.with([](FakeLagoon::Data& data) {
            data.deployments.push_back({.id = 1, .project = "a", .environment = "dev", .status = "running"});
        });
        waitUntil([&] { return scene.box.state().load().inProgress == 1; });
        (void)scene.box.attempt(Cancel{{BuildId{2}}});
        scene.awaitPolls();
        QVERIFY(scene.box.build(id).waiting());
        QCOMPARE(scene.calls("mutation"), 0);
    }

    void poolProjectsAreCreatedAndRemoved() {
        Scene scene(sent_, "git_url = \"git@example.org:{app}.git\"\nkubernetes = 1\n");
        scene.box.run(SaveApp{"Shop", {}});
        const Receipt claim = scene.box.run(Claim{"Shop"});
        const std::string name = claim.instance->name;
        scene.awaitDeployments(1);
        QCOMPARE(scene.lagoon.with([&](FakeLagoon::Data& data) { return data.gitUrls[name]; }),
                 "git@example.org:shop.git");
        scene.lagoon.setStatus(0, "complete");
        scene.box.await(claim.builds[0], BuildState::Success);
        scene.box.await(scene.box.run(RemoveInstance{name, "done", true}).builds[0], BuildState::Success);
        QVERIFY(!scene.lagoon.with([&](FakeLagoon::Data& data) { return data.projects.contains(name); }));
    }

    void projectsAreImportedAsClaimedInstances() {
        Scene scene(sent_);
        scene.lagoon.with([](FakeLagoon::Data& data) {
            data.projects["b"] = {"main"};
            data.deployments.push_back(
                {.id = 1, .project = "b", .environment = "main", .status = "complete"});
        });
        QCOMPARE(scene.box.start({"import", "instances", "--lagoon", "lagoon", "--app", "shop", "--add-apps"})
                     .finish(),
                 0);
        const Json imported = scene.box.start({"instances", "--json"}).json().back();
        COMPARE_JSON(imported["status"], "claimed");
        COMPARE_JSON(imported["last_deployed_at"], "2026-02-03T04:05:06.000Z");
        QCOMPARE(scene.box.start({"doctor"}).finish(), 0);
    }

    void importedProjectsOfOneRepositoryAllDeployAndHavePreviews() {
        Scene scene(sent_);
        scene.lagoon.with([](FakeLagoon::Data& data) {
            data.projects["b"] = {"main"};
            data.gitUrls = {{"a", "git@forge.test:otter/shop.git"}, {"b", "https://forge.test/otter/shop"}};
            data.branchRules["b"] = "^main$";
            data.firstStatus = "complete";
        });
        QCOMPARE(scene.box.start({"import", "sites", "--lagoon", "lagoon"}).finish(), 0);
        scene.box.run(RenameSite{"b", "renamed"});
        Push push{.forge = "gitea",
                  .repository = "otter/shop",
                  .branch = "main",
                  .after = "abc",
                  .facts = {{"https://forge.test/otter/shop"}}};
        const auto deliver = [&](std::size_t sites) {
            const auto builds = scene.box.run(push).builds;
            QCOMPARE(builds.size(), sites);
            for (const BuildId id : builds) {
                scene.box.await(id, BuildState::Success);
            }
        };
        deliver(2);
        push.branch = "next";
        deliver(1);
        push.branch = "pr-3";
        push.pullRequest = {
            {.number = 3, .title = "Fix", .headBranch = "fix", .headCommit = "abc", .baseBranch = "main"}};
        deliver(2);
        const auto environments = [&] {
            return scene.lagoon.with([](FakeLagoon::Data& data) { return data.projects.at("b"); });
        };
        QVERIFY(environments().contains("pr-3"));
        push.after = "";
        push.pullRequest->pull.open = false;
        deliver(2);
        QCOMPARE(environments(), std::set<std::string>{"main"});
    }

    void aNewProjectIsFurnishedAndARedeployKeepsItsType() {
        Scene scene(
            sent_,
            "git_url = \"git@example.org:{app}.git\"\nkubernetes = 1\norganization = 4\ngroup = \"ops\"\n"
            "deploy_key_file = \"key\"\nvariables = [\"URL=https://{site}.test/?a=b\"]\n");
        scene.box.write("key", "the\nkey\n");
        scene.box.run(SaveApp{"shop", {}});
        const BuildId creation = scene.box.run(Claim{"shop"}).builds.at(0);
        scene.awaitDeployments(1);
        for (const char* part :
             {R"("privateKey":"the\nkey\n")", R"("organization":4)", R"("name":"ops")", ".test/?a=b\""}) {
            QCOMPARE(scene.calls(part), 1);
        }
        scene.lagoon.setStatus(0, "running");
        const Build running = scene.box.await(creation, BuildState::Processing);
        QCOMPARE(running.step.str() + ' ' + running.link.str(),
                 "imageBuild https://lagoon.test/lagoon-build-1");
        scene.box.run(Submit{"a", "main", "", Source::Redeploy});
        scene.awaitDeployments(2);
        QCOMPARE(scene.calls("deployEnvironmentLatest"), 1);
    }

    void nothingOfTheTypeProductionIsTornDown() {
        Scene scene(sent_);
        scene.lagoon.with([](FakeLagoon::Data& data) {
            data.projects["a"] = {"release-prod", "release/prod"};
            data.ofTypeProduction = {"release-prod"};
        });
        scene.box.run(EditSite{{.name = "a", .teardown = Strings{"*"}}});
        const Receipt deletion = scene.box.run(
            Push{.forge = "gitea", .repository = "a", .branch = "release/prod", .before = "abc"});
        VERIFY_HAS(scene.box.await(deletion.builds.at(0), BuildState::Error).message, "left alone");
        QCOMPARE(scene.calls("mutation Delete"), 0);
    }

    void anImportKeepsDeployingWhatLagoonWould() {
        Scene scene(sent_);
        scene.lagoon.with([](FakeLagoon::Data& data) {
            data.projects = {{"b", {"main", "legacy"}}, {"c", {"main"}}};
            data.branchRules = {{"b", "^main$"}, {"c", "^main$"}};
            data.targetRules["c"] = {"^main$", "^feature/"};
        });
        QCOMPARE(scene.box.start({"import", "sites", "--lagoon", "lagoon"}).finish(), 0);
        scene.box.run(Pause{{}, "only the requests matter"});
        const auto builds = [&](const std::string& site, const std::string& branch) {
            return !scene.box
                        .run(Push{.forge = "gitea", .repository = site, .branch = branch, .after = "abc"})
                        .builds.empty();
        };
        QVERIFY(builds("b", "legacy") && builds("c", "feature/x") && !builds("b", "other") &&
                !builds("c", "other"));
    }

    // Last, because it checks what the tests above have sent.
    void everyOperationFitsTheRealSchema() {
        NEED_OUTSIDE_DATA();
        const Sandbox box;
        qputenv("NODE_PATH", "/usr/share/nodejs");
        QProcess node;
        node.setProcessChannelMode(QProcess::MergedChannels);
        node.start("node", {HEADGATE_SOURCE "/tests/support/check_graphql.js",
                            (outsideData() / "lagoon-introspection.json").c_str(),
                            box.write("sent.json", dump(sent_)).c_str()});
        QVERIFY(node.waitForFinished());
        QCOMPARE(node.readAll(), "AddGroup AddProject Cancel DeleteEnvironment DeleteProject Deploy "
                                 "DeployPullRequest Live Log One Project Projects Redeploy SetVariable\n");
    }
};

} // namespace headgate

HEADGATE_TEST(LagoonTest)
#include "lagoon_test.moc"
