#pragma once

#include "models/core/base/ids.h"
#include "models/core/base/time.h"
#include "models/core/records/build.h"

#include <optional>
#include <string>

namespace headgate {

/// What a back end says about a build. Reports may be late, doubled or out of order.
struct Report {
    enum class Kind {
        Accepted, ///< The back end has the build.
        Queued,   ///< It waits in the platform's own queue, which does not count against the time-out.
        Processing,
        ReadyToPublish, ///< It has been built, and asks for its turn.
        Succeeded,
        Failed,
        Stopped, ///< It ended before its time, at our request or someone else's.
        // The four answers to a hand-off are Accepted and these three.
        InDoubt,         ///< It may have arrived, or not. It is being looked into.
        BuildRefused,    ///< The back end works, and will not take this build.
        PlatformTrouble, ///< It was certainly not accepted, and the back end needs a rest.
        Absent,          ///< The hand-off never arrived, and now never will.
        // With these three, nothing of the site's has run.
        Postponed, ///< Something that only this site needs is missing, such as its repository.
        NotKept,   ///< The deploy that it was to publish again has gone.
        Unchanged, ///< None of the site's paths differs from the commit that it was compared with.
    };

    BuildId build;
    int attempt = 0;
    Kind kind = Kind::Accepted;
    std::string message;
    std::string reference;
    std::string commit; ///< What was built.
    std::optional<Duration> retryAfter;
    std::optional<Duration> handOff; ///< With Accepted, this is how long the back end took to accept.
    /// A bad build and a broken platform can both give this refusal, so its kind is a guess.
    bool unclear = false;
    /// If a later leader would send the hand-off again, the refusal holds only in this term of the lease.
    std::optional<std::int64_t> term;
    bool nameTaken = false; ///< A creation was refused because the project of that name is someone else's.
    std::string step;
    std::string link;
    bool lost = false; ///< The build failed through the platform's fault, and has certainly stopped.
    /// The report is about the hand-off with this tag. Without a tag, it is about whichever is in progress.
    std::optional<std::int64_t> tag;
    std::string url; ///< Where the site is served.
    bool toldByLog =
        false; ///< The message of this failure is still to get the line of its log that tells why.

    [[nodiscard]] bool saysNotBegun() const { return kind >= Kind::InDoubt; }

    [[nodiscard]] bool isAbout(const Build& current) const {
        return current.inProgress() && current.attempt == attempt && tag.value_or(current.tag) == current.tag;
    }
};

/// Whether this news lifts a time-out. A hand-off that the platform turns out to have, queued or running,
/// seemed overdue only because the platform could not be read for a while.
inline bool liftsTimeout(const Build& build, Report::Kind news) {
    return build.stop == Stop::Timeout && !build.processingAt &&
           (news == Report::Kind::Queued || news == Report::Kind::Processing);
}

} // namespace headgate
