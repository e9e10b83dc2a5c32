#pragma once

#include "models/core/base/text.h"
#include "models/ports/builders.h"
#include "tests/simulation/memory_store.h"

namespace headgate {

/// A build platform, which keeps its own record of what it ran, and remembers it through our restores.
///
/// It is one of two kinds. Like a command back end, one has no idempotency key, and a hand-off that has been
/// declared absent can no longer arrive. Like an HTTP builder, the other runs each key once, whenever it
/// arrives.
class Platform {
public:
    static constexpr std::string_view outageWords = "It refuses everything.";

    Platform(MemoryDatabase& database, bool takesKeys) : database_(database), takesKeys_(takesKeys) {}

    [[nodiscard]] bool takesKeys() const { return takesKeys_; }

    /// It arrives some time later, even if its sender has died.
    void send(const Job& job) { onTheWay_.emplace_back(job, restores); }

    /// It arrives now. Returns the answer.
    Report call(const Job& job) { return receive(job, restores); }

    /// What the platform says of a hand-off; none if it has not heard of it.
    std::optional<Report> ask(const Job& job, bool declareAbsent) {
        if (declareAbsent) {
            fates_.try_emplace(keyOf(job), Report{.kind = Report::Kind::Absent});
        }
        const auto fate = fates_.find(keyOf(job));
        if (fate == fates_.end()) {
            return std::nullopt;
        }
        if (job.build.stop != Stop::None && running_.erase(keyOf(job)) > 0) {
            fate->second.kind = Report::Kind::Stopped;
        }
        return about(job, fate->second);
    }

    void step() {
        Dice& dice = database_.dice;
        std::erase_if(onTheWay_, [&](const auto& sent) {
            const bool arrives = dice.chance(70);
            if (arrives && !dice.chance(database_.faultPercent)) {
                receive(sent.first, sent.second);
            }
            return arrives;
        });
        std::erase_if(running_, [&](const auto& entry) {
            const auto& [key, run] = entry;
            if (run.restores == restores) {
                const Build& build = database_.checker.record().all<Build>().at(run.build);
                if (!build.inProgress() || build.attempt != run.attempt) {
                    throw Violation(label(run.build) + " runs on the platform without a slot");
                }
            }
            const bool ends = dice.chance(25);
            fates_[key].kind = !ends             ? Report::Kind::Processing
                               : dice.chance(85) ? Report::Kind::Succeeded
                                                 : Report::Kind::Failed;
            fates_[key].lost = dice.chance(30);
            return ends;
        });
    }

    /// How many restores there had been when the build ran; none if it never did.
    [[nodiscard]] std::optional<int> ranAfter(const Build& build) const {
        const auto found = ran_.find(handOffKey(build));
        return found == ran_.end() ? std::nullopt : std::optional(found->second);
    }

    int restores = 0;
    bool refusesEverything = false;

private:
    using Key = std::pair<std::string, int>;

    struct Run {
        BuildId build;
        int attempt = 0;
        int restores = 0;
    };

    [[nodiscard]] Key keyOf(const Job& job) const {
        return {handOffKey(job.build), takesKeys_ ? 0 : job.build.attempt};
    }

    static Report about(const Job& job, Report report) {
        report.build = job.build.id;
        report.attempt = job.build.attempt;
        return report;
    }

    Report receive(const Job& job, int sentAfter) {
        const Key key = keyOf(job);
        const auto known = fates_.find(key);
        if (known != fates_.end() && (takesKeys_ || known->second.kind == Report::Kind::Absent ||
                                      known->second.kind == Report::Kind::PlatformTrouble)) {
            return about(job, known->second);
        }
        if (known == fates_.end() && (refusesEverything || database_.dice.chance(database_.faultPercent))) {
            const Report refusal{.kind = Report::Kind::PlatformTrouble,
                                 .message = std::string(refusesEverything ? outageWords : "It is busy."),
                                 .unclear = refusesEverything};
            return about(job, takesKeys_ ? refusal : fates_[key] = refusal);
        }
        if (!ran_.emplace(key.first, sentAfter).second) {
            throw Violation(label(job.build.id) + " was started twice");
        }
        running_[key] = {job.build.id, job.build.attempt, sentAfter};
        return about(job, fates_[key] = {});
    }

    MemoryDatabase& database_;
    bool takesKeys_;
    std::vector<std::pair<Job, int>> onTheWay_;
    std::map<Key, Report> fates_;
    std::map<Key, Run> running_;
    std::map<std::string, int> ran_;
};

} // namespace headgate
