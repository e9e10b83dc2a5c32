#pragma once

#include "app/backends/driver.h"
#include "app/backends/kubernetes/cluster_client.h"
#include "app/backends/kubernetes/stamped_lines.h"
#include "app/runner/bounded_log.h"
#include "app/secrets/masking/masker.h"
#include "models/ports/logs.h"

namespace headgate::kubernetes {

/// Copies one pod's log into a file, without its secrets, for the LogSink to store. A stream that breaks is
/// taken up again from the second of its last line.
class PodLog {
public:
    PodLog(ClusterClient& client, const DriverTimings& timings, std::string path,
           const std::filesystem::path& file, const std::vector<std::string>& secrets)
        : client_(client), timings_(timings), path_(std::move(path)), log_(file), masker_(secrets) {}

    /// To be called now and then. Returns whether the file is whole, or as whole as it will get.
    bool advance(bool podEnded, bool podGone);

private:
    void open(bool podEnded);
    void finish(const std::string& remark);

    ClusterClient& client_;
    const DriverTimings& timings_;
    std::string path_;
    BoundedLog log_;
    Masker masker_;
    StampedLines lines_;
    bool streaming_ = false;
    QDeadlineTimer endCounts_; ///< A stream also ends when the way to its node breaks. It was the log's end
                               ///< if the pod's follows soon.
    bool reachedEnd_ = false;
    bool finished_ = false;
    int failures_ = 0;
    std::string trouble_;
    QDeadlineTimer nextTry_;
    std::optional<QDeadlineTimer> giveUp_; ///< Once the pod has ended.
    WebClient::Stream stream_;
};

} // namespace headgate::kubernetes
