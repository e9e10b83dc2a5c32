#pragma once

#include "app/backends/kinds.h"
#include "app/backends/kubernetes/job_template.h"
#include "app/backends/kubernetes/pod_log.h"
#include "app/backends/kubernetes/sighting.h"

#include <QElapsedTimer>

#include <atomic>

namespace headgate::kubernetes {

/// Sees one hand-off through: makes its Job, reads its log, and says how it ended. It judges by what the
/// watches have shown.
class JobTracker : public std::enable_shared_from_this<JobTracker> {
public:
    /// What the driver knows. It outlives the tracker.
    struct Surroundings {
        const DriverParts& parts;
        ClusterClient& client;
        const Result<JobTemplate>& jobTemplate;
        const std::string& ownAddress;
        const std::string& owner;
    };

    JobTracker(const Surroundings& around, const Job& job);
    ~JobTracker();
    JobTracker(const JobTracker&) = delete;
    JobTracker& operator=(const JobTracker&) = delete;

    [[nodiscard]] std::string name() const { return jobNameOf(around_.owner, job_.build); }

    void update(const Job& job);
    /// Only while the watches are current. `event` says why the Job has no pod, if the cluster has said.
    void advance(const Sighting& seen, const std::string& event);
    /// The cluster cannot be read. A build that certainly has no Job goes back to wait.
    void noteTrouble(const std::string& words);

private:
    using Then = void (JobTracker::*)(const WebReply&);

    void call(WebRequest request, Then then);
    void create();
    void created(const WebReply& reply);
    void lookedUp(const WebReply& reply);
    void deleted(const WebReply& reply);
    void awaitJob();
    void provideVariables(const Sighting& seen);
    void awaitStart(const PodSighting* pod, const std::string& event);
    bool readLog(const Sighting& seen);
    void conclude(const Sighting& seen);
    void report(Report news);

    Surroundings around_;
    Job job_;
    std::filesystem::path logFile_;
    bool mayExist_ = false; ///< It has been asked for, by us or by an earlier leader.
    bool sighted_ = false;
    bool calling_ = false;
    bool running_ = false;
    bool over_ = false;
    int failures_ = 0;
    std::optional<WebReply> refusal_; ///< It counts once the Job has been looked for.
    std::optional<Duration> handOffTook_;
    std::string blockedBy_;
    bool withdrawing_ = false;
    bool secretMade_ = false;
    std::string secretRefusal_;
    QDeadlineTimer nextSecret_;
    QDeadlineTimer secretIsNew_; ///< Until then the pod's node may not have noticed the Secret.
    QDeadlineTimer withdrawAt_;
    QDeadlineTimer nextCall_;
    QDeadlineTimer formerLeaderStops_;
    QElapsedTimer callClock_;
    std::optional<PodLog> log_;
    bool logFinished_ = false;
};

/// Takes the Job's pods with it, and leaves another Job of the same name alone.
WebRequest deletionOf(const std::string& name, const std::string& uid);

} // namespace headgate::kubernetes
