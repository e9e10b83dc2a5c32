#include "app/desktop/console.h"

#include "app/config/config_file.h"
#include "app/desktop/local_workstation.h"
#include "app/desktop/memory.h"
#include "app/desktop/notifications.h"
#include "app/service/service.h"
#include "app/store/postgres_history.h"
#include "models/qt/tables/cell.h"
#include "ui/context/notices.h"
#include "ui/dialogs/settings_dialogs.h"
#include "ui/widgets/theme.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QSettings>

namespace headgate {

namespace {

QString preferencesFile(const Home& home) {
    return QString::fromStdString(home.configFolder / "console.ini");
}

void write(const QString& file, const QVariantMap& preferences) {
    QSettings settings(file, QSettings::IniFormat);
    for (const auto& [key, value] : preferences.asKeyValueRange()) {
        settings.setValue(key, value);
    }
}

} // namespace

/// In the order of what needs what.
struct Console::Opened {
    Opened(const Installation& installation, Keychain& keychain)
        : history(std::make_unique<PostgresHistory>(installation.database)),
          workstation(
              std::make_unique<LocalWorkstation>(installation.home, installation.database, keychain)) {}

    /// What waits for a thread, a network or the database. Safe off the GUI thread, once the window has gone.
    void stop() {
        session.stopBackgroundWork();
        service.reset();
        session.stopBackgroundWork();
        workstation.reset();
        history.reset();
    }

