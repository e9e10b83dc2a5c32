#include "app/engine/engine.h"

#include <spdlog/spdlog.h>

namespace headgate {
namespace {

constexpr Duration heartbeat = 1s;
constexpr Duration reconnectAfter = 500ms;
constexpr Duration prunePeriod = 20s;
constexpr Duration looksAtATime = 20ms;

/// What others give the engine to call must not end it.
template <class Call>
void shielded(Call call) {
    try {
        call();
    } catch (const std::exception& error) {
        spdlog::error("A fault in Headgate was passed over: {}", error.what());
    }
}

} // namespace

Engine::Engine(Parts parts)
    : parts_(std::move(parts)),
      ledger_(
          parts_.store, parts_.zoneOffset, [this](const auto& update) { publish(update); }, parts_.seed),
      dispatcher_(parts_.builders, parts_.self) {
    parts_.builders.reportTo([this](Command command) { execute({std::move(command), Actor::scheduler()}); });
}

Engine::~Engine() {
    stop();
    parts_.builders.reportTo({});
}

void Engine::start() {
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void Engine::stop() {
    if (thread_.joinable()) {
        thread_.request_stop();
        parts_.store.wake();
        thread_.join();
    }
}

void Engine::execute(Order order) {
    if (inbox_.add(order)) {
        parts_.store.wake();
    } else {
        order.done(headgate::fail(Fault::Unavailable,
                                  "Too many requests are waiting for the database. Try again shortly."));
    }
}

void Engine::inspect(std::function<void(const State*, Time)> look) {
    inbox_.add(std::move(look));
    parts_.store.wake();
}

void Engine::run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
        const auto idle = step();
        try {
            if (!idle) {
                std::this_thread::sleep_for(reconnectAfter);
            } else if (inbox_.empty()) {
                parts_.store.wait(*idle);
            }
        } catch (const StoreError& error) {
            dispatcher_.stopSending();
            spdlog::warn("{}", error.what());
            ledger_.reset();
        }
    }
    parts_.mayLead = false;
    if (ledger_.loaded() && step() && leading_) {
        try {
            ledger_.resign(parts_.self);
        } catch (const StoreError& error) {
            spdlog::warn("The lease is left to run out: {}", error.what());
        }
    }
    dispatcher_.stopSending();
    ledger_.reset();
    fail({}, "Headgate is shutting down.", false);
}

std::optional<Duration> Engine::step() {
    std::vector<Order> batch;
    try {
        connect();
        const bool statusWanted = parts_.store.statusWanted();
        batch = inbox_.takeOrders(suspects_ > 0 ? 1 : Inbox::mostInBatch);
        const auto began = std::chrono::steady_clock::now();
        std::vector<Result<Receipt>> results = exchange(batch);
        const std::vector<Order> stored = std::exchange(batch, {});
        suspects_ -= suspects_ > 0 ? 1 : 0;
        noteLeadership();
        if (identity_.canOperate) {
            shielded([&] { dispatcher_.sync(ledger_.state(), ledger_.now(), leading_, identity_, began); });
        }
        for (std::size_t i = 0; i < stored.size(); ++i) {
            if (stored[i].done) {
                shielded([&] { stored[i].done(std::move(results[i])); });
            }
        }
        if (statusWanted && leading_ && parts_.describeStatus) {
            parts_.store.publishStatus(parts_.describeStatus(ledger_.state(), ledger_.now()), ledger_.now());
        }
        answerLooks();
        if (leading_ && std::chrono::abs(ledger_.now() - prunedAt_) >= prunePeriod) {
            prunedAt_ = ledger_.now();
            parts_.store.prune(ledger_.now());
        }
        if (!std::exchange(trouble_, {}).empty()) {
            spdlog::info("The database answers again");
        }
    } catch (const std::exception& error) {
        recover(std::move(batch), error);
        return std::nullopt;
    }
    if (ledger_.hasChores() && identity_.canOperate &&
        (leading_ || !ledger_.state().lease.alive(ledger_.now()))) {
        return 0ms;
    }
    const auto deadline =
        nextDeadline(ledger_.state(), ledger_.decidedAt(), leading_ ? Duties::leader() : Duties::follower());
    return deadline > ledger_.decidedAt() ? std::clamp<Duration>(*deadline - ledger_.now(), 0ms, heartbeat)
                                          : heartbeat;
}

