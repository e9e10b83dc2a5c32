#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/commands/selection.h"
#include "models/core/insight/commit_ways.h"
#include "ui/context/actions.h"
#include "ui/dialogs/dialogs.h"
#include "ui/widgets/card.h"

#include <QCoreApplication>
#include <QDialog>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>

namespace headgate::ui {
namespace {

/// Finds or runs anything: each typed word must be part of an entry, in any order.
class Palette final : public QDialog {
public:
    explicit Palette(ConsoleContext& context) : QDialog(context.window), context_(context) {
        setObjectName("palette");
        setWindowTitle(tr("Find or run"));
        setAttribute(Qt::WA_DeleteOnClose);
        input_->setPlaceholderText(
            tr("An action, a site, a branch, #build or a commit's hash: try \"pause\""));
        list_->setFocusPolicy(Qt::NoFocus);
        list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setLayout(column({input_, list_}));
        layout()->setContentsMargins(gap, gap, gap, gap);
        resize(600, 380);
        connect(input_, &QLineEdit::textChanged, this, [this] { search(); });
        connect(input_, &QLineEdit::returnPressed, this, [this] { choose(); });
        connect(list_, &QListWidget::itemClicked, this, [this] { choose(); });
        search();
        open();
    }

protected:
    void keyPressEvent(QKeyEvent* event) override {
        if (event->key() == Qt::Key_Down || event->key() == Qt::Key_Up) {
            list_->setCurrentRow(std::clamp(list_->currentRow() + (event->key() == Qt::Key_Down ? 1 : -1), 0,
                                            std::max(0, static_cast<int>(runs_.size()) - 1)));
        } else {
            QDialog::keyPressEvent(event);
        }
    }

private:
    static constexpr int mostPerKind = 8;

    [[nodiscard]] bool matches(const QString& text) const {
        return std::ranges::all_of(words_, [folded = foldCase(text.toStdString())](const std::string& word) {
            return containsFolded(folded, word);
        });
    }

    /// A line that cannot be chosen.
    void remark(const QString& text) {
        list_->addItem(text);
        list_->item(list_->count() - 1)->setFlags(Qt::NoItemFlags);
    }

    void offer(const QString& text, std::function<void()> run, const QString& shortcut = {}) {
        if (matches(text)) {
            list_->addItem(shortcut.isEmpty() ? text : text + "  (" + shortcut + ')');
            runs_.push_back(std::move(run));
        }
    }

    void search() {
        list_->clear();
        runs_.clear();
        words_.clear();
        for (const QString& word : input_->text().split(' ', Qt::SkipEmptyParts)) {
            words_.push_back(foldCase(word.toStdString()));
        }
        for (QAction* action : context_.actions->all()) {
            if (action->isEnabled() && action->objectName() != "find") {
                offer(
                    action->text().replace("&&", "&"), [action] { action->trigger(); },
                    action->shortcut().toString(QKeySequence::NativeText));
            }
        }
        if (context_.actions->mayOperate() && !context_.actions->action("rollBack")->isEnabled()) {
            offer(tr("Roll back a site: choose it first"), [&context = context_] { context.go({"sites"}); });
        }
        if (const auto hash = parseHash(input_->text().toStdString())) {
            list_->addItem(tr("Follow the commit %1 on each site").arg(qt(shortCommit(*hash))));
            runs_.emplace_back([&context = context_, filter = qt(*hash)] {
                context.go({.page = "trace", .filter = filter});
            });
        }
        if (!words_.empty()) {
            offerSites();
            offerBuilds();
            nameWhatIsOff();
        }
        if (const QString text = input_->text().trimmed(); list_->count() == 0 && text.size() > 3) {
            list_->insertItem(0, tr("Search the builds and their errors for “%1”").arg(text));
            runs_.emplace_back([&context = context_, text] {
                context.go({.page = "builds", .filter = anyBuild, .search = text});
            });
        }
        if (list_->count() == 0) {
            remark(tr("Nothing matches. Try an action such as \"pause\", a site, a branch, or #12."));
        }
        list_->setCurrentRow(runs_.empty() ? -1 : 0);
    }

    void nameWhatIsOff() {
        for (const QAction* action : context_.actions->all()) {
            if (const QString text = action->text().replace("&&", "&").remove("…");
                !action->isEnabled() && matches(text)) {
                remark((context_.actions->mayOperate() ? tr("%1: select what it is for first")
                                                       : tr("%1: not available now"))
                           .arg(text));
            }
        }
    }

