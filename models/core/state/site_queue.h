#pragma once

#include "models/core/base/containers.h"
#include "models/core/base/shared_set.h"
#include "models/core/records/build.h"
#include "models/core/records/site.h"

#include <array>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

namespace headgate {

/// An aged bulk build ranks as Interactive.
enum class Tier { Create, Front, Interactive, Bulk };

/// A waiting build's rank among those of its site; the least goes first.
struct QueuePosition {
    bool branchBusy = false;
    bool restored = false; ///< The build came out of a backup, and nobody has asked for it since.
    Time refusedAt;        ///< A build that may be a bad one lets the others of its site try first.
    Tier tier = Tier::Interactive;
    std::int64_t order = 0;
    BuildId id;

    /// Whether this pending build takes the slot of a queued one. Having waited longer is not enough.
    [[nodiscard]] bool displaces(const QueuePosition& queued) const;

    auto operator<=>(const QueuePosition&) const = default;
};

/// An index of one site's unfinished builds, so that no decision has to look through a backlog.
class SiteQueue {
public:
    SiteQueue(Overlap overlap, std::int64_t epoch) : overlap_(overlap), epoch_(epoch) {}

    /// Updates the index for a change of one build. `before` is null for a new build, and `after`
    /// for one that is gone.
    void replace(const Build* before, const Build* after);

    template <class BuildOf>
    void setOverlap(Overlap overlap, BuildOf buildOf) {
        if (std::exchange(overlap_, overlap) == overlap) {
            return;
        }
        for (const BuildId id : inProgress_) {
            if (const auto branch = branches_.find(buildOf(id).branch); branch != branches_.end()) {
                markBusy(branches_.own(branch));
            }
        }
    }

    [[nodiscard]] const SharedSet<BuildId>& inProgress() const { return inProgress_; }

    /// Counts the builds in progress that hold a builder.
    [[nodiscard]] int buildersInUse() const { return static_cast<int>(inProgress_.size()) - republishing_; }

    /// Counts the builds in progress that hold a slot of the site. Those that its backlog
    /// drain started hold none.
    [[nodiscard]] int slotsInProgress() const { return buildersInUse() - overCap_; }

    [[nodiscard]] const SharedSet<BuildId>& waiting() const { return waiting_; }

    [[nodiscard]] const SharedSet<QueuePosition>& queued() const { return lines_.at(queuedLine); }

    /// Only interactive builds are in this line, because bulk builds wait in the line of their gate.
    [[nodiscard]] const SharedSet<QueuePosition>& pending() const { return lines_.at(pendingLine); }

    [[nodiscard]] const SharedSet<QueuePosition>& bulk(Gate gate) const {
        return lines_.at(static_cast<std::size_t>(gate));
    }

    /// Parked builds wait for a pin to end. They are in no other line, so they hold no slot.
    [[nodiscard]] const SharedSet<QueuePosition>& parked() const { return lines_.at(parkedLine); }

    /// Frozen builds wait for a window for production branches to close. They too are in no other line.
    [[nodiscard]] const SharedSet<QueuePosition>& frozen() const { return lines_.at(frozenLine); }

    /// These builds only publish a kept deploy again, for which they need no slot.
    [[nodiscard]] const SharedSet<QueuePosition>& republishing() const { return lines_.at(keptLine); }

    /// Returns all of the site's lines of waiting builds.
    [[nodiscard]] const auto& lines() const { return lines_; }

    /// The site's unfinished `create` or `remove` build.
    [[nodiscard]] std::optional<BuildId> exclusive(Action action) const;
    /// Returns the waiting build that a request would join. `parked` asks for the parked build instead.
    [[nodiscard]] std::optional<BuildId> waitingOn(const std::string& branch, Action action,
                                                   bool parked = false) const;

    [[nodiscard]] std::optional<BuildId> parkedOn(const std::string& branch) const {
        return waitingOn(branch, Action::Deploy, true);
    }

    [[nodiscard]] std::span<const BuildId> deployingOn(const std::string& branch) const;

    /// Visits a branch's deploys and teardowns, first those in progress.
    template <class Visit>
    void forEachOn(const std::string& branch, Visit visit) const {
        if (const auto found = branches_.find(branch); found != branches_.end()) {
            std::ranges::for_each(found->inProgress, visit);
            std::ranges::for_each(found->waiting, visit, [](const Entry& entry) { return entry.place.id; });
        }
    }

    /// Visits the names of the branches that have an unfinished build, in order.
    template <class Visit>
    void forEachBranch(Visit visit) const {
        std::ranges::for_each(branches_, visit, &Branch::name);
    }

    /// The build that must end before this waiting one may start, whatever the caps.
    [[nodiscard]] std::optional<BuildId> blockerOf(const Build& build) const;

    [[nodiscard]] bool empty() const { return inProgress_.empty() && waiting_.empty(); }

private:
    static constexpr std::size_t queuedLine = gateCount;
    static constexpr std::size_t pendingLine = gateCount + 1;
    static constexpr std::size_t parkedLine = gateCount + 2;
    static constexpr std::size_t frozenLine = gateCount + 3;
    static constexpr std::size_t keptLine = gateCount + 4;

    struct Entry {
        std::size_t line = 0;
        QueuePosition place;
        bool runsAlone = false; ///< The build runs alone on its branch, even where builds publish in order.
        Action action = Action::Deploy;
    };

    /// The deploys and teardowns of one branch. Two wait only under a pin, or in the middle of a change.
    struct Branch {
        std::string name;
        boost::container::small_vector<Entry, 1> waiting;
        boost::container::small_vector<BuildId, 1> inProgress;
        int unordered = 0; ///< This counts the builds in progress that publish without asking for a turn.
        bool tearingDown = false;

        // The names are compared as views, which avoids a call into the library.
        auto operator<=>(const std::string& other) const {
            return std::string_view(name) <=> std::string_view(other);
        }

        auto operator<=>(const Branch& other) const { return *this <=> other.name; }
    };

    [[nodiscard]] Entry entryOf(const Build& build) const;
    void markBusy(Branch& branch);

    [[nodiscard]] bool isBusyFor(const Branch& branch, const Entry& entry) const;

    void joinLine(const Entry& entry) { lines_.at(entry.line).insert(entry.place); }

    void leaveLine(const Entry& entry) { lines_.at(entry.line).erase(entry.place); }

    Overlap overlap_;
    std::int64_t epoch_;
    int overCap_ = 0;
    int republishing_ = 0;
    SharedSet<BuildId> inProgress_;
    SharedSet<BuildId> waiting_;
    std::array<SharedSet<QueuePosition>, keptLine + 1> lines_;
    SharedSet<Branch> branches_;
    std::set<std::pair<Action, BuildId>> exclusive_;
};

} // namespace headgate
