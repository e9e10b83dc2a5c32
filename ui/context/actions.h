#pragma once

#include "ui/context/console_context.h"

#include <QAction>

class QMenuBar;
class QToolButton;

namespace headgate::ui {

/// Something that the operator can do. Declared once, it gets a menu entry, a shortcut, a place in the
/// palette, and any number of buttons.
struct ActionSpec {
    QString name;
    QString text;
    QString shortcut;
    std::function<void(const Selection&)> run;
    std::function<bool(const Selection&)> applies; ///< To the selection; always, if there is none.
    bool changesState = true;                      ///< Then it needs a live database and the operator role.
};

class Actions final : public QObject {
    Q_OBJECT

public:
    /// Gives the selection, with at most so many rows of each kind.
    using SelectionSource = std::function<Selection(std::size_t most)>;

    Actions(ConsoleContext& context, QMenuBar* menuBar, SelectionSource selection);

    /// A spec without a name is a separator.
    void addMenu(const QString& title, const std::vector<ActionSpec>& specs);

    [[nodiscard]] QAction* action(const QString& name) const { return byName_.at(name); }

    [[nodiscard]] QList<QAction*> actions(const QStringList& names) const;
    [[nodiscard]] QList<QAction*> all() const;

    /// A button named `name` + "Button", with the action's text unless another is given.
    [[nodiscard]] QToolButton* button(const QString& name, const QString& text = {}) const;

    /// A button for one particular thing, whatever is selected. It needs a live database and the operator
    /// role.
    [[nodiscard]] QToolButton* button(const QString& name, const QString& text,
                                      const std::function<void()>& run) const;

    void updateEnabled();
    [[nodiscard]] bool mayOperate() const;

Q_SIGNALS:
    void permissionChanged(bool mayOperate);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    ConsoleContext& context_;
    QMenuBar* menuBar_;
    SelectionSource selection_;
    std::vector<std::pair<QAction*, ActionSpec>> entries_;
    std::map<QString, QAction*> byName_;
    bool permitted_ = false;
};

// Each menu has a file of its own.
void addBuildActions(ConsoleContext& context);
void addSiteActions(ConsoleContext& context);
void addTeamActions(ConsoleContext& context);
void addBulkActions(ConsoleContext& context);
void addRolloutActions(ConsoleContext& context);
void addControlActions(ConsoleContext& context);
void addSettingsActions(ConsoleContext& context);

/// These end the menu of sites.
std::vector<ActionSpec> environmentActions(ConsoleContext& context);
std::vector<ActionSpec> variableActions(ConsoleContext& context);

} // namespace headgate::ui
