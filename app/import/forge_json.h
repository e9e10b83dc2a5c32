#pragma once

#include "app/import/json_value.h"
#include "models/core/records/repository.h"

namespace headgate {

// A forge spells these things alike in its webhooks and in its API.

/// Reads one of GitHub's or Gitea's pull requests.
PullRequest pullRequestFrom(const JsonValue& pull);
/// Reads one of GitLab's merge requests.
PullRequest mergeRequestFrom(const JsonValue& merge);
/// Reads a commit of any of the three. Its subject is its whole message.
CommitFacts commitFactsFrom(const JsonValue& commit);

/// Reads a commit status of GitHub or Gitea, or a check run of GitHub.
CiResult ciResultFrom(const JsonValue& status);
/// Reads GitLab's jobs, and adds the result `pipeline`. GitLab's own word on a pipeline counts Headgate's
/// statuses too.
std::vector<CiResult> ciResultsOfJobs(const std::vector<JsonValue>& jobs);

} // namespace headgate