void Engine::recover(std::vector<Order> batch, const std::exception& error) {
    dispatcher_.stopSending();
    ledger_.reset();
    const bool fromStore = dynamic_cast<const StoreError*>(&error) != nullptr;
    const std::string why =
        fromStore ? error.what() : fmt::format("There is a fault in Headgate: {}.", error.what());
    if (std::exchange(trouble_, why) != why) {
        spdlog::error("{}", why);
    }
    for (Observer* observer : parts_.observers) {
        shielded([&] { observer->lost(trouble_); });
    }
    // News from a back end is tried again until it is stored, so one piece that cannot be would stop all
    // work.
    if (!fromStore || dynamic_cast<const StoreRefusal*>(&error)) {
        if (suspects_ > 0 && batch.size() == 1 && !batch.front().done) {
            if (const auto* report = std::get_if<Report>(&batch.front().command.kind())) {
                batch.front().command = SetAside{report->build, "News of it could not be stored. " + why};
            } else {
                batch.clear();
            }
        }
        suspects_ = std::max(suspects_, batch.size());
    }
    fail(std::move(batch), trouble_, dynamic_cast<const CommitUnknown*>(&error) != nullptr);
}

void Engine::connect() {
    if (ledger_.loaded()) {
        return;
    }
    identity_ = parts_.store.identity();
    for (Observer* observer : parts_.observers) {
        observer->connected(identity_);
    }
    ledger_.refresh();
}

std::vector<Result<Receipt>> Engine::exchange(const std::vector<Order>& batch) {
    if (const auto allowed = identity_.mayOperate(); !allowed) {
        ledger_.refresh();
        std::vector<Result<Receipt>> refusals(batch.size(), headgate::fail(allowed.error()));
        return refusals;
    }
    if (!leading_) {
        // A read gives up on a silent connection sooner than a wait for the lock can.
        ledger_.refresh();
        if (batch.empty() && !hasOwnWork()) {
            return {};
        }
    }
    const LeadershipBid bid{parts_.self, parts_.mayLead ? parts_.builders.offer() : nullptr};
    return ledger_.transact(batch, &bid);
}

bool Engine::hasOwnWork() const {
    const auto lapse = nextDeadline(ledger_.state(), ledger_.now(), Duties::follower());
    return ledger_.inDoubt() || (lapse && lapse <= ledger_.now()) || ledger_.alertsDue(false) ||
           (ledger_.hasChores() && !ledger_.state().lease.alive(ledger_.now())) ||
           (parts_.mayLead && ledger_.state().lease.claimedBy(parts_.self, ledger_.now()));
}

void Engine::noteLeadership() {
    const bool leading = ledger_.ledBy(parts_.self);
    const Lease& lease = ledger_.state().lease;
    const bool newTerm = std::exchange(term_, lease.term) != lease.term;
    if (std::exchange(leading_, leading) == leading && !(leading && newTerm)) {
        return;
    }
    if (leading) {
        spdlog::info("Leading, in term {}", lease.term);
    } else {
        spdlog::info("Standing by: {} ({}) leads", lease.holder.host, nameOf(lease.holder.rank));
    }
}

void Engine::fail(std::vector<Order> batch, const std::string& why, bool maybeStored) {
    std::vector<Order> facts;
    const auto refuse = [&](std::vector<Order> orders, std::string_view consequence) {
        for (Order& order : orders) {
            if (order.done) {
                order.done(headgate::fail(Fault::Unavailable, "{} {}", why, consequence));
            } else {
                facts.push_back(std::move(order));
            }
        }
    };
    refuse(std::move(batch),
           maybeStored ? "The change may have been stored: look before you repeat it." : "Nothing changed.");
    // A request must not lie in wait through an outage, and then take effect when nobody expects it.
    refuse(inbox_.takeOrders(std::numeric_limits<std::size_t>::max()), "Nothing changed.");
    inbox_.putBack(std::move(facts));
    answerLooks();
}

void Engine::answerLooks() {
    // A crowd of readers must not keep builds from starting, or the lease from being renewed.
    const auto until = std::chrono::steady_clock::now() + looksAtATime;
    while (const Inbox::Look look = inbox_.takeLook()) {
        shielded([&] { look(ledger_.loaded() ? &ledger_.state() : nullptr, ledger_.now()); });
        if (ledger_.loaded() && std::chrono::steady_clock::now() > until) {
            return;
        }
    }
}

void Engine::publish(const std::shared_ptr<const Update>& update) const {
    for (Observer* observer : parts_.observers) {
        shielded([&] { observer->updated(update, ledger_.state()); });
    }
}

} // namespace headgate
