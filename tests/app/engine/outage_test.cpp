#include "app/engine/engine.h"
#include "models/core/insight/diagnosis.h"
#include "tests/support/proxy.h"
#include "tests/support/served.h"
#include "tests/support/world.h"

namespace headgate {

class OutageTest : public QObject {
    Q_OBJECT

    static bool hasTrouble(Sandbox& box, const std::string& part) {
        const Json troubles = box.start({"status", "--json"}).json()["troubles"];
        return std::ranges::any_of(troubles, [&](const Json& trouble) {
            return trouble["code"] == "set_aside" && dump(trouble).find(part) != std::string::npos;
        });
    }

private Q_SLOTS:

    void theChatHearsOfALostDatabaseEvenIfItAsksToWait() {
        Sandbox box;
        FakeServer chat([refusals = 4](const http::Request&) mutable {
            return refusals-- > 0 ? http::Response{429, "", {{"Retry-After", "1"}}} : http::Response();
        });
        box.write("chat", chat.url());
        box.write("headgate.toml", "[alerts]\nurl_file = \"chat\"\n");
        const Served served(box);
        waitUntil([&] { return fetch("GET", served.url("/readyz")).status == 200; });

        box.sql("ALTER TABLE head RENAME sequence TO elsewhere");
        waitUntil([&] { return chat.requests().size() == 5; });
        VERIFY_HAS(chat.requests().back().body, "No build starts");
        QCOMPARE(fetch("GET", served.url("/readyz")).status, 503);
        QCOMPARE(fetch("GET", served.url("/healthz")).status, 200);

        box.sql("ALTER TABLE head RENAME elsewhere TO sequence");
        waitUntil([&] { return chat.requests().size() == 6; });
        VERIFY_HAS(chat.requests().back().body, "answers again");
        QCOMPARE(fetch("GET", served.url("/readyz")).status, 200);
    }

    void anUnreadableRowIsSetAsideAndTheRestBuilds() {
        Sandbox box;
        box.buildWith(":");
        box.run(Together{{AddSite{{.name = "a", .cap = 5}}, Submit{"a", "b1"}, Submit{"a", "b2"},
                          Submit{"a", "b3"}, Pause{Scope::gate(Gate::Nightly), "why"}}});
        box.sql("UPDATE builds SET action = 'explode' WHERE id = 1; UPDATE builds SET queued_at = NULL WHERE "
                "id = 2;"
                "UPDATE controls SET kind = 'unheard-of'");
        const Served served(box);
        box.await({3}, BuildState::Success);
        VERIFY_HAS(box.await({1}, BuildState::Error).message, "explode");
        QVERIFY(!box.await({2}, BuildState::Error).startedAt);
        QVERIFY(hasTrouble(box, "#1") && hasTrouble(box, "row 1 of controls"));
    }

    void newsThatCannotBeStoredStopsNoOtherBuild() {
        Sandbox box;
        box.buildWith("[ $HEADGATE_BRANCH != bad ]");
        box.run(AddSite{{.name = "a"}});
        box.sql("ALTER TABLE builds ADD CONSTRAINT no_errors CHECK (state <> 'error')");
        const Served served(box);
        const BuildId bad = box.submit("a", "bad");
        waitUntil([&] { return box.sql("SELECT count(*) FROM alerts WHERE trouble = 'set_aside'") == "1"; });
        box.await(box.submit("a"), BuildState::Success);
        QVERIFY(box.build(bad).inProgress());
    }

    void anExceptionInARuleEndsNothingElse() {
        World world({"a"});
        Cycle cycle(world.state, world.now, [](const std::string&, Time) -> std::optional<Duration> {
            throw std::logic_error("boom");
        });
        VERIFY_HAS(refusalOf(cycle.apply(SetSchedule{Pass::Nightly, {}}, {"ana"})), "boom");
        const BuildId id = must(cycle.apply(Submit{"a", "main"}, {"ana"})).builds[0];
        cycle.settle(Duties::leader());
        QVERIFY(world.state.at(id).inProgress());
        VERIFY_HAS(diagnose(world.state, world.now).at(0).text, "the nightly pass");
    }
};

} // namespace headgate

HEADGATE_TEST(OutageTest)
#include "outage_test.moc"
