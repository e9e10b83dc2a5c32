#pragma once

#include "models/core/text.h"
#include "models/ports/builders.h"
#include "tests/simulation/memory_store.h"

namespace headgate {

/// A build platform with no idempotency key, which keeps its own record of what it ran. As with a command
/// back end, a hand-off that has been declared absent can no longer arrive.
class Platform {
public:
    explicit Platform(MemoryDatabase& database) : database_(database) {}

    /// It arrives some time later, even if its sender has died.
    void send(const Job& job) { onTheWay_.push_back(job); }

    /// What the platform says of a hand-off; none if it has not heard of it.
    std::optional<Report::Kind> ask(const Job& job, bool declareAbsent) {
        const Key key{job.build.id, job.build.attempt};
        if (declareAbsent) {
            fates_.try_emplace(key, Report::Kind::Absent);
        }
        const auto fate = fates_.find(key);
        if (fate != fates_.end() && job.build.stop != Stop::None && running_.erase(key) > 0) {
            fate->second = Report::Kind::Stopped;
        }
        return fate == fates_.end() ? std::nullopt : std::optional(fate->second);
    }

    void step() {
        Dice& dice = database_.dice;
        std::erase_if(onTheWay_, [&](const Job& job) {
            const bool arrives = dice.chance(70);
            if (arrives && !dice.chance(database_.faultPercent)) {
                receive(job);
            }
            return arrives;
        });
        std::erase_if(running_, [&](const Key& key) {
            const Build& build = database_.checker.record().all<Build>().at(key.first);
            if (!build.inProgress() || build.attempt != key.second) {
                throw Violation(label(key.first) + " runs on the platform without a slot");
            }
            const bool ends = dice.chance(25);
            fates_[key] = !ends             ? Report::Kind::Processing
                          : dice.chance(85) ? Report::Kind::Succeeded
                                            : Report::Kind::Failed;
            return ends;
        });
    }

    [[nodiscard]] bool ran(BuildId build) const { return ran_.contains(build); }

private:
    using Key = std::pair<BuildId, int>;

    void receive(const Job& job) {
        const Key key{job.build.id, job.build.attempt};
        const auto [fate, unseen] = fates_.try_emplace(key, Report::Kind::Accepted);
        if (fate->second == Report::Kind::Absent || fate->second == Report::Kind::Refused) {
            return;
        }
        if (unseen && database_.dice.chance(database_.faultPercent)) {
            fate->second = Report::Kind::Refused;
        } else if (!ran_.insert(job.build.id).second) {
            throw Violation(label(job.build.id) + " was started twice");
        } else {
            running_.insert(key);
        }
    }

    MemoryDatabase& database_;
    std::vector<Job> onTheWay_;
    std::map<Key, Report::Kind> fates_;
    std::set<Key> running_;
    std::set<BuildId> ran_;
};

/// One process's link to the platform. Replies on it are lost, doubled and late.
class FlakyBuilders final : public Builders {
public:
    FlakyBuilders(Platform& platform, MemoryDatabase& database) : platform_(platform), database_(database) {}

    void reportTo(Sink sink) override { sink_ = std::move(sink); }

    [[nodiscard]] std::shared_ptr<const Announce> offer() const override { return offer_; }

    void lead(bool /*leading*/, const std::string& /*database*/) override {}

    void follow(const Job& job) override {
        if (database_.dice.chance(database_.faultPercent)) {
            throw Crash{};
        }
        if (job.fresh) {
            platform_.send(job);
        }
        jobs_.insert_or_assign(job.build.id, job);
    }

    void drop(BuildId build) override { jobs_.erase(build); }

    void step() {
        Dice& dice = database_.dice;
        for (const auto& [id, job] : jobs_) {
            if (const auto fate = platform_.ask(job, dice.chance(job.fresh ? 5 : 50));
                fate && !dice.chance(3 * database_.faultPercent)) {
                replies_.push_back({id, job.build.attempt, *fate});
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
    Platform& platform_;
    MemoryDatabase& database_;
    Sink sink_;
    std::shared_ptr<const Announce> offer_ =
        std::make_shared<Announce>(Announce{.backends = {{"local", "command", ""}}});
    std::map<BuildId, Job> jobs_;
    std::vector<Report> replies_;
};

} // namespace headgate
