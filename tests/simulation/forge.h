#pragma once

#include "models/core/pushes/looks.h"
#include "tests/checkers/random_operator.h"

namespace headgate {

/// A forge with one repository, whose people push, force, delete, rename, and open and close pull requests.
/// Its deliveries are lost, late and doubled.
class SimulatedForge {
public:
    static constexpr const char* repository = "org/web";

    struct Commit {
        std::string parent;
        bool skips = false;
    };

    explicit SimulatedForge(Dice& dice);

    /// Someone does something to the repository.
    void change(Time now);
    /// Returns the deliveries that arrive now.
    std::vector<Push> deliver();
    /// Returns what a look finds, as the follower would work it out; none if all is as recorded.
    [[nodiscard]] std::optional<Look> look(const RecordedRepository& recorded) const;

    /// Returns the head of a branch or of a pull request, or an empty text if there is none.
    [[nodiscard]] std::string headOf(const std::string& name) const;
    [[nodiscard]] std::string recentCommit() const;

    std::map<std::string, Commit> commits;
    std::map<std::string, std::string> branches;
    std::map<int, PullRequest> pulls;
    std::string defaultBranch = "main";
    bool wasRenamed = false;
    std::vector<Push> undelivered;

private:
    std::string addCommit(const std::string& parent);
    void move(const std::string& branch, const std::string& to, Time now);
    void announce(PullRequest& pull, Time now, bool reopened = false);
    void changePull(Time now);
    [[nodiscard]] NewCommits between(const std::string& from, const std::string& to) const;
    [[nodiscard]] Push delivery(const std::string& branch, const std::string& from, const std::string& to);

    Dice& dice_;
    int deliveries_ = 0;
    Time clock_; ///< The forge's clock never goes back, and tells whole seconds.
};

} // namespace headgate
