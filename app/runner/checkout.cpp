#include "app/runner/checkout.h"

#include "app/runner/mirror.h"

#include <algorithm>
#include <sstream>

#include <fnmatch.h>

namespace headgate {
namespace fs = std::filesystem;

namespace {

/// In any doubt, the answer is no. That includes paths of which the commit has none, as after a typo.
bool isUnchanged(Mirror& mirror, const CheckoutPlan& plan, const std::string& hash) {
    const auto changesSince = [&](const std::string& base) {
        std::vector<std::string> words{"diff-tree", "--name-only", "-r", "--end-of-options",
                                       base,        hash,          "--"};
        for (const std::string& path : plan.paths) {
            words.push_back(":(top)" + (path.starts_with("./") ? path.substr(2) : path));
        }
        return mirror.git(words);
    };
    if (plan.comparedWith.empty() || plan.paths.empty()) {
        return false;
    }
    const std::string emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
    const StepEnd changes = changesSince(plan.comparedWith);
    return changes.ok() && changes.output.empty() && !changesSince(emptyTree).output.empty();
}

/// Returns each submodule's address by its path, as the commit's .gitmodules has them.
std::map<std::string, std::string> submodulesOf(Mirror& mirror, const std::string& hash) {
    std::map<std::string, std::string> settings;
    std::istringstream listing(
        mirror.git({"config", "--null", "--no-includes", "--list", "--blob", hash + ":.gitmodules"}).output);
    for (std::string key; std::getline(listing, key);) {
        std::getline(listing, settings[key], '\0');
    }
    std::map<std::string, std::string> addresses;
    for (const auto& [key, path] : settings) {
        if (const auto url = key.ends_with(".path") ? settings.find(key.substr(0, key.size() - 4) + "url")
                                                    : settings.end();
            url != settings.end()) {
            addresses[path] = url->second;
        }
    }
    return addresses;
}

/// Returns the commit that a tree records at this very path, or an empty text.
std::string commitAt(Mirror& mirror, const std::string& hash, const std::string& path) {
    constexpr std::string_view kind = "160000 commit ";
    const std::string entry = mirror.git({"ls-tree", "-z", hash, "--", path}).output;
    const std::size_t tab = entry.find('\t');
    return entry.starts_with(kind) && entry.substr(tab + 1) == path + '\0'
               ? entry.substr(kind.size(), tab - kind.size())
               : "";
}

HandOffFolder::Result addSubmodules(Supervisor& supervisor, const CheckoutPlan& plan, Mirror& parent,
                                    const std::string& hash, const fs::path& folder, int& left) {
    if (std::error_code absent; !fs::exists(folder / ".gitmodules", absent)) {
        return {HandOffFolder::End::Succeeded};
    }
    for (const auto& [path, given] : submodulesOf(parent, hash)) {
        if (--left < 0) {
            return {HandOffFolder::End::Failed, "The repository has more than the limit of 100 submodules."};
        }
        const std::string commit = commitAt(parent, hash, path);
        const std::string url = allowedAddressOf(plan, parent.url(), given);
        if (commit.empty()) {
            continue;
        }
        if (url.empty()) {
            supervisor.say(std::string("the submodule ")
                               .append(path)
                               .append(" is left empty: the back end's submodules do not allow ")
                               .append(given) +
                           '.');
            continue;
        }
        Mirror mirror(supervisor, plan, url);
        HandOffFolder::Result result = mirror.provide("HEAD", commit).result();
        result = result.ok() ? mirror.checkOut(commit, folder / path) : result;
        if (!result.ok()) {
            return {result.end, "The submodule " + path + " is missing. " + result.message};
        }
        removeTree(folder / path / ".git");
        if (result = addSubmodules(supervisor, plan, mirror, commit, folder / path, left); !result.ok()) {
            return result;
        }
    }
    return {HandOffFolder::End::Succeeded};
}

} // namespace

std::string allowedAddressOf(const CheckoutPlan& plan, const std::string& parentUrl, std::string url) {
    if (url.starts_with("./") || url.starts_with("../")) {
        std::string base = parentUrl;
        for (; url.starts_with("./") || url.starts_with("../"); url.erase(0, url.find('/') + 1)) {
            base.erase(url.starts_with("./") ? base.size() : std::min(base.size(), base.find_last_of("/:")));
        }
        url = base + '/' + url;
    }
    // The forge's own ssh addresses are fetched as its other repositories are.
    for (const std::string& ssh : {"git@" + plan.forgeHost + ':', "ssh://git@" + plan.forgeHost + '/'}) {
        url = url.starts_with(ssh) ? plan.forgeUrl + url.substr(ssh.size()) : url;
    }
    const bool onTheForge = url.starts_with(plan.forgeUrl);
    std::string name = onTheForge ? url.substr(plan.forgeUrl.size()) : url;
    name.erase(name.size() - (name.ends_with(".git") ? 4 : 0));
    const bool plain =
        name.find("..") == std::string::npos && name.find_first_of("%?#@\\ \n") == std::string::npos;
    // Another host must be spelled out, so that a bare wildcard never leads to one.
    const auto allows = [&](const std::string& pattern) {
        return (onTheForge || pattern.starts_with("https://")) &&
               ::fnmatch(pattern.c_str(), name.c_str(), onTheForge ? 0 : FNM_PATHNAME) == 0;
    };
    return plain && std::ranges::any_of(plan.submodules, allows) ? url : "";
}

Checkout checkOut(Supervisor& supervisor, const CheckoutPlan& plan, const fs::path& work) {
    Mirror mirror(supervisor, plan, plan.url);
    const StepEnd provided = mirror.provide(plan.ref, plan.commit);
    if (!provided.ok()) {
        return {provided.result()};
    }
    const std::string& hash = provided.output;
    if (isUnchanged(mirror, plan, hash)) {
        return {{HandOffFolder::End::Unchanged}};
    }
    HandOffFolder::Result result = mirror.checkOut(hash, work);
    int submodulesLeft = 100;
    result = result.ok() ? addSubmodules(supervisor, plan, mirror, hash, work, submodulesLeft) : result;
    return {result, hash, mirror.folder() / "objects"};
}

} // namespace headgate
