#include "ui/panels/installation_switcher.h"

#include "ui/context/installation_badge.h"
#include "ui/widgets/card.h"

#include <QMenu>

namespace headgate::ui {

InstallationSwitcher::InstallationSwitcher(ConsoleContext& context)
    : context_(context),
      badge_(plainButton({}, QString(context.environment).replace('&', "&&") + " ▾", [this] { openMenu(); })),
      troubles_((new Label({}, Tone::Warning))->named("othersTroubles")) {
    named(badge_, "environment", tr("%1. Open another installation").arg(context.environment));
    dressAsBadge(*badge_, context);
    troubles_->hide();
    setLayout(row({badge_, troubles_}, 10));
    timer_.callOnTimeout(this, &InstallationSwitcher::look);
    look();
}

void InstallationSwitcher::look() {
    const auto work = [here = context_.target](Workstation& workstation) {
        std::vector<Other> others;
        // The demo has a configuration of its own, which names no other installation.
        const Config config = workstation.config().value_or(Config{});
        if (here.demo || !here.profile.empty()) {
            others.push_back(
                {{},
                 config.environment.empty() || here.demo ? tr("Default") : qt(config.environment),
                 here.demo ? fail(Fault::NotFound, "It is not running.") : workstation.glanceAt("")});
        }
        for (const DatabaseProfile& profile : config.databases) {
            if (profile.name != here.profile) {
                others.push_back(
                    {{.profile = profile.name}, qt(profile.name), workstation.glanceAt(profile.name)});
            }
        }
        return others;
    };
    timer_.stop();
    context_.session.glance(looking_, work, [this](std::vector<Other> others) {
        // The first look only asks the keychain for the passwords, so the second follows soon.
        timer_.start(others_.empty() && !others.empty() ? 2s : 15s);
        others_ = std::move(others);
        showTroubles();
    });
}

void InstallationSwitcher::showTroubles() {
    QStringList names;
    QStringList details;
    for (const Other& other : others_) {
        if (other.glance ? other.glance->troubles > 0 : other.glance.error().fault != Fault::NotFound) {
            names << other.name.left(16) + ": " +
                         (other.glance ? qt(other.glance->inWords()) : tr("out of reach"));
            details << other.name + ": " +
                           qt(other.glance ? other.glance->oldest : other.glance.error().message);
        }
    }
    troubles_->setText(names.size() > 1 ? tr("%1 others have troubles").arg(names.size()) : names.value(0));
    troubles_->setToolTip(plainTip(details.join('\n')));
    troubles_->setVisible(!names.isEmpty());
}

void InstallationSwitcher::openMenu() {
    auto* menu = named(new QMenu(this), "installations", tr("Installations"));
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const Other& other : others_) {
        const QString standing = other.glance ? " · " + qt(other.glance->inWords())
                                 : other.glance.error().fault == Fault::NotFound ? QString()
                                                                                 : tr(" · out of reach");
        menu->addAction(tr("Open %1").arg(QString(other.name).replace('&', "&&")) + standing, this,
                        [this, target = other.target] { context_.reopen(target); });
    }
    menu->addAction(tr("Connect to a shared database…"), this,
                    [this] { context_.go({.page = "settings", .intent = PageIntent::AddDatabase}); });
    menu->popup(badge_->mapToGlobal(QPoint(0, badge_->height())));
}

} // namespace headgate::ui
