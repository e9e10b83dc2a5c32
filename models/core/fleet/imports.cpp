#include "models/core/fleet/imports.h"

#include "models/core/base/commits.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/commands/context.h"
#include "models/core/environments/deployments.h"
#include "models/core/environments/live.h"
#include "models/core/fleet/apps.h"
#include "models/core/fleet/pools.h"
#include "models/core/fleet/sites.h"
#include "models/core/scheduling/instances.h"
#include "models/core/scheduling/intake.h"

#include <fmt/format.h>

namespace headgate {
namespace {

using Remarks = std::map<std::string_view, std::vector<std::string>>;

/// Imports every row with `importRow`, which returns whether it changed anything. One bad row fails the lot.
template <class Row, class NameOf, class ImportRow>
Result<Outcome> importAll(const Context& context, const std::vector<Row>& rows, std::string_view noun,
                          NameOf nameOf, ImportRow importRow) {
    constexpr std::size_t mostFaults = 10;
    std::vector<std::string> faults;
    std::unordered_map<std::string, int> lines;
    std::size_t added = 0;
    std::size_t updated = 0;
    for (auto row = rows.begin(); row != rows.end() && faults.size() < mostFaults; ++row) {
        const std::string& name = nameOf(*row);
        const bool known = context.state().siteOnPlatform(name) != nullptr;
        const auto [first, unique] = lines.try_emplace(foldCase(name), row->line);
        const Result<bool> changed = unique
                                         ? importRow(*row)
                                         : fail(Fault::Invalid, "{} is on line {} too. Keep one of the two.",
                                                quote(name), first->second);
        if (!changed) {
            faults.push_back(fmt::format("Line {}: {}", row->line, changed.error().message));
        } else if (*changed) {
            ++(known ? updated : added);
        }
    }
    if (!faults.empty()) {
        return fail(Fault::Invalid, "Nothing was imported.\n{}", fmt::join(faults, "\n"));
    }
    return context.audited(
        {.action = "import",
         .summary = fmt::format("Imported {}: {} new, {} updated, {} unchanged", counted(rows.size(), noun),
                                added, updated, rows.size() - added - updated)});
}

/// The whole import has been checked. A row that has since become impossible is passed over, and named.
template <class Row, class ImportRow>
Outcome importSlice(const Context& context, const std::vector<Row>& rows, ImportRow importRow) {
    Outcome outcome;
    for (const Row& row : rows) {
        const Draft::Mark before = context.draft.mark();
        if (const Result<bool> changed = importRow(row); !changed) {
            context.draft.rollBackTo(before);
            outcome.notes.push_back(
                fmt::format("Line {} was passed over: {}", row.line, changed.error().message));
            context.audit({.action = "import", .summary = outcome.notes.back()});
        }
    }
    return outcome;
}

Result<AppId> appOf(const Context& context, const ImportInstances& command, const std::string& name,
                    Remarks& remarks) {
    // A retired app counts too, because its instances stay.
    if (const App* app = context.state().appNamed(name)) {
        return app->id;
    }
    if (!command.addApps) {
        return fail(Fault::NotFound,
                    "There is no app named {}. Add it first, or let the import add apps (--add-apps).",
                    quote(name));
    }
    remarks["New apps, with no pool and no redeploys"].push_back(name);
    return storeApp(context, {.name = name, .policy = {.backend = command.backend}}, command.localBackends);
}

/// Removal destroys a site, so an import may protect an instance but never expose one.
Result<> importStatus(const Context& context, const ImportInstances::Row& row, Instance& instance, bool known,
                      Remarks& remarks) {
    using enum InstanceStatus;
    const InstanceStatus wanted = row.status.value_or(Claimed);
    if (known && wanted == instance.status) {
        return {};
    }
    if (!known && (wanted == Creating || wanted == Removing)) {
        return fail(Fault::Invalid,
                    "Only a build can make an instance {}. Use claimed, unclaimed, failed or removed.",
                    nameOf(wanted));
    }
    if (known && instance.claimedAt && wanted != Claimed) {
        remarks["Kept as claimed, whatever the file says"].push_back(row.name);
        return {};
    }
    const SiteQueue& queue = context.state().queue(instance.site());
    if (const auto removal = queue.exclusive(Action::Remove);
        removal && wanted == Claimed && !instance.claimedAt) {
        if (!queue.waiting().contains(*removal)) {
            return fail(Fault::Conflict, "{} cannot be claimed: {} is destroying it now.", row.name,
                        label(*removal));
        }
        finish(context.draft, *removal, BuildState::Cancelled,
               "An import says that the instance is claimed.");
        instance.status = context.state().at(instance.id).status;
    }
    if (wanted == Claimed && !instance.claimedAt) {
        instance.claimedAt = context.now();
        if (known && !row.status) {
            remarks["Now claimed, because the file gives no status"].push_back(row.name);
        }
    }
    const SiteQueue& busy = context.state().queue(instance.site());
    if (busy.exclusive(Action::Create) || busy.exclusive(Action::Remove) || wanted == Creating ||
        wanted == Removing || (wanted == Removed && !busy.empty())) {
        remarks["Status left to their builds"].push_back(row.name);
    } else {
        instance.status = wanted;
    }
    return {};
}

Result<bool> importInstance(const Context& context, const ImportInstances& command,
                            const ImportInstances::Row& row, Remarks& remarks) {
    const State& state = context.state();
    if (!state.siteOnPlatform(row.name)) {
        HEADGATE_TRY(checkNewSite(state, row.name));
    }
    const auto app = appOf(context, command, row.app, remarks);
    HEADGATE_TRY(app);
    const Site* site = state.siteOnPlatform(row.name);
    if (site && site->removed) {
        if (row.status != InstanceStatus::Removed) {
            remarks["Kept as removed"].push_back(row.name);
        }
        return false;
    }
    const AppPolicy& policy = state.at(*app).policy;
    if (!command.backend.empty() && command.backend != policy.backend) {
        return fail(Fault::Conflict, "{} is on {}, but its app's back end is {}. Choose another app.",
                    row.name, command.backend, policy.backend);
    }
    const SiteId id =
        site ? site->id : context.draft.put(Site{.name = row.name, .backend = policy.backend}).id;
    const auto siteChanged =
        row.repository || row.team
            ? saveSite(context, {.name = state.at(id).name, .repository = row.repository, .team = row.team},
                       {})
            : false;
    HEADGATE_TRY(siteChanged);
    const Instance* stored = state.find(Instance::idOf(id));
    Instance instance =
        stored ? *stored
               : Instance{.id = Instance::idOf(id), .branch = policy.branch, .createdAt = context.now()};

    if (site && !stored) {
        instance.claimedAt = context.now(); // It was someone's site before it was an instance.
    }
    instance.app = *app;
    instance.branch = row.branch.value_or(instance.branch);
    HEADGATE_TRY(checkBranch(instance.branch));
    instance.createdAt = row.createdAt.value_or(instance.createdAt);
    instance.trial = row.trial.value_or(instance.trial);
    instance.beta = row.beta.value_or(instance.beta);
    if (row.nextRedeployAt) {
        instance.nextRedeployAt = row.nextRedeployAt;
        instance.scheduledDays = redeployDaysOf(state.at(*app), instance);
    } else if (row.lastDeployedAt > instance.lastDeployedAt && instance.lastDeployedAt) {
        instance.nextRedeployAt.reset(); // The next redeploy now follows from the later deploy.
        instance.failures = 0;
    }
    instance.lastDeployedAt = row.lastDeployedAt ? row.lastDeployedAt : instance.lastDeployedAt;
    HEADGATE_TRY(importStatus(context, row, instance, site != nullptr, remarks));
    if (row.liveCommit && !isHash(*row.liveCommit)) {
        return fail(Fault::Invalid, "{} is not a commit's hash.", quote(*row.liveCommit));
    }
    const bool newCommit =
        row.liveCommit && noteImportedCommit(context.draft, id, instance.branch, *row.liveCommit);
    if (instance.status == InstanceStatus::Removed) {
        context.draft.edit(id, [](Site& removed) { removed.removed = true; });
    }
    return context.draft.update(std::move(instance)) || newCommit || *siteChanged;
}

} // namespace

Result<Outcome> handle(const Context& context, const ImportSites& command) {
    const auto importRow = [&](const ImportSites::Row& row) {
        SiteFields fields = row.site;
        if (const Site* known = context.state().siteOnPlatform(fields.name)) {
            fields.name = known->name;
        }
        return saveSite(context, fields, command.localBackends);
    };
    if (command.slice) {
        return importSlice(context, command.rows, importRow);
    }
    return importAll(
        context, command.rows, "site",
        [](const ImportSites::Row& row) -> const std::string& { return row.site.name; }, importRow);
}

std::vector<Command> slicesOf(const Command& command, const Outcome& checked) {
    return std::visit(
        [&]<class Kind>(const Kind& whole) {
            std::vector<Command> slices;
            if constexpr (requires { whole.slice; }) {
                constexpr std::ptrdiff_t sliceRows = 500;
                Kind part = whole;
                part.slice = true;
                slices.emplace_back(Note{"import", checked.summary});
                for (auto row = whole.rows.begin(); row != whole.rows.end(); row += std::ssize(part.rows)) {
                    part.rows.assign(row, row + std::min(sliceRows, whole.rows.end() - row));
                    slices.emplace_back(part);
                }
            }
            return slices;
        },
        command.kind());
}

bool needsSlices(const Command& command) {
    return std::visit(
        [](const auto& kind) {
            if constexpr (requires { kind.slice; }) {
                return kind.rows.size() > mostAtOnce;
            } else {
                return false;
            }
        },
        command.kind());
}

Result<Outcome> handle(const Context& context, const ImportInstances& command) {
    if (Remarks saidAlready; command.slice) {
        return importSlice(context, command.rows, [&](const ImportInstances::Row& row) {
            return importInstance(context, command, row, saidAlready);
        });
    }
    const std::set<SiteId> surplus = surplusOf(context.state(), context.now());
    Remarks remarks;
    auto outcome = importAll(
        context, command.rows, "instance", std::mem_fn(&ImportInstances::Row::name),
        [&](const ImportInstances::Row& row) { return importInstance(context, command, row, remarks); });
    HEADGATE_TRY(outcome);
    HEADGATE_TRY(checkShedding(context, surplus, command.confirmShedding, *outcome));
    for (const auto& [remark, names] : remarks) {
        outcome->notes.push_back(fmt::format("{} ({}): {}", remark, names.size(), listed(names)));
    }
    return outcome;
}

void want(HistoryRequest& request, const State& state, const ImportSites& command) {
    for (const ImportSites::Row& row : command.rows) {
        request.addSite(state, row.site.name);
    }
}

void want(HistoryRequest& request, const State& state, const ImportInstances& command) {
    for (const ImportInstances::Row& row : command.rows) {
        request.addSite(state, row.name);
    }
}

} // namespace headgate
