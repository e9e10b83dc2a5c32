#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/commands/handlers.h"
#include "models/core/scheduling/intake.h"

#include <fnmatch.h>

namespace headgate {
namespace {

/// Deliveries overtake each other by seconds. One that is older than this is simply the past.
constexpr Duration overtaking = 10min;

using Deliveries = std::vector<const Delivery*>;

/// The deliveries that count, stored or in this same cycle, oldest first.
template <class Predicate>
Deliveries earlier(const Context& context, Predicate matches) {
    Deliveries found;
    for (const Table<Delivery>* table : {&context.history.deliveries, &context.state().all<Delivery>()}) {
        for (const auto& [id, delivery] : *table) {
            if (delivery.verdict != Verdict::Ignored && matches(delivery)) {
                found.push_back(&delivery);
            }
        }
    }
    return found;
}

/// Each delivery says "after came from before". The newest commit is the one that nothing came from.
class Lineage {
public:
    Lineage(Deliveries past, const Delivery& arrival) : past_(std::move(past)), arrival_(arrival) {}

    /// Whether the arrival plainly continues from what was last known.
    [[nodiscard]] bool continues() const {
        if (past_.empty()) {
            return true;
        }
        const Delivery& last = *past_.back();
        const bool sibling =
            last.verdict == Verdict::Built && last.before == arrival_.before && !seen(arrival_.after);
        return last.head == arrival_.before || sibling ||
               (!last.head && last.after == arrival_.before && arrival_.at - last.at > overtaking);
    }

    [[nodiscard]] bool pushIsLate() const {
        return !continues() && (leftBehind(arrival_.after) || head() == arrival_.after);
    }

    /// A deletion that arrives after its branch was made again.
    [[nodiscard]] bool deletionIsLate() const {
        return !arrival_.before.empty() && !continues() &&
               std::ranges::any_of(past_, [&](const Delivery* other) {
                   return other->before.empty() && other->verdict == Verdict::Built &&
                          arrival_.at - other->at <= overtaking &&
                          (other->after != arrival_.before && seen(arrival_.before) &&
                           other->id > lastMention(arrival_.before));
               });
    }

    [[nodiscard]] std::optional<std::string> head() const {
        return past_.empty() ? std::nullopt : past_.back()->head;
    }

    /// The newest commit, the arrival included; none while a missing delivery leaves two candidates.
    [[nodiscard]] std::optional<std::string> newest() const {
        std::set<std::string> ends;
        const auto consider = [&](const Delivery& delivery) {
            if (!leftBehind(delivery.after) &&
                (delivery.after.empty() || delivery.after != arrival_.before)) {
                ends.insert(delivery.after);
            }
        };
        consider(arrival_);
        for (const Delivery* other : past_) {
            if (other == past_.back() || arrival_.at - other->at <= overtaking) {
                consider(*other);
            }
        }
        return ends.size() == 1 ? std::optional(*ends.begin()) : std::nullopt;
    }

private:
    [[nodiscard]] bool leftBehind(const std::string& commit) const {
        return !commit.empty() &&
               std::ranges::any_of(past_, [&](const Delivery* other) { return other->before == commit; });
    }

    [[nodiscard]] Id<Delivery> lastMention(const std::string& commit) const {
        Id<Delivery> last;
        for (const Delivery* other : past_) {
            last = other->after == commit || other->before == commit ? other->id : last;
        }
        return last;
    }

    [[nodiscard]] bool seen(const std::string& commit) const { return lastMention(commit) != Id<Delivery>{}; }

