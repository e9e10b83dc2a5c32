#pragma once

#include "models/core/base/enums.h"
#include "models/core/base/ids.h"
#include "models/core/base/time.h"
#include "models/core/records/repository.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace headgate {

enum class Verdict { Built, Held, Deleted, Late, Ignored, Refused };

constexpr auto enumNames(Verdict) {
    return spelled("built", "held", "deleted", "late", "ignored", "refused");
}

/// A genuine webhook, or a moved head that a look at a forge found, and what came of it. Webhooks that were
/// refused are only counted, several to a row.
struct Delivery {
    Id<Delivery> id;
    Time at;
    std::string forge;
    std::string key; ///< A redelivery has the same key. The key may be empty.
    std::string repository;
    std::optional<Id<Repository>> repositoryId;
    std::string branch;
    std::string before; ///< This commit is empty for a new branch.
    std::string after;  ///< This commit is empty for a deleted branch.
    Verdict verdict = Verdict::Ignored;
    std::string result;
    std::optional<BuildId> build;   ///< This is the first build that the delivery asked for.
    std::vector<std::string> sites; ///< The delivery reached these sites.
    /// The other sites of the repository, by the reason why they were passed over.
    std::map<std::string, std::vector<std::string>> passedOver;
    bool polled = false;
    std::optional<Time> changedAt; ///< Only a pull request has this time, which is by the forge's clock.

    /// This is the branch's newest commit, as far as the deliveries so far tell. It is empty if the branch is
    /// deleted, and unset if they cannot tell.
    std::optional<std::string> head;

    /// Returns null unless the site was passed over.
    [[nodiscard]] const std::string* whyNotOn(const std::string& site) const {
        const auto found = std::ranges::find_if(
            passedOver, [&](const auto& entry) { return std::ranges::count(entry.second, site) > 0; });
        return found == passedOver.end() ? nullptr : &found->first;
    }

    static bool live() { return false; }

    bool operator==(const Delivery&) const = default;
};

} // namespace headgate
