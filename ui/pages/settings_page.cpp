#include "models/core/scheduling/backend_health.h"
#include "models/ports/watching.h"
#include "models/support/command_line.h"
#include "ui/context/notices.h"
#include "ui/dialogs/settings_dialogs.h"
#include "ui/forms/fields.h"
#include "ui/pages/pages.h"
#include "ui/widgets/setting_list.h"
#include "ui/widgets/theme.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QScrollArea>
#include <QTimeZone>

namespace headgate::ui {

namespace {

class SettingsPage final : public Page {
public:
    explicit SettingsPage(ConsoleContext& shared) : Page(shared, "settings", tr("Settings")) {
        backends_->addControls(
            {plainButton("addBackend", tr("Add…"), [this] { openBackend(context, {}, saved_); })});
        forges_->addControls(
            {plainButton("addForge", tr("Add…"), [this] { openForge(context, {}, saved_); })});
        checks_->addControls(
            {plainButton("addCheck", tr("Add…"), [this] { openCheck(context, {}, saved_); })});
        databases_->addControls(
            {plainButton("addDatabase", tr("Add…"), [this] { openDatabase(context, {}, saved_); })});
        http_->addControls({tester("Webhooks", &Workstation::testWebhooks),
                            plainButton("editListening", tr("Set up…"),
                                        [this] { openListening(context, config_, saved_); })});

        tokens_.view->setEmptyText(tr("No token yet. Scripts need one for the API."));
        tokens_.view->setFixedHeight(130);
        auto* tokens = new Card(tr("API tokens"));
        tokens->addControls(buttons({{"newToken", tr("Create…")}, {"revokeTokens", tr("Revoke…")}}));
        tokens->addTable(tokens_.view);

        auto* scroller = named(new QScrollArea, "settingsScroller", tr("Settings"));
        scroller->setWidgetResizable(true);
        scroller->setFocusPolicy(Qt::NoFocus);
        auto* pair = row({tokens, makeDisplay()}, gap);
        pair->setStretch(0, 3);
        pair->setStretch(1, 2);
        scroller->setWidget(holding(
            column({fault_, backends_, forges_, checks_, databases_, http_, holding(pair), nullptr}, gap)));
        fault_->hide();
        setLayout(column({scroller}));
    }

    [[nodiscard]] Selection selection(std::size_t most) const override {
        return {.tokens = tokens_.selected(most)};
    }

    void arrive(const Destination& destination) override {
        reload(); // It must work while the database is out of reach.
        backends_->findChild<QToolButton*>("addBackendButton")->setFocus();
        if (destination.intent == PageIntent::AddDatabase) {
            openDatabase(context, {}, saved_);
        } else if (destination.intent == PageIntent::AddLagoon) {
            openBackend(context, {.kind = "lagoon"}, saved_);
        }
    }

private:
    QWidget* makeDisplay() {
        auto* themes = named(new QComboBox, "theme", tr("Theme"));
        for (const auto& [text, value] :
             {std::pair{tr("Follow the desktop"), ""}, {tr("Light"), "light"}, {tr("Dark"), "dark"}}) {
            themes->addItem(text, QString(value));
        }
        themes->setCurrentIndex(std::max(0, themes->findData(context.preferences.value("theme"))));
        connect(themes, &QComboBox::currentIndexChanged, this, [this, themes] {
            applyTheme((context.preferences["theme"] = themes->currentData()).toString());
        });

        auto* zone = named(lineField(displayZone(), "Europe/Zurich"), "zone", tr("Time zone"));
        connect(zone, &QLineEdit::editingFinished, this, [this, zone] {
            setDisplayZone(zone->text().trimmed());
            if (!textOf(zone).empty() && displayZone() != zone->text().trimmed()) {
                context.notices->say(
                    tr("%1 is not a time zone, so times are shown in UTC. Use a name such as Europe/Zurich.")
                        .arg(zone->text()),
                    Tone::Warning);
            }
            zone->setText((context.preferences["zone"] = displayZone()).toString());
        });

        auto* card = new Card(tr("Display and alerts"));
        card->body()->addLayout(row({new Label(tr("Theme"), Tone::Muted), nullptr, themes}));
        card->body()->addLayout(row({new Label(tr("Time zone"), Tone::Muted), nullptr, zone}));
        card->body()->addLayout(
            row({new Label(tr("Alerts to a chat"), Tone::Muted), nullptr,
                 tester("Alerts", &Workstation::testAlerts),
                 plainButton("editAlerts", tr("Set up…"), [this] { openAlertAddress(context, saved_); })}));
        card->body()->addStretch();
        return card;
    }

    void test(const std::function<Result<std::string>(Workstation&)>& work) {
        context.notices->say(tr("Testing…"));
        context.session.remote(testing_, work, [this](const Result<std::string>& found) {
            context.notices->say(qt(found ? *found : found.error().message),
                                 found ? Tone::Normal : Tone::Danger);
        });
    }

