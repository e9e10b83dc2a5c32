#include "models/core/base/text.h"
#include "models/core/controls/settings.h"
#include "models/core/controls/windows.h"
#include "models/core/environments/conditions.h"
#include "models/core/environments/inputs.h"
#include "models/core/fleet/fleet_settings.h"
#include "models/core/fleet/passes.h"
#include "models/core/fleet/site_changes.h"
#include "models/core/fleet/sites.h"
#include "models/core/fleet/stored_fields.h"
#include "models/core/fleet/variable_edits.h"

#include <unordered_map>

namespace headgate {

namespace {

/// One run of `apply`. It changes only what differs, through the same rules as an edit.
class Applier {
public:
    Applier(const Context& context, const Apply& command)
        : context_(context), state_(context.state()), command_(command) {}

    Result<Outcome> run() {
        const FleetSettings& wanted = command_.wanted;
        forEach(wanted.apps, &Applier::applyApp);
        forEach(wanted.sites, &Applier::applySite);
        forEach(wanted.limits, &Applier::applyLimit);
        forEach(wanted.windows, &Applier::applyWindow);
        forEach(wanted.schedules, &Applier::applySchedule);
        forEach(wanted.variables, &Applier::applyVariable);
        if (!faults_.empty()) {
            return fail(Fault::Invalid, "Nothing was applied.\n{}", fmt::join(faults_, "\n"));
        }
        if (command_.prune && wanted.sites.empty()) {
            remarks_.emplace_back("Nothing is pruned, because the file lists no site.");
        } else if (command_.prune) {
            HEADGATE_TRY(prune());
        }
        return conclude();
    }

private:
    /// Changes are bounded, because they are all one transaction, for which every build waits.
    static constexpr std::size_t mostChanges = 20'000;

    template <class Entry>
    void forEach(const std::vector<Entry>& entries, Result<> (Applier::*apply)(const Entry&)) {
        constexpr std::size_t mostFaults = 10;
        for (auto entry = entries.begin();
             entry != entries.end() && faults_.size() < mostFaults && changes_.size() <= mostChanges;
             ++entry) {
            if (const Result<> applied = (this->*apply)(*entry); !applied) {
                faults_.push_back(fmt::format("Line {}: {}", entry->line, applied.error().message));
            }
        }
    }

    /// Remembers that the file lists something. TOML allows two keys that differ only in letter case.
    Result<> noteListed(std::string_view noun, const std::string& name, int line) {
        const auto [first, isNew] = lines_.try_emplace(fmt::format("{} {}", noun, foldCase(name)), line);
        if (!isNew) {
            return fail(Fault::Invalid, "The {} {} is on line {} too. Keep one of the two.", noun,
                        quote(name), first->second);
        }
        return {};
    }

    [[nodiscard]] bool isListed(std::string_view noun, const std::string& name) const {
        return lines_.contains(fmt::format("{} {}", noun, foldCase(name)));
    }

    static std::string nameOfLimit(const LimitKey& key) {
        return fmt::format("{} of {}", nameOf(key.limitKind), describe(key.scope));
    }

    /// An entry that names no back end has the default one.
    Result<> fillBackend(std::string& backend) const {
        const auto chosen = backend.empty() ? chooseBackend(context_, "", command_.localBackends) : backend;
        HEADGATE_TRY(chosen);
        backend = *chosen;
        return {};
    }

    /// A team exists only through its sites, which may be instances that are yet to be made.
    [[nodiscard]] Result<Scope> scopeNamed(const Scope& scope) const {
        if (scope.kind == ScopeKind::Team) {
            HEADGATE_TRY(checkTeamName(scope.name));
            return Scope::team(foldCase(scope.name));
        }
        if (scope.kind == ScopeKind::Backend && !state_.backendNamed(scope.name)) {
            HEADGATE_TRY(chooseBackend(context_, scope.name, command_.localBackends));
        }
        return existingScope(state_, scope);
    }

