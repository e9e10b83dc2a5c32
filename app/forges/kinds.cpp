#include "app/forges/kinds.h"

#include "app/forges/git_client.h"
#include "app/forges/rest_client.h"
#include "models/core/base/repository_name.h"

namespace headgate {

namespace {

RepositoryName rootOf(const ServiceConfig& config) {
    const std::string url = config.text("url");
    RepositoryName root =
        RepositoryName::parse(url + (url.ends_with('/') ? "x" : "/x")).value_or(RepositoryName{"", "x"});
    root.path.pop_back();
    return root;
}

} // namespace

std::vector<KindForm> forgeForms() {
    using enum ConfigKey::Type;
    const ConfigKey poll{"poll", Span, "Look every", "5m"};
    const auto hosted = [&](const char* kind, const char* title, const char* example) {
        return KindForm{
            kind, title, {{"url", Url, "Address", example, true}, {"token", Secret, "Token"}, poll}};
    };
    return {hosted("github", "GitHub", "https://github.com"),
            hosted("gitlab", "GitLab", "https://gitlab.com"),
            hosted("gitea", "Gitea", "https://git.example.org"),
            {"git",
             "Plain git, without commit statuses",
             {{"url", Text, "Folder or address", "/srv/git", true}, poll}}};
}

std::unique_ptr<ForgeClient> makeForgeClient(const ServiceConfig& config, const SecretReader& secrets,
                                             const std::string& token) {
    if (config.kind == "git") {
        return std::make_unique<GitClient>(config.text("url"), secrets.folder);
    }
    return std::make_unique<RestClient>(config, secrets, token);
}

Result<std::string> checkForge(const ServiceConfig& config, const SecretReader& secrets,
                               const std::string& token) {
    const auto client = makeForgeClient(config, secrets, token);
    const auto found = waitFor<ForgeAnswer<std::string>>([&](auto done) { client->check(done); });
    if (!found) {
        return fail(Fault::Unavailable, "The forge {} cannot be used: {}. Check its address and its token.",
                    config.name, found.error().words);
    }
    return *found;
}

Forge describeForge(const ServiceConfig& config) {
    return {.name = config.name,
            .kind = config.kind,
            .host = rootOf(config).host,
            .takesStatuses = !config.token().empty()};
}

Result<std::string> pathOnForge(const ServiceConfig& config, const std::string& repository) {
    const auto name = RepositoryName::parse(repository);
    HEADGATE_TRY(name);
    const std::string root = rootOf(config).path;
    return name->path.substr(
        name->path.starts_with(root) && (!name->host.empty() || config.kind == "git") ? root.size() : 0);
}

std::string cloneAddressOf(const Config& config, const std::string& forge, const std::string& repository) {
    const auto found = std::ranges::find(config.forges, forge, &ServiceConfig::name);
    if (const auto path = found == config.forges.end() ? fail(Error{}) : pathOnForge(*found, repository)) {
        const std::string url = found->text("url");
        return url + (url.ends_with('/') || url.ends_with(':') ? "" : "/") + *path +
               (found->kind == "git" ? "" : ".git");
    }
    const RepositoryName name = RepositoryName::parse(repository).value_or(RepositoryName{});
    return name.host.empty() ? "" : fmt::format("https://{}/{}.git", name.host, name.path);
}

ForgePace paceOf(const ServiceConfig& config) {
    const Duration poll = parseDuration(config.text("poll")).value_or(5min);
    if (config.kind == "github") {
        // GitHub allows 5,000 requests an hour with a token and 60 without, and 500 that create something.
        return {poll, config.token().empty() ? 65s : 1s, 1s, 450};
    }
    // gitlab.com allows 2,000 a minute. Each look of plain git is a process.
    return {poll, config.kind == "gitea" ? 100ms : 250ms, 100ms, 36'000};
}

} // namespace headgate
