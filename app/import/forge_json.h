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

} // namespace headgate
