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

    /// An empty commit is the branch's head. `messages` are those of all new commits, or empty.
    void push(const std::string& commit, const std::vector<std::string>& messages);
    void deletion();
    void pullRequest(const PullRequestEvent& event);

    [[nodiscard]] const std::vector<BuildId>& builds() const { return builds_; }

private:
    /// Returns the sites that take pushes at all, and against which `objection` says nothing.
    std::vector<const Site*> choose(const std::function<std::string(const Site&)>& objection);
    void request(const std::vector<const Site*>& sites, const std::string& commit, Action action);
    void stopRunning(const Site& site, const std::string& why);
    void conclude(Verdict verdict, std::string result);

    const Context& context_;
    std::vector<const Site*> sites_;
    std::size_t elsewhere_;
    Delivery& delivery_;
    std::vector<BuildId> builds_;
    std::vector<std::string> requested_;
    /// The sites that were passed over are grouped by the cause.
    std::map<std::string, std::vector<std::string>> passedOver_;
};

} // namespace headgate