    QToolButton* tester(const QString& name, const std::function<Result<std::string>(Workstation&)>& work) {
        return plainButton("test" + name, tr("Test"), [this, work] { test(work); });
    }

    void reload() override {
        context.session.local(
            reading_, [](Workstation& workstation) { return workstation.config(); },
            [this](const Result<Config>& config) {
                fault_->setText(config ? QString() : qt(config.error().message));
                fault_->setVisible(!config);
                if (config && (config != config_ || !std::exchange(listed_, true))) {
                    config_ = *config;
                    listBackends();
                    listForges();
                    listChecks();
                    listDatabases();
                    listAddresses();
                    refresh();
                }
            });
    }

    void listBackends() {
        backends_->clear();
        health_.clear();
        for (const ServiceConfig& backend : config_.backends) {
            const QString name = qt(backend.name);
            QList<QWidget*> parts{health_[backend.name] = (new Label)->named("health-" + name)};
            if (const auto forms = context.session.workstation().backendForms();
                std::ranges::find(forms, backend.kind, &KindForm::kind)->importsProjects) {
                parts << context.actions->button("import-" + name, tr("Import…"), [this, backend] {
                    openLagoonImport(context, backend.name);
                });
            }
            const auto remove = [backend](Config& config) { std::erase(config.backends, backend); };
            parts << tester("Backend-" + name, [backend](Workstation& workstation) {
                return workstation.testBackend(backend, {});
            }) << plainButton("edit-" + name, tr("Edit…"), [this, backend] {
                openBackend(context, backend, saved_);
            }) << plainButton("remove-" + name, tr("Remove…"), [=, this] {
                openRemoval(context, name,
                            tr("The builds of its sites will wait until they are given another back end."),
                            remove, saved_);
            });
            backends_->addLine(name,
                               qt(fmt::format("{} · {}", backend.kind,
                                              backend.text("url").empty() ? joinCommand(backend.words("run"))
                                                                          : backend.text("url"))),
                               parts);
        }
        if (config_.backends.empty()) {
            backends_->addLine(tr("None"),
                               tr("A back end runs builds: a command, a remote builder or Lagoon."), {});
        }
    }

    void listForges() {
        forges_->clear();
        forgeHealth_.clear();
        for (const ServiceConfig& forge : config_.forges) {
            const QString name = qt(forge.name);
            const auto remove = [forge](Config& config) { std::erase(config.forges, forge); };
            forges_->addLine(
                name, qt(forge.kind + " · " + forge.text("url")),
                {forgeHealth_[forge.name] = (new Label)->named("forgeHealth-" + name),
                 tester("Forge-" + name,
                        [forge](Workstation& workstation) { return workstation.testForge(forge, {}); }),
                 plainButton("editForge-" + name, tr("Edit…"),
                             [this, forge] { openForge(context, forge, saved_); }),
                 plainButton("removeForge-" + name, tr("Remove…"), [=, this] {
                     openRemoval(
                         context, name,
                         tr("Its sites will build only what webhooks announce, and get no commit statuses."),
                         remove, saved_);
                 })});
        }
        if (config_.forges.empty()) {
            forges_->addLine(tr("None"),
                             tr("With a forge, pushes build without a webhook, and commits get a status."),
                             {});
        }
    }

    void listChecks() {
        checks_->clear();
        for (const ServiceConfig& check : config_.checks) {
            const QString name = qt(check.name);
            const auto remove = [check](Config& config) { std::erase(config.checks, check); };
            const std::vector<std::string> sites = check.words("sites");
            checks_->addLine(
                name,
                qt(check.kind + " · " +
                   (sites.empty() ? "every environment with an address" : headgate::listed(sites))),
                {plainButton("testCheck-" + name, tr("Test"),
                             [this, check] { test(testOfCheck(context, check, {})); }),
                 plainButton("editCheck-" + name, tr("Edit…"),
                             [this, check] { openCheck(context, check, saved_); }),
                 plainButton("removeCheck-" + name, tr("Remove…"), [=, this] {
                     openRemoval(context, name, tr("Deploys will be judged without it."), remove, saved_);
                 })});
        }
        if (config_.checks.empty()) {
            checks_->addLine(tr("None"), tr("With a check, a deploy is good only when its site works."), {});
        }
    }

