#pragma once

#include "models/core/records/delivery.h"

namespace headgate {

using Deliveries = std::vector<const Delivery*>;

/// Tells the order of a branch's deliveries. Each says "after came from before", so the newest commit is the
/// one that nothing came from.
class Lineage {
public:
    /// `past` is oldest first. `recorded` is the branch's stored head, if there is one.
    Lineage(Deliveries past, const Delivery& arrival, const std::optional<std::string>& recorded);

    /// Whether the arrival plainly continues from what was last known.
    [[nodiscard]] bool continues() const;
    [[nodiscard]] bool pushIsLate() const;
    /// Whether the arrival is a deletion that came after its branch was made again.
    [[nodiscard]] bool deletionIsLate() const;

    [[nodiscard]] const std::optional<std::string>& head() const { return head_; }

    /// Returns the newest commit, the arrival included. There is none while a missing delivery
    /// leaves two candidates.
    [[nodiscard]] std::optional<std::string> newest() const;

private:
    [[nodiscard]] bool isReplay() const;
    [[nodiscard]] bool leftBehind(const std::string& commit) const;
    [[nodiscard]] Id<Delivery> lastMention(const std::string& commit) const;

    [[nodiscard]] bool seen(const std::string& commit) const { return lastMention(commit) != Id<Delivery>{}; }

    Deliveries past_;
    const Delivery& arrival_;
    std::string recorded_;
    std::optional<std::string> head_; ///< The head is unset while it is in doubt.
};

} // namespace headgate
