#include "models/core/pushes/lineage.h"

#include <algorithm>
#include <set>

namespace headgate {

namespace {

/// Deliveries overtake each other by seconds, so one that is older than this cannot have overtaken a new one.
constexpr Duration overtaking = 10min;

} // namespace

Lineage::Lineage(Deliveries past, const Delivery& arrival, const std::optional<std::string>& recorded)
    : past_(std::move(past)),
      arrival_(arrival),
      recorded_(recorded.value_or("")),
      head_(past_.empty() || (recorded && past_.back()->head) ? recorded : past_.back()->head) {}

bool Lineage::isReplay() const {
    return std::ranges::any_of(past_, [&](const Delivery* other) {
        return other->before == arrival_.before && other->after == arrival_.after;
    });
}

bool Lineage::continues() const {
    if (past_.empty()) {
        return !head_ || head_ == arrival_.before;
    }
    const Delivery& last = *past_.back();
    // A step that was taken before, from a commit that the branch has returned to, may be a replay.
    return (head_ == arrival_.before && (arrival_.after.empty() || !isReplay())) ||
           (!head_ && last.after == arrival_.before && arrival_.at - last.at > overtaking && !isReplay());
}

bool Lineage::pushIsLate() const {
    if (continues() || head_ == arrival_.before) {
        return false;
    }
    // A push back to an old commit, from one that was never delivered, may well be the newest.
    return head_ == arrival_.after || isReplay() ||
           (leftBehind(arrival_.after) && (arrival_.before.empty() || seen(arrival_.before)));
}

bool Lineage::deletionIsLate() const {
    if (arrival_.before.empty()) {
        // This deletion does not say which commit it deleted. Just after the branch was made again, it may be
        // about the earlier branch of that name.
        return past_.size() > 1 && past_.back()->before.empty() && !past_.back()->after.empty() &&
               arrival_.at - past_.back()->at <= overtaking;
    }
    return !continues() && (isReplay() || std::ranges::any_of(past_, [&](const Delivery* other) {
                                return other->before.empty() && other->verdict <= Verdict::Held &&
                                       arrival_.at - other->at <= overtaking &&
                                       other->after != arrival_.before && seen(arrival_.before) &&
                                       other->id > lastMention(arrival_.before);
                            }));
}

std::optional<std::string> Lineage::newest() const {
    if (past_.empty() || isReplay() || (leftBehind(arrival_.after) && !pushIsLate())) {
        return std::nullopt;
    }
    std::set<std::string> ends;
    const auto consider = [&](const Delivery& delivery) {
        if (!leftBehind(delivery.after) && (delivery.after.empty() || delivery.after != arrival_.before)) {
            ends.insert(delivery.after);
        }
    };
    consider(arrival_);
    for (const Delivery* other : past_) {
        if (other == past_.back() || arrival_.at - other->at <= overtaking) {
            consider(*other);
        }
    }
    // The last certain head stays a candidate until a delivery leads on from it.
    if (!recorded_.empty() && recorded_ != arrival_.before && !leftBehind(recorded_)) {
        ends.insert(recorded_);
    }
    return ends.size() == 1 ? std::optional(*ends.begin()) : std::nullopt;
}

bool Lineage::leftBehind(const std::string& commit) const {
    return !commit.empty() &&
           std::ranges::any_of(past_, [&](const Delivery* other) { return other->before == commit; });
}

Id<Delivery> Lineage::lastMention(const std::string& commit) const {
    Id<Delivery> last;
    for (const Delivery* other : past_) {
        last = other->after == commit || other->before == commit ? other->id : last;
    }
    return last;
}

} // namespace headgate
