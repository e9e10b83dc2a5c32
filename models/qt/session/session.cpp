#include "models/qt/session/session.h"

#include "models/core/fleet/imports.h"
#include "models/support/zones.h"

namespace headgate {
namespace {

constexpr std::size_t mostAppliedInPlace = 3000;

/// With no leader nothing would start, and the preview should say so.
Duties dutiesFor(const State& state, Time now) {
    return {.starts = state.lease.alive(now)};
}

int inProgressAfterSettling(State& state, Time now) {
    Cycle idle(state, now, systemZoneOffset);
    idle.settle(dutiesFor(state, now));
    return state.load().inProgress;
}

} // namespace

Session::Session(History& history, Workstation& workstation)
    : history_(history), workstation_(workstation), absorber_(50ms, [this] { absorbPending(); }) {
    clock_.callOnTimeout(this, &Session::tick);
    clock_.start(1s);
    for (Worker* worker : {&analyst_, &simulator_}) {
        worker->post([this] { workstation_.lowerThreadPriority(); });
    }
}

Session::~Session() = default;

void Session::stopBackgroundWork() {
    for (Worker* worker : {&files_, &reader_, &slowReader_, &network_, &glancer_, &analyst_, &simulator_}) {
        worker->stop();
    }
}

void Session::attach(Operations& operations, Candidate self) {
    operations_ = &operations;
    self_ = std::move(self);
}

Time Session::now() const {
    // Without news the clock soon stops, so that old data does not seem to age into trouble of its own.
    return loaded() ? heardAt_ + std::min<Duration>(age(), 2s) : heardAt_;
}

bool Session::leading() const {
    return state_.lease.alive(now()) && state_.lease.holder == self_;
}

void Session::execute(Command command, std::function<void(const Result<Receipt>&)> done) {
    const auto deliver = [this, done = std::move(done)](Result<Receipt> result) {
        QMetaObject::invokeMethod(
            this,
            [this, done, result = std::move(result)] {
                absorbPending();
                done(result);
            },
            Qt::QueuedConnection);
    };
    const Actor actor{identity_.user, Channel::Console};
    if (!needsSlices(command)) {
        operations_->execute({std::move(command), actor, deliver});
        return;
    }
    network_.post([this, actor, deliver, import = std::make_shared<const Command>(std::move(command))] {
        deliver(workstation_.importInSlices(*import, actor));
    });
}

void Session::preview(LatestJob& latest, Command command, std::function<void(const Result<Preview>&)> done,
                      const HistoryRows& history) {
    const auto work = [history, command = std::make_shared<const Command>(std::move(command)),
                       actor = Actor{identity_.user, Channel::Console}](State& state,
                                                                        Time now) -> Result<Preview> {
        const int without = inProgressAfterSettling(state, now);
        Cycle cycle(state, now, systemZoneOffset);
        auto outcome = cycle.apply(*command, actor, history);
        HEADGATE_TRY(outcome);
        cycle.settle(dutiesFor(state, now));
        return Preview{cycle.receiptFor(std::move(*outcome)), std::max(0, state.load().inProgress - without)};
    };
    analyse(latest, work, std::move(done));
}

void Session::connected(const Identity& identity) {
    QMetaObject::invokeMethod(this, [this, identity] {
        identity_ = identity;
        Q_EMIT statusChanged();
    });
}

void Session::lost(const std::string& why) {
    QMetaObject::invokeMethod(this, [this, why] {
        absorbPending();
        setStatus(false, QString::fromStdString(why));
    });
}

void Session::updated(const std::shared_ptr<const Update>& update, const State& state) {
    Arrival arrival{update};
    std::shared_ptr<State> forAnalyst;
    if (update->snapshot || update->changes.size() > mostAppliedInPlace) {
        arrival = {.update =
                       std::make_shared<const Update>(Update{.lease = update->lease, .now = update->now}),
                   .state = std::make_shared<State>(state)};
        forAnalyst = std::make_shared<State>(state);
    } else if (!update->changes.empty()) {
        arrival.rows = std::make_shared<const SharedRows>(state.rows());
    }

    const std::scoped_lock lock(feedMutex_);
    analyst_.post([this, news = arrival.update, rows = arrival.rows, whole = std::move(forAnalyst)] {
        if (whole) {
            analysed_ = std::move(*whole);
        }
        analysed_.apply(news->changes);
        if (rows) {
            analysed_.share(*rows);
        }
        analysed_.lease = news->lease;
        analysedAt_ = news->now;
    });
    pending_.push_back(std::move(arrival));
    if (pending_.size() == 1) {
        QMetaObject::invokeMethod(this, [this] { absorber_.poke(); }, Qt::QueuedConnection);
    }
}

void Session::absorbPending() {
    std::vector<Arrival> arrivals;
    {
        const std::scoped_lock lock(feedMutex_);
        arrivals.swap(pending_);
    }
    if (arrivals.empty()) {
        return;
    }
    Changes merged;
    bool whole = false;
    for (const auto& [update, rows, state] : arrivals) {
        if (state) {
            dispose(std::exchange(state_, std::move(*state)));
            whole = true;
        }
        std::vector<Build>& builds = std::get<Batch<Build>>(merged.batches).rows;
        const std::size_t earlier = builds.size();
        forEach(merged.batches, [&]<class Row>(Batch<Row>& batch) {
            std::ranges::copy(update->changes.of<Row>(), std::back_inserter(batch.rows));
        });
        for (Build& build : std::span(builds).subspan(earlier)) {
            build.siteName =
                state_.siteNameOf(build); // Its site may leave the state before it leaves a table.
        }
        state_.apply(update->changes);
        state_.lease = update->lease;
        heardAt_ = update->now;
        if (rows) {
            dispose(state_.share(*rows));
        }
    }
    dispose(std::move(arrivals));
    heard_.start();
    if (whole) {
        Q_EMIT replaced();
    }
    if (!merged.empty()) {
        Q_EMIT changed(merged);
    }
    setStatus(true, {});
    if (whole || !merged.empty()) {
        Q_EMIT refreshed();
    }
}

void Session::tick() {
    if (live_ && age() > staleAfter) {
        setStatus(false, tr("The database has stopped answering."));
    }
    Q_EMIT refreshed();
}

void Session::setStatus(bool live, const QString& trouble) {
    if (live != live_ || trouble != trouble_) {
        live_ = live;
        trouble_ = trouble;
        Q_EMIT statusChanged();
    }
}

} // namespace headgate
