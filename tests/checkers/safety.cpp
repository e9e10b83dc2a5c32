#include "tests/checkers/safety.h"

#include "models/core/base/text.h"
#include "tests/checkers/condition_safety.h"

#include <ranges>

namespace headgate {

namespace {

void require(bool holds, const Build& build, std::string_view what) {
    if (!holds) {
        throw Violation(fmt::format("{} {}", label(build.id), what));
    }
}

} // namespace

void requireNoFaultOfOurs(std::string_view message) {
    if (message.find("fault in Headgate") != std::string_view::npos) {
        throw Violation(std::string(message));
    }
}

template <class Predicate>
int SafetyChecker::inProgress(Predicate matches) const {
    return static_cast<int>(
        std::ranges::count_if(inProgress_, [&](BuildId id) { return matches(record_.all<Build>().at(id)); }));
}

template <class Predicate>
int SafetyChecker::onBuilders(Predicate matches) const {
    return inProgress([&](const Build& build) { return build.keptKey.empty() && matches(build); });
}

std::optional<int> SafetyChecker::limit(LimitKind limitKind, const Scope& scope) const {
    for (const auto& [id, control] : record_.all<Control>() | std::views::reverse) {
        if (!control.endedAt && control.limitKind() == limitKind && control.scope == scope) {
            return control.get<effect::Override>().value;
        }
    }
    for (const auto& [id, setting] : record_.all<Setting>()) {
        if (setting.limitKind == limitKind && setting.scope == scope) {
            return setting.value ? setting.value : setting.environment;
        }
    }
    return std::nullopt;
}

void SafetyChecker::restore(Id<Epoch> epoch, Time now) {
    Changes changes;
    std::get<Batch<Epoch>>(changes.batches).rows = {{epoch, now, {std::ssize(record_.all<Site>())}}};
    record_.apply(changes);
    restoredRequests_.clear();
    restoredUnclaimed_.clear();
    startedSinceRestore_.clear();
    for (const auto& [id, build] : record_.all<Build>()) {
        restoredRequests_[id] = build.requests;
    }
    for (const auto& [id, instance] : record_.all<Instance>()) {
        if (instance.status == InstanceStatus::Unclaimed) {
            restoredUnclaimed_.insert(id);
        }
    }
}

bool SafetyChecker::holdInForce() const {
    return std::ranges::any_of(record_.all<Control>(), [](const auto& entry) {
        return entry.second.kind() == ControlKind::Restore && !entry.second.endedAt;
    });
}

void SafetyChecker::commit(const Changes& changes, Time now) {
    for (const Alert& alert : changes.of<Alert>()) {
        if (alert.trouble == Trouble::SetAside) {
            throw Violation(alert.text); // A rule threw, and the core went on without it.
        }
    }
    std::vector<BuildId> started;
    for (const Build& build : changes.of<Build>()) {
        const auto before = record_.all<Build>().find(build.id);
        const bool known = before != record_.all<Build>().end();
        require(!known || before->second.live(), build, "changed after it had ended");
        if (build.attempt > (known ? before->second.attempt : 0) && build.source != Source::External) {
            started.push_back(build.id);
        }
        if (build.inProgress()) {
            inProgress_.insert(build.id);
        } else {
            inProgress_.erase(build.id);
        }
    }
    latest_ = std::max(latest_, now);
    releases_.checkWaves(record_, changes, now);
    record_.apply(changes);
    starts_ += started.size();
    startedSinceRestore_.insert(started.begin(), started.end());
    for (const Instance& instance : changes.of<Instance>()) {
        if (instance.claimedAt && restoredUnclaimed_.contains(instance.id) && holdInForce()) {
            throw Violation("a restored instance was handed out under the hold");
        }
    }
    for (const Build& build : changes.of<Build>()) {
        // An operator has confirmed it, though a pause in the same commit may have taken the start back.
        if (build.forced || std::ranges::any_of(changes.of<AuditEntry>(), [&](const AuditEntry& entry) {
                return entry.summary == "Starting " + label(build.id) + " now";
            })) {
            restoredRequests_.erase(build.id);
        }
    }
    for (const BuildId id : started) {
        checkStart(record_.all<Build>().at(id), started, now);
        releases_.checkStart(record_, record_.all<Build>().at(id));
        checkConditions(record_, record_.all<Build>().at(id));
    }
    rejections_.check(record_, changes, started);
}

std::string SafetyChecker::teamOf(const Build& build) const {
    const Site& site = record_.all<Site>().at(build.site);
    const auto instance = record_.all<Instance>().find(Instance::idOf(site.id));
    if (!site.team.empty() || limit(LimitKind::DerivedTeams, {}) == 0) {
        return site.team.empty() ? foldCase(site.name) : site.team;
    }
    return foldCase(instance == record_.all<Instance>().end()
                        ? site.name.substr(0, site.name.find('/'))
                        : record_.all<App>().at(instance->second.app).name);
}

bool SafetyChecker::covers(const Scope& scope, const Build& build) const {
    return scope == Scope::all() || scope == Scope::site(record_.all<Site>().at(build.site).name) ||
           scope == Scope::team(teamOf(build)) || scope == Scope::backend(build.backend) ||
           (build.gate() && scope == Scope::gate(*build.gate()));
}

/// Knows daily windows in UTC, and does not judge while the clock has been set back.
void SafetyChecker::checkWindows(const Build& build, Time now) const {
    for (const auto& [id, window] : record_.all<Window>()) {
        const Duration open = (now.time_since_epoch() - 1min * window.fromMinute) % 24h;
        const bool due = window.live() && window.repeat == Repeat::Daily && window.zone == "UTC" &&
                         now == latest_ &&
                         open < (24h + 1min * (window.untilMinute - window.fromMinute)) % 24h;
        const bool endedEarly =
            window.lastOpening == now - open && record_.all<Control>().at(*window.control).endedAt;
        const bool production =
            build.action == Action::Deploy && build.branch == record_.all<Site>().at(build.site).production;
        require(!due || endedEarly || !covers(window.scope, build) || (window.productionOnly && !production),
                build, "started in a window");
    }
}

void SafetyChecker::checkStart(const Build& build, const std::vector<BuildId>& started, Time now) const {
    const Site& site = record_.all<Site>().at(build.site);
    require(inProgress([&](const Build& other) {
                const bool ordered = site.overlap.value_or(Overlap::Ordered) == Overlap::Ordered &&
                                     other.publishing != Publishing::Unasked &&
                                     build.publishing != Publishing::Unasked;
                const bool clash =
                    !traitsOf(other.action).ofOneBranch || !traitsOf(build.action).ofOneBranch ||
                    (other.branch == build.branch &&
                     ((site.overlap != Overlap::Parallel && !ordered) || other.action != build.action));
                return other.site == site.id && other.id != build.id && clash;
            }) == 0,
            build, "started beside another of its branch");
    const auto restored = restoredRequests_.find(build.id);
    require(restored == restoredRequests_.end() || build.requests > restored->second || !holdInForce(), build,
            "waited in the backup, and started under the hold");
    if (build.forced) {
        return;
    }
    checkWindows(build, now);
    for (const auto& [id, control] : record_.all<Control>()) {
        require(control.endedAt || !covers(control.scope, build) || !control.pauses(), build,
                "started under a pause");
    }
    if (build.keptKey.empty()) {
        checkCaps(build, started, now);
        return;
    }
    const auto made = record_.all<Build>().find({std::strtoll(build.keptKey.str().c_str(), nullptr, 10)});
    require(made != record_.all<Build>().end() && made->second.site == build.site &&
                made->second.branch == build.branch &&
                (made->second.commit == build.commit || made->second.builtCommit == build.commit ||
                 made->second.headAtStart == build.commit),
            build, "publishes a kept deploy of something else");
    require(inProgress([](const Build& other) { return !other.keptKey.empty() && !other.forced; }) <= 10,
            build, "is over the ten kept deploys at once");
}

void SafetyChecker::checkCaps(const Build& build, const std::vector<BuildId>& started, Time now) const {
    const Site& site = record_.all<Site>().at(build.site);
    require(onBuilders([](const Build&) { return true; }) <= limit(LimitKind::GlobalCap, {}).value_or(10),
            build, "started over the global cap");
    require(onBuilders([&](const Build& other) { return other.backend == build.backend; }) <=
                limit(LimitKind::BackendCap, Scope::backend(build.backend)).value_or(INT32_MAX),
            build, "started over its back end's cap");
    require(onBuilders([&](const Build& other) { return teamOf(other) == teamOf(build); }) <=
                limit(LimitKind::TeamCap, Scope::team(teamOf(build)))
                    .value_or(limit(LimitKind::TeamCap, {}).value_or(INT32_MAX)),
            build, "started over its team's cap");
    const int cap =
        limit(LimitKind::SiteCap, Scope::site(site.name)).value_or(limit(LimitKind::SiteCap, {}).value_or(2));
    // Lending comes last in a commit, so what it started does not count against the other starts.
    const auto justLent = [&](const Build& other) {
        return limit(LimitKind::KeepFree, {}) && !other.gate() && !other.queuedAt &&
               std::ranges::count(started, other.id) > 0;
    };
    const bool excused = cap > 0 && (build.allowance == DrainAllowance::Site || justLent(build));
    require(excused || onBuilders([&](const Build& other) {
                           return other.site == site.id && other.allowance != DrainAllowance::Site &&
                                  !justLent(other);
                       }) <= cap,
            build, "started over its site's cap");
    if (build.gate()) {
        checkBulkStart(build, now);
    }
}

void SafetyChecker::checkBulkStart(const Build& build, Time now) const {
    const int share = std::max(1, limit(LimitKind::GlobalCap, {}).value_or(10) *
                                      limit(LimitKind::BulkShare, {}).value_or(50) / 100);
    require(onBuilders([](const Build& other) { return other.gate().has_value(); }) <= share, build,
            "started over the bulk share");
    if (build.action == Action::Remove && build.source == Source::Prewarm) {
        require(!record_.all<Instance>().at(Instance::idOf(build.site)).claimedAt, build,
                "removes a claimed instance");
    }
    const Gate gate = *build.gate();
    const auto used = std::ranges::count_if(record_.all<Build>(), [&](const auto& entry) {
        const Build& other = entry.second;
        return other.gate() == gate && other.allowance != DrainAllowance::Gate &&
               (gate == Gate::Prewarm ? other.inProgress() : other.startedAt > now - 1h);
    });
    require(gate == Gate::Push || build.allowance == DrainAllowance::Gate ||
                used <=
                    limit(LimitKind::GateRate, Scope::gate(gate)).value_or(gate == Gate::Nightly ? 60 : 10),
            build, "started over its gate");
}

} // namespace headgate
