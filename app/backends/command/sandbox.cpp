#include "app/backends/command/sandbox.h"

#include "app/backends/command/places.h"
#include "app/runner/output.h"
#include "app/runner/plan.h"
#include "app/secrets/reading/secret_reader.h"
#include "models/core/base/patterns.h"
#include "models/core/base/text.h"

#include <QDir>
#include <QStandardPaths>

namespace headgate {
namespace fs = std::filesystem;

namespace {

/// The folder /etc also holds passwords and keys, so a build sees only the parts that tools need.
std::vector<fs::path> systemPaths() {
    std::vector<fs::path> paths{"/usr", "/opt", "/etc/ssl/certs", "/etc/ssl/openssl.cnf"};
    const QStringList wanted{
        "alternatives",  "ca-certificates", "fonts",   "gai.conf",     "group",     "hosts",
        "ImageMagick-*", "java*",           "ld.so.*", "locale.alias", "localtime", "mime.types",
        "nsswitch.conf", "os-release",      "passwd",  "perl",         "protocols", "python3*",
        "resolv.conf",   "services",        "timezone"};
    for (const QFileInfo& entry : QDir("/etc").entryInfoList(wanted, QDir::Dirs | QDir::Files)) {
        paths.push_back(entry.filesystemFilePath());
    }
    return paths;
}

/// Returns the places that no build may see, should they lie within the system's folders.
std::vector<fs::path> privatePaths(const Home& home, const Config& whole) {
    std::vector paths{home.configFolder, home.dataFolder};
    for (const ServiceConfig& backend : whole.backends) {
        paths.push_back(backend.text("publish_to").empty() ? home.dataFolder
                                                           : publishFolderOf(home, backend));
    }
    for (const ServiceConfig& forge : whole.forges) {
        paths.push_back(home.configFolder / forge.text("url"));
    }
    for (const SecretSource& secret : whole.secrets()) {
        paths.push_back(home.configFolder / secret.file);
    }
    return paths;
}

} // namespace

std::vector<std::string> sandboxFor(const Home& home, const ServiceConfig& backend, const Config& whole,
                                    const QProcessEnvironment& inherited) {
    std::vector<std::string> words{QStandardPaths::findExecutable("bwrap").toStdString(),
                                   "--unshare-all",
                                   "--unshare-user",
                                   "--disable-userns",
                                   "--cap-drop",
                                   "ALL",
                                   "--die-with-parent",
                                   "--proc",
                                   "/proc",
                                   "--dev",
                                   "/dev",
                                   "--clearenv",
                                   "--setenv",
                                   "HOME",
                                   sandboxCache,
                                   "--setenv",
                                   "HEADGATE_CACHE_DIR",
                                   sandboxCache};
    if (backend.isSwitchedOn("network")) {
        words.emplace_back("--share-net");
    }
    std::error_code absent;
    std::vector<fs::path> shown = systemPaths();
    for (const fs::path top : {"/bin", "/sbin", "/lib", "/lib32", "/lib64"}) {
        if (fs::is_symlink(top, absent)) {
            words.insert(words.end(), {"--symlink", fs::read_symlink(top, absent), top});
        } else {
            shown.push_back(top);
        }
    }
    for (const std::string& more : backend.words("sandbox_paths")) {
        shown.push_back((home.configFolder / more).lexically_normal());
    }
    for (const fs::path& path : shown) {
        words.insert(words.end(), {"--ro-bind-try", path, path});
    }
    std::set<fs::path> hidden; // A folder comes before what is in it.
    for (const fs::path& path : privatePaths(home, whole)) {
        hidden.insert(fs::canonical(path, absent));
    }
    for (fs::path covered; const fs::path& path : hidden) {
        if (!path.empty() && !liesWithin(path, covered) &&
            std::ranges::any_of(shown, [&](const fs::path& outer) { return liesWithin(path, outer); })) {
            const std::vector<std::string> cover =
                fs::is_directory(path, absent)
                    ? std::vector<std::string>{"--tmpfs", path, "--remount-ro", path}
                    : std::vector<std::string>{"--ro-bind", "/dev/null", path};
            words.insert(words.end(), cover.begin(), cover.end());
            covered = path;
        }
    }
    std::vector<std::string> passed = backend.words("pass_env");
    passed.insert(passed.end(), {"PATH", "LANG", "LANGUAGE", "LC_*", "HEADGATE_*"});
    for (const QString& name : inherited.keys()) {
        if (fitsAny(passed, name.toStdString())) {
            words.insert(words.end(), {"--setenv", name.toStdString(), inherited.value(name).toStdString()});
        }
    }
    return words;
}

Result<> trySandbox(const Home& home, const ServiceConfig& backend) {
    constexpr std::string_view lastResort = "If you trust all code that it builds, set sandbox = false";
    std::vector<std::string> words = sandboxFor(home, backend, {}, {});
    if (words.front().empty()) {
        return fail(Fault::NotFound, "its sandbox needs bubblewrap, which is not installed. Install it. {}",
                    lastResort);
    }
    words.emplace_back("/bin/true");
    if (const auto tried = outputOf(words, "/"); !tried) {
        return fail(
            Fault::Unavailable,
            "its sandbox cannot run: {} Under systemd, copy sandbox.conf from Headgate's documentation "
            "folder "
            "to /etc/systemd/system/headgate.service.d/. Elsewhere, allow unprivileged user namespaces. {}",
            tried.error().message, lastResort);
    }
    return {};
}

} // namespace headgate
