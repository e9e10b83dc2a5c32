#include "ui/panels/welcome.h"

#include "ui/context/actions.h"
#include "ui/widgets/card.h"

#include <QGridLayout>

namespace headgate::ui {

QWidget* makeWelcome(ConsoleContext& context) {
    auto* choices = new QGridLayout;
    choices->setSpacing(gap);
    const auto offer = [&](const QString& title, const QString& text, QToolButton* button) {
        auto* card = new Card(title);
        card->setFixedWidth(350);
        card->body()->addWidget((new Label(text, Tone::Muted))->wrapped());
        card->body()->addStretch();
        card->body()->addLayout(row({button, nullptr}));
        choices->addWidget(card, choices->count() / 2, choices->count() % 2);
    };
    offer(QObject::tr("Build your own site"),
          QObject::tr("Name a site and the command that builds it, then request its first build."),
          context.actions->button("addSite"));
    offer(
        QObject::tr("Look around first"),
        QObject::tr("The demo has a noisy site among quiet ones, in a data folder of its own."),
        plainButton("tryDemo", QObject::tr("Try the demo"), [&context] { context.reopen({.demo = true}); }));
    offer(QObject::tr("Join your team"),
          QObject::tr("Watch and steer the scheduler that runs on your team's PostgreSQL."),
          plainButton("connectDatabase", QObject::tr("Connect to a shared database…"),
                      [&context] { context.go({.page = "settings", .intent = PageIntent::AddDatabase}); }));
    offer(QObject::tr("Throttle a Lagoon"),
          QObject::tr("Start by only watching its deployments. Nothing there changes until you say so."),
          plainButton("connectLagoon", QObject::tr("Connect to Lagoon…"),
                      [&context] { context.go({.page = "settings", .intent = PageIntent::AddLagoon}); }));

    auto* middle = column(
        {nullptr, (new Label(QObject::tr("Welcome to Headgate")))->strong(1.8),
         new Label(QObject::tr("It keeps one noisy site, and bulk work, from backing up everyone's builds."),
                   Tone::Muted)});
    middle->addSpacing(gap);
    middle->addLayout(choices);
    middle->addStretch(2);
    auto* centred = row({nullptr, nullptr});
    centred->insertLayout(1, middle);
    return named(holding(centred), "welcome", QObject::tr("Welcome"));
}

} // namespace headgate::ui
