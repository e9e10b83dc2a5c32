#include "app/engine/engine.h"
#include "app/store/relay.h"
#include "models/simulation/replay.h"
#include "models/support/zones.h"
#include "tests/checkers/random_operator.h"
#include "tests/support/served.h"

#include <csignal>

namespace headgate {

class EngineTest : public QObject {
    Q_OBJECT

    struct Recorder final : Builders {
        void reportTo(Sink /*sink*/) override {}

        [[nodiscard]] std::shared_ptr<const Announce> offer() const override { return announce; }

        void lead(bool /*leading*/, const std::string& /*database*/) override {}

        void follow(const Job& job) override { starts.push_back(job.build); }

        void drop(BuildId /*build*/) override {}

        void allowSending(std::chrono::steady_clock::time_point /*readAt*/, Duration /*left*/) override {}

        std::shared_ptr<const Announce> announce =
            std::make_shared<Announce>(Announce{.backends = {{"local", "command", ""}}});
        std::vector<Build> starts;
    };

private Q_SLOTS:

    // The live engine is given the trace's events in their order, each in a millisecond of its own.
    void theLiveEngineStartsBuildsInTheSimulatorsOrder() {
        Sandbox box;
        Trace trace;
        Dice dice(3);
        std::map<Time, Command> events;
        for (int i = 0; i < 150; ++i) {
            const Submit request{fmt::format("site-{}", dice.chance(50) ? 0 : dice.below(6)),
                                 fmt::format("b{}", dice.below(5)),
                                 {},
                                 Source::Push};
            const Time at = Time(1h) + 10s * i;
            trace.add(request.site, request.branch, at, 1s * (20 + dice.below(200)) + 1ms * (i + 1));
            events.emplace(at, request);
        }
        for (const std::string& site : trace.sites()) {
            box.run(AddSite{{.name = site}});
        }
        box.run(SetLimit{{LimitKind::GlobalCap}, 4});

        PostgresStore store(box.database);
        Recorder builders;
        Engine engine({store, builders, systemZoneOffset, {"live", "host", "node"}});
        std::map<BuildId, Duration> durations;
        for (std::size_t requests = 0, seen = 0; !events.empty(); QTest::qSleep(2)) {
            const auto event = events.extract(events.begin());
            engine.execute({event.mapped(), {"tester"}, [&](const Result<Receipt>& receipt) {
                                if (!receipt->builds.empty()) {
                                    durations[receipt->builds[0]] = trace.items()[requests++].duration;
                                }
                            }});
            QVERIFY(engine.step());
            for (; seen < builders.starts.size(); ++seen) {
                const BuildId id = builders.starts[seen].id;
                QVERIFY(events.emplace(event.key() + durations.at(id), Report{id, 1, Report::Kind::Succeeded})
                            .second);
            }
        }
        const Replay simulated = replay(trace, {.limits = {{{LimitKind::GlobalCap}, 4}}});
        QVERIFY(!std::ranges::is_sorted(builders.starts, {}, &Build::id));
        QVERIFY(std::ranges::equal(builders.starts, simulated.starts, {}, &Build::id, &Replay::Start::build));
    }

    void oneOfSeveralLeadsAndEachPassRunsOnce() {
        Sandbox box;
        box.buildWith(markingScript(":"));
        box.run(SaveApp{"shop", {.pool = 3}});
        const std::array serves{
            box.start({"serve"}, {{"POLYDOCK_PREWARM_BATCH", "4"}}),
            box.start({"serve"}, {{"HEADGATE_PREWARM_BATCH", "4"}}),
            box.start({"serve"}, {{"HEADGATE_PREWARM_BATCH", "4"}, {"POLYDOCK_PREWARM_BATCH", "9"}})};
        waitUntil([&] { return box.state().unclaimed({1}).size() == 3; });
        QCOMPARE(Marks(box).commits.size(), 3U);
        QCOMPARE(box.sql("SELECT count(*) FROM pass_runs WHERE pass = 'redeploy'"), "1");
        QCOMPARE(box.state().lease.term, 1);
        const Limit batch = limitOf(box.state(), LimitKey::gateRate(Gate::Prewarm));
        QCOMPARE(batch.value, 4);
        QCOMPARE(batch.origin, Origin::Environment);
    }

    void serveTakesOverFromAConsoleAndHandsBack() {
        Sandbox box;
        const auto console = must(Service::start(box.installation(), {.rank = Rank::Console}));
        waitUntil([&] { return box.state().lease.holder == console->self(); });
        const Program serve = box.start({"serve"});
        waitUntil([&] { return box.state().lease.holder.rank == Rank::Serve; });
        serve.signal(SIGTERM);
        waitUntil([&] { return box.state().lease.holder == console->self(); });
    }

    void anAlertReachesTheChatOnceAsPlainText() {
        Sandbox box;
        FakeServer chat;
        box.write("chat", chat.url() + "/hook");
        box.write("headgate.toml", "[alerts]\nurl_file = \"chat\"\n");
        box.run(Pause{{}, "<!channel> & co"});
        box.sql("UPDATE controls SET created_at = created_at - interval '2 hours'; INSERT INTO alerts VALUES "
                "(1, 'old_pause', '1', '', now() - interval '1 minute', NULL, false)");
        {
            const auto follower = must(Service::start(box.installation(), {.mayLead = false}));
            Served served(box);
            waitUntil([&] { return !chat.requests().empty(); });
            served.stop();
            served.start();
        }
        QCOMPARE(chat.requests().size(), 1U);
        VERIFY_HAS(chat.requests()[0].body, "&lt;!channel&gt; &amp; co");
    }

    void noProcessRunsAPassDuringALargeImport() {
        Sandbox box;
        box.run(SaveApp{"shop", {}});
        const Program leader = box.start({"serve"});
        waitUntil([&] { return box.state().lease.term > 0; });
        // Frozen outside a transaction, it leaves the import half applied for as long as its lease lasts.
        waitUntil([&] {
            leader.signal(SIGCONT);
            leader.signal(SIGSTOP);
            return box.sql("SELECT count(*) FROM (SELECT FROM head FOR UPDATE SKIP LOCKED) free") == "1";
        });
        box.sql("UPDATE head SET lease_expires_at = now() + interval '1 hour'");
        Relay(box.database)
            .post({ImportInstances{.rows = {{.name = "shop-1", .app = "shop"}}}}, {"ana"},
                  Relay::Mode::Slices);
        VERIFY_HAS(refusalOf(box.attempt(RunPass{Pass::Prewarm})), "An import is being applied");
        leader.signal(SIGCONT);
        waitUntil([&] { return box.attempt(RunPass{Pass::Prewarm}).has_value(); });
    }
};

} // namespace headgate

HEADGATE_TEST(EngineTest)
#include "engine_test.moc"
