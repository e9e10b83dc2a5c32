#pragma once

#include "app/wire/json.h"

namespace headgate::kubernetes {

/// What a pod's status means for its build.
struct PodSighting {
    std::string name;
    std::string container;
    bool gone = false;
    bool began = false; ///< Something of it has run.
    bool hasLog = false;
    bool ended = false;
    bool succeeded = false;
    bool disrupted = false; ///< The cluster ended it, or is about to: that is not the build's fault.
    bool hopeless = false;  ///< It cannot start, however long it waits.
    std::string words;      ///< Why it has not begun, or how it failed.
    std::string waitsFor;   ///< What its container last waited for, which is usual for a while.
    std::string commit;

    /// Takes in its latest status. What it knew stays, as a pod that has gone may come with none.
    void see(const Json& pod, bool hasGone);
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
