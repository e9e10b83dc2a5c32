#pragma once

#include "models/core/base/result.h"

#include <string_view>

namespace headgate {

/// Accepts what `git check-ref-format --branch` accepts, if it is printable UTF-8 of at most 255 bytes.
Result<> checkBranch(std::string_view name);

/// Accepts a commit's hash or a tag. An empty name stands for the branch's head.
Result<> checkCommit(std::string_view commit);

/// Applies git's rules for a branch, except that a part may start with a dot, as in `org/.github`.
Result<> checkSiteName(std::string_view name);

/// Checks the name of a new site or app. It refuses one that could look the same as a different name, through
/// an invisible character or an accent typed apart from its letter.
Result<> checkNewName(std::string_view name);

/// Returns a name with each accent apart from its letter, because a stored name may have that form.
std::string decomposed(std::string_view name);

/// Accepts one line of up to 100 bytes that is not blank.
Result<> checkShortLine(std::string_view text);
Result<> checkTeamName(std::string_view name);

/// Accepts a path, or a pattern of paths, that stays within the folder that it is relative to.
Result<> checkInnerPath(std::string_view path);
Result<> checkTimeOfDay(std::string_view text);
Result<> checkSpanText(std::string_view text);
/// Checks the name of a CI result, which must not be one of Headgate's own statuses.
Result<> checkCiName(std::string_view name);

Result<> checkBackendName(std::string_view name);

/// Reduces a name to lower-case letters, digits and single dashes, which Lagoon, DNS and git all accept.
std::string slugOf(std::string_view name, std::string_view ifEmpty);

/// A branch's name as platforms use it for an environment: in lower case, with a dash for anything but a
/// letter or a digit. So release/prod and release-prod can be one environment.
std::string madeSafe(std::string_view branch);

} // namespace headgate
