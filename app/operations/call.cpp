#include "app/operations/call.h"

#include "models/core/fleet/imports.h"

namespace headgate::ops {

void Call::guarded(const std::function<void()>& step) const {
    try {
        step();
    } catch (const Refusal& refusal) {
        done_(fail(refusal.error));
    } catch (const CommitUnknown& error) {
        done_(fail(Fault::Unavailable, "{} The change may have been stored: look before you repeat it.",
                   error.what()));
    } catch (const StoreError& error) {
        done_(fail({Fault::Unavailable, error.what()}));
    } catch (const std::exception& error) {
        done_(fail(Fault::Unavailable, "There is a fault in Headgate: {}.", error.what()));
    }
}

void Call::execute(Command command, Present present) {
    // A large import is applied in slices, and is safe to repeat without a key.
    host.execute({needsSlices(command) ? std::move(command)
                                       : withKey(std::move(command), asker.key, asker.fingerprint),
                  asker.actor,
                  [self = shared_from_this(), present = std::move(present)](Result<Receipt> result) {
                      self->guarded([&] {
                          Receipt receipt = orRefuse(std::move(result));
                          if (self->asker.actor.confined()) {
                              std::ranges::transform(receipt.views, receipt.views.begin(), hidingOthers);
                          }
                          self->answer(present(*self, receipt));
                      });
                  },
                  dryRun});
}

void Call::inspect(const std::optional<Excerpt>& enough,
                   std::function<void(Call&, const State&, Time)> look) {
    host.inspect(enough, [self = shared_from_this(), look = std::move(look)](const State* state, Time now) {
        self->guarded([&] {
            if (!state) {
                throw Refusal{{Fault::Unavailable, "The database is out of reach."}};
            }
            look(*self, *state, now);
        });
    });
}

void Call::read(std::function<void(Call&, History&)> work, Host::Pace pace) {
    host.read(pace, [self = shared_from_this(), work = std::move(work)](History& history) {
        self->guarded([&] { work(*self, history); });
    });
}

void Call::answer(Document document, const char* name) const {
    answer({.json = asker.isVerb ? Json{{"document", name}} : Json(), .document = std::move(document)});
}

void Call::checkPage(int limit) const {
    if (limit < 1 || limit > host.longestPage()) {
        throw Refusal{{Fault::Invalid, fmt::format("\"limit\" must be from 1 to {}.", host.longestPage())}};
    }
}

namespace {

std::vector<std::string> linesOf(const Receipt& receipt, bool dryRun) {
    constexpr std::size_t mostShown = 20;
    std::vector lines{receipt.summary};
    for (const BuildView& view : std::span(receipt.views).first(std::min(receipt.views.size(), mostShown))) {
        lines.push_back(fmt::format("  {} is {}", label(view.build.id), nameOf(view.build.state)));
        for (const Reason& reason : view.reasons) {
            lines.push_back("    " + reason.text);
        }
    }
    for (const std::string& line : detailsOf(receipt)) {
        lines.push_back("  " + line);
    }
    for (const AuditId entry : dryRun ? std::vector<AuditId>() : receipt.undoable) {
        lines.push_back(fmt::format("  To reverse it: headgate undo {}", entry.value));
    }
    return lines;
}

} // namespace

Reply present(const About& about, const Call& call, Receipt& receipt) {
    const bool isVerb = call.asker.isVerb;
    const std::string_view shown = isVerb && !about.verbAnswer.empty() ? about.verbAnswer : about.answer;
    if (call.dryRun && isVerb) {
        receipt.summary = "Dry run, nothing stored. " + receipt.summary;
    }
    Reply reply;
    reply.json = shown == "Build"                    ? toJson(receipt.views.front())
                 : shown == "Instance"               ? toJson(receipt.instance.value())
                 : shown == "Site"                   ? toJson(receipt.siteView.value())
                 : shown == "PassRun" && receipt.run ? toJson(*receipt.run)
                                                     : toJson(receipt);
    if (call.dryRun || shown == "PassRun") {
        reply.json["dry_run"] = call.dryRun;
    }
    if (isVerb) {
        reply.lines = linesOf(receipt, call.dryRun);
    }
    if (const std::string why =
            shown == "Site" && !call.dryRun ? call.host.whyUnrunnable(*receipt.siteView) : "";
        !why.empty()) {
        reply.asides.push_back(why);
    }
    return reply;
}

} // namespace headgate::ops
