#pragma once

#include "tests/support/proxy.h"

namespace headgate {

using Measured = std::map<std::string, double>;

class Stopwatch {
public:
    [[nodiscard]] double ms() const {
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began_).count();
    }

private:
    std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

/// By nearest rank.
double quantile(std::vector<double> values, double share);
double peakMegabytes(qint64 process);
/// Over `span`, during which the event loop runs.
double percentOfACore(qint64 process, Duration span);

/// A scratch database with the sites s0 to s999 and any number of finished builds, to which each run returns.
class Rig {
public:
    struct Options {
        std::string server; ///< The URL of a PostgreSQL in which to make the database; embedded if empty.
        int delayMs = 0;    ///< Of a round trip to the database.
        int history = 0;
        int backlog = 100'000;
        int sites = 100'000;
        int runs = 3;
        bool teams = false;
    };

    explicit Rig(Options given);
    ~Rig();

    const Options options;
    Sandbox box;
    Database database = box.database;
    Variables environment; ///< For a child process.

    /// Stores `count` commands, a batch at a time, and leaves the planner fresh statistics.
    void seed(int count, const std::function<Command(int)>& commandOf) const;
    /// 10,000 sites with ten waiting builds each.
    void seedCrowd() const;
    /// The sites f0 and so on, in teams of 100, each with three deployments. A tenth of them are on each of
    /// ten commits, and the last deploy of one in a hundred has failed.
    void seedFleet() const;

    /// 10,000 failures of four causes within the last hours, among 40,000 successes.
    void seedFailures() const;

    static std::string commitOf(int number) { return fmt::format("{:07}{:033}", number, 0); }

    /// The site "noisy", with so many builds.
    void seedNoisySite(int builds) const;
    /// Runs `headgate` to its end, and returns its peak memory in MB.
    double runCommand(const Strings& arguments) const; // NOLINT(modernize-use-nodiscard)
    /// The first field of the last row, read without the delay.
    [[nodiscard]] std::string valueOf(const std::string& query) const;
    /// A new token that may request builds.
    [[nodiscard]] std::string token() const;

    /// Prints a line of JSON with the median of each figure.
    void measure(const std::string& name, const std::function<Measured(Rig&)>& workload);

private:
    void sql(const std::string& statement) const;

    std::string scratch_;
    Database direct_ = box.database; ///< Without the delay, for setting up.
    std::optional<Proxy> distance_;
};

// queue_workloads.cpp
Measured throughput(Rig& rig, bool adjacent, bool withEvents = false);
Measured quietSite(Rig& rig, bool withEvents = false);
Measured handOff(Rig& rig);
Measured largeRollout(Rig& rig);
Measured smallRollout(Rig& rig);
Measured oneCommand(Rig& rig);
Measured narrowVerbs(Rig& rig);
Measured largeChange(Rig& rig, bool import);
// server_workloads.cpp
Measured footprint(Rig& rig);
Measured apiRate(Rig& rig);
Measured remoteVerbs(Rig& rig);
Measured applySettings(Rig& rig);
Measured widePush(Rig& rig);
Measured following(Rig& rig);
// environment_workloads.cpp
Measured environments(Rig& rig);
Measured allowance(Rig& rig);

// surface_workloads.cpp
Measured causes(Rig& rig);
Measured tellingLine(Rig& rig);
Measured everyOperation(Rig& rig);
// check_workloads.cpp
Measured checks(Rig& rig);
// hosting_workloads.cpp
Measured pushToLive(Rig& rig);
Measured wideRevert(Rig& rig);
// log_workloads.cpp
Measured shortCommands(Rig& rig);
Measured endsBesideChatter(Rig& rig);
Measured loudBuilds(Rig& rig, bool onKubernetes);

// planning_workloads.cpp
Measured fleet(Rig& rig);
Measured simulation(Rig& rig);
Measured preview(Rig& rig);

} // namespace headgate