    void remarkIfEmpty(const Scope& scope) {
        if (scope.kind == ScopeKind::Team && !state_.teamNamed(scope.name)) {
            remarks_.push_back(fmt::format("No site is in team {} yet.", scope.name));
        }
    }

    /// A site may be named before it is listed, so this comes last.
    [[nodiscard]] Result<> checkPlacesNamed() const {
        for (const auto& entry : command_.wanted.sites) {
            HEADGATE_TRY(checkAfter(state_, entry.site.after, true));
        }
        for (const auto& entry : command_.wanted.apps) {
            HEADGATE_TRY(checkAfter(state_, entry.policy.after, true));
        }
        return {};
    }

    Result<> applyApp(const FleetSettings::AppEntry& entry) {
        HEADGATE_TRY(noteListed("app", entry.name, entry.line));
        const App* app = state_.appNamed(entry.name);
        SaveApp save{entry.name, entry.policy,
                     app && !app->retired ? std::optional(app->policy) : std::nullopt, true,
                     command_.localBackends};
        HEADGATE_TRY(fillBackend(save.policy.backend));
        save.policy.repository = spellRepository(save.policy.repository).value_or(save.policy.repository);
        if (save.seen == save.policy) {
            return {};
        }
        const auto saved = handle(context_, save);
        HEADGATE_TRY(saved);
        changes_.push_back(save.seen ? fmt::format("Change app {}: {}", entry.name,
                                                   fmt::join(describeChanges(*save.seen, save.policy), "; "))
                                     : "Add app " + entry.name);
        risks_.insert(risks_.end(), saved->risks.begin(), saved->risks.end());
        if (!saved->shed.empty()) {
            risks_.push_back(fmt::format(
                "The pool of {} would be above its target, and the pre-warm pass would destroy {}: {}.",
                entry.name, counted(saved->shed.size(), "unclaimed instance"), listed(saved->shed)));
        }
        return {};
    }

    Result<> applySite(const FleetSettings::SiteEntry& entry) {
        Site wanted = entry.site;
        HEADGATE_TRY(noteListed("site", wanted.name, entry.line));
        HEADGATE_TRY(fillBackend(wanted.backend));
        const Site* existing = state_.siteNamed(wanted.name);
        if (!existing || existing->removed) {
            return addSite(entry, wanted);
        }
        if (!wanted.platformName.empty() && wanted.platformName != existing->nameOnPlatform()) {
            return fail(Fault::Conflict, "Its platform knows {} as {}, which cannot be changed.",
                        existing->name, quote(existing->nameOnPlatform()));
        }
        const Site before = *existing;
        const FleetSettings::SiteEntry current = entryOf(state_, before);
        std::vector<std::string> phrases;
        if (SiteFields edit = changesBetween(current.site, wanted); edit != SiteFields{}) {
            edit.name = before.name;
            edit.freeHeld = true; // Freed builds are confirmed together with the other risks.
            const HoldsOfSite holds(context_, before.id);
            HEADGATE_TRY(saveSite(context_, edit, command_.localBackends));
            phrases = describeEdit(before, state_.at(before.id));
            if (const auto freed = holds.freed()) {
                risks_.push_back(fmt::format("The change of {} {}", before.name, *freed));
            }
            if (!before.standby.empty() && edit.standby) {
                risks_.push_back(fmt::format("{} would no longer keep {} as its standby, safe from teardown.",
                                             before.name, before.standby));
            }
        }
        HEADGATE_TRY(setSiteLimits(before.name, entry));
        noteChange(phrases, "the cap", current.cap, entry.cap);
        noteChange(phrases, "the build time-out", current.buildTimeout, entry.buildTimeout);
        if (!phrases.empty()) {
            changes_.push_back(fmt::format("Change site {}: {}", before.name, fmt::join(phrases, "; ")));
            context_.audit(
                {.action = "site-edit",
                 .scope = Scope::site(before.name),
                 .summary = fmt::format("Saved {}. Changed {}", before.name, fmt::join(phrases, "; ")),
                 .reason = command_.reason});
        }
        return {};
    }

