#include "app/import/forge_json.h"

#include "app/import/dates.h"

#include <algorithm>

namespace headgate {

namespace {

int numberOf(const JsonValue& value) {
    return static_cast<int>(std::clamp<std::int64_t>(value.integer().value_or(0), 0, 1'000'000'000));
}

Time timeOf(const JsonValue& value) {
    return DateReader().read(value.text()).value_or(std::nullopt).value_or(Time());
}

Time latestTimeOf(const JsonValue& value) {
    Time latest;
    for (const char* name : {"created_at", "updated_at", "started_at", "completed_at", "finished_at"}) {
        latest = std::max(latest, timeOf(value[name]));
    }
    return std::chrono::floor<std::chrono::seconds>(latest);
}

/// Whether someone who may not write to the repository could have made it. On Gitea, anyone who may read can
/// push to refs/for/BRANCH. Such a pull request names the base as its head's repository, and has no branch.
bool comesFromOutside(const JsonValue& pull) {
    const JsonValue head = pull["head"];
    return head["repo"]["id"].integer() != pull["base"]["repo"]["id"].integer() ||
           (head["ref"].text().starts_with("refs/pull/") && head["label"].text().empty());
}

/// Returns the first of these texts that is not empty.
std::string firstText(std::initializer_list<JsonValue> values) {
    const auto* found =
        std::ranges::find_if(values, [](const JsonValue& value) { return !value.text().empty(); });
    return found == values.end() ? "" : found->text();
}

} // namespace

PullRequest pullRequestFrom(const JsonValue& pull) {
    return {.number = numberOf(pull["number"]),
            .title = pull["title"].text(),
            .headBranch = pull["head"]["ref"].text(),
            .headCommit = pull["head"]["sha"].text(),
            .baseBranch = pull["base"]["ref"].text(),
            .baseCommit = pull["base"]["sha"].text(),
            .open = pull["state"].text() != "closed",
            .fromFork = comesFromOutside(pull),
            .changedAt = timeOf(pull["updated_at"])};
}

PullRequest mergeRequestFrom(const JsonValue& merge) {
    const std::string state = merge["state"].text();
    return {.number = numberOf(merge["iid"]),
            .title = merge["title"].text(),
            .headBranch = merge["source_branch"].text(),
            .headCommit = firstText({merge["last_commit"]["id"], merge["sha"]}),
            .baseBranch = merge["target_branch"].text(),
            .open = state != "closed" && state != "merged",
            .fromFork = merge["source_project_id"].integer() != merge["target_project_id"].integer(),
            .changedAt = timeOf(merge["updated_at"])};
}

CommitFacts commitFactsFrom(const JsonValue& commit) {
    return {firstText({commit["commit"]["message"], commit["message"]}),
            firstText({commit["commit"]["author"]["name"], commit["author"]["name"], commit["author_name"]}),
            firstText({commit["html_url"], commit["web_url"], commit["url"]})};
}

CiResult ciResultFrom(const JsonValue& status) {
    const bool isCheckRun = status["head_sha"].exists();
    const std::string word =
        isCheckRun ? status["conclusion"].text() : firstText({status["state"], status["status"]});
    const bool green = word == "success" || word == "neutral" || word == "skipped";
    return {firstText({status["context"], status["name"]}),
            green                               ? CiState::Green
            : word.empty() || word == "pending" ? CiState::Pending
                                                : CiState::Red,
            latestTimeOf(status), status["id"].integer().value_or(1)};
}

std::vector<CiResult> ciResultsOfJobs(const std::vector<JsonValue>& jobs) {
    std::map<std::string, JsonValue> latest; // A job that is run again has a higher id.
    for (const JsonValue& job : jobs) {
        if (JsonValue& known = latest[job["name"].text()]; known["id"].integer() <= job["id"].integer()) {
            known = job;
        }
    }
    std::vector<CiResult> results;
    CiResult whole{"pipeline", CiState::Green};
    bool anyPassed = false;
    for (const auto& [name, job] : latest) {
        if (name.starts_with("headgate/")) {
            continue;
        }
        const std::string word = job["status"].text();
        const CiResult& result =
            results.emplace_back(CiResult{name,
                                          word == "success"                                ? CiState::Green
                                          : word == "failed" || word.starts_with("cancel") ? CiState::Red
                                                                                           : CiState::Pending,
                                          latestTimeOf(job), job["id"].integer().value_or(1)});
        const bool excused = word == "skipped" ||
                             (job["allow_failure"].flag() == true && (word == "failed" || word == "manual"));
        whole = {whole.name, excused ? whole.state : std::max(whole.state, result.state),
                 std::max(whole.at, result.at), std::max(whole.serial, result.serial)};
        anyPassed = anyPassed || word == "success";
    }
    whole.state = anyPassed ? whole.state : std::max(whole.state, CiState::Pending);
    results.insert(results.end(), results.empty() || latest.contains(whole.name) ? 0 : 1, whole);
    return results;
}

} // namespace headgate
