#pragma once

#include "models/core/base/enums.h"
#include "models/core/base/time.h"

#include <optional>
#include <string>

namespace headgate {

/// A headless scheduler outranks a console, which may be closed at any moment.
enum class Rank { Console, Serve };

constexpr auto enumNames(Rank) {
    return spelled("console", "serve");
}

constexpr Duration leaseLength = 6s;
constexpr Duration leaseRenewal = 2s;

/// A process that is willing to lead.
struct Candidate {
    std::string process; ///< Unique to one run of one program.
    std::string host;
    std::string node; ///< Identifies its data folder, which holds the logs of the commands that it runs.
    Rank rank = Rank::Serve;

    bool operator==(const Candidate&) const = default;
};

/// The right to start builds and run passes.
struct Lease {
    std::int64_t term = 0;
    Candidate holder;
    Time expiresAt;

    /// An expiry far ahead means that the clock was set back, and must not keep a dead leader in place.
    [[nodiscard]] bool alive(Time now) const { return now < expiresAt && expiresAt - now <= 2 * leaseLength; }

    /// The lease as it would be in `candidate`'s hands, if the candidate may keep or take it.
    [[nodiscard]] std::optional<Lease> claimedBy(const Candidate& candidate, Time now) const {
        if (alive(now) && holder.process == candidate.process) {
            return expiresAt - now > leaseLength - leaseRenewal ? *this
                                                                : Lease{term, holder, now + leaseLength};
        }
        if (!alive(now) || candidate.rank > holder.rank) {
            return Lease{term + 1, candidate, now + leaseLength};
        }
        return std::nullopt;
    }

    bool operator==(const Lease&) const = default;
};

} // namespace headgate
