#pragma once

#include "models/core/commands/declaration.h"
#include "models/core/records/check.h"

namespace headgate {

/// The checks in the leader's configuration. Their ids are not used.
struct AnnounceChecks {
    std::vector<Check> checks;
};

Result<Outcome> handle(const Context& context, const AnnounceChecks& command);

/// What the checks saw of one environment.
struct Finding {
    /// The worse comes later.
    enum class Kind { Passed, NoData, Failed };

    Kind kind = Kind::NoData;
    std::string words;
};

/// The results of the looks that assessments were waiting for.
struct Observed {
    struct Look {
        Id<Assessment> assessment;
        int round = 0;
        std::vector<Finding> findings; ///< There is one for each of its subjects, in their order.
    };

    std::vector<Look> looks;
};

Result<Outcome> handle(const Context& context, const Observed& command);

struct CheckNow {
    std::string site;
    std::optional<std::string> branch;

    static constexpr About about{.verb = "check",
                                 .route = "POST /v1/sites/{site}/check",
                                 .help = "Have the scheduler run a site's checks now",
                                 .rights = forTeamOperators,
                                 .status = 202,
                                 .verbAnswer = "Environment"};

    static void fields(auto& self, auto& form) {
        form(Field("site", "The site", Field::Granted).argument("SITE"), self.site);
        form(Field("branch", "By default its production branch", Field::Granted).option("BRANCH"),
             self.branch);
    }
};

Result<Outcome> handle(const Context& context, const CheckNow& command);
Result<> permit(const Context& context, const CheckNow& command);

using CheckCommands = std::variant<AnnounceChecks, Observed, CheckNow>;

} // namespace headgate