    Result<> addSite(const FleetSettings::SiteEntry& entry, const Site& wanted) {
        const bool renamed = wanted.nameOnPlatform() != wanted.name;
        if (const Site* other = renamed ? state_.siteOnPlatform(wanted.platformName) : nullptr;
            other && !other->removed) {
            return fail(Fault::Conflict,
                        "The platform knows {} as {} already. To rename it, run headgate site rename first.",
                        other->name, quote(wanted.platformName));
        }
        HEADGATE_TRY(renamed ? checkSiteName(wanted.platformName) : Result<>());
        SiteFields fields = changesBetween(Site{}, wanted);
        fields.name = wanted.name;
        HEADGATE_TRY(saveSite(context_, fields, command_.localBackends));
        if (renamed) {
            context_.draft.edit(state_.siteNamed(wanted.name)->id,
                                [&](Site& site) { site.platformName = wanted.platformName; });
        }
        changes_.push_back("Add site " + wanted.name);
        addedSites_.push_back(wanted.name);
        return setSiteLimits(wanted.name, entry);
    }

    Result<> setSiteLimits(const std::string& site, const FleetSettings::SiteEntry& entry) {
        HEADGATE_TRY(store({LimitKind::SiteCap, Scope::site(site)}, entry.cap));
        return store({LimitKind::BuildTimeout, Scope::site(site)}, entry.buildTimeout);
    }

    Result<> store(const LimitKey& key, std::optional<int> value) {
        if (settingOf(state_, key).value != value) {
            HEADGATE_TRY(value ? checkLimit(key, *value) : Result<>());
            storeSetting(context_, key, value, "set it to " + valueInWords(value));
        }
        return {};
    }

    Result<> setLimit(const LimitKey& key, std::optional<int> value) {
        const std::optional<int> previous = settingOf(state_, key).value;
        if (previous == value) {
            return {};
        }
        HEADGATE_TRY(store(key, value));
        const std::string change =
            fmt::format("{} from {} to {}", describe(key), valueInWords(previous), valueInWords(value));
        changes_.push_back("Set " + change);
        context_.audit({.action = "set",
                        .scope = key.scope,
                        .summary = changes_.back(),
                        .reason = command_.reason,
                        .limitKind = key.limitKind,
                        .previous = previous,
                        .value = value});
        remarkIfEmpty(key.scope);
        return {};
    }

    Result<> applyLimit(const FleetSettings::LimitEntry& entry) {
        const auto scope = scopeNamed(entry.key.scope);
        HEADGATE_TRY(scope);
        const LimitKey key{entry.key.limitKind, *scope};
        HEADGATE_TRY(noteListed("limit", nameOfLimit(key), entry.line));
        return setLimit(key, entry.value);
    }

    /// An opening that is in force runs to its end, because `apply` ends no control.
    void dropWindow(const Window& window) {
        if (const Control* open = openingOf(state_, window)) {
            remarks_.push_back(
                fmt::format("The present opening of {} stays, as control {}.", window.name, open->id.value));
        }
        context_.draft.edit(window.id, [](Window& gone) { gone.removed = true; });
        context_.audit({.action = "window-remove",
                        .scope = window.scope,
                        .summary = "Removed the window " + window.name,
                        .reason = command_.reason});
    }

