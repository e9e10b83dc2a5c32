#include "models/core/controls/settings.h"

#include "models/core/base/text.h"
#include "models/core/controls/controls.h"
#include "models/core/scheduling/reasons.h"
#include "models/core/state/limits.h"

namespace headgate {
namespace {

std::string shown(int value) {
    return value == unlimited ? "none" : std::to_string(value);
}

Outcome setOverride(const Context& context, const LimitKey& key, const SetLimit& command) {
    const int before = limitOf(context.state(), key).value;
    Control control = newControl(context, effect::Override{key.limitKind, *command.value}, key.scope,
                                 command.reason, command.span);
    std::vector<std::string> notes;
    for (const Control* older : overridesOf(context.state(), key)) {
        if (older->expiresAt > control.expiresAt) {
            notes.push_back("Afterwards this holds again: " + describe(*older, context.now()));
        }
    }
    const ControlId id = context.draft.put(std::move(control)).id;
    const std::string change =
        fmt::format("from {} to {} for {}", shown(before), *command.value, describe(*command.span));
    storeSetting(context, key, settingOf(context.state(), key).value, "changed it " + change);
    Outcome outcome = context.undoable({.action = "override",
                                        .scope = key.scope,
                                        .summary = fmt::format("Changed {} {}", describe(key), change),
                                        .reason = command.reason,
                                        .control = id,
                                        .previous = before,
                                        .value = command.value});
    outcome.notes = std::move(notes);
    return outcome;
}

Outcome setLasting(const Context& context, const LimitKey& key, const SetLimit& command) {
    const State& state = context.state();
    const std::optional<int> previous = settingOf(state, key).value;
    const int before = limitOf(state, key).value;
    const std::string change = command.value ? fmt::format("to {}", *command.value) : "back to its default";
    storeSetting(context, key, command.value, "set it " + change);
    context.draft.edit(settingOf(state, key).id, [&](Setting& setting) {
        setting.setBy = context.actor.name;
        setting.setAt = context.now();
        setting.reason = plainLine(trimmed(command.reason));
    });

    const Limit after = limitOf(state, key);
    const bool overridden = after.control && !after.inherited;
    Outcome outcome =
        context.undoable({.action = "set",
                          .scope = key.scope,
                          .summary = fmt::format("Set {} {}{}", describe(key), change,
                                                 overridden ? "" : fmt::format(" (was {})", shown(before))),
                          .reason = command.reason,
                          .limitKind = key.limitKind,
                          .previous = previous,
                          .value = command.value});
    if (overridden) {
        outcome.notes.push_back(fmt::format("It stays at {} for now: {}.", after.value,
                                            describeOrigin(state, after, context.now())));
    }
    return outcome;
}

void announceLimits(const Context& context, const std::map<LimitKey, int>& limits) {
    std::map<LimitKey, std::optional<int>> values(limits.begin(), limits.end());
    for (const auto& [id, setting] : context.state().all<Setting>()) {
        if (setting.environment) {
            values.try_emplace({setting.limitKind, setting.scope});
        }
    }
    for (const auto& [key, value] : values) {
        Setting setting = settingOf(context.state(), key);
        setting.environment = value;
        if (context.draft.update(std::move(setting))) {
            context.audit(
                {.action = "environment",
                 .scope = key.scope,
                 .summary =
                     value ? fmt::format("The scheduler's environment gives {} as {}", describe(key), *value)
                           : fmt::format("The scheduler's environment no longer gives {}", describe(key))});
        }
    }
}

void announceBackends(Draft& draft, const std::vector<Announce::Offered>& offered) {
    std::map<std::string, Backend> backends;
    for (const auto& [id, backend] : draft.state().all<Backend>()) {
        backends.emplace(backend.name, backend).first->second.configured = false;
    }
    for (const Announce::Offered& offer : offered) {
        Backend& backend = backends[offer.name];
        backend.name = offer.name;
        backend.kind = offer.kind;
        backend.configured = true;
        backend.watching = offer.watching;
        backend.retriesLost = offer.retriesLost;
        backend.publishes = offer.publishes;
        backend.isDefault = offer.isDefault;
        backend.checksOut = offer.checksOut;
        backend.keeps = offer.keeps;
        backend.variables = offer.variables;
        backend.fault = plainLine(offer.fault);
    }
    for (auto& [name, backend] : backends) {
        draft.update(std::move(backend));
    }
}

} // namespace

void storeSetting(const Context& context, const LimitKey& key, std::optional<int> value,
                  std::string_view change) {
    Setting setting = settingOf(context.state(), key);
    setting.value = value;
    ++setting.revision;
    setting.lastChange = fmt::format("{} {}", context.actor.name, change);
    context.draft.put(std::move(setting));
}

Result<Outcome> handle(const Context& context, const SetLimit& command) {
    const auto scope = existingScope(context.state(), command.key.scope);
    HEADGATE_TRY(scope);
    const LimitKey key{command.key.limitKind, *scope};
    HEADGATE_TRY(checkLimit(key, command.value.value_or(rangeOf(key.limitKind).first)));
    HEADGATE_TRY(checkSpan(command.span));
    if (command.span && (key.limitKind == LimitKind::DerivedTeams || key.limitKind == LimitKind::LogStorage ||
                         key.limitKind == LimitKind::KeepBuilds)) {
        return fail(Fault::Invalid, "{} cannot be set for a time only.", nameOf(key.limitKind));
    }
    if (command.span && !command.value) {
        return fail(Fault::Invalid, "An override needs a value.");
    }
    if (const Setting setting = settingOf(context.state(), key);
        command.seenRevision && command.seenRevision != setting.revision) {
        return fail(Fault::Conflict,
                    "Not saved: {} changed while you were editing; {}. Check the new value, and save again "
                    "if you still mean to.",
                    describe(key), setting.lastChange);
    }
    if (command.span) {
        HEADGATE_TRY(checkRoomForControl(context, key.scope, key.limitKind));
    }
    Outcome outcome = command.span ? setOverride(context, key, command) : setLasting(context, key, command);
    if (command.value && blocksEverything(key.limitKind, *command.value)) {
        outcome.notes.insert(outcome.notes.begin(),
                             "A limit of 0 blocks every build under it. Requests are still accepted.");
    }
    return outcome;
}

Result<Outcome> handle(const Context& context, const Announce& command) {
    announceLimits(context, command.limits);
    announceBackends(context.draft, command.backends);
    if (!command.address.empty() || !context.state().all<Server>().empty()) {
        context.draft.update(Server{{1}, plainLine(command.address)});
    }
    if (const SealingKey* known = context.state().find(Id<SealingKey>{1});
        known || !command.sealingKey.empty()) {
        const bool held = !command.sealingKey.empty();
        context.draft.update(SealingKey{{1}, held ? command.sealingKey : known->publicKey, held});
    }
    return Outcome{};
}

} // namespace headgate
