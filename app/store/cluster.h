#pragma once

#include "app/os/descriptor.h"

#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace headgate {

/// A private PostgreSQL cluster with no TCP port. The first of a user's processes to need it starts it,
/// and the last to leave stops it.
///
/// Server and clients both reach its folder through an open descriptor, as /proc/self/fd/N. So the socket's
/// path is short however deep the folder lies, and a server that root has handed to an unprivileged user
/// works inside a folder that only root may enter.
class Cluster {
public:
    explicit Cluster(std::filesystem::path folder) : folder_(std::move(folder)) {}

    ~Cluster();
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;

    /// Returns a connection string. Throws StoreError.
    std::string ensureRunning();

    /// Stays the same when the folder is renamed, and differs for a copy. After ensureRunning().
    [[nodiscard]] std::string folderIdentity() const;

private:
    void join();
    [[nodiscard]] Descriptor takeTurn() const;
    [[nodiscard]] bool answers() const;
    [[nodiscard]] std::string connectionString() const;
    void create() const;
    void start() const;

    /// Returns the program's output if it fails.
    [[nodiscard]] std::optional<std::string> runTool(const std::string& tool,
                                                     const std::vector<std::string>& arguments) const;

    std::filesystem::path folder_;
    std::mutex mutex_;
    Descriptor directory_;
    Descriptor membership_; ///< Locked, shared, by every process that uses the cluster.
};

/// The folder of PostgreSQL's programs: of one major version, or else the newest. Empty if there is none.
std::filesystem::path postgresPrograms(const std::string& major = {});

} // namespace headgate
