#pragma once

#include "app/os/home.h"
#include "app/runner/plan.h"
#include "models/ports/builders.h"
#include "models/ports/service_config.h"

namespace headgate {

// These functions tell where a command back end publishes, keeps and caches.

/// Returns the folder that holds all that a back end's `publish_to` can name.
std::filesystem::path publishFolderOf(const Home& home, const ServiceConfig& backend);

/// Returns where a job's deploys are kept and linked. It refuses a branch for which `publish_to` has no
/// place.
Result<ShelfPlan> shelfFor(const Home& home, const ServiceConfig& backend, const Job& job);

/// Returns the cache of a job's environment or, for a removal, the folder of all its site's. A fork has none.
std::filesystem::path cacheFor(const Home& home, const Job& job);

/// Deletes the mirrors and caches that no build has used for 30 days.
void pruneCheckouts(const Home& home);

} // namespace headgate
