#pragma once

#include "models/core/commands/declaration.h"

namespace headgate {

struct Approve {
    std::string site;
    std::string branch;
    std::string commit;
    std::string reason;

    static constexpr About about{
        .verb = "approve",
        .route = "POST /v1/approvals",
        .help = "Approve one requested commit for production, or build one of a fork's pull request",
        .rights = forTeamOperators};

    static void fields(auto& self, auto& form) {
        form(Field("site", "The site", Field::Granted).argument("SITE"), self.site);
        form(Field("branch", "Its production branch, or pr-N", Field::Granted).argument("BRANCH"),
             self.branch);
        form(Field("commit", "The hash that you have reviewed", Field::Granted | Field::Required),
             self.commit);
        form(reasonField.with(Field::Required), self.reason);
    }
};

Result<Outcome> handle(const Context& context, const Approve& command);
Result<> permit(const Context& context, const Approve& command);

using ApprovalCommands = std::variant<Approve>;

} // namespace headgate
