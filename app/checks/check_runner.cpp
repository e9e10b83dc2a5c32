#include "app/checks/check_runner.h"

namespace headgate {

namespace {

constexpr int mostOpen = 50;
/// Sites that hang must not delay the looks at hand-offs.
constexpr int keptForUrgent = 10;
// Checking a whole fleet must leave the machine to the builds, so checks begin at a pace and are stored in
// batches.
constexpr qint64 msBetweenStarts = 2;
constexpr qint64 msBetweenBatches = 50;

/// The worst findings decide, and only they are quoted.
Finding sumUp(const std::map<std::string, Finding>& seen) {
    Finding sum{Finding::Kind::Passed};
    for (const auto& [name, finding] : seen) {
        sum = finding.kind > sum.kind ? Finding{finding.kind} : sum;
        if (finding.kind == sum.kind) {
            sum.words += fmt::format("{}{}: {}", sum.words.empty() ? "" : " ", name, finding.words);
        }
    }
    return seen.empty() ? Finding{} : sum;
}

} // namespace

CheckRunner::CheckRunner(const Config& config, const SecretReader& secrets,
                         std::function<void(Observed)> tell)
    : tell_(std::move(tell)) {
    for (const ServiceConfig& check : config.checks) {
        probes_[check.name] = makeProbe(check, config, secrets);
    }
    clock_.start();
    wake_.setSingleShot(true);
    wake_.callOnTimeout([this] { advance(); });
}

void CheckRunner::schedule(Look look) {
    if (!look.wanted) {
        rounds_.erase(look.assessment);
        return;
    }
    if (const auto known = rounds_.find(look.assessment);
        known != rounds_.end() && known->second == look.round) {
        return;
    }
    rounds_[look.assessment] = look.round;
    const qint64 dueAt = clock_.elapsed() + look.delay.count();
    later_.emplace(dueAt, std::make_shared<Pending>(Pending{std::move(look)}));
    wake_.start(0ms);
}

bool CheckRunner::isCurrent(const Pending& pending) const {
    const auto found = rounds_.find(pending.look.assessment);
    return found != rounds_.end() && found->second == pending.look.round;
}

void CheckRunner::queue(const std::shared_ptr<Pending>& pending) {
    const std::vector<CheckSubject>& subjects = pending->look.subjects;
    pending->seen.resize(subjects.size());
    for (std::size_t subject = 0; subject < subjects.size(); ++subject) {
        for (const std::string& check : subjects[subject].checks) {
            (pending->look.urgent ? urgent_ : due_).push_back({pending, subject, check});
            ++pending->left;
        }
    }
    if (pending->left == 0) {
        finish(*pending);
    }
}

void CheckRunner::beginFirstOf(std::deque<Task>& tasks) {
    if (isCurrent(*tasks.front().pending)) {
        begin(tasks.front());
    }
    tasks.pop_front();
}

void CheckRunner::advance() {
    const qint64 now = clock_.elapsed();
    while (!later_.empty() && later_.begin()->first <= now) {
        queue(later_.extract(later_.begin()).mapped());
    }
    while (!urgent_.empty() && open_ < mostOpen) {
        beginFirstOf(urgent_);
    }
    const auto mayBegin = [this] { return !due_.empty() && open_ < mostOpen - keptForUrgent; };
    for (nextStart_ = std::max(nextStart_, now - 2 * msBetweenStarts); mayBegin() && nextStart_ <= now;
         nextStart_ += msBetweenStarts) {
        beginFirstOf(due_);
    }
    if (!untold_.looks.empty() && nextBatch_ <= now) {
        nextBatch_ = now + msBetweenBatches;
        tell_(std::exchange(untold_, {}));
    }
    constexpr qint64 never = std::numeric_limits<qint64>::max();
    if (const qint64 next =
            std::min({later_.empty() ? never : later_.begin()->first, mayBegin() ? nextStart_ : never,
                      untold_.looks.empty() ? never : nextBatch_});
        next != never) {
        wake_.start(Duration(next - now));
    }
}

void CheckRunner::begin(const Task& task) {
    const auto done = [this, task](Finding finding) {
        --open_;
        task.pending->seen[task.subject][task.check] = std::move(finding);
        if (--task.pending->left == 0) {
            finish(*task.pending);
        }
        wake_.start(0ms);
    };
    ++open_;
    if (const auto probe = probes_.find(task.check); probe != probes_.end()) {
        probe->second->run(task.pending->look.subjects[task.subject], done);
    } else {
        done({Finding::Kind::NoData, "It is no longer in headgate.toml."});
    }
}

void CheckRunner::finish(Pending& pending) {
    Observed::Look& result =
        untold_.looks.emplace_back(Observed::Look{pending.look.assessment, pending.look.round});
    std::ranges::transform(pending.seen, std::back_inserter(result.findings), sumUp);
}

} // namespace headgate
