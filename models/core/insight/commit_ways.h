#pragma once

#include "models/core/state/state.h"

namespace headgate {

/// What is stored about one commit, oldest first.
struct CommitHistory {
    static constexpr int mostRequests = 20'000;

    std::vector<Delivery> deliveries;
    std::vector<Request> requests;
    Table<Build> builds; ///< These builds serve the requests.
    std::vector<Delivery>
        refusals; ///< These count the webhooks of the last day that were refused, whatever they were about.
};

/// How far a commit has got on one branch of one site. The stages that need a look come first. A `Bad` one is
/// live, and fails its checks.
enum class WayStage { Failed, Bad, Rejected, Waiting, Building, Cancelled, Ignored, Replaced, WasLive, Live };

constexpr auto enumNames(WayStage) {
    return spelled("failed", "bad", "rejected", "waiting", "building", "cancelled", "ignored", "replaced",
                   "was_live", "live");
}

struct CommitWay {
    struct Step {
        Time at;
        std::string text;
    };

    std::string site; ///< This is empty for a push that no site looked at.
    std::string branch;
    WayStage stage = WayStage::Ignored;
    std::string text; ///< This says where it stands, and why.
    std::optional<BuildId> build;
    CheckVerdict verdict = CheckVerdict::Unchecked;
    std::vector<Step> steps;
};

struct CommitWays {
    std::string commit;
    CommitFacts facts;
    std::vector<CommitWay> ways; ///< Those that need a look come first.
    std::vector<std::string> remarks;
};

/// Reads a hash as people paste it: in any case, or as the address of its page.
Result<std::string> parseHash(std::string_view pasted);

/// Follows a commit from its push to its verdict, on each site. It looks at every environment.
CommitWays waysOf(const State& state, Time now, const std::string& commit, const CommitHistory& history,
                  const Scope& confinement = {});

} // namespace headgate
