#include "app/operations/operation.h"
#include "models/core/base/commits.h"

namespace headgate::ops {

namespace {

struct ListApprovals {
    static constexpr About about{.verb = "approvals",
                                 .route = "GET /v1/approvals",
                                 .help = "List the commits that await approval",
                                 .rights = forTeamViewers,
                                 .answer = "Approval[]"};

    static void fields(auto& /*self*/, auto& /*form*/) {}

    static void serve(Call& call) {
        call.inspect(Excerpt::ofApprovals(), [](Call& self, const State& state, Time now) {
            Listing listing{{"SITE", "BRANCH", "COMMIT", "SUBJECT", "AUTHOR", ">REQUESTED", "LIVE", "NOTE"},
                            "Nothing awaits approval."};
            for (const SiteId id : sitesWithApprovals(state)) {
                for (const ApprovalView& view : isWithin(self.confinement(), state.at(id))
                                                    ? approvalsOf(state, state.at(id))
                                                    : std::vector<ApprovalView>()) {
                    self.add(listing, toJson(view), [&] {
                        return Cells{view.site,
                                     view.branch,
                                     shortCommit(view.commit),
                                     view.facts.subject,
                                     view.facts.author,
                                     relative(view.requestedAt, now),
                                     shortCommit(view.liveCommit, "-"),
                                     view.ofFork ? "From a fork" : view.alsoNeeds};
                    });
                }
            }
            self.answer({.list = std::move(listing)});
        });
    }
};

} // namespace

std::vector<Operation> approvalQueries() {
    return {declare<ListApprovals>()};
}

} // namespace headgate::ops
