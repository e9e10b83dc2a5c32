#pragma once

#include "models/core/base/text.h"
#include "models/ports/builders.h"
#include "tests/simulation/memory_store.h"

namespace headgate {

/// A build platform, which keeps its own record of what it ran, and remembers what our database loses.
///
/// It is one of two kinds. Like a command back end, one has no idempotency key, and a hand-off that has been
/// declared absent can no longer arrive. Like an HTTP builder, the other runs each key once, whenever it
/// arrives.
class Platform {
public:
    static constexpr std::string_view outageWords = "It refuses everything.";

    Platform(MemoryDatabase& database, bool takesKeys, bool publishesInTurn)
        : publishes(publishesInTurn), database_(database), takesKeys_(takesKeys) {}

    [[nodiscard]] bool takesKeys() const { return takesKeys_; }

    /// The kind that is like a command back end keeps deploys, and now and then loses one.
    [[nodiscard]] int keeps() const { return publishes && !takesKeys_ ? 2 : 0; }

    /// It arrives some time later, even if its sender has died.
    void send(const Job& job) { onTheWay_.emplace_back(job, losses); }

    /// It arrives now. Returns the answer. `decidedAfter` is how many losses there had been when it started.
    Report call(const Job& job, int decidedAfter) { return receive(job, decidedAfter); }

    /// What the platform says of a hand-off; none if it has not heard of it.
    std::optional<Report> ask(const Job& job, bool declareAbsent) {
        if (declareAbsent) {
            fates_.try_emplace(keyOf(job), Report{.kind = Report::Kind::Absent});
        }
        const auto fate = fates_.find(keyOf(job));
        if (fate == fates_.end()) {
            return std::nullopt;
        }
        if (const auto run = running_.find(keyOf(job)); run != running_.end()) {
            hear(job, run->second);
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
            const Key& key = entry.first;
            Run& run = running_.at(key);
            if (run.losses == losses) {
                const Build& build = database_.contents.checker.record().all<Build>().at(run.build);
                if (!build.inProgress() || build.attempt != run.attempt) {
                    throw Violation(label(run.build) + " runs on the platform without a slot");
                }
            }
            const bool succeeds = dice.chance(85) && (!headOf || run.tearsDown || !run.commit.empty());
            if (run.step == Publishing::Asked || !dice.chance(run.step == Publishing::Granted ? 50 : 25)) {
                fates_[key].kind =
                    run.step == Publishing::Asked ? Report::Kind::ReadyToPublish : Report::Kind::Processing;
                return false;
            }
            if (run.step == Publishing::Later && succeeds) {
                run.step = Publishing::Asked;
                return false;
            }
            end(run, succeeds, fates_[key]);
            return true;
        });
    }

    /// How many epochs there had been when the build ran; none if it never did, or its key was another's.
    [[nodiscard]] std::optional<int> ranAfter(const Build& build) const {
        const auto found = ran_.find(handOffKey(build));
        const auto work = [](const Build& of) {
            return std::tie(of.site, of.branch, of.action, of.requests);
        };
        return found == ran_.end() || work(found->second.build) != work(build)
                   ? std::nullopt
                   : std::optional(found->second.epochs);
    }

    const bool publishes;
    int losses = 0; ///< How often the database has gone back in time.
    bool refusesEverything = false;
    /// If this is set, a build with no commit clones the head that it gives, and each build reports its
    /// commit.
    std::function<std::string(const std::string& branch)> headOf;
    std::map<std::pair<SiteId, std::string>, std::string> live; ///< What each environment runs.

private:
    using Key = std::pair<std::string, int>;

    struct Run {
        BuildId build;
        int attempt = 0;
        int losses = 0;
        Publishing step = Publishing::Unasked;
        SiteId site;
        std::string branch;
        std::int64_t order = 0;
        std::string commit;
        bool tearsDown = false;
        bool overtaken = false; ///< A newer commit has begun to publish.
    };

    struct Ran {
        Build build;
        int losses = 0;
        int epochs = 0;
    };

    void end(const Run& run, bool succeeds, Report& fate) {
        fate.kind = succeeds ? Report::Kind::Succeeded : Report::Kind::Failed;
        fate.lost = database_.dice.chance(30);
        if (succeeds && run.tearsDown) {
            live.erase({run.site, run.branch});
        } else if (succeeds && headOf) {
            live[{run.site, run.branch}] = fate.commit = run.commit;
        }
    }

    /// Begins the publish step once it is allowed. A restore forgets turns, so the order is judged only
    /// without one.
    void hear(const Job& job, Run& run) {
        if (run.step == Publishing::Granted && job.build.gaveWay() && losses == 0) {
            throw Violation(label(run.build) + " was cut short as it published");
        }
        if (run.step != Publishing::Asked || job.build.publishing != Publishing::Granted ||
            job.build.stop != Stop::None) {
            return;
        }
        const bool ordered =
            losses == 0 &&
            database_.contents.checker.record().all<Site>().at(run.site).overlap != Overlap::Parallel;
        for (auto& [key, other] : running_) {
            if (ordered && other.site == run.site && other.branch == run.branch) {
                if (other.step == Publishing::Granted || run.overtaken) {
                    throw Violation(label(run.build) + " published out of turn");
                }
                other.overtaken = other.overtaken || other.order < run.order;
            }
        }
        run.step = Publishing::Granted;
    }

    [[nodiscard]] Key keyOf(const Job& job) const {
        return {handOffKey(job.build), takesKeys_ ? 0 : job.build.attempt};
    }

    static Report about(const Job& job, Report report) {
        report.build = job.build.id;
        report.attempt = job.build.attempt;
        report.tag = job.build.tag;
        return report;
    }

    Report receive(const Job& job, int sentAfter) {
        const Key key = keyOf(job);
        const auto known = fates_.find(key);
        // A command finds its folder taken, if it ran in a past that the database has lost.
        const bool ranInLostPast = ran_.contains(key.first) && ran_.at(key.first).losses < losses;
        if (known != fates_.end() && (takesKeys_ || ranInLostPast || known->second.saysNotBegun())) {
            return about(job, known->second);
        }
        if (known == fates_.end() && (refusesEverything || database_.dice.chance(database_.faultPercent))) {
            const Report refusal{.kind = Report::Kind::PlatformTrouble,
                                 .message = std::string(refusesEverything ? outageWords : "It is busy."),
                                 .unclear = refusesEverything};
            return about(job, takesKeys_ ? refusal : fates_[key] = refusal);
        }
        if (known == fates_.end() && keeps() > 0 && database_.dice.chance(job.build.republishes() ? 30 : 3)) {
            return about(job, fates_[key] = {.kind = job.build.republishes() ? Report::Kind::NotKept
                                                                             : Report::Kind::Postponed});
        }
        if (!ran_.emplace(key.first, Ran{job.build, sentAfter, database_.epochs}).second) {
            throw Violation(label(job.build.id) + " was started twice");
        }
        running_[key] = {job.build.id,
                         job.build.attempt,
                         sentAfter,
                         std::min(job.build.publishing, Publishing::Later),
                         job.build.site,
                         job.build.branch,
                         job.build.order,
                         job.build.commit.empty() && headOf ? headOf(job.build.branch) : job.build.commit,
                         job.build.action == Action::Teardown};
        return about(job, fates_[key] = {});
    }

    MemoryDatabase& database_;
    bool takesKeys_;
    std::vector<std::pair<Job, int>> onTheWay_;
    std::map<Key, Report> fates_;
    std::map<Key, Run> running_;
    std::map<std::string, Ran> ran_;
};

} // namespace headgate
