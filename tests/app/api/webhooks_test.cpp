#include "app/secrets/reading/signing.h"
#include "tests/support/served.h"

namespace headgate {

class WebhooksTest : public QObject {
    Q_OBJECT

    struct Scene {
        explicit Scene(const Strings& sites) {
            box.write("secret", "test-secret\n");
            box.write("headgate.toml", "[webhooks]\nsecret_file = \"secret\"\n");
            for (const std::string& site : sites) {
                box.run(AddSite{{.name = site}});
            }
        }

        Answered github(const std::string& event, const std::string& body,
                        const std::string& secret = "test-secret") const {
            return fetch(
                "POST", served.url("/v1/webhooks/github"), body,
                {{"X-GitHub-Event", event}, {"X-Hub-Signature-256", "sha256=" + signatureOf(body, secret)}});
        }

        Answered gitlab(const std::string& event, const std::string& body,
                        const std::string& secret = "test-secret") const {
            return fetch("POST", served.url("/v1/webhooks/gitlab"), body,
                         {{"X-Gitlab-Event", event}, {"X-Gitlab-Token", secret}});
        }

        /// Each as "branch commit state".
        std::string builds() const {
            return box.sql("SELECT string_agg(concat_ws(' ', branch, left(commit, 7), state), '; ' ORDER BY "
                           "id) FROM builds");
        }

        Sandbox box;
        Served served{box};
    };

    static std::string outside(const std::string& name) {
        return contentOf(outsideData() / "webhooks" / name);
    }

    static void awaitSecret(const Scene& scene) {
        waitUntil([&] { return scene.github("ping", "{}").status == 200; });
    }

    static constexpr const char* push =
        R"({"ref":"refs/heads/fix/#1+ü","before":"0000","after":"abc123","repository":{"full_name":"ORG/A"}})";

private Q_SLOTS:

    void eachForgesCiResultsCount() {
        Scene scene({"org/a"});
        awaitSecret(scene);
        scene.box.run(EditSite{{.name = "org/a", .require = Strings{"lint", "test", "pipeline"}}});
        const auto result = [](const Answered& answer) { return answer.json().value("result", answer.text); };
        const std::string repository = R"("repository":{"full_name":"org/a"})";
        QCOMPARE(result(scene.github("status", R"({"sha":"abcdef12","context":"lint","state":"error",)" +
                                                   repository + '}')),
                 "On abcdef1, lint is red.");
        QCOMPARE(
            result(scene.github(
                "check_run",
                R"({"check_run":{"head_sha":"abcdef12","name":"test","status":"queued","conclusion":null},)" +
                    repository + '}')),
            "On abcdef1, test is pending.");
        VERIFY_HAS(
            result(scene.gitlab(
                "Pipeline Hook",
                R"({"project":{"path_with_namespace":"org/a"},"object_attributes":{"sha":"abcdef12","status":"running"},
        "builds":[{"id":1,"name":"unit","status":"failed"},{"id":3,"name":"unit","status":"success"},
                  {"id":2,"name":"audit","status":"failed","allow_failure":true},{"id":4,"name":"headgate/org/a","status":"pending"}]})")),
            "pipeline is green");
        QCOMPARE(scene.builds(), "");
    }

    void giteasOwnDeliveriesGiveTheRightBuildsHoweverOftenTheyCome() {
        NEED_OUTSIDE_DATA();
        const Scene scene({"Tester/Site"});
        awaitSecret(scene);
        for (int round = 0; round < 2; ++round) {
            Strings verdicts;
            for (const char* name :
                 {"01-create", "02-push", "03-push", "04-create", "05-push", "06-push", "07-create",
                  "08-delete", "09-push", "10-delete", "11-push", "12-push", "13-push"}) {
                const Json captured = Json::parse(outside(fmt::format("gitea/{}.headers.json", name)));
                std::map<QByteArray, std::string> headers;
                for (const auto& [header, value] : captured.items()) {
                    if (header.starts_with("x-")) {
                        headers[header.c_str()] = value;
                    }
                }
                verdicts.push_back(fetch("POST", scene.served.url("/v1/webhooks/gitea"),
                                         outside(fmt::format("gitea/{}.body.json", name)), headers)
                                       .json()["verdict"]);
            }
            QCOMPARE(fmt::format("{}", fmt::join(verdicts, " ")),
                     "ignored built built ignored built ignored ignored deleted ignored ignored built built "
                     "built");
            QCOMPARE(scene.builds(), "main b222e90 queued; feature/x a21a52a cancelled");
        }
    }

    void githubsBodiesGiveTheRightBuilds() {
        NEED_OUTSIDE_DATA();
        const Scene scene({"codertocat/hello-world", "example-user/drone-test-go"});
        awaitSecret(scene);
        for (const auto& [name, verdict] : {std::pair{"push", "built"},
                                            {"push_branch_create", "built"},
                                            {"push_tag", "ignored"},
                                            {"push_tag_delete", "ignored"},
                                            {"push_branch_delete", "deleted"}}) {
            COMPARE_JSON(scene.github("push", outside(fmt::format("github/{}.json", name))).json()["verdict"],
                         verdict);
        }
        COMPARE_JSON(scene.github("delete", outside("github/branch_delete.json")).json()["verdict"],
                     "deleted");
        QCOMPARE(scene.builds(), "master 199eddf queued; feature-branch d2b75aa cancelled");
    }