    Result<> applyWindow(const FleetSettings::WindowEntry& entry) {
        AddWindow wanted = entry.window;
        HEADGATE_TRY(noteListed("window", wanted.name, entry.line));
        const auto scope = scopeNamed(wanted.scope);
        HEADGATE_TRY(scope);
        wanted.scope = *scope;
        const auto planned = planWindow(context_, wanted);
        HEADGATE_TRY(planned);
        const Window* existing = windowNamed(state_, wanted.name);
        if (planned->isOver(context_.now())) {
            remarks_.push_back(
                fmt::format("The window {} is over, and can be taken out of the file.", wanted.name));
            return {};
        }
        wanted = termsOf(state_, *planned);
        if (existing && termsOf(state_, *existing) == wanted) {
            return {};
        }
        const std::string terms =
            fmt::format("on {}, {}", describeScope(*planned), describeTimes(*planned, state_));
        changes_.push_back(fmt::format("{} window {}: {}", existing ? "Change" : "Add", wanted.name, terms));
        if (existing) {
            const std::string before =
                fmt::format("on {}, {}", describeScope(*existing), describeTimes(*existing, state_));
            if (before != terms) {
                risks_.push_back(fmt::format("The window {} would no longer be {}.", existing->name, before));
            }
            dropWindow(*existing);
        }
        remarkIfEmpty(wanted.scope);
        HEADGATE_TRY(addWindow(context_, wanted));
        return {};
    }

    Result<> setSchedule(Pass pass, const Cadence& cadence) {
        const Cadence before = scheduleOf(state_, pass).cadence;
        if (before != cadence) {
            HEADGATE_TRY(
                handle(context_, SetSchedule{.pass = pass, .cadence = cadence, .reason = command_.reason}));
            changes_.push_back(fmt::format("Run the {} pass {}, and not {}", nameOf(pass),
                                           describe(pass, cadence), describe(pass, before)));
        }
        return {};
    }

    Result<> applySchedule(const FleetSettings::ScheduleEntry& entry) {
        HEADGATE_TRY(noteListed("schedule", std::string(nameOf(entry.pass)), entry.line));
        const auto cadence = entry.cadence.appliedTo(entry.pass, defaultCadence(entry.pass));
        HEADGATE_TRY(cadence);
        return setSchedule(entry.pass, *cadence);
    }

    [[nodiscard]] const Variable* stored(const FleetSettings::VariableEntry& entry) const {
        const auto owner = ownerOf(state_, {}, entry.scope);
        return owner ? variableAt(state_, *owner, entry.scope.branches, entry.name) : nullptr;
    }

    Result<> applyVariable(const FleetSettings::VariableEntry& entry) {
        const bool known = stored(entry) != nullptr;
        const auto changed = storeVariables(context_, {.scope = entry.scope,
                                                       .items = {{entry.name, entry.value}},
                                                       .localBackends = command_.localBackends});
        HEADGATE_TRY(changed);
        if (const auto [first, isNew] = variableLines_.try_emplace(stored(entry)->id, entry.line); !isNew) {
            return fail(Fault::Invalid, "{} is set on line {} too. Keep one of the two.", entry.name,
                        first->second);
        }
        if (!changed->empty()) {
            noteVariable(known ? "Change" : "Add", "var-set", entry);
        }
        return {};
    }

    void noteVariable(std::string_view verb, const std::string& action,
                      const FleetSettings::VariableEntry& entry) {
        changes_.push_back(fmt::format("{} variable {} for {}", verb, entry.name, describe(entry.scope)));
        context_.audit({.action = action, .summary = changes_.back(), .reason = command_.reason});
    }

    Result<> pruneSite(const Site& site) {
        if (std::ranges::any_of(variablesOwnedBy(state_, {OwnerKind::Site, site.id.value}),
                                &Variable::secret)) {
            remarks_.push_back(fmt::format("The site {} stays, because it has a secret.", site.name));
            return {};
        }
        // Removing a site ends its controls, which `apply` must not do.
        if (const auto controls = state_.controlsOn(Scope::site(site.name)); !controls.empty()) {
            remarks_.push_back(fmt::format("The site {} stays while control {} is in force.", site.name,
                                           controls.front()->id.value));
            return {};
        }
        if (const auto removed = handle(context_, RemoveSite{site.name, command_.reason}); !removed) {
            return fail(removed.error().fault, "Nothing was applied. {}", removed.error().message);
        }
        changes_.push_back("Remove site " + site.name);
        return {};
    }

