#include "app/service/large_imports.h"

#include "app/store/postgres_store.h"
#include "app/store/relay.h"
#include "models/core/fleet/imports.h"
#include "models/support/zones.h"

namespace headgate {

Result<Receipt> checkImport(const Database& database, const Command& import, const Actor& actor) {
    PostgresStore store(database);
    const Update read = store.readExcerpt(Excerpt::withoutBacklog());
    State state;
    state.apply(read.changes);
    HistoryRequest wanted;
    wanted.add(state, import);
    auto outcome = Cycle(state, read.now, systemZoneOffset).apply(import, actor, store.fetch(wanted));
    HEADGATE_TRY(outcome);
    return Receipt{std::move(*outcome)};
}

Result<Receipt> importInSlices(const Database& database, const Command& import, const Actor& actor,
                               const std::function<void()>& standIn,
                               const std::function<void(std::size_t, std::size_t)>& progress) {
    auto receipt = checkImport(database, import, actor);
    HEADGATE_TRY(receipt);
    Relay relay(database);
    const std::vector<std::int64_t> slices =
        relay.post(slicesOf(import, *receipt), actor, Relay::Mode::Slices);
    std::optional<Error> failure;
    for (std::size_t done = 0; done < slices.size();) {
        if (const Result<Receipt> slice = relay.await(slices[done++], standIn)) {
            receipt->notes.insert(receipt->notes.end(), slice->notes.begin(), slice->notes.end());
        } else {
            failure = slice.error();
        }
        if (progress) {
            progress(done, slices.size());
        }
    }
    if (failure) {
        return fail(failure->fault, "Some rows were not imported, so import the file again. {}",
                    failure->message);
    }
    return receipt;
}

} // namespace headgate