    void listDatabases() {
        databases_->clear();
        const auto opener = [this](const Target& target, const QString& name) -> QWidget* {
            if (target.demo == context.target.demo && target.profile == context.target.profile) {
                return new Label(tr("In use"), Tone::Muted);
            }
            return plainButton("open-" + name, tr("Open"), [this, target] { context.reopen(target); });
        };
        databases_->addLine(tr("Default"),
                            tr("The embedded database, or the one that HEADGATE_DATABASE_URL names"),
                            {opener({}, "default")});
        databases_->addLine(tr("Demo"), tr("Invented sites, in a data folder of their own"),
                            {opener({.demo = true}, "demo")});
        for (const DatabaseProfile& profile : config_.databases) {
            const QString name = qt(profile.name);
            const auto remove = [profile](Config& config) { std::erase(config.databases, profile); };
            databases_->addLine(name, qt(profile.url),
                                {opener({.profile = profile.name}, name),
                                 tester("Database-" + name,
                                        [profile](Workstation& workstation) {
                                            return workstation.testDatabase(profile, {});
                                        }),
                                 plainButton("editDatabase-" + name, tr("Edit…"),
                                             [this, profile] { openDatabase(context, profile, saved_); }),
                                 plainButton("removeDatabase-" + name, tr("Remove…"), [=, this] {
                                     openRemoval(context, name,
                                                 tr("Only the profile goes. The database is untouched."),
                                                 remove, saved_);
                                 })});
        }
    }

    /// Another installation's scheduler has a configuration of its own, so its address comes from its
    /// database.
    [[nodiscard]] std::string address() const {
        const Session& session = context.session;
        const Server* server = session.state().find(Id<Server>{1});
        return context.target.profile.empty() && (!server || session.leading()) ? config_.address()
               : server                                                         ? server->address
                                                                                : "";
    }

    void listAddresses() {
        http_->clear();
        listedAddress_ = address();
        const bool ours = context.target.profile.empty() || context.session.leading();
        for (const char* button : {"testWebhooksButton", "editListeningButton"}) {
            http_->findChild<QWidget*>(button)->setVisible(ours);
        }
        http_->title()->setText(tr("Webhooks and the API of %1").arg(context.environment));
        if (listedAddress_.empty()) {
            http_->addLine(
                tr("Off"),
                ours ? tr("Set it up to take pushes from GitHub, GitLab or Gitea, and requests from scripts.")
                     : tr("Its scheduler does not listen. That is set in the headgate.toml of its own "
                          "machine."),
                {});
            return;
        }
        for (const QString forge : {"GitHub", "GitLab", "Gitea"}) {
            const QString address = qt(listedAddress_) + "/v1/webhooks/" + forge.toLower();
            http_->addLine(forge, address, {plainButton("copy" + forge, tr("Copy"), [this, address] {
                               QGuiApplication::clipboard()->setText(address);
                               context.notices->say(tr("Copied %1").arg(address));
                           })});
        }
    }

    void refresh() override {
        if (listed_ && address() != listedAddress_) {
            listAddresses();
        }
        for (const auto& [id, forge] : context.session.state().all<Forge>()) {
            if (const auto found = forgeHealth_.find(forge.name); found != forgeHealth_.end()) {
                found->second->setText(!forge.configured       ? tr("Not the scheduler's")
                                       : !forge.fault.empty()  ? tr("Failing")
                                       : !forge.remark.empty() ? tr("Slowed")
                                                               : tr("Healthy"));
                found->second->setTone(forge.fault.empty() ? Tone::Muted : Tone::Warning);
                found->second->setToolTip(plainTip(qt(forge.fault.empty() ? forge.remark : forge.fault)));
            }
        }
        for (const auto& [name, label] : health_) {
            using enum BackendHealth::Condition;
            const State& state = context.session.state();
            const auto [condition, words] = healthOf(state, name, context.session.now());
            const bool known = condition != Missing && context.session.live();
            const bool watching = words == onlyWatching;
            label->setText(!known              ? tr("Not the scheduler's")
                           : watching          ? tr("Watching only")
                           : condition == Well ? tr("Healthy")
                           : condition == Lowered
                               ? tr("Lowered to %1").arg(*state.backendNamed(name)->protection.cap)
                               : tr("Failing: %1").arg(qt(plainLine(words, 50))));
            label->setTone(known && !watching && condition != Well ? Tone::Warning : Tone::Muted);
            label->setToolTip(plainTip(qt(words)));
        }
    }

    Label* fault_ = (new Label({}, Tone::Danger))->named("configFault")->wrapped();
    SettingList* backends_ = new SettingList(tr("Back ends on this machine"));
    SettingList* forges_ = new SettingList(tr("Forges on this machine"));
    SettingList* checks_ = new SettingList(tr("Checks on this machine"));
    SettingList* databases_ = new SettingList(tr("Databases"));
    SettingList* http_ = new SettingList(tr("Webhooks and the API"));
    ModelAndView<Token> tokens_ = makeTable(tokenTable(), "tokenTable", tr("API tokens"), {"revokeTokens"});
    std::map<std::string, Label*> health_;
    std::map<std::string, Label*> forgeHealth_;
    Config config_;
    std::string listedAddress_;
    bool listed_ = false;
    Saved saved_ = [this] { reload(); };
    LatestJob reading_;
    LatestJob testing_;
};

} // namespace

Page* makeSettingsPage(ConsoleContext& context) {
    return new SettingsPage(context);
}

} // namespace headgate::ui
