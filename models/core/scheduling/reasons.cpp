#include "models/core/scheduling/reasons.h"

#include "models/core/base/text.h"
#include "models/core/controls/controls.h"
#include "models/core/controls/restores.h"
#include "models/core/scheduling/protection.h"
#include "models/core/scheduling/refusals.h"
#include "models/core/scheduling/slots.h"
#include "models/core/scheduling/sweeps.h"
#include "models/core/state/limits.h"

namespace headgate {
namespace {

constexpr std::size_t mostNamed = 10;

std::string labelled(const std::vector<BuildId>& builds, int total) {
    std::vector<std::string> labels;
    std::ranges::transform(builds, std::back_inserter(labels), label);
    return listed(labels, static_cast<std::size_t>(total));
}

/// Gathers the reasons of one build.
class Inquiry {
public:
    Inquiry(const State& state, const Build& build, Time now)
        : state_(state),
          build_(build),
          site_(state.at(build.site)),
          queue_(state.queue(build.site)),
          now_(now) {}

    std::vector<Reason> run() && {
        scheduler();
        withheld();
        backend();
        branch();
        if (!build_.forced) {
            controls();
            siteSlots();
            bulk();
            sharedSlots();
        }
        std::ranges::stable_sort(reasons_, {}, &Reason::code);
        return std::move(reasons_);
    }

private:
    void scheduler() {
        if (!state_.lease.alive(now_)) {
            reasons_.push_back({ReasonCode::NoScheduler, "No scheduler is running: start headgate serve"});
        }
    }

    void withheld() {
        if (const Control* cancellation = cancellationOf(state_, build_)) {
            reasons_.push_back({ReasonCode::Cancelling, describe(*cancellation, now_), {}, cancellation->id});
        }
        if (isHeldByRestore(state_, build_)) {
            const ControlId hold = state_.restoreHold()->id;
            reasons_.push_back(
                {ReasonCode::Restored,
                 fmt::format("It waited in the backup, and may have run since: end control {}", hold.value),
                 {},
                 hold});
        }
    }

    void backend() {
        const Backend* backend = state_.backendNamed(site_.backend);
        if (!backend || !backend->configured) {
            if (state_.lease.alive(now_)) {
                reasons_.push_back({ReasonCode::BackendMissing,
                                    fmt::format("Back end {} is not in headgate.toml on {}: add it there",
                                                site_.backend, state_.lease.holder.host)});
            }
        } else if (!backend->fault.empty()) {
            reasons_.push_back({ReasonCode::BackendUnhealthy,
                                fmt::format("Back end {} cannot run: {}", backend->name, backend->fault)});
        } else if (!backend->healthy(now_)) {
            reasons_.push_back(
                {ReasonCode::BackendUnhealthy,
                 fmt::format("Back end {} is refusing builds, next try within {}: {}", backend->name,
                             describe(*backend->retryAt - now_ + 1s), backend->lastRefusal)});
        } else if (const SiteRefusal* rest = restOf(state_, site_.id); rest && !build_.forced) {
            reasons_.push_back(
                {ReasonCode::BackendUnhealthy,
                 fmt::format("Back end {} is refusing this site, next try within {}: {}", backend->name,
                             describe(*rest->retryAt - now_ + 1s), rest->words)});
        }
    }

    void branch() {
        if (const auto blocker = queue_.blockerOf(build_)) {
            const Build& other = state_.at(*blocker);
            const std::string what =
                other.action == Action::Create ? "The site is being created" : other.branch + " is building";
            reasons_.push_back(
                {ReasonCode::BranchBusy, fmt::format("{} ({})", what, label(other.id)), {other.id}});
        }
    }

    void controls() {
        for (const Scope& scope : scopesOf(state_, build_)) {
            constexpr int mostOfOneScope = 3;
            int holding = 0;
            for (const Control* control : state_.controlsOn(scope)) {
                if (control->holds(now_) && ++holding <= mostOfOneScope) {
                    reasons_.push_back({control->pauses() ? ReasonCode::Paused : ReasonCode::Ramp,
                                        describe(*control, now_),
                                        {},
                                        control->id});
                }
            }
            if (holding > mostOfOneScope) {
                reasons_.back().text += fmt::format(" (and {} more like it)", holding - mostOfOneScope);
            }
        }
    }

    void siteSlots() {
        if (build_.state == BuildState::Queued || (build_.gate() && hasSlotFor(state_, build_))) {
            return;
        }
        const Limit cap = limitOf(state_, LimitKey::siteCap(site_.name));
        std::vector<BuildId> holders = firstOf(queue_.inProgress(), [](const Build&) { return true; });
        for (auto place = queue_.queued().begin();
             place != queue_.queued().end() && holders.size() < mostNamed; ++place) {
            holders.push_back(place->id);
        }
        const int held = static_cast<int>(queue_.inProgress().size() + queue_.queued().size());
        const std::string text =
            cap.value == 0
                ? fmt::format("Site blocked: its cap is 0 ({})", describeOrigin(state_, cap, now_))
                : fmt::format("Site at its cap, {} of {} ({})", held, cap.value, labelled(holders, held));
        reasons_.push_back({ReasonCode::SiteCap, text, holders, cap.control});
    }

