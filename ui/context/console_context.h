#pragma once

#include "models/core/insight/approval_views.h"
#include "models/core/insight/variable_views.h"
#include "models/ports/keychain.h"
#include "models/qt/session/figures_watcher.h"

#include <QColor>
#include <QVariantMap>

class QWidget;

namespace headgate::ui {

class Actions;
class Notices;

struct ChosenCause {
    Id<Cause> id;
    std::string line;
    std::size_t failing = 0;
};

/// What is selected on the page in view. Actions work on it.
struct Selection {
    std::vector<Build> builds;
    std::vector<std::string> sites;
    std::string current; ///< Of several sites, the one that was clicked or has the cursor.

    std::string branch; ///< Of the one site.
    std::vector<Id<Environment>> environments;
    std::optional<RolloutId> rollout;
    std::optional<AppId> app;
    std::vector<InstanceView> instances;
    std::vector<Control> controls;
    std::optional<AuditEntry> entry;
    std::vector<Token> tokens;
    std::vector<std::string> teams;
    std::vector<Window> windows;
    std::vector<VariableView> variables;
    std::optional<ApprovalView> approval;
    std::optional<TroubleView> trouble;
    std::optional<ChosenCause> cause;
    std::string commit; ///< Of a push, or shared by the failures of a cause.
};

enum class PageIntent {
    None,
    Back,
    Export,
    AddDatabase,
    AddLagoon,
    ActOnBanner,
    Filter,
    ShowTeams,
    ShowFleet,
    ShowEvents
};

/// Where to go in the console, and what to do there.
struct Destination {
    QString page;
    std::string site;
    std::optional<BuildId> build;
    PageIntent intent = PageIntent::None;
    std::optional<RolloutId> rollout;
    QString filter; ///< For the page's own filter. Builds takes a state, a source, or one of each.
    std::optional<std::pair<Time, Time>> span;
    /// Sites to show as well as those that `site` names, if it names any: such as a team's removed ones.
    std::set<SiteId> sites;
    Id<Cause> cause;
    QString search; ///< The text that the Builds page is to search for.
};

/// As the filter of the Builds page, which otherwise takes a state or a source.
inline const QString anyBuild = "any";

/// In a filter that takes a site's name, this and a name stand for the sites of a team.
inline const std::string teamPrefix = "team ";

/// Which database a window shows.
struct Target {
    bool demo = false;
    std::string profile;   ///< Empty for the one that the environment gives.
    bool schedule = false; ///< Even in a shared database, whose profile does not say so.
};

/// What every page, action and dialog of one window works with.
struct ConsoleContext {
    Session& session;
    FiguresWatcher& figures;
    QVariantMap& preferences; ///< Layout and filters. The program stores them.
    Keychain& keychain;
    QString environment;
    Target target;
    QColor colour; ///< It tells this installation from others. The demo and an unnamed local one have none.
    QWidget* window = nullptr;
    Actions* actions = nullptr;
    Notices* notices = nullptr;
    std::function<void(const Destination&)> go;
    std::function<void(const Target&)> reopen;

    /// Executes a command, and shows what came of it as a notice.
    void perform(Command command) const;
};

} // namespace headgate::ui
