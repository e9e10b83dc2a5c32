#include "models/core/fleet/sites.h"

#include "models/core/access/rights.h"
#include "models/core/base/names.h"
#include "models/core/base/repository_name.h"
#include "models/core/base/text.h"
#include "models/core/controls/controls.h"
#include "models/core/controls/settings.h"
#include "models/core/controls/windows.h"
#include "models/core/environments/conditions.h"
#include "models/core/environments/live.h"
#include "models/core/fleet/nightlies.h"
#include "models/core/fleet/site_changes.h"
#include "models/core/fleet/stored_fields.h"
#include "models/core/scheduling/intake.h"
#include "models/core/scheduling/slots.h"
#include "models/core/scheduling/sweeps.h"
#include "models/core/state/limits.h"

namespace headgate {
namespace {

constexpr std::string_view firstBackend = "local";

std::string describeSite(const State& state, const Site& site) {
    const Limit cap = limitOf(state, LimitKey::siteCap(site.name));
    return fmt::format("{} (back end {}{}, cap {}{}{}{}{}{}{}{})", site.name, site.backend,
                       site.repository.empty() ? "" : ", repository " + site.repository, cap.value,
                       cap.control ? " while an override lasts" : "",
                       (site.team.empty() ? "" : ", team " + site.team) +
                           (site.overlap ? fmt::format(", overlap {}", nameOf(*site.overlap)) : ""),
                       site.nightly.empty() ? "" : ", nightly " + listed(site.nightly),
                       site.branches.empty() ? "" : ", pushes to " + listed(site.branches),
                       site.pushes ? "" : ", takes no pushes", site.previews ? ", previews" : "",
                       site.teardown.empty() ? "" : ", tears down " + listed(site.teardown));
}

/// Gives a site the fields of an edit, spelled as they are stored, and checks them.
Result<> applyFields(const Context& context, Site& site, const SiteFields& fields,
                     const LocalBackends& local) {
    const Site before = site;
    if (fields.parallelBranches && *fields.parallelBranches != (site.overlap == Overlap::Parallel)) {
        site.overlap = *fields.parallelBranches ? std::optional(Overlap::Parallel) : std::nullopt;
    }
    applyChanges(site, fields);
    site.team = foldCase(trimmed(site.team));
    if (site.backend.empty() || site.backend != before.backend) {
        const auto backend = chooseBackend(context, site.backend, local);
        HEADGATE_TRY(backend);
        site.backend = *backend;
    }
    if (site.repository != before.repository) {
        const auto repository = spellRepository(site.repository);
        HEADGATE_TRY(repository);
        site.repositoryUrl = cloneAddressIn(site.repository);
        site.repository = *repository;
    }
    if (foldCase(site.repository) != foldCase(before.repository) || site.follow != before.follow) {
        site.followedSince = context.now();
    }
    if ((site.overlap != before.overlap || site.backend != before.backend) &&
        site.overlap == Overlap::Ordered && context.state().overlapOf(site) != Overlap::Ordered &&
        std::ranges::count(local.publishers, site.backend) == 0) {
        return fail(Fault::Invalid,
                    "The overlap ordered needs a back end that publishes in a step of its own, and {} does "
                    "not. Give a command back end a publish command, or choose wait or replace.",
                    site.backend);
    }
    if (site.nightlyAt != before.nightlyAt || site.zone != before.zone) {
        const auto next = nextNightly(context, site.nightlyAt, site.zone);
        HEADGATE_TRY(next);
        site.nextNightlyAt = *next;
    }
    return checkChanges(before, site);
}

/// Only the leader's headgate.toml says what is run. A command that is added to another would never run, and
/// the leader's own back end of that name would build the site instead.
template <class Kind>
Result<> checkCommandRuns(const Context& context, const Kind& command) {
    const Lease& lease = context.state().lease;
    const Backend* namesake = context.state().backendNamed(command.site.backend.value_or(""));
    if (command.localBackends.addingNode.empty() || lease.term == 0 ||
        lease.holder.node == command.localBackends.addingNode ||
        !(lease.alive(context.now()) || (namesake && namesake->configured))) {
        return {};
    }
    return fail(
        Fault::Conflict,
        "Builds are run by the scheduler on {}, from its own headgate.toml, so a command that is added "
        "here would not build this site. Add the command there, and choose that back end.",
        lease.holder.host);
}

/// Keeps a site's tokens from serving whichever site next has its name, after a rename or a removal.
void moveTokens(Draft& draft, const std::string& site, const std::optional<std::string>& newName) {
    for (const auto& [id, token] : draft.state().all<Token>()) {
        if (token.live() && token.scope == Scope::site(site)) {
            draft.edit(id, [&](Token& moved) {
                if (newName) {
                    moved.scope.name = *newName;
                } else {
                    moved.revokedAt = draft.now();
                }
            });
        }
    }
}

/// Keeps the conditions that name a site on that site, before it is renamed.
void moveConditions(Draft& draft, const Site& site, const std::string& newName) {
    const State& state = draft.state();
    const auto moved = [&](const std::string& after) {
        const Site* named = after.empty() ? nullptr : placeNamed(state, after).site;
        return named && named->id == site.id
                   ? newName + (state.siteNamed(after) ? "" : after.substr(after.rfind(':')))
                   : after;
    };
    for (const auto& [id, other] : state.all<Site>()) {
        if (const std::string after = moved(other.after); after != other.after) {
            draft.edit(id, [&](Site& follower) { follower.after = after; });
        }
    }
    for (const auto& [id, app] : state.all<App>()) {
        draft.edit(id, [&](App& follower) { follower.policy.after = moved(follower.policy.after); });
    }
}

Outcome recordSaved(const Context& context, std::string action, std::string_view pastTense,
                    std::string_view name, const std::string& changes = {}) {
    const Site& site = *context.state().siteNamed(name);
    Outcome outcome =
        context.audited({.action = std::move(action),
                         .scope = Scope::site(site.name),
                         .summary = fmt::format("{} {}{}", pastTense, describeSite(context.state(), site),
                                                changes.empty() ? "" : ". Changed " + changes)});
    outcome.site = site.id;
    return outcome;
}

} // namespace

Result<std::string> chooseBackend(const Context& context, std::string_view wanted,
                                  const LocalBackends& local) {
    std::set<std::string, std::less<>> known(local.names.begin(), local.names.end());
    std::string_view byDefault = local.byDefault;
    for (const auto& [id, backend] : context.state().all<Backend>()) {
        if (backend.configured) {
            known.insert(backend.name);
            byDefault = backend.isDefault && context.state().lease.alive(context.now())
                            ? std::string_view(backend.name)
                            : byDefault;
        }
    }
    const std::vector names(known.begin(), known.end());
    if (wanted.empty() && byDefault.empty() && known.size() > 1) {
        return fail(Fault::Invalid,
                    "There are several back ends ({}). Say which one to use, or set default_backend in "
                    "headgate.toml.",
                    listed(names));
    }
    if (wanted.empty()) {
        wanted = !byDefault.empty() ? byDefault
                 : known.empty()    ? firstBackend
                                    : std::string_view(names.front());
    }
    HEADGATE_TRY(checkBackendName(wanted));
    // While no back end is known, any name will do, because sites may be added before a scheduler is set up.
    if (!known.empty() && !known.contains(wanted)) {
        return fail(Fault::NotFound,
                    "There is no back end named {}. Use one of {}, or add it to headgate.toml.",
                    quote(wanted), listed(names));
    }
    if (!context.state().backendNamed(wanted)) {
        context.draft.put(Backend{.name = std::string(wanted)});
    }
    return std::string(wanted);
}

Result<> checkNewSite(const State& state, std::string_view name) {
    HEADGATE_TRY(checkSiteName(name));
    HEADGATE_TRY(checkNewName(name));
    if (const Site* twin = state.siteNamed(decomposed(name)); twin && !twin->removed) {
        return fail(Fault::Conflict, "There is already a site named {}, with its accents typed apart.",
                    twin->name);
    }
    if (const Site* renamed = state.siteOnPlatform(name);
        renamed && !renamed->platformName.empty() && foldCase(renamed->platformName) == foldCase(name)) {
        return fail(Fault::Conflict, "Its platform still knows {} as {}. Choose another name.", renamed->name,
                    quote(name));
    }
    return {};
}

Result<bool> saveSite(const Context& context, const SiteFields& fields, const LocalBackends& local) {
    const Site* existing = context.state().siteNamed(fields.name);
    if (!existing) {
        HEADGATE_TRY(checkNewSite(context.state(), fields.name));
    }
    Site site = existing ? *existing : Site{.name = fields.name};
    if (site.removed && context.state().find(Instance::idOf(site.id))) {
        return fail(Fault::Conflict, "{} is the name of a removed instance. Choose another name.", site.name);
    }
    if (site.removed) {
        // The name may be another team's now, so it gets none of the old site's builds, logs or commits.
        if (!context.state().queue(site.id).empty()) {
            return fail(Fault::Conflict, "{} is still being removed. Try again in a moment.", site.name);
        }
        retireSite(context.draft, site.id);
        site = {.name = fields.name};
    }
    const HoldsOfSite holdsBefore(context, site.id);
    HEADGATE_TRY(applyFields(context, site, fields, local));
    const LimitKey cap = LimitKey::siteCap(site.name);
    bool changed = context.draft.update(std::move(site));
    HEADGATE_TRY(holdsBefore.checkStillInForce(fields.freeHeld));
    if (fields.after || fields.production) {
        HEADGATE_TRY(checkAfter(context.state(), context.state().siteNamed(fields.name)->after, false));
    }
    if (fields.cap && settingOf(context.state(), cap).value != fields.cap) {
        HEADGATE_TRY(checkLimit(cap, *fields.cap));
        storeSetting(context, cap, fields.cap, fmt::format("set it to {}", *fields.cap));
        changed = true;
    }
    return changed;
}

Result<Outcome> handle(const Context& context, const AddSite& command) {
    if (const Site* site = context.state().siteNamed(command.site.name); site && !site->removed) {
        return fail(Fault::Conflict, "There is already a site named {}. Edit it, or choose another name.",
                    site->name);
    }
    HEADGATE_TRY(checkCommandRuns(context, command));
    HEADGATE_TRY(saveSite(context, command.site, command.localBackends));
    HEADGATE_TRY(checkAfter(context.state(), command.site.after.value_or(""), true));
    return recordSaved(context, "site-add", "Added", command.site.name);
}

Result<Outcome> handle(const Context& context, const EditSite& command) {
    const auto found = existingSite(context.state(), command.site.name);
    HEADGATE_TRY(found);
    const Site before = **found;
    const auto capOf = [&] { return settingOf(context.state(), LimitKey::siteCap(before.name)).value; };
    const auto capBefore = capOf();
    HEADGATE_TRY(checkCommandRuns(context, command));
    HEADGATE_TRY(saveSite(context, command.site, command.localBackends));
    HEADGATE_TRY(checkAfter(context.state(), command.site.after.value_or(""), true));
    std::vector<std::string> changes = describeEdit(before, context.state().at(before.id));
    noteChange(changes, "the cap", capBefore, capOf());
    return recordSaved(context, "site-edit", "Saved", command.site.name,
                       fmt::format("{}", fmt::join(changes, "; ")));
}

Result<Outcome> handle(const Context& context, const RemoveSite& command) {
    const State& state = context.state();
    const auto found = existingSite(state, command.name);
    HEADGATE_TRY(found);
    const Site site = **found;
    if (state.find(Instance::idOf(site.id))) {
        return fail(Fault::Conflict,
                    "{} is an instance of an app. Remove it as an instance, which destroys it.", site.name);
    }
    if (const auto& running = state.queue(site.id).inProgress(); !running.empty()) {
        return fail(Fault::Conflict, "{} has {} in progress. Wait or cancel first.", site.name,
                    counted(running.size(), "build"));
    }
    for (const Control* control : state.controlsOn(Scope::site(site.name))) {
        endControl(context.draft, control->id);
    }
    const SharedSet<BuildId>& waiting = state.queue(site.id).waiting();
    const std::size_t cancelled = waiting.size();
    std::optional<ControlId> sweep;
    if (cancelled > mostAtOnce) {
        const BuildFilter all{.site = site.id};
        sweep = beginSweep(context, ControlKind::Cancel, {waiting.begin(), waiting.end()}, &all,
                           "The site was removed.");
    } else {
        cancelWaiting(context.draft, site.id, "The site was removed.");
    }
    for (const LimitKind kind : limitsOfASite) {
        if (const LimitKey key{kind, Scope::site(site.name)}; state.setting(key)) {
            storeSetting(context, key, std::nullopt, "removed the site");
        }
    }
    moveWindows(context.draft, site.name, std::nullopt);
    moveTokens(context.draft, site.name, std::nullopt);
    std::vector<std::string> leftUp;
    for (const Environment* environment : environmentsOf(state, site.id)) {
        if (environment->touched && (environment->preview || environment->wish == Wish::Gone)) {
            leftUp.push_back(environment->name);
        }
    }
    context.draft.edit(site.id, [](Site& removed) { removed.removed = true; });
    Outcome outcome = context.audited({.action = "site-remove",
                                       .scope = Scope::site(site.name),
                                       .summary = fmt::format("Removed {} and cancelled {}", site.name,
                                                              counted(cancelled, "waiting build")),
                                       .reason = command.reason});
    outcome.sweep = sweep;
    if (!leftUp.empty()) {
        outcome.notes.push_back(
            fmt::format("Nothing will tear these down, so they stay up: {}.", listed(leftUp)));
    }
    return outcome;
}

Result<std::string> spellRepository(const std::string& given) {
    const auto name = given.empty() ? RepositoryName{} : RepositoryName::parse(given);
    HEADGATE_TRY(name);
    return name->text();
}

Result<Outcome> handle(const Context& context, const RenameSite& command) {
    const State& state = context.state();
    const auto found = existingSite(state, command.name);
    HEADGATE_TRY(found);
    const Site before = **found;
    if (const Site* other = state.siteNamed(command.newName);
        other && (other->id != before.id || before.name == command.newName)) {
        return fail(Fault::Conflict, "There is already a site named {}. Choose another name.", other->name);
    }
    const bool itsOwn = state.siteOnPlatform(command.newName) == *found;
    HEADGATE_TRY(itsOwn ? checkSiteName(command.newName) : checkNewSite(state, command.newName));
    const HoldsOfSite holdsBefore(context, before.id);
    moveConditions(context.draft, before, command.newName);
    context.draft.edit(before.id, [&](Site& site) {
        site.platformName = before.nameOnPlatform() == command.newName ? "" : before.nameOnPlatform();
        site.name = command.newName;
    });
    moveWindows(context.draft, before.name, command.newName);
    moveTokens(context.draft, before.name, command.newName);
    for (const Control* control : state.controlsOn(Scope::site(before.name))) {
        context.draft.edit(control->id, [&](Control& moved) { moved.scope.name = command.newName; });
    }
    for (const LimitKind kind : limitsOfASite) {
        if (const auto value = settingOf(state, {kind, Scope::site(before.name)}).value) {
            storeSetting(context, {kind, Scope::site(before.name)}, std::nullopt, "renamed the site");
            storeSetting(context, {kind, Scope::site(command.newName)}, value, "renamed the site");
        }
    }
    HEADGATE_TRY(holdsBefore.checkStillInForce(command.freeHeld));
    Outcome outcome =
        context.audited({.action = "site-rename",
                         .scope = Scope::site(command.newName),
                         .summary = fmt::format("Renamed {} to {}", before.name, command.newName),
                         .reason = command.reason});
    outcome.notes.push_back(
        fmt::format("Its back end and its pushes still know it as {}.", before.nameOnPlatform()));
    outcome.site = before.id;
    return outcome;
}

void want(HistoryRequest& request, const State& state, const AddSite& command) {
    request.addSite(state, command.site.name);
}

Result<> permit(const Context& context, const EditSite& command) {
    return checkOwnScope(context, Scope::site(command.site.name));
}

} // namespace headgate
