#include "app/backends/kubernetes/sighting.h"

#include "app/backends/kubernetes/yaml_file.h"
#include "app/import/dates.h"
#include "models/core/base/addresses.h"
#include "models/core/base/commits.h"
#include "models/core/base/text.h"

#include <csignal>
#include <set>
#include <sstream>

namespace headgate::kubernetes {

namespace {

/// Null unless it has this status.
const Json& conditionOf(const Json& object, const std::string& type, const std::string& status = "True") {
    for (const Json& condition : listAt(object, "/status/conditions")) {
        if (textAt(condition, "/type") == type && textAt(condition, "/status") == status) {
            return condition;
        }
    }
    return at(object, "/none");
}

std::string wordsOf(const Json& state) {
    const std::string message = textAt(state, "/message");
    return plainLine(textAt(state, "/reason") + (message.empty() ? "" : ": " + message), 400);
}

std::optional<Time> timeAt(const Json& object, const std::string& path) {
    return DateReader().read(textAt(object, path)).value_or(std::nullopt);
}

/// Whether a container that waits for this cause cannot start, however long it waits.
bool isHopeless(const Json& waiting) {
    static const std::set<std::string> reasons{"ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull",
                                               "CreateContainerConfigError", "CreateContainerError"};
    // A busy node gives the last two reasons for these too, and then tries again by itself.
    static constexpr std::array passing{"failed to sync", "context deadline exceeded", "is reserved for"};
    return reasons.contains(textAt(waiting, "/reason")) &&
           std::ranges::none_of(passing, [&](const char* words) {
               return textAt(waiting, "/reason").starts_with("Create") &&
                      textAt(waiting, "/message").find(words) != std::string::npos;
           });
}

std::string describeEnd(const Json& terminated, const std::string& who) {
    constexpr int signalled = 128;
    const int code = terminated.value("exitCode", 0);
    const std::string reason = textAt(terminated, "/reason");
    if (reason == "OOMKilled") {
        return who + " ran out of memory, and was killed. Raise the memory limit of its container.";
    }
    if (reason == "StartError" || reason == "ContainerCannotRun") {
        return fmt::format("{} could not be run. {}.", who, wordsOf(terminated));
    }
    return fmt::format("{} exited with status {}{}.", who, code,
                       code > signalled && code < signalled + NSIG
                           ? fmt::format(": it was killed by signal {}", code - signalled)
                           : "");
}

} // namespace

void PodSighting::seeContainer(const Json& status, bool failedByItself) {
    const Json& terminated = at(status, "/state/terminated");
    const Json& waiting = at(status, "/state/waiting");
    const bool isBuild = textAt(status, "/name") == container;
    // A kubelet gives this end to a container that it never started.
    const bool ran = !at(status, "/state/running").is_null() ||
                     (terminated.is_object() && textAt(terminated, "/reason") != "ContainerStatusUnknown");
    const bool failed = ran && terminated.is_object() && terminated.value("exitCode", 0) != 0;
    // An init container that fails ends the pod. A sidecar also exits with an error when we withdraw it, or
    // when the pod ends, and is listed before the container that was the cause.
    if ((ran && isBuild) || (failed && failedByItself && logOf != container)) {
        began = true;
        logOf = textAt(status, "/name");
    }
    waitsFor = isBuild && !waiting.is_null() ? wordsOf(waiting) : waitsFor;
    if (isHopeless(waiting)) {
        hopeless = true;
        words = wordsOf(waiting);
    } else if (failed && (isBuild || words.empty() || logOf == textAt(status, "/name"))) {
        words = describeEnd(terminated, isBuild ? "The command" : "The container " + textAt(status, "/name"));
    }
    // That is how containerd reports a container that it lost track of, as when its node rebooted.
    if (failed && terminated.value("exitCode", 0) == 255 && textAt(terminated, "/reason") == "Unknown") {
        eviction = "Its node lost the container, as after a reboot.";
    }
    std::istringstream said(isBuild ? textAt(terminated, "/message") : "");
    for (std::string line; std::getline(said, line);) {
        const std::string_view word = trimmed(line);
        commit = isHash(word) ? word : commit;
        url = isWebAddress(word) ? word : url;
    }
}

/// For a pod that exited with 0 while it was being deleted. A command that traps the signal and exits with 0
/// has not done its work. One has if it ended before the signal, could not get it as process 1, or names its
/// commit.
bool PodSighting::didItsWork(const Json& pod) const {
    const auto finished = timeAt(pod, "/status/containerStatuses/0/state/terminated/finishedAt");
    return (finished && finished < toldToEnd) || !commit.empty() ||
           (at(pod, "/spec/shareProcessNamespace") != true && at(pod, "/spec/hostPID") != true);
}

void PodSighting::see(const Json& pod, bool hasGone) {
    const std::string phase = textAt(pod, "/status/phase");
    gone = hasGone;
    if (ended) {
        return;
    }
    name = textAt(pod, "/metadata/name");
    container = container.empty() ? textAt(pod, "/spec/containers/0/name") : container;
    const Json& unscheduled = conditionOf(pod, "PodScheduled", "False");
    words = unscheduled.is_null() ? "" : wordsOf(unscheduled);
    hopeless = false;
    const auto deadline = timeAt(pod, "/metadata/deletionTimestamp");
    if (deadline && !toldToEnd) {
        toldToEnd = *deadline - 1s * at(pod, "/metadata").value("deletionGracePeriodSeconds", 0);
    }
    const bool deleted = gone || deadline;
    for (const char* list : {"/status/initContainerStatuses", "/status/containerStatuses"}) {
        for (const Json& status : listAt(pod, list)) {
            seeContainer(status, phase == "Failed" && !deleted);
        }
    }
    ended = phase == "Succeeded" || phase == "Failed";
    const Json& disruption = conditionOf(pod, "DisruptionTarget");
    const std::string reason = textAt(pod, "/status/reason");
    const bool endedByNode = !eviction.empty() ||
                             (ended && !reason.empty() && reason != "DeadlineExceeded") ||
                             textAt(disruption, "/reason") == "TerminationByKubelet";
    disrupted = deleted || endedByNode || !disruption.is_null();
    succeeded = phase == "Succeeded" && !endedByNode && (!disrupted || didItsWork(pod));
    if (disrupted || (ended && words.empty())) {
        const std::string cause = wordsOf(disruption.is_null() ? at(pod, "/status") : disruption);
        words = cause.empty() && eviction.empty()
                    ? "Its pod was deleted."
                    : "The cluster ended its pod. " + (cause.empty() ? eviction : cause);
    }
}

void PodSighting::seeEviction(const std::string& why) {
    eviction = plainLine(why, 400);
    disrupted = true;
    succeeded = false;
    words = "The cluster ended its pod. " + eviction;
}

void Sighting::see(const Json& job, bool hasGone) {
    exists = !hasGone;
    existed = true;
    uid = textAt(job, "/metadata/uid");
    deleting = !at(job, "/metadata/deletionTimestamp").is_null();
    const Json& failed = conditionOf(job, "Failed");
    complete = complete || !conditionOf(job, "Complete").is_null();
    ended = ended || complete || !failed.is_null();
    failure = failed.is_null() ? failure : wordsOf(failed);
}

const PodSighting* Sighting::pod() const {
    const auto chosen = std::ranges::max_element(
        pods, {}, [](const auto& entry) { return std::pair(entry.second.began, !entry.second.gone); });
    return chosen == pods.end() ? nullptr : &chosen->second;
}

bool Sighting::quiet() const {
    return (ended || !exists) && std::ranges::all_of(pods, [](const auto& entry) {
               return entry.second.ended || entry.second.gone;
           });
}

} // namespace headgate::kubernetes
