#pragma once

#include "models/ports/operations.h"
#include "models/ports/workstation.h"
#include "models/simulation/virtual_run.h"
#include "models/support/throttle.h"
#include "models/support/worker.h"

#include <QElapsedTimer>

#include <mutex>

namespace headgate {

/// What a command would do.
struct Preview {
    Receipt receipt;
    int starts = 0; ///< Builds that would start at once because of it.
};

/// The console's view of one database, and its way to everything that takes time.
///
/// The GUI thread reads its own State, and does no I/O. Another lives on the analyst's thread, for work that
/// looks at every row: sorting, filtering, previews and figures. Both share their rows with the engine's.
class Session final : public QObject, public Observer {
    Q_OBJECT

public:
    static constexpr Duration staleAfter = 6s;

    Session(History& history, Workstation& workstation);
    ~Session() override;

    /// `self` is the process that `operations` belongs to.
    void attach(Operations& operations, Candidate self);

    [[nodiscard]] const State& state() const { return state_; }

    [[nodiscard]] Time now() const;

    [[nodiscard]] const Identity& identity() const { return identity_; }

    [[nodiscard]] const Candidate& self() const { return self_; }

    [[nodiscard]] bool leading() const;

    /// Whether there is any data yet, whether it is current, and why not.
    [[nodiscard]] bool loaded() const { return heard_.isValid(); }

    [[nodiscard]] bool live() const { return live_; }

    [[nodiscard]] Duration age() const { return Duration(heard_.elapsed()); }

    [[nodiscard]] const QString& trouble() const { return trouble_; }

    /// `done` runs on the GUI thread, once the state shows the change.
    void execute(Command command, std::function<void(const Result<Receipt>&)> done);
    /// `history` has the finished builds that the command names.
    void preview(LatestJob& latest, Command command, std::function<void(const Result<Preview>&)> done,
                 const HistoryRows& history = {});

    /// Runs `work(State&, Time)` on the analyst's thread. It sees the state as it is now, or newer; by the
    /// time that `done` runs, the GUI's copy has caught up with what it saw.
    template <class Work, class Done>
    void analyse(LatestJob& latest, Work work, Done done) {
        const std::scoped_lock lock(feedMutex_);
        const LatestJob::Ticket ticket = latest.next();
        analyst_.run(
            ticket,
            [this, work = std::move(work), now = now()]() mutable {
                return work(analysed_, std::max(now, analysedAt_));
            },
            [this, ticket, done = std::move(done)](auto&& result) {
                *ticket = LatestJob::Stage::Running;
                absorbPending();
                if (*ticket == LatestJob::Stage::Running) {
                    *ticket = LatestJob::Stage::Delivered;
                    done(std::forward<decltype(result)>(result));
                }
            });
    }

    /// Runs `work(State, Time, Cancelled)` on a copy of the state and a thread of its own, so that a long
    /// simulation holds up nothing else. It is cancelled once its result is no longer wanted.
    template <class Work, class Done>
    void simulate(LatestJob& latest, Work work, Done done) {
        analyst_.post(
            [this, ticket = latest.next(), work = std::move(work), done = std::move(done), now = now()] {
                const Cancelled cancelled = [ticket] { return *ticket == LatestJob::Stage::Dropped; };
                if (!cancelled()) {
                    simulator_.run(
                        ticket,
                        [=, copy = std::make_shared<State>(analysed_)] {
                            return work(std::move(*copy), now, cancelled);
                        },
                        done);
                }
            });
    }

    /// Runs `work(Workstation&)`, which may wait on a network, without holding up files and logs.
    template <class Work, class Done>
    void remote(LatestJob& latest, Work work, Done done) {
        network_.run(
            latest.next(), [this, work = std::move(work)] { return work(workstation_); }, std::move(done));
    }

    /// The same for looks at other installations, which may not answer and must not hold up a connection
    /// test.
    template <class Work, class Done>
    void glance(LatestJob& latest, Work work, Done done) {
        glancer_.run(
            latest.next(), [this, work = std::move(work)] { return work(workstation_); }, std::move(done));
    }

    /// Runs `work(History&)` in the background; `done` gets a Result.
    template <class Work, class Done>
    void fetch(LatestJob& latest, Work work, Done done) {
        fetchOn(reader_, latest, std::move(work), std::move(done));
    }

    /// The same for reports and exports, which may take seconds and must not hold up the quick reads.
    template <class Work, class Done>
    void fetchSlowly(LatestJob& latest, Work work, Done done) {
        fetchOn(slowReader_, latest, std::move(work), std::move(done));
    }

    /// Runs `work(Workstation&)` in the background.
    template <class Work, class Done>
    void local(LatestJob& latest, Work work, Done done) {
        files_.run(
            latest.next(), [this, work = std::move(work)] { return work(workstation_); }, std::move(done));
    }

    /// Drops the work that has not begun, and waits for the rest. From any thread, once nothing asks for
    /// more.
    void stopBackgroundWork();

    /// Only for use in background work.
    [[nodiscard]] Workstation& workstation() const { return workstation_; }

    template <class T>
    void dispose(T large) {
        analyst_.dispose(std::move(large));
    }

    // Observer, on the engine's thread.
    void connected(const Identity& identity) override;
    void updated(const std::shared_ptr<const Update>& update, const State& state) override;
    void lost(const std::string& why) override;

Q_SIGNALS:
    void changed(const headgate::Changes& changes);

    /// The state was replaced whole.
    void replaced();

    /// After either of the above, and each second: whatever shows a figure or an age should look again.
    void refreshed();

    /// Loaded, live, the trouble or the identity changed.
    void statusChanged();

private:
    template <class Work, class Done>
    void fetchOn(Worker& reader, LatestJob& latest, Work work, Done done) {
        using Value = decltype(work(history_));
        reader.run(
            latest.next(),
            [this, work = std::move(work)]() -> Result<Value> {
                try {
                    return work(history_);
                } catch (const StoreError& error) {
                    return fail({Fault::Unavailable, error.what()});
                }
            },
            std::move(done));
    }

    /// An update, with what the engine had after it: the rows or, if the update is too large to apply without
    /// a stall, the whole state in place of its changes.
    struct Arrival {
        std::shared_ptr<const Update> update;
        std::shared_ptr<const SharedRows> rows;
        std::shared_ptr<State> state;
    };

    void absorbPending();
    void tick();
    void setStatus(bool live, const QString& trouble);

    History& history_;
    Workstation& workstation_;
    Operations* operations_ = nullptr;
    Candidate self_;

    State state_;
    Time heardAt_;
    QElapsedTimer heard_;
    Identity identity_;
    bool live_ = false;
    QString trouble_;
    QTimer clock_;
    Throttle absorber_;

    std::mutex feedMutex_;
    std::vector<Arrival> pending_;

    State analysed_;
    Time analysedAt_;
    Worker simulator_;
    Worker analyst_;
    Worker network_;
    Worker glancer_;
    Worker reader_;
    Worker slowReader_;
    Worker files_;
};

} // namespace headgate
