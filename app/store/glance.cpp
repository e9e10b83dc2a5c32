#include "app/store/glance.h"

#include "app/store/codec.h"
#include "app/store/connection.h"
#include "app/store/queries.h"
#include "models/ports/store.h"

namespace headgate {

Result<Glance> glanceAt(const Database& database) {
    bool scheduled = false;
    bool paused = false;
    std::int64_t troubles = 0;
    std::optional<std::string> oldest;
    try {
        Connection(database.connectionString()).script(query("troubles_at_a_glance"), [&](auto fields) {
            decodeRow(fields, scheduled, troubles, oldest, paused);
        });
    } catch (const StoreError& error) {
        return fail({Fault::Unavailable, error.what()});
    }
    return Glance{static_cast<std::size_t>(troubles) + (scheduled ? 0U : 1U),
                  scheduled ? oldest.value_or("") : "No scheduler is running.", paused};
}

} // namespace headgate
