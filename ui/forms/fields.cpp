#include "ui/forms/fields.h"

#include "models/core/base/text.h"
#include "models/core/commands/selection.h"
#include "ui/widgets/card.h"

#include <QCompleter>
#include <QDir>
#include <QFileDialog>
#include <QRegularExpression>
#include <QStringListModel>
#include <QToolButton>

namespace headgate::ui {

std::string textOf(const QLineEdit* field) {
    return field->text().trimmed().toStdString();
}

std::vector<std::string> wordsOf(const QLineEdit* field) {
    static const QRegularExpression separators("[\\s,]+");
    std::vector<std::string> words;
    for (const QString& word : field->text().split(separators, Qt::SkipEmptyParts)) {
        words.push_back(word.toStdString());
    }
    return words;
}

std::vector<std::string> phrasesOf(const QLineEdit* field) {
    std::vector<std::string> all;
    for (const QString& phrase : field->text().trimmed().split(',', Qt::SkipEmptyParts)) {
        all.push_back(phrase.trimmed().toStdString());
    }
    return all;
}

QString joined(const std::vector<std::string>& words) {
    QStringList list;
    std::ranges::transform(words, std::back_inserter(list), qt);
    return list.join(", ");
}

QLineEdit* lineField(const QString& text, const QString& placeholder) {
    auto* field = new QLineEdit(text);
    field->setPlaceholderText(placeholder);
    return field;
}

QLineEdit* secretField(const QString& placeholder) {
    QLineEdit* field = lineField({}, placeholder);
    field->setEchoMode(QLineEdit::Password);
    return field;
}

QSpinBox* numberField(int least, int most, int value) {
    auto* field = new QSpinBox;
    field->setRange(least, most);
    field->setValue(value);
    return field;
}

QLineEdit* optionalNumberField(std::optional<int> value, const QString& placeholder) {
    return lineField(value ? QString::number(*value) : QString(), placeholder);
}

Result<std::optional<int>> numberOf(const QLineEdit* field) {
    if (textOf(field).empty()) {
        return std::nullopt;
    }
    bool valid = false;
    const int number = field->text().toInt(&valid);
    if (!valid) {
        return fail(Fault::Invalid, "{}: {} is not a whole number.", field->accessibleName().toStdString(),
                    quote(textOf(field)));
    }
    return number;
}

QLineEdit* teamField(const Session& session, const std::string& team, const QString& placeholder) {
    QLineEdit* field = lineField(qt(team), placeholder);
    QStringList names;
    for (const Team& known : session.state().teams()) {
        if (known.sites > 1 || known.chosenBy > 0) {
            names << qt(known.name);
        }
    }
    field->setCompleter(new QCompleter(names, field));
    field->completer()->setCompletionMode(QCompleter::InlineCompletion);
    return field;
}

SiteField::SiteField(const Session& session, const std::string& site) : QLineEdit(qt(site)) {
    setPlaceholderText(tr("Type part of its name"));
    auto* matches = new QStringListModel(this);
    auto* completer = new QCompleter(matches, this);
    completer->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
    setCompleter(completer);
    connect(this, &QLineEdit::textEdited, this, [&session, matches](const QString& typed) {
        const std::string folded = foldCase(typed.trimmed().toStdString());
        QStringList names;
        // A name typed in full needs no list, which would only swallow the Enter that follows.
        for (auto next = session.state().all<Site>().begin();
             !session.state().siteNamed(folded) && next != session.state().all<Site>().end() &&
             names.size() < 12;
             ++next) {
            if (!next->second.removed && containsFolded(next->second.name, folded)) {
                names << qt(next->second.name);
            }
        }
        matches->setStringList(names);
    });
}

ReasonField::ReasonField(QVariantMap& preferences, Empty empty) : preferences_(preferences), empty_(empty) {
    setEditable(true);
    setInsertPolicy(NoInsert);
    setCompleter(nullptr);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    addItems(preferences.value("recentReasons").toStringList());
    setCurrentIndex(-1);

    lineEdit()->setPlaceholderText(tr("For the audit log, and the next operator"));
}

std::string ReasonField::reason() const {
    return textOf(lineEdit()).empty() && empty_ == Empty::SaysSo ? "No reason was given" : textOf(lineEdit());
}

void ReasonField::remember() const {
    QStringList recent = preferences_.value("recentReasons").toStringList();
    recent.prepend(qt(textOf(lineEdit())));
    recent.removeAll(QString());
    recent.removeDuplicates();
    preferences_["recentReasons"] = recent.mid(0, 8);
}

SpanField::SpanField(const QString& endless, const QString& initial) : endless_(endless) {
    setEditable(true);
    setInsertPolicy(NoInsert);
    setCompleter(nullptr);
    addItems(QStringList{endless, "15 min", "30 min", "1 h", "4 h", "24 h"}.mid(endless.isEmpty() ? 1 : 0));
    setCurrentIndex(std::max(0, findText(initial)));
}

Result<std::optional<Duration>> SpanField::span() const {
    if (!endless_.isEmpty() && currentText() == endless_) {
        return std::nullopt;
    }

    const auto span = parseDuration(currentText().toStdString());
    HEADGATE_TRY(span);
    return *span;
}

ScopeField::ScopeField(const Session& session, const Scope& initial, bool platformToo)
    : choices_{Scope::all(), Scope::site(""), Scope::team("")},
      kind_(named(new QComboBox, "scopeKind", tr("Applies to"))),
      site_(named(new SiteField(session, initial.kind == ScopeKind::Site ? initial.name : ""), "scopeSite",
                  tr("Site"))),
      team_(named(teamField(session, initial.kind == ScopeKind::Team ? initial.name : "", tr("Its name")),
                  "scopeTeam", tr("Team"))) {
    if (platformToo) {
        std::ranges::transform(meteredGates, std::back_inserter(choices_), Scope::gate);
        for (const auto& [id, backend] : session.state().all<Backend>()) {
            choices_.push_back(Scope::backend(backend.name));
        }
    }
    for (const Scope& choice : choices_) {
        const bool typed = choice.kind == ScopeKind::Site || choice.kind == ScopeKind::Team;
        kind_->addItem(typed ? tr("One %1").arg(qt(nameOf(choice.kind))) : qt(capitalised(describe(choice))));
        if (choice == initial || (typed && choice.kind == initial.kind)) {
            kind_->setCurrentIndex(kind_->count() - 1);
        }
    }
    setLayout(row({kind_, site_, team_}));
    setFocusProxy(initial == Scope::site("")   ? static_cast<QWidget*>(site_)
                  : initial == Scope::team("") ? static_cast<QWidget*>(team_)
                                               : kind_);
    const auto showName = [this] {
        const ScopeKind kind = choices_.at(static_cast<std::size_t>(kind_->currentIndex())).kind;
        site_->setVisible(kind == ScopeKind::Site);
        team_->setVisible(kind == ScopeKind::Team);
    };
    showName();
    connect(kind_, &QComboBox::currentIndexChanged, this, showName);
}

Result<Scope> ScopeField::scope() const {
    Scope chosen = choices_.at(static_cast<std::size_t>(kind_->currentIndex()));
    chosen.name = chosen.kind == ScopeKind::Site   ? textOf(site_)
                  : chosen.kind == ScopeKind::Team ? textOf(team_)
                                                   : chosen.name;
    if (chosen.kind != ScopeKind::All && chosen.name.empty()) {
        return fail(Fault::Invalid, "Name the {}.", nameOf(chosen.kind));
    }
    return chosen;
}

PathField::PathField(Use use, const QString& path, const QString& filter)
    : line_(named(new QLineEdit(path), "path", tr("Path"))) {
    auto* browse = named(new QToolButton, "browse", tr("Browse"));
    browse->setText(tr("Browse…"));
    setLayout(row({line_, browse}));
    setFocusProxy(line_);
    connect(browse, &QToolButton::clicked, this, [this, use, filter] {
        auto* chooser = new QFileDialog(this, {}, qt(this->path()), filter);
        chooser->setAttribute(Qt::WA_DeleteOnClose);
        chooser->setAcceptMode(use == Use::Save ? QFileDialog::AcceptSave : QFileDialog::AcceptOpen);
        chooser->setFileMode(use == Use::Folder ? QFileDialog::Directory
                             : use == Use::Open ? QFileDialog::ExistingFile
                                                : QFileDialog::AnyFile);
        chooser->setOption(QFileDialog::DontConfirmOverwrite);
        connect(chooser, &QFileDialog::fileSelected, line_, &QLineEdit::setText);
        chooser->open();
    });
}

std::string PathField::path() const {
    QString typed = line_->text().trimmed();
    if (typed == "~" || typed.startsWith("~/")) {
        typed.replace(0, 1, QDir::homePath());
    }
    return typed.isEmpty() ? "" : QDir::home().absoluteFilePath(typed).toStdString();
}

BackendField::BackendField(Session& session, const std::string& current) {
    if (!current.empty()) {
        offer(current);
    }
    for (const auto& [id, backend] : session.state().all<Backend>()) {
        if (backend.configured) {
            offer(backend.name);
        }
        if (backend.configured && backend.isDefault && current.empty()) {
            setCurrentIndex(findData(qt(backend.name)));
        }
    }
    session.local(
        reading_, [](Workstation& workstation) { return workstation.config(); },
        [this](const Result<Config>& config) {
            local_ = config ? config->localBackends() : LocalBackends();
            for (const std::string& name : local_.names) {
                offer(name);
            }
        });
}

void BackendField::offer(const std::string& name) {
    if (findData(qt(name)) < 0) {
        addItem(qt(name), qt(name));
    }
}

} // namespace headgate::ui
