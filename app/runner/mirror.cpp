#include "app/runner/mirror.h"

#include "app/runner/notes.h"

#include <sys/stat.h>

namespace headgate {
namespace fs = std::filesystem;

namespace {

using End = HandOffFolder::End;

const std::string allTags = "+refs/tags/*:refs/tags/*";

/// Spells an address as a folder's name that no other address has.
std::string folderNameOf(std::string_view url) {
    std::string name;
    for (const char c : url) {
        const auto byte = static_cast<unsigned char>(c);
        constexpr std::string_view digits = "0123456789abcdef";
        name += std::isalnum(byte) != 0 || c == '-' || c == '.'
                    ? std::string{c}
                    : std::string{'%', digits[byte / 16], digits[byte % 16]};
    }
    return name;
}

bool isFullHash(const std::string& name) {
    return name.size() == 40 && name.find_first_not_of("0123456789abcdef") == std::string::npos;
}

/// Returns the line in which git says what stopped it.
std::string causeIn(const StepEnd& end) {
    const std::size_t fatal = end.complaints.find("fatal: ");
    const std::string said = end.complaints.substr(fatal == std::string::npos ? 0 : fatal + 7, 400);
    return said.empty() ? end.message : said.substr(0, said.find('\n'));
}

/// A repository's files can name filters, which only a configuration of this user's would make real.
Step localGit(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "git");
    return {.words = std::move(arguments),
            .variables = {{"LC_ALL", "C"}, {"GIT_CONFIG_GLOBAL", "/dev/null"}, {"GIT_CONFIG_NOSYSTEM", "1"}},
            .captured = true};
}

/// A git that was killed leaves its locks behind. The caller has the mirror to itself.
void removeStaleLocks(const fs::path& mirror) {
    std::error_code problem;
    std::vector locks{mirror / "packed-refs.lock"};
    for (fs::recursive_directory_iterator next(mirror / "refs", problem);
         next != fs::recursive_directory_iterator(); next.increment(problem)) {
        if (next->path().extension() == ".lock") {
            locks.push_back(*next);
        }
    }
    for (const fs::path& lock : locks) {
        fs::remove(lock, problem);
    }
}

} // namespace

Mirror::Mirror(Supervisor& supervisor, const CheckoutPlan& plan, std::string url)
    : supervisor_(supervisor),
      plan_(plan),
      url_(std::move(url)),
      folder_(fs::path(plan.mirrors) / folderNameOf(url_)) {}

StepEnd Mirror::git(const std::vector<std::string>& arguments) {
    Step step = localGit(arguments);
    step.words.insert(step.words.begin() + 1, "--git-dir=" + folder_.string());
    return supervisor_.run(step);
}

StepEnd Mirror::lookUp(const std::string& name) {
    StepEnd found = git({"rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}"});
    found.output = found.output.substr(0, found.output.find('\n'));
    return found;
}

StepEnd Mirror::fetch(const std::vector<std::string>& refspecs) {
    // Objects arrive as whole packs, so a commit that is here is here with all its files.
    Step step{.words = {"git", "--git-dir=" + folder_.string(), "-c", "fetch.unpackLimit=1", "-c",
                        "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=60"},
              .variables = {{"LC_ALL", "C"}, {"GIT_TERMINAL_PROMPT", "0"}},
              .captured = true};
    const bool onTheForge = url_.starts_with(plan_.forgeUrl);
    if (plan_.anonymous || !onTheForge) {
        step.words.insert(step.words.end(), {"-c", "credential.helper="});
        step.variables.insert(
            {{"GIT_ALLOW_PROTOCOL", "http:https"}, {"HOME", "/dev/null"}, {"GIT_ASKPASS", "true"}});
    } else if (!plan_.token.empty()) {
        // A helper is asked only for the forge's own address, also after a redirect.
        step.words.insert(
            step.words.end(),
            {"-c", "credential.helper=", "-c",
             "credential." + plan_.forgeUrl +
                 R"(.helper=!give() { printf 'username=x-access-token\npassword=%s\n' "$HEADGATE_FORGE_TOKEN"; }; give)"});
        step.variables["HEADGATE_FORGE_TOKEN"] = plan_.token;
    }
    step.words.insert(step.words.end(), {"fetch", "--quiet", "--prune", "--no-tags", "--no-write-fetch-head",
                                         "--no-recurse-submodules", "--", url_});
    step.words.insert(step.words.end(), refspecs.begin(), refspecs.end());
    return supervisor_.run(step);
}

