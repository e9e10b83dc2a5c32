#include "models/core/scheduling/set_aside.h"

#include "models/core/base/text.h"
#include "models/core/scheduling/intake.h"

namespace headgate {

namespace {

void alertOnce(const Context& context, const std::string& subject, const std::string& text) {
    if (std::ranges::none_of(context.state().all<Alert>(), [&](const auto& entry) {
            return entry.second.trouble == Trouble::SetAside && entry.second.subject == subject;
        })) {
        context.raiseAlert(Trouble::SetAside, subject, plainLine(text));
    }
}

} // namespace

void setAside(const Context& context, BuildId id, std::string_view why) {
    const Build* build = context.state().find(id);
    if (!build || !build->live()) {
        return;
    }
    alertOnce(context, label(id),
              fmt::format("{} ({} · {}) was set aside: {} {}", label(id),
                          context.state().at(build->site).name, build->branch, why,
                          build->waiting() ? "Request it again."
                                           : "It keeps its slot until it ends or is released."));
    if (build->waiting()) {
        finish(context.draft, id, BuildState::Error, fmt::format("Set aside: {}", why));
    }
}

void setAsideUnreadable(const Context& context) {
    for (const auto& [row, flaw] : context.state().flaws()) {
        if (const Build* build = flaw.build ? context.state().find(*flaw.build) : nullptr;
            build && build->waiting()) {
            setAside(context, build->id, flaw.why);
        }
    }
}

void noteFailedStep(const Context& context, std::string_view step, std::string_view why) {
    alertOnce(context, std::string(step),
              fmt::format("The scheduler passed over a step ({}), which failed: {}", step, why));
}

Result<Outcome> handle(const Context& context, const SetAside& command) {
    setAside(context, command.build, command.why);
    return Outcome{};
}

} // namespace headgate
