#pragma once

#include "app/checks/kinds.h"

#include <QElapsedTimer>
#include <QTimer>

#include <deque>

namespace headgate {

/// Runs the looks that assessments wait for, each when it is due, and only so many checks at once.
class CheckRunner {
public:
    /// What one assessment waits for.
    struct Look {
        Id<Assessment> assessment;
        int round = 0;
        bool wanted = true; ///< If not, it only calls off the look of an earlier round.
        /// It is the look at a hand-off, which must come before the build changes the site.
        bool urgent = false;
        Duration delay{};
        std::vector<CheckSubject> subjects;
    };

    CheckRunner(const Config& config, const SecretReader& secrets, std::function<void(Observed)> tell);

    void schedule(Look look);

private:
    struct Pending {
        Look look;
        std::vector<std::map<std::string, Finding>> seen; ///< For each subject, by the check's name.
        std::size_t left = 0;
    };

    struct Task {
        std::shared_ptr<Pending> pending;
        std::size_t subject = 0;
        std::string check;
    };

    void advance();
    void queue(const std::shared_ptr<Pending>& pending);
    void begin(const Task& task);
    void beginFirstOf(std::deque<Task>& tasks);
    void finish(Pending& pending);
    [[nodiscard]] bool isCurrent(const Pending& pending) const;

    std::function<void(Observed)> tell_;
    std::map<Id<Assessment>, int> rounds_;
    std::multimap<qint64, std::shared_ptr<Pending>> later_;
    std::deque<Task> urgent_;
    std::deque<Task> due_;
    int open_ = 0;
    Observed untold_;
    QElapsedTimer clock_;
    qint64 nextStart_ = 0; ///< These two are times of `clock_`.
    qint64 nextBatch_ = 0;
    QTimer wake_;
    std::map<std::string, std::unique_ptr<Probe>> probes_;
};

} // namespace headgate