    /// Whether every word that is not one of `verbs` is part of one of the names, and there is such a word.
    [[nodiscard]] bool names(std::string_view verbs, std::string_view first,
                             std::string_view second = {}) const {
        bool any = false;
        for (const std::string& word : words_) {
            const bool found = containsFolded(first, word) || containsFolded(second, word);
            if (!found && !containsFolded(verbs, word)) {
                return false;
            }
            any = any || found;
        }
        return any;
    }

    void offerSites() {
        ConsoleContext& context = context_;
        int found = 0;
        for (const auto& [id, site] : context.session.state().all<Site>()) {
            if (site.removed ||
                !names("open site show the builds of set cap pause resume request a roll back", site.name)) {
                continue;
            }
            const std::string name = site.name;
            const std::vector scopes{Scope::site(name)};
            offer(tr("Open site %1").arg(qt(name)), [&context, name] { context.go({"site", name}); });
            offer(tr("Show the builds of %1").arg(qt(name)),
                  [&context, name] { context.go({"builds", name}); });
            if (context.actions->mayOperate()) {
                offer(tr("Set the cap of %1…").arg(qt(name)),
                      [&context, scopes] { openLimit(context, LimitKind::SiteCap, scopes); });
                offer(tr("Pause %1…").arg(qt(name)), [&context, scopes] { openPause(context, scopes); });
                offer(tr("Request a build of %1…").arg(qt(name)),
                      [&context, name] { openRequestBuild(context, {name}); });
                offer(tr("Roll back %1…").arg(qt(name)),
                      [&context, shown = site] { openRollback(context, shown); });
                if (isPaused(context.session.state(), scopes.front())) {
                    offer(tr("Resume %1…").arg(qt(name)),
                          [&context, scopes] { openResume(context, scopes); });
                }
            }
            if (++found == mostPerKind) {
                return;
            }
        }
    }

    void offerBuilds() {
        ConsoleContext& context = context_;
        const State& state = context.session.state();
        const auto offerBuild = [&](const Build& build) {
            const QString what = qt(
                fmt::format("{} {} · {}", label(build.id), state.at(build.site).name, describeWork(build)));
            offer(tr("Show %1").arg(what),
                  [&context, id = build.id] { context.go({.page = "builds", .build = id}); });
            if (build.waiting() && context.actions->mayOperate()) {
                offer(tr("Start now: %1…").arg(what), [&context, build] { openStartNow(context, {build}); });
                offer(tr("Move to front: %1").arg(what),
                      [&context, id = build.id] { context.perform(MoveToFront{{id}}); });
            }
        };
        for (const std::string& word : words_) {
            if (const Build* build = state.find(BuildId{qt(word).remove('#').toLongLong()})) {
                offerBuild(*build);
                return;
            }
            if (const BuildId id{qt(word).remove('#').toLongLong()};
                id.value > 0 && id < state.nextId<Build>()) {
                offer(tr("Show %1, which has ended").arg(qt(label(id))),
                      [&context, id] { context.go({.page = "builds", .build = id}); });
            }
        }
        // From the newest back, and not too far: this runs at every key.
        int found = 0;
        int looked = 0;
        for (auto next = state.all<Build>().rbegin();
             next != state.all<Build>().rend() && found < mostPerKind && ++looked < 20'000; ++next) {
            if (names("show start now move to front", next->second.branch,
                      state.at(next->second.site).name)) {
                offerBuild(next->second);
                ++found;
            }
        }
    }

    void choose() {
        if (const int chosen = list_->currentRow(); chosen >= 0 && !runs_.empty()) {
            // Later, so that what it opens gets the focus that this dialog gives back.
            QMetaObject::invokeMethod(context_.window, runs_.at(static_cast<std::size_t>(chosen)),
                                      Qt::QueuedConnection);
            accept();
        }
    }

    ConsoleContext& context_;
    QLineEdit* input_ = named(new QLineEdit, "paletteInput", tr("Find or run"));
    QListWidget* list_ = named(new QListWidget, "paletteList", tr("Matches"));
    std::vector<std::string> words_;
    std::vector<std::function<void()>> runs_;
};

} // namespace

void openPalette(ConsoleContext& context) {
    new Palette(context);
}

} // namespace headgate::ui
