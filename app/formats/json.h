#pragma once

#include "models/core/cycle/cycle.h"
#include "models/core/fleet/pools.h"
#include "models/core/insight/approval_views.h"
#include "models/core/insight/environment_views.h"
#include "models/core/insight/figures.h"
#include "models/core/insight/team_views.h"
#include "models/core/insight/variable_views.h"
#include "models/ports/usage.h"

#include <nlohmann/json.hpp>

namespace headgate {

// The JSON that scripts see, on the command line and over HTTP alike.

using Json = nlohmann::ordered_json;

Json toJson(const BuildView& view);
Json toJson(const InstanceView& view);
Json toJson(const AuditEntry& entry);
Json toJson(const Control& control);
Json toJson(const PassRun& run);
Json toJson(const Delivery& delivery);
Json toJson(const Token& token);
Json toJson(const Receipt& receipt);
Json toJson(const Error& error);
Json toJson(const SiteView& view);
Json toJson(const State& state, const GateFigures& figures);
Json toJson(const App& app, const Pool& pool, const AppReleases& releases);
Json toJson(const RolloutView& view);
Json toJson(const EnvironmentView& view);
Json toJson(const DeploymentView& view);
Json toJson(const VariableView& view);
Json toJson(const ApprovalView& view);
/// Only a new hook has its `url`.
Json toJson(const Hook& hook, const std::string& site, const std::optional<std::string>& url = {});
Json toJson(const EventDestination& destination);
Json toJson(const UsageRow& row);
Json toJson(const TeamView& view, Time now);
Json toJson(const State& state, const Window& window);
/// A site with what is live on each of its branches.
Json siteInFull(const State& state, const Site& site);

Json toJson(const State& state, const LimitKey& key);
/// What `token create` answers. A dry run has no token.
Json toJson(const CreateToken& created, const std::string& token);

/// The schema of each kind of answer, by the name that operations give it.
Json answerSchemas();

/// Those of sharedLimits(), and then those of ownLimits().
std::vector<LimitKey> allLimits(const State& state);
Json statusJson(const State& state, Time now);

/// For a reader who may not read logs: takes their quoted lines out of every text in a JSON document.
std::string withoutLogLines(std::string document);
void removeLogLines(Json& json);

/// Bytes that are not UTF-8 are replaced, not thrown about.
std::string dump(const Json& json, int indent = -1);

} // namespace headgate
