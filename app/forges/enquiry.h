#pragma once

#include "app/forges/forge_client.h"

#include <deque>
#include <set>

namespace headgate {

/// Returns what a listing of commits shows of the step to `to` from any of the commits in `from`. It has the
/// messages only if the listing has every commit of that step.
NewCommits stepIn(const std::vector<ListedCommit>& listed, const std::set<std::string>& from,
                  const std::string& to);

/// Completes a look, one request after another: it looks up what the listing lacked, and reads the new
/// commits.
class Enquiry : public std::enable_shared_from_this<Enquiry> {
public:
    /// After a fault, the look has all that was learnt before it.
    using Done = std::function<void(Look, const ForgeFault*)>;

    static void begin(ForgeClient& client, std::string path, const RecordedRepository& recorded,
                      Differences differences, Done done);

    Enquiry(ForgeClient& client, std::string path, Look look, Done done)
        : client_(client), path_(std::move(path)), look_(std::move(look)), done_(std::move(done)) {}

private:
    void next();
    void lookUp(const Look::Move& missing);
    void lookUp(Look::PullChange missing);
    void readStep(const std::set<std::string>& from, const std::string& to, NewCommits& commits);

    ForgeClient& client_;
    std::string path_;
    Look look_;
    Done done_;
    std::deque<std::function<void(Enquiry&)>> steps_;
    /// A pull request and its branch have the same head, which is read once.
    std::map<std::string, std::vector<ListedCommit>> listed_;
};

} // namespace headgate
