#include "app/backends/command/planning.h"

#include "app/backends/build_variables.h"
#include "app/backends/command/places.h"
#include "app/backends/command/sandbox.h"
#include "app/forges/kinds.h"
#include "app/secrets/masking/masker.h"
#include "models/core/base/addresses.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"

#include <QFileInfo>
#include <QStandardPaths>
#include <QUrl>

#include <unistd.h>

namespace headgate {
namespace fs = std::filesystem;

namespace {

Result<fs::path> findIn(const fs::path& directory, const std::string& name) {
    if (name.find('/') == std::string::npos) {
        const QString found = QStandardPaths::findExecutable(QString::fromStdString(name));
        if (found.isEmpty()) {
            return fail(Fault::NotFound,
                        "the program {} is not on the PATH. Install it, or give its full path", quote(name));
        }
        return fs::path(found.toStdString());
    }
    fs::path program = (directory / name).lexically_normal();
    if (!QFileInfo(program).isFile()) {
        return fail(Fault::NotFound, "the program {} does not exist. Create it, or correct the command",
                    program.string());
    }
    if (!QFileInfo(program).isExecutable()) {
        return fail(Fault::Invalid, "the program {} is not executable. Run chmod +x on it", program.string());
    }
    return program;
}

/// A repository is fetched from its forge's address in headgate.toml, whatever address the site was given.
/// Only while the file names no forge is the site's own used, and then as a stranger would.
Result<> locateRepository(const Job& job, const Home& home, const Config& whole, CheckoutPlan& plan) {
    if (const auto forge = std::ranges::find(whole.forges, job.forge, &ServiceConfig::name);
        forge != whole.forges.end()) {
        const std::string url = forge->text("url");
        const std::string folder = url.find(':') == std::string::npos && !url.starts_with('/')
                                       ? (home.configFolder / "").string()
                                       : "";
        plan.url = folder + cloneAddressOf(whole, job.forge, job.repository);
        plan.forgeUrl = folder + url + (url.ends_with('/') || url.ends_with(':') ? "" : "/");
        plan.forgeHost = describeForge(*forge).host;
        return {};
    }
    if (!whole.forges.empty() || !isWebAddress(job.repositoryUrl)) {
        return fail(
            Fault::NotFound, "Its repository, {}, is on no forge of headgate.toml. Add the forge there{}.",
            job.repository, whole.forges.empty() ? ", or give the site a public https:// address" : "");
    }
    const QUrl url(QString::fromStdString(job.repositoryUrl));
    plan.url = job.repositoryUrl;
    plan.forgeUrl = url.resolved(QUrl("/")).toString().toStdString();
    plan.forgeHost = url.host().toStdString();
    plan.anonymous = true;
    return {};
}

std::vector<std::string> secretsToHide(const Job& job, const QProcessEnvironment& environment) {
    std::vector<std::string> hidden = knownSecrets();
    std::ranges::move(job.secrets(), std::back_inserter(hidden));
    for (const QString& name : environment.keys()) {
        if (std::string value = environment.value(name).toStdString();
            !name.startsWith("HEADGATE_") && looksSecret(name.toStdString(), value)) {
            hidden.push_back(std::move(value));
        }
    }
    return hidden;
}

/// Where a checkout or a link is built in, `run` knows only how to build, so it is not asked to destroy.
Result<> planDestruction(const Job& job, const ServiceConfig& backend, Plan& plan) {
    plan.work = job.build.action == Action::Remove ? Plan::Work::Remove : Plan::Work::TearDown;
    if (backend.values.contains("teardown") || backend.values.contains("publish_to")) {
        plan.command = backend.words("teardown");
    } else if (backend.flag("checkout")) {
        return fail(Fault::Invalid,
                    "Back end {} does not know how to destroy an environment. Give it a teardown command.",
                    backend.name);
    }
    return {};
}

} // namespace

Result<Plan> planFor(const Job& job, const Home& home, const ServiceConfig& backend, const Config& whole,
                     QProcessEnvironment environment, const std::string& forgeToken) {
    const auto shelf = shelfFor(home, backend, job);
    HEADGATE_TRY(shelf);
    Plan plan{.command = backend.words("run"),
              .secrets = secretsToHide(job, environment),
              .cache = backend.flag("checkout") ? cacheFor(home, job) : "",
              .output = backend.text("output"),
              .shelf = *shelf};
    for (const OpenVariable& variable : job.variables) {
        plan.variables[variable.name] = variable.value;
    }
    if (!traitsOf(job.build.action).deploys) {
        HEADGATE_TRY(planDestruction(job, backend, plan));
        return plan;
    }
    plan.publish = backend.words("publish");
    if (job.build.republishes()) {
        plan.work = Plan::Work::Republish;
        return plan;
    }
    if (!backend.flag("checkout")) {
        return plan;
    }
    HEADGATE_TRY(job.root.empty() ? Result<>() : checkInnerPath(job.root));
    plan.checkout = {.token = forgeToken,
                     .ref = job.ref,
                     .commit = job.build.commit,
                     .root = job.root,
                     .comparedWith = job.build.comparedWith,
                     .paths = job.paths,
                     .submodules = backend.words("submodules"),
                     .mirrors = home.mirrors()};
    HEADGATE_TRY(locateRepository(job, home, whole, plan.checkout));
    if (isSandboxed(backend)) {
        for (const auto& [name, value] : variablesOf(job, sandboxWork, "/dev/null", sandboxUrlFile)) {
            environment.insert(QString::fromStdString(name), QString::fromStdString(value));
        }
        plan.sandbox = sandboxFor(home, backend, whole, environment);
    }
    return plan;
}

Result<> validateCommand(const ServiceConfig& backend) {
    const auto has = [&](const char* key) { return backend.values.contains(key); };
    const std::string link = fillAddressIn(backend.text("publish_to"), "site", "branch");
    if (has("publish") && has("publish_to")) {
        return fail(Fault::Invalid, "publish and publish_to are both ways to publish; keep one");
    }
    if (has("publish_to") && !has("output")) {
        return fail(Fault::Invalid,
                    R"(publish_to needs the folder that the build makes, such as output = "public")");
    }
    if (has("output") && !(checkInnerPath(backend.text("output")) && backend.publishes())) {
        return fail(Fault::Invalid,
                    "output must be a folder within the build's own, for publish_to or publish");
    }
    const std::string_view varying =
        std::string_view(link).substr(std::min(link.size(), backend.text("publish_to").find('{')));
    if (link.find_first_of("{}") != std::string::npos || varying.find("..") != std::string::npos ||
        (has("publish_to") && link.find_first_not_of("./") == std::string::npos)) {
        return fail(Fault::Invalid, "publish_to must be a path that may hold {{site}} and {{branch}}, such "
                                    "as /srv/www/{{site}}/{{branch}}");
    }
    if (backend.keeps() > 0 && !backend.publishes()) {
        return fail(Fault::Invalid,
                    "keep needs publish_to or publish, because going back runs only that step");
    }
    for (const char* key : {"sandbox", "network", "pass_env", "sandbox_paths", "submodules"}) {
        if (has(key) && !backend.flag("checkout")) {
            return fail(Fault::Invalid, "{} applies only with checkout = true", key);
        }
    }
    if (has("network") && !isSandboxed(backend)) {
        return fail(Fault::Invalid, "network = false needs the sandbox");
    }
    return {};
}

Result<std::string> checkTools(const Home& home, const ServiceConfig& backend) {
    const fs::path directory = home.configFolder / backend.text("directory");
    if (!backend.text("directory").empty() && !QFileInfo(directory).isDir()) {
        return fail(Fault::NotFound,
                    "the folder {} does not exist. Create it, or change the back end's directory",
                    directory.string());
    }
    for (const char* key : {"publish", "teardown"}) {
        if (backend.values.contains(key)) {
            HEADGATE_TRY(findIn(directory, backend.words(key).front()));
        }
    }
    if (backend.values.contains("publish_to")) {
        const fs::path wanted = publishFolderOf(home, backend);
        fs::path nearest = wanted;
        while (!QFileInfo::exists(nearest.c_str()) && nearest.has_relative_path()) {
            nearest = nearest.parent_path();
        }
        if (!QFileInfo(nearest).isDir() || ::access(nearest.c_str(), W_OK) != 0) {
            return fail(Fault::Forbidden,
                        "it may not write to {}. Create that folder, and give it to this user",
                        wanted.string());
        }
    }
    const std::string program = backend.words("run").front();
    if (backend.flag("checkout")) {
        HEADGATE_TRY(findIn(directory, "git"));
        if (!program.starts_with('/') && program.find('/') != std::string::npos) {
            return program + " of each checkout";
        }
    }
    const auto found = findIn(directory, program);
    HEADGATE_TRY(found);
    return found->string();
}

} // namespace headgate
