#pragma once

#include "models/core/records/alert.h"
#include "models/core/records/audit.h"
#include "models/core/records/backend.h"
#include "models/core/records/build.h"
#include "models/core/records/cause.h"
#include "models/core/records/check.h"
#include "models/core/records/control.h"
#include "models/core/records/delivery.h"
#include "models/core/records/environment.h"
#include "models/core/records/epoch.h"
#include "models/core/records/event.h"
#include "models/core/records/fleet.h"
#include "models/core/records/hook.h"
#include "models/core/records/pass.h"
#include "models/core/records/proposal.h"
#include "models/core/records/rollout.h"
#include "models/core/records/sample.h"
#include "models/core/records/server.h"
#include "models/core/records/site.h"
#include "models/core/records/token.h"
#include "models/core/records/variable.h"
#include "models/core/records/window.h"

#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace headgate {

/// A `Holder` for each kind of row. A row comes after the rows that it refers to.
template <template <class> class Holder>
using PerRowKind =
    std::tuple<Holder<Epoch>, Holder<Site>, Holder<App>, Holder<Instance>, Holder<Backend>, Holder<Setting>,
               Holder<Control>, Holder<GateUse>, Holder<Schedule>, Holder<Build>, Holder<Request>,
               Holder<AuditEntry>, Holder<PassRun>, Holder<Sample>, Holder<Token>, Holder<Delivery>,
               Holder<Alert>, Holder<SiteRefusal>, Holder<KeptAnswer>, Holder<Forge>, Holder<Repository>,
               Holder<BranchHead>, Holder<KnownCommit>, Holder<PullRequest>, Holder<CommitStatus>,
               Holder<Environment>, Holder<FailureRun>, Holder<Rollout>, Holder<RolloutTarget>,
               Holder<Window>, Holder<Check>, Holder<Assessment>, Holder<Cause>, Holder<SealingKey>,
               Holder<Variable>, Holder<Proposal>, Holder<Hook>, Holder<EventDestination>, Holder<EventBatch>,
               Holder<Server>>;

template <class Tuple, class Visitor>
void forEach(Tuple& tuple, Visitor visit) {
    std::apply([&](auto&... element) { (visit(element), ...); }, tuple);
}

/// Whether decisions still depend on a row. The others are history, and only the database keeps them.
template <class Row>
bool isLive(const Row& row) {
    if constexpr (requires { row.live(); }) {
        return row.live();
    } else {
        return true;
    }
}

template <class Row>
using Table = std::map<Id<Row>, Row>;

template <class Row>
struct Batch {
    std::vector<Row> rows;
    Id<Row> lastId; ///< In a snapshot this is the highest id ever given, history included.
};

/// A row that a Draft has written. The pointers are valid until the Draft changes.
template <class Row>
struct Edit {
    const Row* before = nullptr; ///< This is null for a new row.
    const Row* after = nullptr;
};

template <class Row>
using EditList = std::vector<Edit<Row>>;

/// What a store has to write, in the order of the rows' ids.
using Edits = PerRowKind<EditList>;

inline bool hasAny(const Edits& edits) {
    return std::apply([](const auto&... list) { return (!list.empty() || ...); }, edits);
}

/// A stored row that could not be read whole.
struct Flaw {
    std::string row; ///< This names the row, as in "row 7 of controls".
    std::string why;
    std::optional<BuildId> build;
};

/// The new content of rows, in the order of their ids: all that a transaction wrote, or a snapshot.
struct Changes {
    // These are defined out of line, because they are slow to compile.
    Changes();
    Changes(const Changes&);
    Changes(Changes&&) noexcept;
    Changes& operator=(const Changes&);
    Changes& operator=(Changes&&) noexcept;
    ~Changes();
    PerRowKind<Batch> batches;
    std::vector<Flaw> flaws;

    template <class Row>
    [[nodiscard]] const std::vector<Row>& of() const {
        return std::get<Batch<Row>>(batches).rows;
    }

    [[nodiscard]] std::size_t size() const {
        std::size_t total = 0;
        forEach(batches, [&](const auto& batch) { total += batch.rows.size(); });
        return total;
    }

    [[nodiscard]] bool empty() const { return size() == 0; }
};

} // namespace headgate
