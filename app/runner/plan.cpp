#include "app/runner/plan.h"

#include <nlohmann/json.hpp>

namespace headgate {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckoutPlan, url, forgeUrl, forgeHost, token, anonymous, ref, commit,
                                   root, comparedWith, paths, submodules, mirrors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShelfPlan, root, site, branch, link, key, keep, mostBytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, work, command, publish, variables, secrets, checkout, sandbox, cache,
                                   output, shelf)

// CBOR, unlike JSON, carries paths that are not UTF-8.
std::string Plan::encode() const {
    std::string bytes;
    nlohmann::json::to_cbor(*this, bytes);
    return bytes;
}

std::optional<Plan> Plan::decode(std::string_view bytes) {
    try {
        return nlohmann::json::from_cbor(bytes).get<Plan>();
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

} // namespace headgate
