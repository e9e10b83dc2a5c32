#include "models/simulation/trace.h"

namespace headgate {

Trace bulkFloodIncident() {
    const Time start = std::chrono::sys_days(std::chrono::year(2026) / 1 / 5) + 9h;
    Trace trace;
    for (int i = 0; i < 300; ++i) {
        trace.add(fmt::format("shop-{}", i + 1), "main", start + 10min * (i / 50), 5min + 20s * (i % 9),
                  Source::Redeploy);
    }
    for (int i = 0; i < 20; ++i) {
        trace.add(fmt::format("trial-{}", i + 1), "main", start + 5min, 8min, Source::Prewarm);
    }
    for (int i = 0; i < 120; ++i) {
        trace.add(fmt::format("team/site-{}", i % 8 + 1), "main", start + 30s + 2min * i,
                  2min + 30s * (i % 5));
    }
    return trace;
}

} // namespace headgate
