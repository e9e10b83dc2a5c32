#pragma once

#include "models/core/base/field.h"
#include "models/core/commands/outcome.h"
#include "models/core/records/token.h"

#include <map>
#include <variant>

namespace headgate {

// A command is a struct. Three functions may follow it, which are defined in the file of its rules:
//
// - handle(context, command) applies it. It may fail after it has begun to write: Cycle takes that back.
// - want(request, state, command) asks for the finished rows that handle() needs, as the core does no I/O.
// - permit(context, command) checks that what it names is a confined token's own.
//
// A command is also an operation if it has `about` and `fields`. Its verb, its route, its part of
// openapi.yaml and of the manual page, its completions, and what a confined token may give then all follow
// from those two.

struct Context;
struct HistoryRequest;
class State;

/// Which tokens may call an operation.
struct Rights {
    /// This is the least role that may call the operation. If it is unset, every token may.
    std::optional<Role> role = Role::Operator;
    bool confined = false;   ///< A confined token of that role may, on its own sites.
    bool submitters = false; ///< A submitter may too, on the builds that serve only its own requests.
    bool retriers = false;   ///< A viewer that was made with --retry may too, on failed builds.
};

inline constexpr Rights forOperators{};
inline constexpr Rights forTeamOperators{.confined = true};
inline constexpr Rights forViewers{.role = Role::Viewer};
inline constexpr Rights forTeamViewers{.role = Role::Viewer, .confined = true};
inline constexpr Rights forAdmins{.role = Role::Admin};

/// How an operation is reached, and what it answers with.
struct About {
    std::string_view verb;  ///< Such as "site add". Empty if the command line has no verb of its own for it.
    std::string_view route; ///< Such as "POST /v1/sites/{site}/rename", where `site` is one of its fields.
    std::string_view help;
    Rights rights;
    std::string_view answer = "Receipt"; ///< The schema of its answer, with [] for a list; or a media type.
    int status = 200;
    std::string_view verbAnswer;  ///< The schema of what --json prints, if that is another.
    std::string_view flag;        ///< If two operations share a verb, the option that chooses this one.
    std::string_view routeForOne; ///< A second route, whose {id} stands for the field `ids` with one item.
};

inline constexpr Field reasonField("reason", "Why, for the audit log", Field::Granted);
inline constexpr Field scopeField("scope", "", Field::Granted);

/// Declares every field of a site or an app as part of an operation.
template <class Record>
void declareFields(auto& changes, auto& form) {
    FieldTable<Record>::forEach([&](const StoredField& declared, auto stored, auto given) {
        form.change(declared.field, changes.*given, Record{}.*stored);
    });
}

/// The back ends in the asker's own headgate.toml, which a leader may not have announced yet.
struct LocalBackends {
    std::vector<std::string> names;
    std::vector<std::string> publishers; ///< These back ends have a publish step.
    std::string byDefault;
    /// This names the asker's data folder, if the asker is about to add the site's back
    /// end to its headgate.toml.
    std::string addingNode;
    std::map<std::string, std::vector<std::string>> variables; ///< Each back end's `site_variables`.
};

} // namespace headgate
