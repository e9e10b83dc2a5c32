#pragma once

#include "models/core/base/enums.h"
#include "models/core/base/ids.h"
#include "models/core/base/time.h"
#include "models/core/records/repository.h"

#include <optional>
#include <string>
#include <vector>

namespace headgate {

enum class Verdict { Built, Deleted, Late, Ignored };

constexpr auto enumNames(Verdict) {
    return spelled("built", "deleted", "late", "ignored");
}

/// A genuine webhook, or a moved head that a look at a forge found, and what came of it.
struct Delivery {
    Id<Delivery> id;
    Time at;
    std::string forge;
    std::string key; ///< The same on a redelivery; may be empty.
    std::string repository;
    std::optional<Id<Repository>> repositoryId;
    std::string branch;
    std::string before; ///< Empty for a new branch.
    std::string after;  ///< Empty for a deleted one.
    Verdict verdict = Verdict::Ignored;
    std::string result;
    std::optional<BuildId> build;   ///< The first.
    std::vector<std::string> sites; ///< Those that it reached.
    bool polled = false;
    std::optional<Time> changedAt; ///< Of a pull request only, by the forge's clock.

    /// The branch's newest commit as far as the deliveries up to this one tell: empty if it is deleted, none
    /// if they cannot tell.
    std::optional<std::string> head;

    static bool live() { return false; }

    bool operator==(const Delivery&) const = default;
};

} // namespace headgate
