#pragma once

#include "app/formats/json.h"

namespace headgate::kubernetes {

/// What a pod's status means for its build.
struct PodSighting {
    std::string name;
    std::string container;
    bool gone = false;
    bool began = false; ///< Something of it has run.
    std::string logOf;  ///< The container whose log is the build's; empty while none has one.
    bool ended = false;
    bool succeeded = false;
    bool disrupted = false; ///< The cluster ended it, or is about to: that is not the build's fault.
    bool hopeless = false;  ///< It cannot start, however long it waits.
    std::string words;      ///< Why it has not begun, or how it failed.
    std::string waitsFor;   ///< What its container last waited for, which is usual for a while.
    std::string commit;
    std::string url;
    std::string eviction;          ///< Why its node has evicted it, which may be told only in an Event.
    std::optional<Time> toldToEnd; ///< When its deletion began.

    /// Takes in its latest status. What it knew stays, as a pod that has gone may come with none.
    void see(const Json& pod, bool hasGone);
    void seeEviction(const std::string& why);

private:
    void seeContainer(const Json& status, bool failedByItself);
    [[nodiscard]] bool didItsWork(const Json& pod) const;
};

/// All that the watches have shown of one Job and its pods.
struct Sighting {
    bool exists = false;
    bool existed = false;
    bool deleting = false;
    bool ended = false;
    bool complete = false;
    std::string uid;
    std::string failure;
    std::map<std::string, PodSighting> pods; ///< By uid. There is one, unless someone interferes.

    void see(const Json& job, bool hasGone);

    /// The one that began, or else any; null if there is none.
    [[nodiscard]] const PodSighting* pod() const;
    /// Whether no pod of it runs, or could.
    [[nodiscard]] bool quiet() const;
};

} // namespace headgate::kubernetes
