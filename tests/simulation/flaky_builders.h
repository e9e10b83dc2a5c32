#pragma once

#include "tests/simulation/platform.h"

namespace headgate {

/// One process's link to the platform. Requests on it are lost, and replies lost, doubled and late.
class FlakyBuilders final : public Builders {
public:
    FlakyBuilders(Platform& platform, MemoryDatabase& database) : platform_(platform), database_(database) {}

    void reportTo(Sink sink) override { sink_ = std::move(sink); }

    [[nodiscard]] std::shared_ptr<const Announce> offer() const override { return offer_; }

    void lead(bool /*leading*/, const std::string& /*database*/) override {}

    void allowSending(std::chrono::steady_clock::time_point /*readAt*/, Duration left) override {
        maySendUntil_ = database_.elapsed + std::min(left, leaseLength);
    }

    void follow(const Job& job) override {
        if (database_.dice.chance(database_.faultPercent)) {
            throw Crash{};
        }
        if (job.fresh && !platform_.takesKeys()) {
            platform_.send(job);
        }
        Followed& followed =
            followed_.try_emplace(job.build.id, Followed{.losses = platform_.losses}).first->second;
        if (!job.fresh && job.term != followed.job.term) {
            followed = {.losses = followed.losses,
                        .inDoubt = true,
                        .formerLeaderStops = database_.elapsed + leaseLength};
        }
        followed.job = job;
    }

    void drop(BuildId build) override { followed_.erase(build); }

    void step() {
        Dice& dice = database_.dice;
        for (auto& [id, followed] : followed_) {
            const Job& job = followed.job;
            auto reply = platform_.ask(job, !platform_.takesKeys() && dice.chance(job.fresh ? 5 : 50));
            if (!reply && platform_.takesKeys() && job.leading && database_.elapsed < maySendUntil_) {
                sendAgain(followed);
            } else if (reply && !dice.chance(3 * database_.faultPercent)) {
                replies_.push_back(*reply);
            }
        }
        std::erase_if(replies_, [&](const Report& reply) {
            if (dice.chance(5 * database_.faultPercent)) {
                return false;
            }
            sink_(reply);
            return !dice.chance(3 * database_.faultPercent);
        });
    }

private:
    struct Followed {
        Job job;
        int losses = 0; ///< Of the database, before this process heard of the job.
        bool inDoubt = false;
        bool refused = false;
        Duration formerLeaderStops{};
    };

    /// As the HTTP driver does with a hand-off that the builder has not been seen to have.
    void sendAgain(Followed& followed) {
        const Job& job = followed.job;
        if (job.build.stop != Stop::None) {
            if (database_.elapsed >= followed.formerLeaderStops) {
                replies_.push_back({.build = job.build.id,
                                    .attempt = job.build.attempt,
                                    .kind = Report::Kind::Stopped,
                                    .tag = job.build.tag});
            }
            return;
        }
        if (followed.refused || (job.paused && followed.inDoubt)) {
            return;
        }
        const bool lost = database_.dice.chance(8 * database_.faultPercent);
        Report answer =
            lost ? Report{.build = job.build.id, .attempt = job.build.attempt, .tag = job.build.tag}
                 : platform_.call(job, followed.losses);
        if (lost || (followed.inDoubt && answer.kind == Report::Kind::PlatformTrouble)) {
            answer.kind = Report::Kind::InDoubt;
            followed.inDoubt = true;
        } else if (answer.kind == Report::Kind::PlatformTrouble) {
            answer.term = job.term;
            followed.refused = true;
        }
        replies_.push_back(answer);
    }

    Platform& platform_;
    MemoryDatabase& database_;
    Sink sink_;
    std::shared_ptr<const Announce> offer_ =
        std::make_shared<Announce>(Announce{.backends = {{.name = "local",
                                                          .kind = "command",
                                                          .retriesLost = true,
                                                          .publishes = platform_.publishes,
                                                          .keeps = platform_.keeps()}}});
    Duration maySendUntil_{};
    std::map<BuildId, Followed> followed_;
    std::vector<Report> replies_;
};

} // namespace headgate
