#pragma once

#include "app/runner/plan.h"
#include "app/runner/supervisor.h"

namespace headgate {

struct Checkout : HandOffFolder::Result {
    std::string commit;
    std::filesystem::path objects; ///< The checkout's .git borrows the objects in this folder.

    [[nodiscard]] Result result() const { return static_cast<const Result&>(*this); }
};

/// Fills the folder `work` with the plan's commit and the submodules that it allows. The end is Unchanged if
/// the commit differs in none of the plan's paths.
Checkout checkOut(Supervisor& supervisor, const CheckoutPlan& plan, const std::filesystem::path& work);

/// Returns the address to fetch a submodule from, or an empty text if the plan does not allow it.
std::string allowedAddressOf(const CheckoutPlan& plan, const std::string& parentUrl, std::string url);

} // namespace headgate