    void gitlabsBodiesGiveTheRightBuilds() {
        NEED_OUTSIDE_DATA();
        const Scene scene({"gitlab-org/hello-world", "group1/group2/group3/grp2repo"});
        awaitSecret(scene);
        for (const auto& [name, verdict] :
             {std::pair{"push_merge", "built"},
              {"push",
               "built"}, // It is the older, but a forced push back would look the same: the head is built.
              {"push", "late"},
              {"branch_create", "built"},
              {"branch_delete", "deleted"},
              {"push_subgroup", "built"},
              {"branch_delete_subgroup", "deleted"},
              {"tag_create", "ignored"},
              {"tag_delete", "ignored"},
              {"tag_delete_subgroup", "ignored"}}) {
            COMPARE_JSON(scene
                             .gitlab(name[0] == 't' ? "Tag Push Hook" : "Push Hook",
                                     outside(fmt::format("gitlab/{}.json", name)))
                             .json()["verdict"],
                         verdict);
        }
        QCOMPARE(scene.builds(), "master  queued; feature c4c7922 cancelled; master 2adc946 queued");
    }

    void pullRequestsBodiesGiveTheRightPreviews() {
        NEED_OUTSIDE_DATA();
        for (const auto& [forge, names, outcome] :
             {std::tuple{"github", Strings{"pr_opened", "pr_labeled", "pr_closed", "pr_opened"},
                         "built ignored deleted late none"},
              {"github", Strings{"pr_opened", "pr_sync", "pr_closed"}, "built built late deploy pr-1"},
              {"gitlab", Strings{"pull_request_create", "pull_request_close", "pull_request_merge"},
               "built deleted ignored none"}}) {
            Scene scene({});
            awaitSecret(scene);
            const bool isGitHub = std::string_view(forge) == "github";
            scene.box.run(
                AddSite{{.name = "a",
                         .repository = isGitHub ? "example-user/drone-test-go" : "gitlab-org/hello-world",
                         .previews = true}});
            Strings found;
            for (const std::string& name : names) {
                const std::string body = outside(fmt::format("{}/{}.json", forge, name));
                found.push_back(
                    (isGitHub ? scene.github("pull_request", body) : scene.gitlab("Merge Request Hook", body))
                        .json()["verdict"]);
            }
            found.push_back(scene.box.sql("SELECT coalesce(string_agg(action || ' ' || branch, '; '), "
                                          "'none') FROM builds WHERE finished_at IS NULL"));
            QCOMPARE(fmt::format("{}", fmt::join(found, " ")), outcome);
        }
    }

    void onlyAGenuineDeliveryIsStored() {
        Scene scene({"org/a"});
        awaitSecret(scene);
        QCOMPARE(scene.github("push", push, "guess").status, 401);
        QCOMPARE(scene.gitlab("Push Hook", push, "test-secre").status, 401);
        QCOMPARE(fetch("POST", scene.served.url("/v1/webhooks/gitea"), push).status, 401);
        QCOMPARE(scene.github("push", "{").status, 400);
        QCOMPARE(scene.github("push", std::string(26 << 20, ' ')).status, 413);
        QCOMPARE(scene.builds(), "");

        const std::string form =
            "payload=" + QByteArray(push).toPercentEncoding().toStdString() + std::string(5 << 20, '+');
        QCOMPARE(scene.github("push", form).status, 400);
        QCOMPARE(fetch("POST", scene.served.url("/v1/webhooks/github"), form,
                       {{"X-GitHub-Event", "push"},
                        {"Content-Type", "application/x-www-form-urlencoded"},
                        {"X-Hub-Signature-256", "sha256=" + signatureOf(form, "test-secret")}})
                     .status,
                 200);
        QCOMPARE(scene.builds(), "fix/#1+ü abc123 queued");
        QCOMPARE(scene.github("push", QByteArray(push).replace("ORG/A", "org/b").toStdString()).status, 200);
        VERIFY_HAS(scene.box.history.deliveries({1}).front().result, "\"org/b\" built nothing");
    }

    void withoutASecretEveryDeliveryIsRefused() {
        Sandbox box;
        const Served served(box);
        QCOMPARE(
            fetch("POST", served.url("/v1/webhooks/github"), push,
                  {{"X-GitHub-Event", "push"}, {"X-Hub-Signature-256", "sha256=" + signatureOf(push, "")}})
                .status,
            403);
    }

    void gitlabsSystemHookBuildsAndRaisesNoAlertForStrangers() {
        Scene scene({"org/a"});
        awaitSecret(scene);
        const auto send = [&](const char* project) {
            return scene.gitlab("System Hook", dump({{"event_name", "push"},
                                                     {"ref", "refs/heads/main"},
                                                     {"before", "0000"},
                                                     {"after", "abc123"},
                                                     {"project", {{"path_with_namespace", project}}}}));
        };
        COMPARE_JSON(send("org/a").json()["verdict"], "built");
        QCOMPARE(send("org/b").status, 200);
        QCOMPARE(scene.box.sql("SELECT count(*) FROM alerts"), "0");
    }
};

} // namespace headgate

HEADGATE_TEST(WebhooksTest)
#include "webhooks_test.moc"
