#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// Carries one delivery to the sites of its repository, each by its own rules, and writes into the delivery
/// which it reached, and why not the others.
class Reach {
public:
    /// A delivery that reaches more sites than this is bulk work.
    static constexpr std::size_t mostInteractive = 20;

    /// `sitesInAll` also counts those that spell the repository in another way.
    Reach(const Context& context, std::vector<const Site*> sites, std::size_t sitesInAll, Delivery& delivery);

    /// An empty commit is the branch's head.
    void push(const std::string& commit, const NewCommits& commits);
    void deletion();
    /// The pull request must have been stored already. It has `moved` if it is newly open, or has a new head.
    void openPullRequest(const PullRequest& pull, const NewCommits& commits, bool moved);
    /// Unless it `tearsDown`, the previews are only listed as left over.
    void closePullRequest(bool tearsDown);

    [[nodiscard]] const std::vector<BuildId>& builds() const { return builds_; }

private:
    /// Returns the sites that take pushes at all, and against which `objection` says nothing.
    std::vector<const Site*> choose(const std::function<std::string(const Site&)>& objection);
    /// Leaves out the sites that skip the commit or have rejected it, and requests it on the others.
    void deploy(std::vector<const Site*> sites, const std::string& commit, const NewCommits& commits);
    [[nodiscard]] Source sourceFor(std::size_t sites) const;
    void noteBuild(const Site& site, const Result<BuildId>& build);
    /// `what` is "Builds" or "Previews".
    void concludeDeploys(std::string_view what, std::string_view how = {});
    void conclude(Verdict verdict, std::string result);

    const Context& context_;
    std::vector<const Site*> sites_;
    std::size_t elsewhere_;
    Delivery& delivery_;
    std::vector<BuildId> builds_;
    std::vector<std::string> requested_;
};

/// Says why a site builds no push at all. The text is empty if it builds some.
std::string whyDeaf(const State& state, const Site& site);

} // namespace headgate
