#pragma once

#include "models/qt/figures_watcher.h"

#include <QVariantMap>

class QWidget;

namespace headgate::ui {

class Actions;
class Notices;

/// What is selected on the page in view. Actions work on it.
struct Selection {
    std::vector<Build> builds;
    std::vector<std::string> sites;
    std::optional<Gate> gate;
    std::optional<AppId> app;
    std::vector<InstanceView> instances;
    std::vector<Control> controls;
    std::optional<AuditEntry> entry;
};

enum class Errand { None, Export, AddDatabase, AddLagoon };

/// Where to go in the console, and what to do there.
struct Place {
    QString page;
    std::string site;
    std::optional<BuildId> build;
    Errand errand = Errand::None;
};

/// Which database a window shows.
struct Target {
    bool demo = false;
    std::string profile; ///< Empty for the one that the environment gives.
};

/// What every page, action and dialog of one window works with.
struct Desk {
    Session& session;
    FiguresWatcher& figures;
    QVariantMap& preferences; ///< Layout and filters. The program stores them.
    bool isDemo = false;

    QWidget* window = nullptr;
    Actions* actions = nullptr;
    Notices* notices = nullptr;
    std::function<void(const Place&)> go;
    std::function<void(const Target&)> reopen;

    /// Executes a command, and shows what came of it as a notice.
    void perform(Command command) const;
};

} // namespace headgate::ui
