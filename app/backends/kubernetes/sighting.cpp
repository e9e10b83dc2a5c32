#include "app/backends/kubernetes/sighting.h"

#include "app/backends/kubernetes/yaml_file.h"
#include "models/core/base/commits.h"
#include "models/core/base/text.h"

#include <csignal>
#include <set>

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

void PodSighting::see(const Json& pod, bool hasGone) {
    static const std::set<std::string> hopelessReasons{"ImagePullBackOff", "InvalidImageName",
                                                       "ErrImageNeverPull", "CreateContainerConfigError",
                                                       "CreateContainerError"};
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
    const bool deleted = gone || !at(pod, "/metadata/deletionTimestamp").is_null();
    for (const char* list : {"/status/initContainerStatuses", "/status/containerStatuses"}) {
        for (const Json& status : listAt(pod, list)) {
            const Json& terminated = at(status, "/state/terminated");
            const bool isBuild = textAt(status, "/name") == container;
            // A kubelet gives this end to a container that it never started.
            const bool ran =
                !at(status, "/state/running").is_null() ||
                (terminated.is_object() && textAt(terminated, "/reason") != "ContainerStatusUnknown");
            // An init container that fails ends the pod. A sidecar also exits with an error when we withdraw
            // it.
            began = began || (ran && (isBuild || (phase == "Failed" && !deleted && terminated.is_object() &&
                                                  terminated.value("exitCode", 0) != 0)));
            waitsFor = isBuild && !at(status, "/state/waiting").is_null()
                           ? wordsOf(at(status, "/state/waiting"))
                           : waitsFor;
            hasLog = hasLog || (ran && isBuild);
            if (hopelessReasons.contains(textAt(status, "/state/waiting/reason"))) {
                hopeless = true;
                words = wordsOf(at(status, "/state/waiting"));
            } else if (ran && terminated.is_object() && terminated.value("exitCode", 0) != 0 &&
                       (isBuild || words.empty())) {
                words = describeEnd(terminated,
                                    isBuild ? "The command" : "The container " + textAt(status, "/name"));
            }
            if (const std::string said(trimmed(textAt(terminated, "/message"))); isBuild && isHash(said)) {
                commit = said;
            }
        }
    }
    ended = phase == "Succeeded" || phase == "Failed";
    const Json& disruption = conditionOf(pod, "DisruptionTarget");
    disrupted = deleted || !disruption.is_null() ||
                (phase == "Failed" && !textAt(pod, "/status/reason").empty() &&
                 textAt(pod, "/status/reason") != "DeadlineExceeded");
    // A command that traps the signal and exits with 0 has still not done its work.
    succeeded = phase == "Succeeded" && !disrupted;
    if (disrupted || (ended && words.empty())) {
        const std::string cause = wordsOf(disruption.is_null() ? at(pod, "/status") : disruption);
        words = cause.empty() ? "Its pod was deleted." : "The cluster ended its pod. " + cause;
    }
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