    std::unique_ptr<PostgresHistory> history;
    std::unique_ptr<LocalWorkstation> workstation;
    Session session{*history, *workstation};
    std::optional<FiguresWatcher> figures{std::in_place, session};
    std::unique_ptr<Service> service;
    std::optional<ui::ConsoleContext> context;
    std::optional<ui::MainWindow> window;
};

Console::Console(Home home)
    : home_(std::move(home)),
      shrinking_(500ms, [this] { writer_.post(returnFreeMemory); }),
      keychain_(home_.configFolder, [this](const std::string& key, const std::string& why,
                                           const DesktopKeychain::Answer& answer) {
          ui::askForSecret(window(), qt(key), qt(why), answer);
      }) {
    returnLargeBlocksAtOnce();
    const QSettings settings(preferencesFile(home_), QSettings::IniFormat);
    for (const QString& key : settings.allKeys()) {
        preferences_[key] = settings.value(key);
    }
    saved_ = preferences_;
    ui::applyTheme(preferences_.value("theme").toString());
    setDisplayZone(preferences_.value("zone").toString());
    saving_.callOnTimeout(this, &Console::savePreferences);
    saving_.start(10s);
}

Console::~Console() {
    opened_.reset();
    closer_.stop();
    closing_.clear();
    writer_.stop();
    write(preferencesFile(home_), preferences_);
}

void Console::close(std::unique_ptr<Opened> opened, const std::function<void()>& then) {
    if (!opened) {
        return;
    }
    opened->window.reset();
    opened->figures.reset();
    opened->session.disconnect();
    closer_.post([this, then, stopping = closing_.emplace_back(std::move(opened)).get()] {
        stopping->stop();
        QMetaObject::invokeMethod(
            this,
            [this, then, stopping] {
                std::erase_if(closing_, [&](const auto& closed) { return closed.get() == stopping; });
                if (then) {
                    then();
                }
            },
            Qt::QueuedConnection);
    });
}

ui::MainWindow* Console::window() const {
    return opened_ && opened_->window ? &*opened_->window : nullptr;
}

ui::ConsoleContext& Console::context() const {
    return *opened_->context;
}

std::string Console::lastProfile() const {
    const std::string name = preferences_.value("profile").toString().toStdString();
    const auto config = readConfig(home_.configFile());
    // While the file cannot be read, another database must not open in the profile's place.
    return !qEnvironmentVariableIsSet("HEADGATE_DATABASE_URL") &&
                   (!config || std::ranges::count(config->databases, name, &DatabaseProfile::name) > 0)
               ? name
               : "";
}

void Console::savePreferences() {
    if (std::exchange(saved_, preferences_) != preferences_) {
        writer_.post([file = preferencesFile(home_), copy = preferences_] { write(file, copy); });
    }
}

void Console::open(const ui::Target& target, const std::function<void(const Error&)>& failed) {
    const auto installation = Installation::open(target.demo ? home_.demo() : home_);
    if (!installation) {
        failed(installation.error());
        return;
    }
    const auto showOrFail = [=, this](const Installation& chosen, bool schedule) {
        if (const auto shown = show(target, chosen, schedule || target.schedule); !shown) {
            failed(shown.error());
        }
    };
    if (target.profile.empty()) {
        showOrFail(*installation, installation->database.isEmbedded());
        return;
    }
    if (installation->configFault) {
        failed(*installation->configFault);
        return;
    }
    const auto profile =
        std::ranges::find(installation->config.databases, target.profile, &DatabaseProfile::name);
    if (profile == installation->config.databases.end()) {
        failed({Fault::NotFound,
                fmt::format("headgate.toml has no [databases.{}].", plainLine(target.profile))});
        return;
    }
    const auto withPassword = [=, this, chosen = *profile](const std::optional<std::string>& password) {
        Installation shared = *installation;
        shared.database = Database::shared(chosen.url, password.value_or(""), shared.home.lastSeen());
        shared.config.environment = chosen.name;
        // Queued, because the dialog that may have asked for it belongs to the window that is about to go.
        QMetaObject::invokeMethod(this, [=] { showOrFail(shared, chosen.schedule); }, Qt::QueuedConnection);
    };
    if (profile->passwordInKeychain) {
        keychain_.fetch(databaseKey(profile->name), withPassword);
    } else {
        withPassword(std::nullopt);
    }
}

Result<> Console::show(const ui::Target& target, const Installation& installation, bool schedule) {
    auto next = std::make_unique<Opened>(installation, keychain_);
    auto service = Service::start(
        installation,
        {.rank = Rank::Console, .mayLead = schedule, .observers = {&next->session}, .keychain = &keychain_});
    HEADGATE_TRY(service);
    next->service = std::move(*service);
    next->session.attach(next->service->operations(), next->service->self());
    if (window()) {
        preferences_["geometry"] = window()->saveGeometry();
    }
    if (!target.demo) {
        preferences_["profile"] = qt(target.profile);
    }

    ui::ConsoleContext& context = next->context.emplace(ui::ConsoleContext{
        next->session, *next->figures, preferences_, keychain_, qt(installation.label()), target});
    if (!target.demo && installation.label() != "local") {
        QStringList names;
        std::ranges::transform(installation.config.databases, std::back_inserter(names),
                               [](const DatabaseProfile& each) { return qt(each.name); });
        context.colour = ui::colourOfInstallation(context.environment, names);
    }
    context.reopen = [this](const ui::Target& other) {
        QMetaObject::invokeMethod(
            this,
            [this, other] {
                open(other, [this](const Error& error) {
                    this->context().notices->say(qt(error.message), Tone::Danger);
                });
            },
            Qt::QueuedConnection);
    };
    next->window.emplace(context).show();
    connect(
        &*next->window, &ui::MainWindow::quitting, this,
        [this] { close(std::move(opened_), [] { QApplication::exit(0); }); }, Qt::QueuedConnection);
    notifyDesktopOf(next->session, context.environment);
    connect(&*next->figures, &FiguresWatcher::updated, this, [this] { shrinking_.poke(); });
    if (installation.configFault) {
        context.notices->say(qt(installation.configFault->message), Tone::Danger,
                             tr("Going on without that file until it is mended."));
    }
    close(std::exchange(opened_, std::move(next)));

    // Now, so that no webhook or hand-off has to wait for the keyring.
    const Config& config = installation.config;
    std::vector<std::pair<SecretSource, std::string>> secrets{{config.webhookSecret, webhookKey},
                                                              {config.alertUrl, alertKey}};
    for (const ServiceConfig& backend : config.backends) {
        secrets.emplace_back(backend.token(), backendKey(backend.name));
    }
    for (const auto& [source, key] : secrets) {
        if (source.keychain && schedule) {
            keychain_.fetch(key);
        }
    }
    return {};
}

} // namespace headgate
