#include "models/support/zones.h"
#include "tests/checkers/random_operator.h"
#include "tests/support/servers.h"

#include <csignal>
#include <thread>

namespace headgate {

/// Three real schedulers under steady load and real faults, judged by the marks that the builds themselves
/// leave. HEADGATE_CHAOS_FAULTS makes a longer run, and HEADGATE_CHAOS_POOLER puts PgBouncer, in session
/// mode, before the database.
class ChaosTest : public QObject {
    Q_OBJECT

    static bool pooled() { return qEnvironmentVariableIsSet("HEADGATE_CHAOS_POOLER"); }

    struct Scheduler {
        Scheduler(const Sandbox& sandbox, int serverPort) : box(sandbox), link(serverPort) { start(); }

        void start() {
            program.emplace(box.home.dataFolder, Strings{"serve"},
                            Variables{{"HEADGATE_DATABASE_URL",
                                       link.url("headgate", pooled() ? "whole" : "postgres").c_str()},
                                      {"HEADGATE_GLOBAL_CAP", "6"}});
        }

        const Sandbox& box;
        Proxy link;
        std::optional<Program> program;
    };

    enum class Fault { Kill, Freeze, FreezeInTransaction, Swallow, RestartDatabase, CrashDatabase };

    /// Requests builds until it is stopped, and remembers those that were acknowledged.
    static void load(const std::stop_token& stop, const Database& database, std::set<BuildId>& acknowledged) {
        PostgresStore store(database);
        Ledger ledger(store, systemZoneOffset);
        for (Dice dice(2); !stop.stop_requested(); std::this_thread::sleep_for(60ms)) {
            try {
                acknowledged.insert(
                    ledger
                        .execute(Submit{fmt::format("s{}", dice.below(5)), fmt::format("b{}", dice.below(6))},
                                 {"load"})
                        ->builds[0]);
            } catch (const StoreError&) {
                continue; // Not acknowledged, so nothing is owed.
            }
        }
    }

    Lease lease() { return box_->state().lease; }

    Scheduler& leader() {
        Scheduler* found = nullptr;
        waitUntil([&] {
            const std::string said = fmt::format("Leading, in term {}\n", lease().term);
            for (Scheduler& scheduler : schedulers_) {
                found = scheduler.program->err().find(said) == std::string::npos ? found : &scheduler;
            }
            return found && lease().alive(box_->now());
        });
        return *found;
    }

    /// Holds the writers' lock until the victim waits for it, so that it is frozen as it is given the lock.
    void freezeInTransaction(const Scheduler& victim) {
        Connection holder(box_->database.connectionString());
        holder.script("BEGIN; SELECT FROM headgate.head FOR UPDATE");
        waitUntil([&] {
            return box_->sql("SELECT count(*) FROM pg_locks WHERE NOT granted AND pid = (SELECT leader_pid "
                             "FROM head)") != "0";
        });
        victim.program->signal(SIGSTOP);
        holder.script("COMMIT");
    }

    /// Returns how long it took, by the database's clock, until there was a new leader.
    Duration inflict(Fault fault) {
        Scheduler& victim = leader();
        const std::int64_t term = lease().term;
        if (fault == Fault::FreezeInTransaction) {
            freezeInTransaction(victim);
        }
        const Time began = box_->now();
        if (fault == Fault::Kill || fault == Fault::Freeze) {
            victim.program->signal(fault == Fault::Kill ? SIGKILL : SIGSTOP);
        } else if (fault == Fault::RestartDatabase || fault == Fault::CrashDatabase) {
            box_->stopServer(fault == Fault::RestartDatabase ? SIGINT : SIGQUIT);
        }
        victim.link.swallowing = fault == Fault::Swallow;
        waitUntil([&] { return lease().term > term; });
        const Duration took = box_->now() - began;

        victim.link.swallowing = false;
        if (fault == Fault::Kill) {
            victim.start();
        } else {
            victim.program->signal(SIGCONT);
        }
        waitUntil([&, ends = Marks(*box_).ends] { return Marks(*box_).ends >= ends + 8; });
        return took;
    }

    std::optional<Sandbox> box_;
    std::list<Scheduler> schedulers_;

private Q_SLOTS:

    void thePromisesHoldUnderEveryKindOfFault() {
        const auto clear = qScopeGuard([this] {
            schedulers_.clear();
            box_.reset();
        });
        Sandbox& box = box_.emplace();
        box.buildWith(markingScript("sleep 0.$((HEADGATE_BUILD_ID % 4 + 2))"));
        for (int i = 0; i < 5; ++i) {
            box.run(AddSite{{.name = fmt::format("s{}", i)}});
        }
        const Proxy server(box);
        const auto pooler = pooled() ? std::make_unique<Pooler>(server.port()) : nullptr;
        for (int i = 0; i < 3; ++i) {
            schedulers_.emplace_back(box, pooler ? pooler->port : server.port());
        }
        std::set<BuildId> acknowledged;
        std::jthread requests(load, box.database, std::ref(acknowledged));

        const int faults = std::max(6, qEnvironmentVariableIntValue("HEADGATE_CHAOS_FAULTS"));
        std::array<Duration, 6> slowest{};
        Dice dice(1);
        for (int i = 0; i < faults; ++i) {
            const int kind = i < 6 ? i : dice.below(6);
            Duration& record = slowest.at(static_cast<std::size_t>(kind));
            record = std::max(record, inflict(static_cast<Fault>(kind)));
        }
        requests = {};
        waitUntil([&] { return box.state().load() == Load{}; });

        const Marks marks(box);
        for (const BuildId id : acknowledged) {
            const Build build = box.build(id);
            QVERIFY2(build.state == BuildState::Skipped ||
                         (build.state == BuildState::Success && marks.starts.contains(id.value)),
                     fmt::format("{} is {}: {}", label(id), nameOf(build.state), build.message).c_str());
        }
        QVERIFY(marks.eachOnce());
        QCOMPARE(marks.ends, std::ssize(marks.starts));
        QVERIFY(marks.peak <= 6 && marks.peakOfASite <= 2 && marks.peakOfABranch == 1);
        for (const Duration took : slowest) {
            qInfo("Slowest new leader after a fault of one kind: %ld ms", took.count());
        }
        qInfo("%d faults, %d builds, at most %d at once", faults, marks.ends, marks.peak);
        QVERIFY(std::ranges::max(slowest) <= 10s);
    }
};

} // namespace headgate

HEADGATE_TEST(ChaosTest)
#include "chaos_test.moc"