    void bulk() {
        const auto gate = build_.gate();
        if (!gate) {
            return;
        }
        if (const GateBudget budget = budgetOf(state_, *gate, now_); budget.left() == 0) {
            std::string text = fmt::format("The {} gate is closed, {} of {} {}", nameOf(*gate), budget.used,
                                           budget.limit, gate == Gate::Prewarm ? "at once" : "this hour");
            if (budget.opensAt) {
                text += "; opens in " + describe(*budget.opensAt - now_);
            }
            reasons_.push_back(
                {ReasonCode::Gate, text,
                 firstOf(state_.inProgress(), [&](const Build& b) { return b.gate() == gate; }),
                 limitOf(state_, LimitKey::gateRate(*gate)).control});
        }
        if (const int used = bulkInProgress(state_); used >= bulkCap(state_)) {
            reasons_.push_back(
                {ReasonCode::BulkShare,
                 fmt::format("Bulk work holds its share, {} of {} builders", used, bulkCap(state_)),
                 firstOf(state_.inProgress(), [](const Build& b) { return b.gate().has_value(); }),
                 limitOf(state_, {LimitKind::BulkShare}).control});
        }
    }

    void sharedSlots() {
        const Limit backendCap = limitOf(state_, LimitKey::backendCap(site_.backend));
        const int effective = effectiveCap(state_, site_.backend, build_.gate().has_value());
        if (const int used = state_.load(Scope::backend(site_.backend)).inProgress; used >= effective) {
            reasons_.push_back(
                {ReasonCode::BackendCap,
                 fmt::format("Back end {} at {}, {} of {}", site_.backend,
                             effective < backendCap.value ? "the cap that protects it while it struggles"
                                                          : "its cap",
                             used, effective),
                 firstOf(state_.inProgress(), [&](const Build& b) { return b.backend == site_.backend; }),
                 backendCap.control});
        }
        const Limit cap = limitOf(state_, {LimitKind::GlobalCap});
        if (const int used = state_.load().inProgress; used >= cap.value) {
            reasons_.push_back({ReasonCode::GlobalCap,
                                cap.value == 0 ? "All builds blocked: the global cap is 0"
                                               : fmt::format("All builders busy, {} of {}", used, cap.value),
                                firstOf(state_.inProgress(), [](const Build&) { return true; }),
                                cap.control});
        }
    }

    template <class Predicate>
    [[nodiscard]] std::vector<BuildId> firstOf(const std::set<BuildId>& builds, Predicate matches) const {
        std::vector<BuildId> found;
        for (auto id = builds.begin(); id != builds.end() && found.size() < mostNamed; ++id) {
            if (matches(state_.at(*id))) {
                found.push_back(*id);
            }
        }
        return found;
    }

    const State& state_;
    const Build& build_;
    const Site& site_;
    const SiteQueue& queue_;
    Time now_;
    std::vector<Reason> reasons_;
};

std::string headlineOf(const Control& control) {
    const std::string scope = control.scope.kind == ScopeKind::All ? "All builds" : describe(control.scope);
    switch (control.kind) {
    case ControlKind::Drain:
        return fmt::format("{} {}", scope, control.drainedAt ? "drained" : "draining");
    case ControlKind::Override:
        return fmt::format("{} set to {}", describe(LimitKey{*control.limitKind, control.scope}),
                           control.value);
    case ControlKind::Ramp:
        return fmt::format("{} resumed at {} a minute", scope, control.value);
    case ControlKind::Backlog:
        return fmt::format("{} given {} more starts an hour", scope, control.value);
    case ControlKind::Restore:
    case ControlKind::Cancel:
    case ControlKind::Promote:
        return nounFor(control);
    case ControlKind::Pause:
        break;
    }
    return scope + " paused";
}

} // namespace

std::string describe(const Control& control, Time now) {
    std::string text =
        fmt::format("{} by {} {} ago", headlineOf(control), control.owner, describe(now - control.createdAt));
    if (control.kind == ControlKind::Restore) {
        text = fmt::format("Held since a restore {} ago", describe(now - control.createdAt));
    } else if (control.sweeps()) {
        text = fmt::format("{}, {} of {} done", capitalised(text), control.sweep.done, control.sweep.total);
    } else if (control.scope.kind != ScopeKind::Site || control.kind == ControlKind::Override) {
        text = capitalised(text);
    }
    if (control.expiresAt) {
        text += fmt::format(", {} left", describe(*control.expiresAt - now));
    }
    return control.reason.empty() ? text : fmt::format("{}: {}", text, control.reason);
}

std::vector<Reason> reasonsFor(const State& state, const Build& build, Time now) {
    return build.waiting() ? Inquiry(state, build, now).run() : std::vector<Reason>();
}

} // namespace headgate
