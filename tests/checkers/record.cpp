#include "tests/checkers/record.h"

namespace headgate {

void Record::apply(const Changes& changes) {
    forEach(changes.batches, [this]<class Row>(const Batch<Row>& batch) {
        for (const Row& row : batch.rows) {
            std::get<Table<Row>>(tables_).insert_or_assign(row.id, row);
        }
    });
}

Changes Record::snapshot() const {
    Changes changes;
    forEach(changes.batches, [this]<class Row>(Batch<Row>& batch) {
        for (const auto& [id, row] : all<Row>()) {
            batch.lastId = id;
            if (isLive(row)) {
                batch.rows.push_back(row);
            }
        }
    });
    return changes;
}

HistoryRows Record::fetch(const HistoryRequest& wanted) const {
    HistoryRows history;
    if (wanted.empty()) {
        return history;
    }
    history = {.builds = all<Build>(),
               .entries = all<AuditEntry>(),
               .controls = all<Control>(),
               .deliveries = all<Delivery>(),
               .answers = all<KeptAnswer>()};
    for (const auto& [id, build] : all<Build>()) {
        history.references.insert(build.reference);
        for (const BuildId asked : wanted.builds) {
            if (const auto earlier = all<Build>().find(asked);
                asked < id && earlier != all<Build>().end() && build.state == BuildState::Success &&
                build.order >= earlier->second.order && build.site == earlier->second.site &&
                build.branch == earlier->second.branch) {
                history.superseded.insert(asked);
            }
        }
    }
    for (const auto& [id, request] : all<Request>()) {
        history.requests.emplace(request.key, request);
    }
    for (const auto& [id, site] : all<Site>()) {
        if (site.retired) {
            history.removedSites.emplace(id, site);
            if (const auto instance = all<Instance>().find(Instance::idOf(id));
                instance != all<Instance>().end()) {
                history.removedInstances.insert(*instance);
            }
        }
    }
    return history;
}

} // namespace headgate
