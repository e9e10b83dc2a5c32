#pragma once

#include "models/core/commands/context.h"

namespace headgate {

/// Collects what a pass chooses, and why it leaves the rest.
class PassLog {
public:
    void choose(BuildId build, std::string line);

    /// Counts `name` among those left for the reason `why`.
    void leave(const std::string& why, std::string_view name);

    [[nodiscard]] const std::vector<BuildId>& builds() const { return builds_; }

    [[nodiscard]] const std::vector<std::string>& chosen() const { return chosen_; }

    [[nodiscard]] std::vector<std::string> left() const;

    const PassRun& store(const Context& context, Pass pass,
                         const std::string& summary) const; // NOLINT(modernize-use-nodiscard)

private:
    struct Group {
        std::vector<std::string> firstNames;
        std::size_t count = 0;
    };

    std::vector<BuildId> builds_;
    std::vector<std::string> chosen_;
    std::map<std::string, Group> left_;
};

// A pass only records builds; their gate decides when they start. Each returns its summary.
std::string runRedeployPass(const Context& context, PassLog& log);
std::string runPrewarmPass(const Context& context, PassLog& log);

/// Says why a pass should skip work for this back end or site: a pause, a cap of 0 or ill health.
std::optional<std::string> obstacleOn(const State& state, const std::string& backend, Time now);
std::optional<std::string> obstacleOn(const State& state, const Site& site, Time now);

Cadence defaultCadence(Pass pass);

/// The stored schedule, or the default one.
Schedule scheduleOf(const State& state, Pass pass);

/// Describes a schedule, as in "every 60 min" or "daily at 05:00 UTC".
std::string describe(Pass pass, const Cadence& cadence);

/// Runs a pass, and records the run.
Outcome runPass(const Context& context, Pass pass);

/// Runs each pass whose time has come, once however many of its times were missed.
void runDuePasses(const Context& context);

} // namespace headgate
