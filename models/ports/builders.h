#pragma once

#include "models/core/commands/commands.h"

#include <functional>
#include <memory>

namespace headgate {

/// Whether a site's project on the platform is Headgate's to destroy.
enum class Ownership {
    Ours,
    Unproven, ///< Headgate named it, and never finished making it. A project of that name may be anyone's.
    Foreign,
};

/// A variable whose secret, if it is one, has been opened.
struct OpenVariable {
    std::string name;
    std::string value;
    bool secret = false;
};

/// A build in progress, as its back end needs to know it.
struct Job {
    Build build;
    std::string site; ///< As the platform knows it.
    std::string app;  ///< Empty unless the site is an instance.

    std::string database;
    std::string callbackKey;

    /// We have just tasked it, so nobody has handed it off. Otherwise its fate must be looked up first.
    bool fresh = false;
    Ownership ownership = Ownership::Ours;
    bool leading = false;
    std::int64_t term = 0; ///< Of the lease now.
    bool paused = false;   ///< Look it up if need be, but do not send it again.
    std::string repository;
    std::optional<PullRequest> pullRequest;
    std::string repositoryUrl; ///< One that git can clone; empty if none is known.
    std::string forge;
    std::string ref;
    bool production = false;
    std::string root;
    std::vector<std::string> paths;
    std::vector<Variable> stored;        ///< These are its variables as the database has them.
    std::vector<OpenVariable> variables; ///< A driver finds them here.

    [[nodiscard]] std::vector<std::string> secrets() const {
        std::vector<std::string> values;
        for (const OpenVariable& variable : variables) {
            if (variable.secret) {
                values.push_back(variable.value);
            }
        }
        return values;
    }
};

/// Tells the engine something. Callable from any thread.
using Sink = std::function<void(Command)>;

/// All of a process's back ends, as the engine sees them. No call blocks.
class Builders {
public:
    virtual ~Builders() = default;

    /// Called once, before any job. A null sink ends the reports; none is made once that call returns.
    virtual void reportTo(Sink sink) = 0;

    /// The configuration now. The pointer changes when the configuration does.
    [[nodiscard]] virtual std::shared_ptr<const Announce> offer() const = 0;

    /// Only the leader watches platforms for what others start.
    virtual void lead(bool leading, const std::string& database) = 0;

    /// Nothing may be sent to a platform later than `left` after `readAt`, unless this is called again: by
    /// then another process may lead, and have decided otherwise.
    virtual void allowSending(std::chrono::steady_clock::time_point readAt, Duration left) = 0;
    /// Sees a job through, and reports on it. Called again if it is to be stopped, or its flags change.
    virtual void follow(const Job& job) = 0;

    /// The build is no longer in progress, or no longer ours to follow. It is left as it is.
    virtual void drop(BuildId build) = 0;
};

} // namespace headgate
