#pragma once

#include "models/core/checks/subjects.h"
#include "models/core/environments/assessments.h"
#include "tests/support/fleet_world.h"

namespace headgate {

/// A fleet whose sites have addresses and one check. A commit that begins with "bad" builds and does not
/// work.
class CheckedWorld : public FleetWorld {
public:
    explicit CheckedWorld(int instances, bool autoRollback = false) : FleetWorld(instances) {
        const AppPolicy before = state.appNamed("shop")->policy;
        AppPolicy policy = before;
        policy.url = "https://{site}.example.org";
        policy.autoRollback = autoRollback;
        run(SaveApp{"shop", policy, before});
        run(AnnounceChecks{{{.name = "up", .kind = "http", .every = 1s, .passes = 2, .within = 5s}}});
    }

    /// If set, it says what the check sees.
    std::function<std::optional<Finding::Kind>(const CheckSubject&)> mood;

    /// Answers every look that is due.
    void look() {
        for (Observed observed;; observed = {}) {
            for (const auto& [id, assessment] : state.all<Assessment>()) {
                if (assessment.looks() && assessment.dueAt <= now) {
                    Observed::Look& result =
                        observed.looks.emplace_back(Observed::Look{id, assessment.round});
                    for (const CheckSubject& subject : subjectsOf(state, assessment)) {
                        const auto usual =
                            subject.commit.starts_with("bad") ? Finding::Kind::Failed : Finding::Kind::Passed;
                        result.findings.push_back(
                            {mood ? mood(subject).value_or(usual) : usual, "up: so it is."});
                    }
                }
            }
            if (observed.looks.empty()) {
                return;
            }
            run(observed);
        }
    }

    /// Lets time pass. A build takes a second.
    void pass(Duration span, const std::function<bool(const Build&)>& breaks = {}) {
        for (const Time until = now + span; now < until;) {
            look();
            for (const BuildId id : std::set(state.inProgress())) {
                const bool fails = breaks && breaks((*this)[id]);
                report(id, fails ? Report::Kind::Failed : Report::Kind::Succeeded,
                       fails ? "no such partial" : "");
            }
            look();
            advance(1s);
        }
    }

    RolloutId release(const std::string& commit, const std::string& waves = "1,10%,100%") {
        return *run(StartRollout{.app = "shop",
                                 .commit = commit,
                                 .waves = waves,
                                 .bake = 5s,
                                 .rate = 1'000'000,
                                 .reason = "release"})
                    .rollout;
    }

    [[nodiscard]] const Environment& environment(const std::string& site) const {
        return *environmentOf(state, state.siteNamed(site)->id, "main");
    }

    /// Returns the live commit and its verdict.
    [[nodiscard]] std::string standing(const std::string& site) const {
        return fmt::format("{} {}", live(site), nameOf(environment(site).verdict()));
    }

    [[nodiscard]] int rejections() const {
        return static_cast<int>(std::ranges::count_if(
            state.all<Environment>(), [](const auto& entry) { return !entry.second.rejected.empty(); }));
    }
};

} // namespace headgate
