#include "models/core/access/confinement.h"
#include "models/core/access/rights.h"
#include "models/core/base/commits.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/commands/context.h"
#include "models/core/commands/selection.h"
#include "models/core/environments/inputs.h"
#include "models/core/environments/live.h"
#include "models/core/environments/rejections.h"
#include "models/core/releases/held_targets.h"
#include "models/core/releases/rollout_summary.h"
#include "models/core/releases/target_builds.h"
#include "models/core/releases/target_conditions.h"
#include "models/core/releases/wave_checks.h"
#include "models/core/state/limits.h"
#include "models/core/state/repositories.h"

#include <charconv>
#include <cmath>
#include <ranges>

namespace headgate {

namespace {

/// How many of `total` sites each wave has reached, without the waves that would add none.
Result<std::vector<int>> parseWaves(std::string_view text, int total) {
    constexpr std::size_t mostWaves = 20;
    std::vector<int> reached;
    std::pair<bool, double> last{false, 0}; // Whether it was a percentage, and its number.
    for (const auto piece : text | std::views::split(',')) {
        const std::string_view part = trimmed({piece.begin(), piece.end()});
        double number = 0;
        const auto [end, problem] =
            std::from_chars(part.begin(), part.end(), number, std::chars_format::fixed);
        const std::string_view unit = trimmed({end, part.end()});
        const bool percent = unit == "%";
        if (problem != std::errc() || !std::isfinite(number) || number <= 0 ||
            (percent ? number > 100 : !unit.empty() || number != std::floor(number))) {
            return fail(Fault::Invalid,
                        "{} is not a wave. Give numbers of sites or percentages, such as 1,10%,100%.",
                        quote(part));
        }
        const int sites =
            static_cast<int>(std::min<double>(total, percent ? std::ceil(total * number / 100) : number));
        if ((percent == last.first && number <= last.second) ||
            (!reached.empty() && sites < reached.back())) {
            return fail(
                Fault::Invalid,
                "The waves {} do not grow, for {}. Each counts the earlier ones too, as in 1,10%,100%.",
                quote(text), counted(static_cast<std::size_t>(total), "site"));
        }
        last = {percent, number};
        if (reached.empty() || sites > reached.back()) {
            reached.push_back(sites);
        }
    }
    if (reached.empty() || reached.back() < total || reached.size() > mostWaves) {
        return fail(Fault::Invalid, "Give at most {} waves, of which the last reaches every site: 100%.",
                    mostWaves);
    }
    return reached;
}

/// A name may hold a comma, so a text is a list only if no site has it as its name.
std::vector<std::string> sitesNamedBy(const State& state, const std::string& text) {
    if (text.empty() || state.siteNamed(text)) {
        return {text};
    }
    std::vector<std::string> names;
    for (const auto piece : text | std::views::split(',')) {
        names.emplace_back(trimmed({piece.begin(), piece.end()}));
    }
    return names;
}

/// Returns a rollout's sites in the order in which it takes them. Those where a failure
/// hurts least come first.
Result<std::vector<SiteId>> chooseSites(const State& state, const StartRollout& command, Rollout& rollout) {
    const int choices = int{!command.app.empty()} + int{!command.team.empty()} + int{!command.sites.empty()};
    if (choices == 0 && command.outdated) {
        std::vector<SiteId> all;
        std::ranges::copy(state.all<Site>() | std::views::keys, std::back_inserter(all));
        std::ranges::stable_sort(all, {}, [&](SiteId site) { return classOf(state, site); });
        return all;
    }
    if (choices != 1) {
        return fail(Fault::Invalid, "Choose the sites of the rollout: an app, a team, or some sites.");
    }
    std::vector<SiteId> sites;
    for (const std::string& name : command.sites) {
        for (const std::string& each : sitesNamedBy(state, name)) {
            const auto site = existingSite(state, each);
            HEADGATE_TRY(site);
            sites.push_back((*site)->id);
        }
    }
    std::ranges::sort(sites);
    sites.erase(std::unique(sites.begin(), sites.end()), sites.end());
    rollout.name = sites.size() == 1 ? state.at(sites.front()).name : counted(sites.size(), "site");
    if (!command.team.empty()) {
        const auto team = existingTeam(state, command.team);
        HEADGATE_TRY(team);
        rollout.name = "team " + (*team)->name;
        sites = sitesOfTeam(state, **team);
    }
    if (!command.app.empty()) {
        const auto app = existingApp(state, command.app, true);
        HEADGATE_TRY(app);
        rollout.app = (*app)->id;
        rollout.name = (*app)->name;
        for (const auto& [id, instance] : state.all<Instance>()) {
            if (instance.app == rollout.app && instance.deployed()) {
                sites.push_back(instance.site());
            }
        }
    }
    if (sites.empty()) {
        return fail(Fault::Conflict, "{} has no deployed site to roll out to.", rollout.name);
    }
    std::ranges::stable_sort(sites, {}, [&](SiteId site) { return classOf(state, site); });
    return sites;
}

std::vector<RolloutTarget> productionsOf(const State& state, const std::vector<SiteId>& sites) {
    std::vector<RolloutTarget> targets;
    targets.reserve(sites.size());
    for (const SiteId site : sites) {
        targets.push_back({.site = site, .branch = productionBranchOf(state, state.at(site))});
    }
    return targets;
}

/// Returns the outdated environments of these sites, each with its live commit. A site that a release holds
/// is left out whole, because a later rollout over it would end that hold.
Result<std::vector<RolloutTarget>> outdatedOf(const Context& context, const std::vector<SiteId>& sites,
                                              std::vector<std::string>& notes) {
    const State& state = context.state();
    std::vector<RolloutTarget> targets;
    std::vector<std::string> held;
    for (const SiteId id : sites) {
        const Site& site = state.at(id);
        auto outdated = environmentsOf(state, id);
        std::erase_if(outdated, [&](const Environment* each) {
            return !isWithin(context.actor.confinedTo, site) || !isOutdated(state, *each);
        });
        if (const Rollout* hold =
                outdated.empty() ? nullptr : holdOn(state, site, productionBranchOf(state, site));
            hold && !hold->onlyRebuilds) {
            held.push_back(site.name);
            continue;
        }
        for (const Environment* each : outdated) {
            targets.push_back({.site = id,
                               .branch = each->name,
                               .commit = each->liveCommit(),
                               .note = each->liveCommit().empty() ? "Its live commit is not known."
                                       : isRejected(*each, each->liveCommit())
                                           ? "Its live commit is rejected."
                                           : ""});
        }
    }
    const std::string leftOut =
        held.empty() ? "" : fmt::format("Another rollout holds {}, so it is left out.", listed(held));
    if (targets.empty()) {
        return fail({Fault::Conflict, held.empty() ? "No environment there is outdated." : leftOut});
    }
    if (!held.empty()) {
        notes.push_back(leftOut);
    }
    return targets;
}

/// Refuses sites that another rollout is working on, and cancels a halted one, which this one replaces.
Result<> clearWay(const Context& context, const std::vector<RolloutTarget>& targets,
                  std::vector<std::string>& notes) {
    const State& state = context.state();
    const auto sites = targets | std::views::transform(&RolloutTarget::site);
    for (auto site = sites.begin(); !state.releases().holding.empty() && site != sites.end(); ++site) {
        for (const RolloutTarget* target : targetsOf(state, *site)) {
            const Rollout& other = state.at(target->rollout);
            if (other.onlyReverts) {
                continue; // The fix may follow a rollback at once.
            }
            if (context.actor.confined() && other.owner != context.actor.name &&
                (other.active() || other.holding)) {
                return fail(Fault::Conflict, "Someone else's rollout covers {}.", state.at(*site).name);
            }
            if (other.active()) {
                return fail(Fault::Conflict,
                            "Rollout {} ({}) is {}, and covers {}. Let it end, or cancel it first.",
                            other.id.value, titleOf(other), nameOf(other.state), state.at(*site).name);
            }
            if (other.state == RolloutState::Halted) {
                HEADGATE_TRY(handle(
                    context, SteerRollout{other.id, RolloutAction::Cancel, "A later rollout replaces it"}));
                notes.push_back(fmt::format("It replaces rollout {}, which had halted.", other.id.value));
            }
        }
    }
    return {};
}

/// Notes in the rollout which commit, other than its own, is live on most targets, and how
/// long they take to build.
void learnFrom(const State& state, const std::vector<RolloutTarget>& targets, Rollout& rollout) {
    std::map<std::string_view, int> live;
    std::vector<Duration> times;
    int most = 0;
    for (const RolloutTarget& target : targets) {
        const Environment* branch = environmentOf(state, target.site, target.branch);
        if (branch && branch->usualTime) {
            times.push_back(*branch->usualTime);
        }
        if (branch && !branch->liveCommit().empty() && !isSameCommit(branch->liveCommit(), rollout.commit) &&
            ++live[branch->liveCommit()] > most) {
            most = live[branch->liveCommit()];
            rollout.goodCommit = branch->liveCommit();
        }
    }
    for (const RolloutId id : state.releases().holding) {
        if (rollout.app && state.at(id).app == rollout.app) {
            // What the earlier rollout left live has not proved good.
            rollout.goodCommit = state.at(id).goodCommit;
        }
    }
    if (!times.empty()) {
        const auto middle = times.begin() + std::ssize(times) / 2;
        std::ranges::nth_element(times, middle);
        rollout.usualTime = *middle;
    }
}

/// Asks the forges for fresh heads, because a head recorded minutes ago may be the one before the release.
void askForHeads(Draft& draft, const std::vector<RolloutTarget>& targets, Rollout& rollout,
                 std::vector<std::string>& notes) {
    const State& state = draft.state();
    std::map<std::string, std::size_t> sitesByKey;
    for (const RolloutTarget& target : targets) {
        ++sitesByKey[foldCase(repositoryOf(state, state.at(target.site)))];
    }
    std::size_t unresolved = 0;
    for (const auto& [key, count] : sitesByKey) {
        const Repository* known = repositoryAt(state, key);
        const Site* namesake = state.siteOnPlatform(key);
        const bool onlyAName =
            !known && namesake && namesake->repository.empty() && !follows(state, *namesake);
        if (!forgeOf(state, key) || onlyAName) {
            unresolved += count;
            continue;
        }
        Repository repository = known ? *known : Repository{.key = key};
        ++repository.doubts;
        rollout.resolving.push_back(draft.put(std::move(repository)).id);
    }
    if (!rollout.resolving.empty()) {
        notes.emplace_back("The forge is asked for the head first, and every wave gets that commit.");
    }
    if (unresolved > 0) {
        notes.push_back(fmt::format("No forge can tell the head of {}, so later waves may get a later "
                                    "commit. Name a commit to rule that out.",
                                    counted(unresolved, "site")));
    }
}

Result<> checkTerms(const StartRollout& command) {
    HEADGATE_TRY(checkCommit(command.commit));
    if (command.outdated && !command.commit.empty()) {
        return fail(Fault::Invalid,
                    "A rollout to outdated environments builds their live commits. Name none.");
    }
    if (command.approve && (!isHash(command.commit) || command.commit.size() < shortestHash)) {
        return fail(Fault::Invalid, "An approval is of one commit. Name it by its hash (--commit).");
    }
    if (command.rate && (*command.rate < 1 || *command.rate > 1'000'000)) {
        return fail(Fault::Invalid, "Give a rate from 1 to 1000000 starts an hour.");
    }
    if (command.maxFailures.value_or(0) < 0 || command.bake < 0ms || command.bake > longestDuration) {
        return fail(Fault::Invalid, "Neither the bake nor the number of failures can be below 0.");
    }
    return {};
}

/// Stores the targets. Those that are held come after all that can go.
void placeInWaves(Draft& draft, const Rollout& rollout, std::vector<RolloutTarget> targets,
                  const std::vector<int>& reached) {
    const State& state = draft.state();
    const auto firstHeld = std::ranges::stable_partition(targets, [&](const RolloutTarget& target) {
                               return !holdOfTarget(state, target);
                           }).begin();
    int placed = 0;
    for (auto target = targets.begin(); target != targets.end(); ++target) {
        const bool waits = target->state == TargetState::Waiting;
        target->rollout = rollout.id;
        target->wave = waits ? static_cast<int>(std::ranges::upper_bound(reached, placed++) - reached.begin())
                             : rollout.waves - 1;
        const RolloutTarget& stored = draft.put(std::move(*target));
        if (waits && target >= firstHeld) {
            holdTarget(draft, stored.id, *holdOfTarget(state, stored));
        }
    }
}

void describePlan(const Context& context, const Rollout& rollout, std::vector<std::string>& notes) {
    const State& state = context.state();
    constexpr std::size_t mostNamed = 5;
    for (const auto& [number, wave] : state.releases().waves.at(rollout.id)) {
        const std::set<TargetId>& waiting = wave.at(static_cast<std::size_t>(TargetState::Waiting));
        std::vector<std::string> names;
        for (auto id = waiting.begin(); id != waiting.end() && names.size() < mostNamed; ++id) {
            names.push_back(state.at(state.at(*id).site).name);
        }
        if (!waiting.empty()) {
            notes.push_back(fmt::format("Wave {}, {}: {}", number + 1, counted(waiting.size(), "site"),
                                        listed(names, waiting.size())));
        }
    }
    for (const auto& [title, aside] :
         {std::pair{"Last", TargetState::Held}, {"Passed over", TargetState::PassedOver}}) {
        std::map<std::string, std::vector<std::string>> byCause;
        for (const SiteError& site : notesOf(state, rollout.id, aside, SIZE_MAX)) {
            byCause[site.error].push_back(site.site);
        }
        for (const auto& [why, names] : byCause) {
            notes.push_back(fmt::format("{} ({}): {}. {}", title, names.size(), listed(names), why));
        }
    }
    if (const auto left = timeLeftOf(state, rollout, context.now()); left > 0s) {
        notes.push_back(fmt::format(
            "It ends in {} {}, {}{}.", rollout.usualTime ? "about" : "no less than", describe(*left),
            rollout.rate ? fmt::format("at {} an hour", *rollout.rate) : "behind the redeploy gate",
            rollout.waves > 1 ? fmt::format(", with {} between waves", describe(rollout.bake)) : ""));
    }
}

} // namespace

Result<Outcome> handle(const Context& context, const StartRollout& command) {
    const State& state = context.state();
    HEADGATE_TRY(checkTerms(command));
    Rollout rollout{.commit = command.commit,
                    .bake = command.bake,
                    .maxFailures = command.maxFailures,
                    .rate = command.rate,
                    .owner = context.actor.name,
                    .reason = plainLine(trimmed(command.reason)),
                    .startedAt = context.now(),
                    .order = state.nextId<Request>().value};
    rollout.approved = command.approve;
    const auto sites = chooseSites(state, command, rollout);
    HEADGATE_TRY(sites);
    std::vector<std::string> notes;
    auto chosen = command.outdated ? outdatedOf(context, *sites, notes) : productionsOf(state, *sites);
    HEADGATE_TRY(chosen);
    std::vector<RolloutTarget> targets = std::move(*chosen);
    HEADGATE_TRY(clearWay(context, targets, notes));
    if (command.outdated) {
        rollout.onlyRebuilds = true;
        rollout.name = counted(targets.size(), "environment");
        rollout.app.reset(); // An instance that is made meanwhile has the new variables.
    }
    for (RolloutTarget& target : targets) {
        target.note = target.note.empty() ? whyPassedOver(state, target.site, target.branch) : target.note;
        if (target.note.empty() && !command.commit.empty()) {
            target.note = standingWithConditions(state, rollout, target, context.now()).whyNot;
        }
        target.state = target.note.empty() ? TargetState::Waiting : TargetState::PassedOver;
    }
    const auto taken =
        static_cast<int>(std::ranges::count(targets, TargetState::Waiting, &RolloutTarget::state));
    if (taken == 0) {
        return fail(Fault::Conflict, "Every site would be passed over, such as {}. {}",
                    state.at(targets.front().site).name, targets.front().note);
    }
    const auto waves = parseWaves(command.waves, taken);
    HEADGATE_TRY(waves);
    if (const int gate = limitOf(state, LimitKey::gateRate(Gate::Redeploy)).value;
        !command.rate && taken > 24 * gate) {
        return fail(Fault::Invalid,
                    "Behind the redeploy gate, at {} an hour, {} sites would take over a day. Give the "
                    "rollout a rate of its own (--rate).",
                    gate, taken);
    }
    HEADGATE_TRY(checkReason(command.reason, "start a rollout"));
    rollout.waves = static_cast<int>(waves->size());
    learnFrom(state, targets, rollout);
    putKindsFirst(state, targets, rollout);
    surveyPeers(context.draft, targets);
    if (command.commit.empty() && !command.outdated) {
        askForHeads(context.draft, targets, rollout, notes);
    }

    const Rollout& stored = context.draft.put(std::move(rollout));
    placeInWaves(context.draft, stored, std::move(targets), *waves);

    Outcome outcome = context.audited(
        {.action = "rollout-start",
         .summary = fmt::format("Rollout {} takes {}: {} in {}{}", stored.id.value, titleOf(stored),
                                counted(static_cast<std::size_t>(taken), "site"),
                                counted(waves->size(), "wave"), command.approve ? ", with approval" : ""),
         .reason = command.reason});
    describePlan(context, stored, outcome.notes);
    outcome.notes.insert(outcome.notes.end(), notes.begin(), notes.end());
    outcome.rollout = stored.id;
    return outcome;
}

Result<> permit(const Context& context, const StartRollout& command) {
    for (const std::string& text : command.sites) {
        for (const std::string& site : sitesNamedBy(context.state(), text)) {
            HEADGATE_TRY(checkOwnScope(context, Scope::site(site)));
        }
    }
    return command.team.empty() ? Result<>() : checkOwnScope(context, Scope::team(command.team));
}

} // namespace headgate
