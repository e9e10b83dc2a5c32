#pragma once

#include "models/core/commands/check_commands.h"
#include "tests/checkers/random_operator.h"
#include "tests/checkers/record.h"

namespace headgate {

/// What the checks of a simulation see. Some commits build and do not work, and for one spell every site is
/// down.
class SiteHealth {
public:
    using Running = std::map<std::pair<SiteId, std::string>, std::string>;

    bool outage = false;

    static bool isBroken(const std::string& commit);

    /// Answers some of the looks that are due, by what the sites really run.
    Observed look(Dice& dice, const Record& record, const Running& running, Time now) const;

    /// Judges that no commit that works was called bad while it had peers, that none that is broken was
    /// called good, and that no site which rolls back by itself has stayed on a bad commit. Throws a
    /// Violation.
    static void checkVerdicts(const Record& record);
};

} // namespace headgate
