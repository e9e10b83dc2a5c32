#include "tests/support/served.h"

#include <csignal>

namespace headgate {

class EventDeliveryTest : public QObject {
    Q_OBJECT

    static constexpr const char* secret = "whsec_dGVzdC1vbmx5LXRlc3Qtb25seS10ZXN0LW9ubHk=";

    static void sendTo(Sandbox& box, const FakeServer& receiver, const std::string& more = {}) {
        box.write("url", receiver.url() + "/secret-path\n");
        box.write("secret", secret);
        box.buildWith("true", "[events.all]\nurl_file = 'url'\nsecret_file = 'secret'\n" + more);
        box.run(Together{{AddSite{{.name = "a"}}, AddSite{{.name = "b"}}}});
    }

private Q_SLOTS:

    void aReceiverThatIsDownThroughAKillGetsEachEventInTheOrderOfItsSite() {
        Sandbox box;
        bool down = true;
        std::map<std::string, std::vector<std::int64_t>> got;
        std::set<std::string> ids;
        FakeServer receiver([&](const http::Request& request) {
            if (!down && ids.emplace(request.header("webhook-id")).second) {
                const Json data = Json::parse(request.body)["data"];
                got[data["site"]].push_back(data["build"]);
            }
            return http::Response{down ? 503 : 204};
        });
        sendTo(box, receiver, "types = ['build.finished']\n");
        std::map<std::string, std::vector<std::int64_t>> ended;
        Program first = box.start({"serve"});
        waitUntil([&] { return !box.state().all<EventDestination>().empty(); });
        for (int i = 0; i < 12; ++i) {
            const std::string site = i % 3 == 0 ? "a" : "b";
            ended[site].push_back(box.await(box.submit(site), BuildState::Success).id.value);
        }
        waitUntil([&] { return box.sql("SELECT fault FROM destinations") == "HTTP 503"; });
        first.signal(SIGKILL);
        first.finish();

        const BuildId unseen = box.submit("a");
        box.run(Cancel{{unseen}, "while no scheduler runs"});
        ended["a"].push_back(unseen.value);
        const Program second = box.start({"serve"});
        receiver.locked([&] { down = false; });
        waitUntil([&] { return receiver.locked([&] { return ids.size(); }) == 13; }, 2min);
        QCOMPARE(receiver.locked([&] { return got; }), ended);
        waitUntil([&] { return box.sql("SELECT waiting || fault FROM destinations") == "0"; });
    }

    void theStandardWebhooksPackageVerifiesEveryEvent() {
        if (QProcess::execute("node",
                              {"-e", "try { require('standardwebhooks') } catch { process.exit(1) }"}) != 0) {
            QSKIP("The npm package standardwebhooks is not on NODE_PATH.");
        }
        Sandbox box;
        FakeServer receiver;
        sendTo(box, receiver);
        const Served served(box);
        waitUntil([&] { return !box.state().all<EventDestination>().empty(); });
        box.submit("a", "größe/\"1\"", "abc");
        box.run(AddApp{"shop"});
        box.run(Claim{"shop"});
        box.run(TestDestination{"all"});
        waitUntil([&] { return receiver.requests().size() == 6; });
        Json events;
        for (const http::Request& request : receiver.requests()) {
            Json& event = events.emplace_back(Json{{"body", request.body}});
            for (const char* name : {"webhook-id", "webhook-timestamp", "webhook-signature"}) {
                event["headers"][name] = request.header(name);
            }
        }
        const auto verified = [&](const char* key) {
            QProcess node;
            node.start("node", {HEADGATE_SOURCE "/tests/support/verify_events.js", key,
                                box.write("events.json", dump(events)).c_str()});
            node.waitForFinished();
            return node.readAllStandardOutput();
        };
        QCOMPARE(verified(secret), "6\n");
        QCOMPARE(verified("whsec_b3RoZXI="), "");
    }

    void aRedirectIsNotFollowedAndAnEventCanBeSentAgain() {
        Sandbox box;
        FakeServer elsewhere;
        FakeServer receiver(
            [&](const http::Request&) { return http::Response{307, "", {{"Location", elsewhere.url()}}}; });
        sendTo(box, receiver);
        const Served served(box);
        waitUntil([&] { return box.start({"destination", "test", "all"}).finish() == 0; });
        Json shown;
        waitUntil([&] {
            return dump(shown = box.start({"destination", "show", "all", "--json"}).json())
                       .find("not followed") != std::string::npos;
        });
        QVERIFY(dump(shown).find("secret-path") == std::string::npos);
        const std::string id(receiver.requests().at(0).header("webhook-id"));
        QCOMPARE(box.start({"destination", "resend", "all", id}).finish(), 0);
        waitUntil([&] { return receiver.requests().size() == 2; });
        QCOMPARE(receiver.requests().back().header("webhook-id"), id);
        QVERIFY(elsewhere.requests().empty());
    }

    void aHookRebuildsOnAnyPostAndItsAddressIsKeptNowhere() {
        Sandbox box;
        FakeServer receiver;
        sendTo(box, receiver);
        Program serve = box.start({"serve", "--listen", "0"});
        const std::string server = serve.address();
        const Json hook = box.start({"hook", "create", "a", "main", "--json"}).json();
        const std::string path =
            hook["url"].get<std::string>().substr(hook["url"].get<std::string>().find("/hooks/"));
        waitUntil([&] {
            return fetch("POST", server + path, "<not json>", {{"Content-Type", "text/xml"}}).status == 200;
        });
        waitUntil([&] { return receiver.requests().size() == 2; });
        QCOMPARE(fetch("GET", server + path).status, 404);
        QCOMPARE(box.start({"hook", "revoke", dump(hook["id"])}).finish(), 0);
        waitUntil([&] { return fetch("POST", server + path).status == 404; });
        const std::string kept = serve.out() + serve.err() + receiver.requests().at(0).body +
                                 box.sql("SELECT database_to_xml(true, false, '')");
        VERIFY_HAS(kept, "hook-revoke");
        QVERIFY(kept.find(path.substr(path.rfind('/') + 1)) == std::string::npos);
        QVERIFY(kept.find("secret-path") == std::string::npos);
    }
};

} // namespace headgate

HEADGATE_TEST(EventDeliveryTest)
#include "delivery_test.moc"
