#pragma once

#include "tests/checkers/record.h"

#include <set>

namespace headgate {

/// Works out from requests and builds what each environment was rolled back from, and judges that none of it
/// starts again unasked. It reads nothing of what the core has recorded about that.
class RejectionChecker {
public:
    /// After the commit has been added to the record. Throws a Violation.
    void check(const Record& record, const Changes& changes, const std::vector<BuildId>& started);

    /// Whether a rollback or a revert has ever left this commit, or undone its deploy.
    [[nodiscard]] bool wasLeft(SiteId site, const std::string& branch, const std::string& commit) const;

private:
    struct Past {
        std::string live;
        std::map<BuildId, bool> parked;   ///< Whether a later push has made each outdated.
        std::set<std::string> begunSince; ///< Their deploys began after the last success.
        std::set<std::string> rejected;   ///< These are certainly rejected.
        std::set<std::string> left;       ///< These may be.
    };

    void noteRequest(const Record& record, const Request& request, bool liveIsCertain);

    std::map<std::pair<SiteId, std::string>, Past> pasts_;
    TargetId lastTarget_;
};

} // namespace headgate
