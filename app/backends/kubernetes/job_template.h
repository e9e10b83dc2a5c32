#pragma once

#include "app/backends/kubernetes/yaml_file.h"
#include "models/ports/builders.h"
#include "models/ports/service_config.h"

namespace headgate::kubernetes {

/// Marks the Jobs and pods of one back end of one database. No others are looked at.
inline const std::string ownerLabel = "headgate-owner";

std::string ownerOf(const std::string& database, const std::string& backend);

/// The same for every hand-off of a build, so the cluster itself refuses a repeat.
std::string jobNameOf(const std::string& owner, const Build& build);

/// Returns the Secret that holds a build's variables. Its Job owns it, so the cluster deletes the two
/// together.
Json secretFor(const Job& job, const std::string& owner, const std::string& jobUid);

/// What each build's Job is made from: an image and a command, or the team's own manifest. The first
/// container is the build.
class JobTemplate {
public:
    static Result<JobTemplate> of(const ServiceConfig& config, const std::filesystem::path& configFolder);

    /// `callback` is empty unless the build must ask for its turn to publish.
    [[nodiscard]] Json manifestFor(const Job& job, const std::string& owner,
                                   const std::string& callback) const;
    /// The values that it spells out for variables that are named like secrets.
    [[nodiscard]] std::vector<std::string> secrets() const;
    /// The cluster's refusal of a manifest, with the line of the field that it names.
    [[nodiscard]] std::string locate(const std::string& refusal) const;

    bool operator==(const JobTemplate& other) const { return job_ == other.job_; }

private:
    Json job_;
    std::optional<YamlFile> file_;
};

} // namespace headgate::kubernetes
