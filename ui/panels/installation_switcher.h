#pragma once

#include "ui/context/console_context.h"

#include <QWidget>

class QToolButton;

namespace headgate::ui {

class Label;

/// Names the installation in its colour, tells of the troubles of the others, and opens one of them.
class InstallationSwitcher final : public QWidget {
    Q_OBJECT

public:
    explicit InstallationSwitcher(ConsoleContext& context);

    void openMenu();

private:
    struct Other {
        Target target;
        QString name;
        Result<Glance> glance;
    };

    void look();
    void showTroubles();

    ConsoleContext& context_;
    QToolButton* badge_;
    Label* troubles_;
    std::vector<Other> others_;
    LatestJob looking_;
    QTimer timer_;
};

} // namespace headgate::ui