    Deliveries past_;
    const Delivery& arrival_;
};

void conclude(Delivery& delivery, Verdict verdict, std::string result) {
    delivery.verdict = verdict;
    delivery.result = std::move(result);
}

void receiveDeletion(const Context& context, const Lineage& lineage, Delivery& delivery) {
    if (lineage.deletionIsLate()) {
        delivery.head = lineage.head();
        conclude(delivery, Verdict::Late, "Late: the branch has been made again since.");
        return;
    }
    delivery.head = "";
    delivery.build = context.state().queue(*delivery.site).waitingOn(delivery.branch, Action::Deploy);
    if (delivery.build) {
        finish(context.draft, *delivery.build, BuildState::Cancelled, "Its branch was deleted.");
    }
    conclude(delivery, Verdict::Deleted,
             delivery.build ? fmt::format("Branch deleted: cancelled {}.", label(*delivery.build))
                            : "Branch deleted; no build was waiting.");
}

void receivePush(const Context& context, const Lineage& lineage, Delivery& delivery) {
    if (lineage.pushIsLate()) {
        delivery.head = lineage.head() ? lineage.head() : lineage.newest();
        const auto waiting = context.state().queue(*delivery.site).waitingOn(delivery.branch, Action::Deploy);
        // This delivery may be the missing link that tells which commit is newest.
        if (waiting && !lineage.head() && delivery.head && context.state().at(*waiting).commit.empty()) {
            context.draft.edit(*waiting, [&](Build& build) { build.commit = *delivery.head; });
        }
        conclude(delivery, Verdict::Late, "Late: this commit, or a newer one, was delivered already.");
        return;
    }
    // When the order cannot be told, the branch's head is built, which is never an old commit.
    delivery.head = lineage.continues() ? delivery.after : lineage.newest();
    const auto build = intake(context, {.site = *delivery.site,
                                        .branch = delivery.branch,
                                        .commit = delivery.head.value_or(""),
                                        .source = Source::Push});
    if (!build) {
        conclude(delivery, Verdict::Ignored, build.error().message);
        return;
    }
    delivery.build = *build;
    conclude(delivery, Verdict::Built,
             fmt::format("{} {}{}.", context.state().at(*build).requests > 1 ? "Joined" : "Requested",
                         label(*build),
                         delivery.head ? "" : " at the branch's head, because a delivery is missing"));
}

std::optional<std::string> whyIgnored(const Push& push, const Site* site) {
    if (!push.ignoreBecause.empty()) {
        return push.ignoreBecause;
    }
    if (!site || site->removed) {
        return fmt::format("There is no site named {}. Add it to build its pushes.", quote(push.repository));
    }
    for (const Result<>& check :
         {checkBranch(push.branch), checkCommit(push.before), checkCommit(push.after)}) {
        if (!check) {
            return check.error().message;
        }
    }
    const auto fits = [&](const std::string& pattern) {
        return ::fnmatch(pattern.c_str(), push.branch.c_str(), 0) == 0;
    };
    if (!push.after.empty() && !site->branches.empty() && std::ranges::none_of(site->branches, fits)) {
        return fmt::format("{} builds only {}.", site->name, listed(site->branches));
    }
    return std::nullopt;
}

} // namespace

Result<Outcome> handle(const Context& context, const Push& push) {
    const Site* site = context.state().siteNamed(push.repository);
    Delivery delivery{.at = context.now(),
                      .forge = push.forge,
                      .key = push.key,
                      .repository = plainLine(push.repository, 255),
                      .branch = plainLine(push.branch, 255),
                      .before = plainLine(push.before, 64),
                      .after = plainLine(push.after, 64)};
    if (const auto why = whyIgnored(push, site)) {
        conclude(delivery, Verdict::Ignored, *why);
    } else {
        delivery.site = site->id;
        Deliveries past = earlier(context, [&](const Delivery& other) {
            return other.site == site->id && other.branch == push.branch;
        });
        const auto repeated = std::ranges::find(past, push.key, &Delivery::key);
        if (!push.key.empty() && repeated != past.end()) {
            return Outcome{.summary = "Delivered already. " + (*repeated)->result, .delivery = **repeated};
        }
        const Lineage lineage(std::move(past), delivery);
        (push.after.empty() ? receiveDeletion : receivePush)(context, lineage, delivery);
    }
    const Delivery& stored = context.draft.put(std::move(delivery));
    return Outcome{.summary = stored.result,
                   .builds = stored.build ? std::vector{*stored.build} : std::vector<BuildId>(),
                   .delivery = stored};
}

} // namespace headgate
