#pragma once

#include "tests/checkers/record.h"
#include "tests/checkers/rejections.h"
#include "tests/checkers/release_safety.h"

#include <stdexcept>

namespace headgate {

/// Not a std::exception, because the engine recovers from those, and the fault would go unseen.
struct Violation {
    explicit Violation(std::string broken) : rule(std::move(broken)) {}

    std::string rule;
};

/// The core and the engine outlive an exception from their own code, and only say so. Throws a Violation if
/// this refusal or log line does.
void requireNoFaultOfOurs(std::string_view message);

/// Judges each commit from the rows alone. On purpose it uses none of the core's rules, so that a fault in
/// one of them cannot hide itself.
class SafetyChecker {
public:
    /// Adds the commit to the record. Throws a Violation.
    void commit(const Changes& changes, Time now);

    /// What has been committed so far becomes a backup that has just been restored.
    void restore(Id<Epoch> epoch, Time now);

    [[nodiscard]] bool startedSinceRestore(BuildId id) const { return startedSinceRestore_.contains(id); }

    [[nodiscard]] const Record& record() const { return record_; }

    [[nodiscard]] const RejectionChecker& rejections() const { return rejections_; }

    [[nodiscard]] std::size_t starts() const { return starts_; }

private:
    void checkStart(const Build& build, const std::vector<BuildId>& started, Time now) const;
    [[nodiscard]] bool holdInForce() const;
    [[nodiscard]] std::string teamOf(const Build& build) const;
    [[nodiscard]] bool covers(const Scope& scope, const Build& build) const;
    void checkWindows(const Build& build, Time now) const;
    template <class Predicate>
    [[nodiscard]] int onBuilders(Predicate matches) const;
    void checkCaps(const Build& build, const std::vector<BuildId>& started, Time now) const;
    void checkBulkStart(const Build& build, Time now) const;
    [[nodiscard]] std::optional<int> limit(LimitKind limitKind, const Scope& scope) const;
    template <class Predicate>
    [[nodiscard]] int inProgress(Predicate matches) const;

    Record record_;
    ReleaseChecker releases_;
    RejectionChecker rejections_;
    std::set<BuildId> inProgress_;
    std::size_t starts_ = 0;
    Time latest_;
    std::map<BuildId, int> restoredRequests_; ///< How many each unfinished build had in the backup.
    std::set<Id<Instance>> restoredUnclaimed_;
    std::set<BuildId> startedSinceRestore_;
};

} // namespace headgate