    Result<> prune() {
        const FleetSettings current = fleetSettingsOf(state_);
        for (const auto& entry : current.variables) {
            if (const Variable* variable = stored(entry); !variableLines_.contains(variable->id)) {
                removeVariable(context_.draft, variable->id);
                noteVariable("Remove", "var-unset", entry);
            }
        }
        for (const auto& entry : current.windows) {
            if (!isListed("window", entry.window.name)) {
                changes_.push_back("Remove window " + entry.window.name);
                risks_.push_back(
                    fmt::format("The window {} would no longer hold any build.", entry.window.name));
                dropWindow(*windowNamed(state_, entry.window.name));
            }
        }
        for (const auto& entry : current.sites) {
            HEADGATE_TRY(isListed("site", entry.site.name) || changes_.size() > mostChanges
                             ? Result<>()
                             : pruneSite(entry.site));
        }
        for (const auto& entry : current.apps) {
            if (!isListed("app", entry.name)) {
                HEADGATE_TRY(handle(context_, RetireApp{entry.name, command_.reason}));
                changes_.push_back(fmt::format("Retire app {}, and keep its instances", entry.name));
            }
        }
        for (const auto& entry : current.limits) {
            HEADGATE_TRY(isListed("limit", nameOfLimit(entry.key)) ? Result<>()
                                                                   : setLimit(entry.key, std::nullopt));
        }
        for (const Pass pass : allOf<Pass>()) {
            HEADGATE_TRY(isListed("schedule", std::string(nameOf(pass)))
                             ? Result<>()
                             : setSchedule(pass, defaultCadence(pass)));
        }
        return {};
    }

    Result<Outcome> conclude() {
        if (changes_.size() > mostChanges) {
            return fail(Fault::Invalid,
                        "Nothing was applied: that is more than the limit of {} changes at once. Apply it in "
                        "parts, or import the sites first.",
                        mostChanges);
        }
        HEADGATE_TRY(checkPlacesNamed());
        if (!risks_.empty() && !command_.confirmed) {
            return fail(Fault::Conflict,
                        "Nothing was applied. If you mean this, confirm it (--yes on the command line):\n{}",
                        fmt::join(risks_, "\n"));
        }
        if (!addedSites_.empty()) {
            context_.audit({.action = "site-add",
                            .summary = fmt::format("Added {}: {}", counted(addedSites_.size(), "site"),
                                                   listed(addedSites_)),
                            .reason = command_.reason});
        }
        Outcome outcome = changes_.empty()
                              ? Outcome{.summary = "Nothing differs"}
                              : context_.audited({.action = "apply",
                                                  .summary = "Applied " + counted(changes_.size(), "change"),
                                                  .reason = command_.reason});
        outcome.notes = std::move(changes_);
        outcome.notes.insert(outcome.notes.end(), remarks_.begin(), remarks_.end());
        outcome.risks = std::move(risks_);
        return outcome;
    }

    const Context& context_;
    const State& state_;
    const Apply& command_;
    std::unordered_map<std::string, int>
        lines_; ///< Where the file lists each thing, by its noun and its name.
    std::map<Id<Variable>, int> variableLines_;
    std::vector<std::string> changes_;
    std::vector<std::string> addedSites_;
    std::vector<std::string> remarks_;
    std::vector<std::string> risks_;
    std::vector<std::string> faults_;
};

} // namespace

Result<Outcome> handle(const Context& context, const Apply& command) {
    return Applier(context, command).run();
}

void want(HistoryRequest& request, const State& state, const Apply& command) {
    for (const FleetSettings::SiteEntry& entry : command.wanted.sites) {
        request.addSite(state, entry.site.name);
    }
}

} // namespace headgate
