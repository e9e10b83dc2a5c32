#include "app/api/webhooks.h"

#include "app/import/forge_json.h"
#include "app/import/json_value.h"
#include "app/secrets/masking/masker.h"
#include "app/secrets/reading/signing.h"
#include "models/core/base/text.h"

#include <QUrlQuery>

namespace headgate::http {

namespace {

struct Dialect {
    const char* event;
    const char* proof;
    const char* delivery; ///< The same on a redelivery.
};

constexpr std::array<Dialect, 3> dialects{{{"x-github-event", "x-hub-signature-256", "x-github-delivery"},
                                           {"x-gitlab-event", "x-gitlab-token", "idempotency-key"},
                                           {"x-gitea-event", "x-gitea-signature", "x-gitea-delivery"}}};

Result<JsonValue> parseObject(std::string_view text) {
    auto document = JsonValue::parse(text);
    if (!document || !document->isObject()) {
        return fail(Fault::Invalid, "The body must be a JSON object{}.",
                    document ? "" : ": " + document.error().message);
    }
    return document;
}

/// GitHub and Gitea may send the JSON as the one field of a form. None if the body is not such a form.
std::optional<std::string> fieldOfForm(WebhookKind forge, const Request& request) {
    if (forge == WebhookKind::GitLab ||
        !foldCase(request.header("content-type")).starts_with("application/x-www-form-urlencoded")) {
        return std::nullopt;
    }
    return QUrlQuery(QString::fromStdString(request.body).replace('+', ' '))
        .queryItemValue("payload", QUrl::FullyDecoded)
        .toStdString();
}

/// A commit of all zeros stands for none.
std::string commitOf(const JsonValue& value) {
    const std::string hash = value.text();
    return hash.find_first_not_of('0') == std::string::npos ? "" : hash;
}

std::string idOf(const JsonValue& value) {
    return value.integer() ? std::to_string(*value.integer()) : "";
}

RepositoryFacts factsOf(const JsonValue& repository) {
    RepositoryFacts facts{.forgeId = idOf(repository["id"]),
                          .defaultBranch = repository["default_branch"].text()};
    for (const char* name : {"html_url", "web_url", "clone_url", "ssh_url", "git_http_url", "git_ssh_url"}) {
        if (repository[name].isText()) {
            facts.addresses.push_back(repository[name].text());
        }
    }
    return facts;
}

/// It has no messages if the forge has left some commits out.
NewCommits commitsOf(const JsonValue& push) {
    constexpr std::int64_t mostThatGitHubLists = 2048;
    const std::vector<JsonValue> commits = push["commits"].items();
    const auto total = std::max(push["total_commits_count"].integer(), push["total_commits"].integer());
    const auto head = std::ranges::find(commits, push["after"].text(),
                                        [](const JsonValue& each) { return each["id"].text(); });
    NewCommits found{.head = commitFactsFrom(head == commits.end() ? push["head_commit"] : *head),
                     .forced = push["forced"].flag().value_or(false)};
    if (total ? total == std::ssize(commits) : std::ssize(commits) < mostThatGitHubLists) {
        std::ranges::transform(commits, std::back_inserter(found.messages),
                               [](const JsonValue& commit) { return commit["message"].text(); });
    }
    return found;
}

/// GitHub's and Gitea's. None for news that changes neither a commit nor the title, such as a label.
std::optional<PullRequestEvent> pullRequestIn(const JsonValue& body) {
    const std::string action = body["action"].text();
    PullRequestEvent event{pullRequestFrom(body["pull_request"]), action == "reopened"};
    const bool retitled = action == "edited" && body["changes"]["title"].exists() && event.pull.open;
    event.pull.open = event.pull.open && action != "closed";
    return action == "opened" || action == "closed" || action.starts_with("synchronize") || event.reopened ||
                   retitled
               ? std::optional(event)
               : std::nullopt;
}

std::optional<PullRequestEvent> mergeRequestIn(const JsonValue& body) {
    const JsonValue merge = body["object_attributes"];
    const std::string action = merge["action"].text();
    const bool closed = action == "close" || action == "merge";
    const bool updated = action == "update" && merge["state"].text() == "opened" &&
                         (merge["oldrev"].isText() || body["changes"]["title"].exists());
    PullRequestEvent event{mergeRequestFrom(merge), action == "reopen"};
    event.pull.open = !closed;
    return closed || updated || action == "open" || event.reopened ? std::optional(event) : std::nullopt;
}

constexpr std::string_view systemHook = "System Hook";

/// GitLab sends a whole server's events under one name, and only the body says what each is.
std::string eventOf(const std::string& header, const JsonValue& body) {
    const std::string kind = body[body["object_kind"].isText() ? "object_kind" : "event_name"].text();
    return header != systemHook      ? header
           : kind == "push"          ? "Push Hook"
           : kind == "merge_request" ? "Merge Request Hook"
                                     : header;
}

Result<Push> withPullRequest(Push push, const std::optional<PullRequestEvent>& event) {
    if (!event) {
        push.ignoreBecause = "This news of a pull request starts nothing.";
    } else if (event->pull.number == 0 || (event->pull.open && event->pull.headCommit.empty())) {
        return fail(Fault::Invalid, "A pull request must have its number and its head commit.");
    } else {
        push.branch = event->pull.branch();
        push.after = event->pull.open ? event->pull.headCommit : "";
        push.pullRequest = event;
    }
    return push;
}

} // namespace

std::string proofHeaderOf(WebhookKind forge) {
    return dialects.at(static_cast<std::size_t>(forge)).proof;
}

Result<Push> readWebhook(WebhookKind forge, const Request& request, const std::string& secret) {
    const Dialect& dialect = dialects.at(static_cast<std::size_t>(forge));
    const auto field = fieldOfForm(forge, request);
    const std::string& json = field ? *field : request.body;
    // Of a form, GitHub signs the whole, and Gitea the JSON within.
    const std::string expected = forge == WebhookKind::GitLab ? secret
                                 : forge == WebhookKind::GitHub
                                     ? "sha256=" + signatureOf(request.body, secret)
                                     : signatureOf(json, secret);
    if (!sameSecret(request.header(dialect.proof), expected)) {
        return fail(Fault::Forbidden, "{} does not match. Give the forge and Headgate the same secret.",
                    dialect.proof);
    }
    if (field && field->empty()) {
        return fail(Fault::Invalid, "The Content-Type says that this is a form, but it has no field named "
                                    "payload. Send JSON as application/json.");
    }
    const auto payload = parseObject(json);
    HEADGATE_TRY(payload);
    const JsonValue& body = *payload;
    const std::string event = eventOf(request.header(dialect.event), body);
    const std::string ref = body["ref"].text();
    constexpr std::string_view heads = "refs/heads/";

    Push push{.forge = std::string(nameOf(forge)),
              .key = plainLine(request.header(dialect.delivery), 255),
              .repository = (forge == WebhookKind::GitLab ? body["project"]["path_with_namespace"]
                                                          : body["repository"]["full_name"])
                                .text(),
              .facts = factsOf(body[forge == WebhookKind::GitLab ? "project" : "repository"])};
    push.ofWholeServer = request.header(dialect.event) == systemHook;
    if (event.empty()) {
        return fail(Fault::Invalid, "There is no {} header. Is this the address for your forge?",
                    dialect.event);
    }
    if (event == "pull_request" || event == "Merge Request Hook") {
        return withPullRequest(std::move(push),
                               forge == WebhookKind::GitLab ? mergeRequestIn(body) : pullRequestIn(body));
    }
    if (event == "status" || event == "check_run") {
        const JsonValue result = event == "status" ? body : body["check_run"];
        push.after = result[event == "status" ? "sha" : "head_sha"].text();
        push.ci = {ciResultFrom(result)};
    } else if (event == "Pipeline Hook") {
        // A child pipeline has only some of the commit's jobs.
        push.after = body["object_attributes"]["sha"].text();
        push.ci = ciResultsOfJobs(body["object_attributes"]["source"].text() == "parent_pipeline"
                                      ? std::vector<JsonValue>()
                                      : body["builds"].items());
    } else if (event == "delete" && body["ref_type"].text() == "branch") {
        push.branch = ref.substr(ref.starts_with(heads) ? heads.size() : 0);
    } else if (ref.starts_with("refs/tags/") || body["ref_type"].text() == "tag") {
        push.ignoreBecause = "A tag starts nothing.";
    } else if (event != "push" && event != "Push Hook") {
        push.ignoreBecause = fmt::format("A {} event starts nothing.", quote(event));
    } else if (ref.empty() || push.repository.empty() || body["after"].text().empty()) {
        return fail(Fault::Invalid, "A push must name its repository, its ref and the commit after it.");
    } else if (!ref.starts_with(heads)) {
        push.ignoreBecause = fmt::format("{} is not a branch.", quote(ref));
    } else {
        push.branch = ref.substr(heads.size());
        push.before = commitOf(body["before"]);
        push.after = commitOf(body["after"]);
        push.commits = commitsOf(body);
    }
    return push;
}

Result<Report> readStatusCallback(BuildId build, const Request& request,
                                  const std::vector<std::string>& secrets) {
    static const std::map<std::string, Report::Kind> kinds{{"processing", Report::Kind::Processing},
                                                           {"ready", Report::Kind::ReadyToPublish},
                                                           {"success", Report::Kind::Succeeded},
                                                           {"error", Report::Kind::Failed}};
    const auto body = parseObject(request.body);
    HEADGATE_TRY(body);
    const auto kind = kinds.find((*body)["status"].text());
    if (kind == kinds.end()) {
        return fail(Fault::Invalid, "\"status\" must be processing, ready, success or error.");
    }
    const std::string message =
        QByteArray::fromBase64(QByteArray::fromStdString((*body)["message"].text())).toStdString();
    return Report{.build = build,
                  .kind = kind->second,
                  .message = plainLine(withoutSecrets(message, secrets)),
                  .commit = (*body)["commit_sha"].text(),
                  .url = secrets.empty() ? (*body)["url"].text()
                                         : withoutSecrets((*body)["url"].text(), secrets)};
}

} // namespace headgate::http
