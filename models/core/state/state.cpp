#include "models/core/state/state.h"

#include "models/core/base/text.h"

#include <ranges>

namespace headgate {
namespace {

template <class Map, class Key>
const auto& valueOrEmpty(const Map& map, const Key& key) {
    static const typename Map::mapped_type empty{};
    const auto found = map.find(key);
    return found == map.end() ? empty : found->second;
}

int& countOf(Load& load, BuildState state) {
    if (state == BuildState::Pending) {
        return load.pending;
    }
    return state == BuildState::Queued ? load.queued : load.inProgress;
}

} // namespace

SharedRows::SharedRows() = default;
SharedRows::SharedRows(const SharedRows&) = default;
SharedRows::SharedRows(SharedRows&&) noexcept = default;
SharedRows& SharedRows::operator=(const SharedRows&) = default;
SharedRows& SharedRows::operator=(SharedRows&&) noexcept = default;
SharedRows::~SharedRows() = default;

State::State() = default;
State::State(const State&) = default;
State::State(State&&) noexcept = default;
State& State::operator=(const State&) = default;
State& State::operator=(State&&) noexcept = default;
State::~State() = default;

bool State::setDrafting(bool drafting) {
    const bool was = rows_.queues.ownsWhatIsRead();
    rows_.queues.ownWhatIsRead(drafting);
    forEach(rows_.tables, [drafting](auto& table) { table.ownWhatIsRead(drafting); });
    return was;
}

void State::apply(const Changes& changes) {
    for (const Flaw& flaw : changes.flaws) {
        flaws_.insert_or_assign(flaw.row, flaw);
    }
    forEach(changes.batches, [this]<class Row>(const Batch<Row>& batch) {
        auto& lastId = std::get<Id<Row>>(lastIds_);
        lastId = std::max(lastId, batch.lastId);
        for (const Row& row : batch.rows) {
            lastId = std::max(lastId, row.id);
            if (isLive(row)) {
                store(Row(row));
            } else if constexpr (!std::is_same_v<Row, Site>) {
                erase(row.id);
            }
        }
    });
    // Removed sites are erased last, because builds are indexed through their sites.
    for (const Site& site : changes.of<Site>()) {
        if (!site.live()) {
            erase(site.id);
        }
    }
}

const Site* State::siteNamed(std::string_view name) const {
    return find(valueOrEmpty(sitesByName_, foldCase(name)));
}

const Site* State::siteOnPlatform(std::string_view name) const {
    const Site* renamed = find(valueOrEmpty(repositories_.renamedSites, foldCase(name)));
    return renamed ? renamed : siteNamed(name);
}

const Environment* State::environment(SiteId site, const std::string& name) const {
    const std::size_t wanted = std::hash<std::string>()(name);
    for (const auto& [hash, id] : valueOrEmpty(releases_.environments, site.value)) {
        if (hash == wanted && at(id).name == name) {
            return &at(id);
        }
    }
    return nullptr;
}

const App* State::appNamed(std::string_view name) const {
    return find(valueOrEmpty(appsByName_, foldCase(name)));
}

const Backend* State::backendNamed(std::string_view name) const {
    for (const auto& [id, backend] : all<Backend>()) {
        if (backend.name == name) {
            return &backend;
        }
    }
    return nullptr;
}

const Setting* State::setting(LimitKind kind, ScopeKind scope, const std::string& name) const {
    const auto& byName = settings_.at(static_cast<std::size_t>(kind)).at(static_cast<std::size_t>(scope));
    const auto found = byName.find(name);
    return found == byName.end() ? nullptr : find(found->second);
}

std::vector<const Control*> State::controlsOn(const Scope& scope) const {
    std::vector<const Control*> controls;
    for (const ControlId id : valueOrEmpty(controls_, scope)) {
        controls.push_back(&at(id));
    }
    return controls;
}

const SiteQueue& State::queue(SiteId site) const {
    static const SiteQueue idle(Overlap::Wait, 0);
    const SiteQueue* found = rows_.queues.find(site);
    return found ? *found : idle;
}

Load State::load(const Scope& scope) const {
    switch (scope.kind) {
    case ScopeKind::Site: {
        const Site* site = siteNamed(scope.name);
        return site ? load(site->id) : Load{};
    }
    case ScopeKind::Gate:
        return load(parseEnum<Gate>(scope.name).value());
    case ScopeKind::Backend:
        return valueOrEmpty(backendLoads_, scope.name);
    case ScopeKind::Team:
        return teamNamed(scope.name) ? teamNamed(scope.name)->load : Load{};
    case ScopeKind::All:
        break;
    }
    return total_;
}

Load State::load(SiteId site) const {
    const SiteQueue& builds = queue(site);
    return {.pending = static_cast<int>(builds.waiting().size() - builds.queued().size()),
            .queued = static_cast<int>(builds.queued().size()),
            .inProgress = builds.buildersInUse()};
}

const std::set<std::pair<Time, SiteId>>& State::unclaimed(AppId app) const {
    return valueOrEmpty(unclaimed_, app);
}

int State::outsidersOn(const std::string& backend) const {
    return valueOrEmpty(outsiders_, backend);
}

// An epoch arrives only in a snapshot, before any build, so no site's queue has to follow it.
void State::index(const Epoch& epoch, Step step) {
    const auto raise = [&]<class Row>(Id<Row>& last) {
        last.value = std::max(last.value, epoch.id.value - 1);
    };
    if (step == Step::In) {
        raise(std::get<BuildId>(lastIds_));
        raise(std::get<ControlId>(lastIds_));
        raise(std::get<AuditId>(lastIds_));
    }
}

void State::index(const SiteRefusal& refusal, Step /*step*/) {
    unsettled_.insert(refusal.site());
}

void State::index(const Site& site, Step step) {
    repositories_.note(site, step == Step::In);
    releases_.note(site, step == Step::In);
    if (step == Step::In) {
        // For the rest of a cycle, a retired site may be here beside the one that has its name now.
        SiteId& named = sitesByName_[foldCase(site.name)];
        named = site.retired ? std::max(named, site.id) : site.id;
        if (site.removed && !site.retired) {
            unsettled_.insert(site.id);
        }
    } else if (const auto named = sitesByName_.find(foldCase(site.name));
               named != sitesByName_.end() && named->second == site.id) {
        sitesByName_.erase(named);
    }
}

void State::requeue(const Site* before, const Site* after) {
    SiteQueue* queue = before && after ? rows_.queues.own(after->id) : nullptr;
    if (!queue) {
        return;
    }
    if (before->backend != after->backend) {
        const Load waiting = load(after->id);
        for (const auto& [backend, sign] : {std::pair{before->backend, -1}, {after->backend, 1}}) {
            backendLoads_[backend].pending += sign * waiting.pending;
            backendLoads_[backend].queued += sign * waiting.queued;
        }
    }
    applyOverlap(*after, *queue, overlapOf(*after));
}

Overlap State::overlapOf(const Site& site) const {
    if (site.overlap && site.overlap != Overlap::Ordered) {
        return *site.overlap;
    }
    const Backend* backend = backendNamed(site.backend);
    return backend && backend->publishes ? Overlap::Ordered : Overlap::Wait;
}

void State::applyOverlap(const Site& site, SiteQueue& queue, Overlap overlap) {
    queue.setOverlap(overlap, [this](BuildId id) -> const Build& { return at(id); });
    unsettled_.insert(site.id);
}

void State::regroup(const Backend* before, const Backend* after) {
    if (before && after && (before->keeps != after->keeps || before->variables != after->variables)) {
        unsettle(Scope::all());
    }
    if ((before && before->publishes) == (after && after->publishes)) {
        return;
    }
    for (const SiteId id : queues() | std::views::keys) {
        // A row that is being removed can still be found at this point.
        const Overlap overlap = overlapOf(at(id));
        applyOverlap(at(id), *rows_.queues.own(id),
                     !after && overlap == Overlap::Ordered && at(id).backend == before->name ? Overlap::Wait
                                                                                             : overlap);
    }
}

void State::regroup(const Repository* before, const Repository* after) {
    if (before && after && before->defaultBranch != after->defaultBranch &&
        (!productionWindows_.empty() || releases_.withConditions > 0)) {
        unsettle(Scope::all());
    }
}

void State::regroup(const Variable* before, const Variable* after) {
    if (!(before && before->secret()) && !(after && after->secret()) && releases_.secretsByKey.empty()) {
        return;
    }
    if (const VariableOwner& owner = (after ? after : before)->owner; owner.kind == OwnerKind::Site) {
        unsettle(SiteId{owner.id});
    } else {
        unsettle(Scope::all());
    }
}

void State::regroup(const SealingKey* /*before*/, const SealingKey* /*after*/) {
    unsettle(Scope::all());
}

void State::index(const App& app, Step step) {
    releases_.note(app, step == Step::In);
    if (step == Step::In) {
        appsByName_[foldCase(app.name)] = app.id;
    } else {
        appsByName_.erase(foldCase(app.name));
    }
}

void State::index(const Instance& instance, Step step) {
    releases_.note(instance, step == Step::In);
    if (instance.status == InstanceStatus::Unclaimed) {
        setMember(unclaimed_[instance.app], {instance.createdAt, instance.site()}, step == Step::In);
    }
}

void State::index(const Setting& setting, Step step) {
    auto& byName = settings_.at(static_cast<std::size_t>(setting.limitKind))
                       .at(static_cast<std::size_t>(setting.scope.kind));
    if (step == Step::In) {
        byName[setting.scope.name] = setting.id;
    } else {
        byName.erase(setting.scope.name);
    }
    if (setting.limitKind == LimitKind::SiteCap || setting.limitKind == LimitKind::KeepFree ||
        setting.limitKind == LimitKind::TeamCap) {
        unsettle(setting.scope);
    }
}

void State::index(const Control& control, Step step) {
    if (!control.live()) {
        return;
    }
    std::set<ControlId>& ofScope = controls_[control.scope];
    setMember(ofScope, control.id, step == Step::In);
    if (ofScope.empty()) {
        controls_.erase(control.scope);
    }
    if (control.sweeps()) {
        setMember(sweeps_, control.id, step == Step::In);
    } else if (control.kind() == ControlKind::Restore) {
        setMember(holds_, control.id, step == Step::In);
    } else if (control.kind() == ControlKind::Halt) {
        setMember(halts_, control.id, step == Step::In);
        unsettle(Scope::all());
    } else if (control.freezesProduction()) {
        setMember(productionWindows_, control.id, step == Step::In);
        unsettle(Scope::all());
    }
    if (control.scope.kind == ScopeKind::Site || control.scope.kind == ScopeKind::Team ||
        control.limitKind() == LimitKind::TeamCap || control.kind() == ControlKind::Restore ||
        control.limitKind() == LimitKind::SiteCap || control.limitKind() == LimitKind::KeepFree) {
        unsettle(control.scope);
    }
}

bool State::requeue(const Build* before, const Build* after) {
    const bool wasLive = before && before->live();
    if (!wasLive && !(after && after->live())) {
        return false;
    }
    // Most news of a build in progress changes none of these fields, and so moves nothing in the indexes.
    const auto standing = [](const Build& build) {
        return std::tie(build.backend, build.allowance, build.source, build.refusedAt, build.publishing,
                        build.keptKey);
    };
    if (before && after && before->inProgress() && after->inProgress() &&
        standing(*before) == standing(*after)) {
        return false;
    }
    const SiteId site = (after ? after : before)->site;
    SiteQueue* queue = rows_.queues.own(site);
    queue = queue ? queue : &rows_.queues.add(site, overlapOf(at(site)), epoch());
    queue->replace(before, after);
    if (queue->empty()) {
        rows_.queues.erase(site);
    }
    unsettled_.insert(site);
    return true;
}

void State::index(const Build& build, Step step) {
    if (!build.live()) {
        return;
    }
    const bool in = step == Step::In;
    const int change = static_cast<int>(step);
    if (build.inProgress() && build.republishes()) {
        setMember(republishing_, build.id, in);
    } else {
        countOf(total_, build.state) += change;
        countOf(backendLoads_[build.inProgress() ? build.backend : at(build.site).backend], build.state) +=
            change;
        countOf(teams_[teamNumberOf(build.site)].load, build.state) += change;
        if (const auto gate = build.gate()) {
            countOf(gateLoads_.at(static_cast<std::size_t>(*gate)), build.state) += change;
        }
    }
    if (build.publishing == Publishing::Asked) {
        setMember(askingToPublish_, build.id, in);
    }
    if (build.inProgress()) {
        setMember(inProgress_, build.id, in);
    }
    if (build.source == Source::External) {
        outsiders_[build.backend] += change;
    }
    if (build.refusedAt) {
        setMember(refused_, build.id, in);
    }
    if (build.source == Source::Claim) {
        setMember(claimCreations_, build.id, in);
        // Creations for claims rank by how many of them are in progress, so the others must be ranked again.
        for (const BuildId other : build.inProgress() ? claimCreations_ : std::set<BuildId>()) {
            unsettled_.insert(at(other).site);
        }
    }
    if (build.waiting() && build.forced) {
        setMember(forced_, build.id, in);
    }
    if (build.waiting() && build.heldSince) {
        setMember(ageing_, build.id, in);
    }
}

void State::unsettle(SiteId site) {
    if (rows_.queues.contains(site)) {
        unsettled_.insert(site);
    }
}

/// Unsettles only the sites that a rollout can hold: its targets, and the instances that its
/// app has gained since.
void State::unsettle(const Rollout& rollout) {
    if (rollout.app) {
        for (const auto& [site, queue] : queues()) {
            if (const Instance* instance = find(Instance::idOf(site));
                instance && instance->app == rollout.app) {
                unsettled_.insert(site);
            }
        }
    } else if (const auto waves = releases_.waves.find(rollout.id); waves != releases_.waves.end()) {
        for (const auto& [number, wave] : waves->second) {
            for (const TargetId target : wave | std::views::join) {
                unsettle(at(target).site);
            }
        }
    }
}

void State::unsettle(const Scope& scope) {
    if (scope.kind == ScopeKind::All) {
        for (const auto& [id, queue] : queues()) {
            unsettled_.insert(id);
        }
    } else if (scope.kind == ScopeKind::Team) {
        if (const auto found = teamsByName_.find(scope.name);
            found != teamsByName_.end() && teams_[found->second].load != Load{} &&
            std::ranges::count(unsettledTeams_, found->second) == 0) {
            unsettledTeams_.push_back(found->second);
        }
    } else if (const Site* site = siteNamed(scope.name); site && rows_.queues.find(site->id)) {
        unsettled_.insert(site->id);
    }
}

} // namespace headgate
