#pragma once

#include "app/backends/kubernetes/job_tracker.h"
#include "app/backends/kubernetes/watch.h"

namespace headgate::kubernetes {

/// Runs each build as a Job. While it leads it watches its own Jobs, their pods and their events, keeps a
/// JobTracker for each build, and deletes the Jobs whose results are stored.
class KubernetesDriver final : public Driver {
public:
    explicit KubernetesDriver(DriverParts parts);

    void configure(const ServiceConfig* config, const Config& whole) override;
    [[nodiscard]] std::string fault() const override;
    void lead(const std::optional<std::string>& database) override;
    void proceed() override;
    void follow(const Job& job) override;
    void drop(BuildId build) override;

private:
    /// All that belongs to one cluster and one time of leading.
    struct Link {
        Link(KubernetesDriver& driver, const ServiceConfig& settings);

        [[nodiscard]] bool current() const { return jobs.current() && pods.current() && evictions.current(); }

        ServiceConfig config;
        std::string owner;
        ClusterClient client;
        std::map<std::string, Sighting> sightings;  ///< By the Job's name.
        std::map<std::string, std::string> noPod;   ///< Why, by the Job's uid.
        std::map<std::string, std::string> evicted; ///< Why, by the pod's uid.
        std::map<std::string, QDeadlineTimer> deletions;
        std::map<BuildId, std::shared_ptr<JobTracker>> trackers;
        Watch jobs;
        Watch pods;
        Watch events;
        Watch evictions;
    };

    void connect();
    void track(const Job& job);
    void sweep();
    [[nodiscard]] std::string trouble() const;
    [[nodiscard]] bool mustMove() const;

    DriverParts parts_;
    ServiceConfig config_;
    bool configured_ = false;
    std::string ownAddress_;
    std::optional<std::string> database_;
    Result<JobTemplate> template_;
    QDeadlineTimer rereadTemplate_;
    std::map<BuildId, Job> jobs_;
    QTimer tick_;
    QTimer soon_;
    std::optional<Link> link_;
};

} // namespace headgate::kubernetes
