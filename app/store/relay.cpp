#include "app/store/relay.h"

#include "app/store/codec.h"
#include "app/store/queries.h"
#include "app/store/relay_codec.h"

#include <thread>

#include <poll.h>

namespace headgate {

Relay::Relay(const Database& database) : connection_(database.connect()) {
    connection_->listen("headgate");
}

bool Relay::hasLeader() {
    Lease lease;
    bool present = false;
    connection_->run(query("relay_standing"), with(std::string(HEADGATE_VERSION)),
                     [&](auto fields) { decodeRow(fields, now_, lease.expiresAt, present); });
    return present && lease.alive(now_);
}

std::vector<std::int64_t> Relay::post(const std::vector<Command>& commands, const Actor& actor, Mode mode) {
    std::vector<std::int64_t> numbers;
    Trip trip = Trip().command("BEGIN");
    if (mode != Mode::Slices) {
        // A command's result is made durable by whoever applies it, and that flushes this too.
        trip.command("SET LOCAL synchronous_commit = off");
    }
    for (const Command& command : commands) {
        trip.add(
            query("relayed_post"),
            with(actor.name, actor.via, mode == Mode::DryRun, mode == Mode::Slices, encodeCommand(command)),
            [&](auto fields) { decodeRow(fields, numbers.emplace_back()); });
    }
    try {
        connection_->run(trip.command("NOTIFY headgate").command("COMMIT"));
    } catch (const StoreError& error) {
        if (connection_->serverRefused()) {
            throw;
        }
        throw CommitUnknown(error.what());
    }
    return numbers;
}

void Relay::waitForNews() {
    constexpr int leaderCheckMs = 200;
    pollfd socket{connection_->socket(), POLLIN, 0};
    if (!connection_->takeNotifications()) {
        ::poll(&socket, 1, leaderCheckMs);
        connection_->takeNotifications();
    }
}

Result<Receipt> Relay::await(std::int64_t number, const std::function<void()>& standIn) {
    try {
        for (;;) {
            std::optional<Result<Receipt>> answer;
            bool stored = false;
            connection_->run(query("relayed_collect"), with(number), [&](auto fields) {
                stored = true;
                answer = fields[0] ? std::optional(decodeAnswer(*fields[0])) : std::nullopt;
            });
            if (answer) {
                return *answer;
            }
            if (!stored) {
                throw StoreError("The scheduler's answer is no longer there.");
            }
            if (hasLeader()) {
                waitForNews();
            } else {
                standIn();
                std::this_thread::sleep_for(10ms); // A leader of another version leaves it nothing to do.
            }
        }
    } catch (const StoreError& error) {
        throw CommitUnknown(error.what());
    }
}

std::optional<std::string> Relay::status() {
    std::optional<std::string> status;
    if (!hasLeader()) {
        return status;
    }
    const Time asked = now_;
    do {
        // Asked each time, since the leader may have changed.
        connection_->script("NOTIFY headgate, 'status'");
        waitForNews();
        connection_->run(query("status_since"), with(asked), [&](auto fields) { status = *fields[0]; });
    } while (!status && hasLeader() && std::chrono::abs(now_ - asked) < 2 * leaseLength);
    return status;
}

} // namespace headgate