StepEnd Mirror::postpone(const StepEnd& fetched) {
    if (fetched.end == End::Stopped) {
        return fetched;
    }
    if (fetched.complaints.find(".lock'") != std::string::npos) {
        removeStaleLocks(folder_);
    }
    const std::string why = "Its repository cannot be fetched: " + causeIn(fetched);
    replaceNote(folder_ / "failure", why);
    return {{End::Postponed, why}};
}

StepEnd Mirror::fetchInTurn(const std::string& ref, const std::string& commit) {
    // Branches come and go, and a/b cannot be stored beside a. So each has a flat name here.
    const std::string local = "refs/fetched/" + std::to_string(std::hash<std::string>()(ref));
    const StepEnd first = fetch({'+' + ref + ':' + local, allTags});
    if (!first.ok() && first.complaints.find("couldn't find remote ref") == std::string::npos) {
        return postpone(first);
    }
    if (commit.empty()) {
        return first.ok() ? lookUp(local) : StepEnd{{End::Failed, "The repository has no " + ref + "."}};
    }
    if (StepEnd found = lookUp(commit); first.ok() && found.ok()) {
        return found;
    }
    if (const StepEnd all = fetch({"+refs/heads/*:refs/branches/*", allTags}); !all.ok()) {
        return postpone(all);
    }
    if (isFullHash(commit) && !lookUp(commit).ok()) {
        fetch({commit}); // A forge may still give a commit that no branch has.
    }
    StepEnd found = lookUp(commit);
    found.message = found.end == End::Failed ? "The commit " + commit.substr(0, 40) +
                                                   " is not in the repository. It may have been pushed away."
                                             : found.message;
    return found;
}

StepEnd Mirror::provide(const std::string& ref, const std::string& commit) {
    timespec asked{};
    ::clock_gettime(CLOCK_REALTIME_COARSE, &asked);
    std::error_code problem;
    if (fs::create_directories(folder_, problem); problem) {
        return {{End::Postponed, "Its mirror cannot be made: " + problem.message()}};
    }
    fs::permissions(plan_.mirrors, fs::perms::owner_all, problem);
    fs::last_write_time(folder_, fs::file_time_type::clock::now(),
                        problem); // One that is not used is deleted.
    const auto known = [&] {
        return isFullHash(commit) && fs::exists(folder_ / "config", problem) ? lookUp(commit) : StepEnd{};
    };
    if (StepEnd found = known(); found.ok()) {
        return found;
    }
    const Descriptor turn(folder_, O_RDONLY);
    if (!turn.lock(LOCK_EX | LOCK_NB)) {
        if (auto waited =
                supervisor_.waitFor("another build's fetch", [&] { return turn.lock(LOCK_EX | LOCK_NB); });
            !waited.ok()) {
            return {waited};
        }
    }
    if (StepEnd found = known(); found.ok()) {
        return found;
    }
    // Those who waited for a fetch that failed share its fate, or each would wait for the forge in turn.
    if (struct stat failure{};
        ::lstat((folder_ / "failure").c_str(), &failure) == 0 &&
        std::tie(failure.st_mtim.tv_sec, failure.st_mtim.tv_nsec) > std::tie(asked.tv_sec, asked.tv_nsec)) {
        const std::string why = readNote(folder_ / "failure");
        if (failure.st_mtim.tv_sec <= ::time(nullptr)) { // Otherwise the clock has been set back.
            return {{End::Postponed, why}};
        }
    }
    if (!fs::exists(folder_ / "config", problem)) {
        if (const StepEnd made = git({"init", "--quiet", "--bare", "--template="}); !made.ok()) {
            return postpone(made);
        }
    }
    return fetchInTurn(ref, commit);
}

HandOffFolder::Result Mirror::checkOut(const std::string& hash, const fs::path& target) {
    StepEnd end = supervisor_.run(
        localGit({"clone", "--quiet", "--shared", "--no-checkout", "--template=", folder_, target}));
    if (end.ok()) {
        end = supervisor_.run(
            localGit({"-C", target, "-c", "checkout.workers=0", "checkout", "--quiet", "--detach", hash}));
    }
    return {end.end,
            end.end == End::Failed ? "The commit cannot be checked out: " + causeIn(end) : end.message};
}

} // namespace headgate
