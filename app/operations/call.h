#pragma once

#include "app/operations/host.h"
#include "app/operations/refusal.h"
#include "app/operations/reply.h"
#include "models/core/access/confinement.h"

namespace headgate::ops {

/// Who asks, and how.
struct Asker {
    Actor actor;
    bool isVerb = false; ///< It wants text for people too.
    std::string key;     ///< An idempotency key, after the asker's name so that two askers' keys never meet.
    std::string fingerprint; ///< Of what was asked.
};

/// One run of an operation. Each step names the next, so that none blocks a server or its engine.
class Call : public std::enable_shared_from_this<Call> {
public:
    using Done = std::function<void(Result<Reply>)>;
    using Present = std::function<Reply(const Call&, Receipt&)>;

    Call(Host& givenHost, Asker givenAsker, Done done)
        : host(givenHost), asker(std::move(givenAsker)), done_(std::move(done)) {}

    Host& host;
    Asker asker;
    bool dryRun = false;

    [[nodiscard]] const Scope& confinement() const { return asker.actor.confinedTo; }

    /// Runs a step, and answers with whatever it throws.
    void guarded(const std::function<void()>& step) const;

    /// Answers with what `present` makes of the receipt, once the command is durable.
    void execute(Command command, Present present);

    /// `look` may run on the engine's thread, so it must be brief.
    void inspect(const std::optional<Excerpt>& enough, std::function<void(Call&, const State&, Time)> look);
    void read(std::function<void(Call&, History&)> work, Host::Pace pace = Host::Pace::Quick);

    void answer(Reply reply) const { done_(std::move(reply)); }

    /// `name` is the document's key in what --json prints.
    void answer(Document document, const char* name) const;

    /// Adds an item to a list. `cells` makes its row, and is called only for a verb.
    template <class MakeCells>
    void add(Listing& listing, const Json& item, MakeCells cells) const {
        listing.items.push_back(dump(item));
        if (asker.isVerb) {
            listing.rows.push_back(cells());
        }
    }

    /// Refuses a page that is longer than the host allows.
    void checkPage(int limit) const;

private:
    Done done_;
};

/// For inspect(): nothing less than the whole state will do.
inline const std::optional<Excerpt> wholeState;

inline constexpr Field limitField("limit", "At most this many items: by default 100, and up to 1000",
                                  Field::ApiOnly);
inline constexpr Field beforeField("before", "The last id of the previous page", Field::ApiOnly);
inline constexpr Field afterField("after", "The last name of the previous page", Field::ApiOnly);

/// What a command did, as the operation's declaration says that it is shown.
Reply present(const About& about, const Call& call, Receipt& receipt);

} // namespace headgate::ops
