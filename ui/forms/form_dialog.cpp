#include "ui/forms/form_dialog.h"

#include "models/core/base/text.h"
#include "ui/context/actions.h"
#include "ui/context/installation_badge.h"
#include "ui/context/notices.h"
#include "ui/widgets/card.h"
#include "ui/widgets/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPointer>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>
#include <QSpinBox>

namespace headgate::ui {
namespace {

constexpr int dialogWidth = 580;
constexpr int sideMargin = 22;

QString describeStarts(const Preview& preview) {
    return preview.starts == 0 ? QObject::tr("Starts no build now.")
                               : QObject::tr("Starts %1 now.")
                                     .arg(qt(counted(static_cast<std::size_t>(preview.starts), "build")));
}

} // namespace

FormDialog::FormDialog(ConsoleContext& context, const QString& name, const QString& title,
                       const QString& verb)
    : QDialog(context.window),
      describe(describeStarts),
      context_(context),
      form_(new QGridLayout),
      scroll_(new QScrollArea),
      effect_((new Label)->named("effect")->wrapped()),
      details_(named(new QPlainTextEdit, "details", tr("Details"))),
      error_((new Label({}, Tone::Danger))->named("error")->wrapped()),
      accept_(named(new QPushButton(verb), "accept", verb)),
      livePreview_(1s, [this] {
          if (!previewing_.busy()) {
              refreshPreview();
          }
      }) {
    setObjectName(name);
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    setFixedWidth(dialogWidth);
    form_->setSpacing(8);
    form_->setHorizontalSpacing(14);
    form_->setColumnStretch(1, 1);
    form_->setContentsMargins({});
    scroll_->setWidget(new QWidget);
    scroll_->widget()->setLayout(form_);
    scroll_->setWidgetResizable(true);
    scroll_->setFrameShape(QFrame::NoFrame);
    scroll_->setFocusPolicy(Qt::NoFocus);
    scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    effect_->setFont(fontOf(1, QFont::Medium));
    details_->setReadOnly(true);
    details_->setTabChangesFocus(true);

    auto* reject = named(new QPushButton(tr("Not now")), "reject", tr("Not now"));
    auto* badge = named(new Label(context.environment), "installation", tr("In %1").arg(context.environment));
    dressAsBadge(*badge, context);
    auto* heading = row({(new Label(title))->strong(1.2)->wrapped(), badge});
    heading->setStretch(0, 1);
    auto* layout = column({effect_, details_, error_, nullptr}, gap);
    layout->insertLayout(0, heading);
    layout->insertWidget(1, scroll_);
    buttons_ = row({nullptr, reject, accept_});
    layout->addLayout(buttons_);
    layout->setContentsMargins(sideMargin, 18, sideMargin, 18);
    setLayout(layout);
    for (QWidget* empty : QList<QWidget*>{effect_, details_, error_}) {
        empty->hide();
    }
    accept_->setDefault(true);

    connect(reject, &QPushButton::clicked, this, &QDialog::reject);
    connect(accept_, &QPushButton::clicked, this, [this] {
        if (submit) {
            submit();
        } else if (auto command = compose_()) {
            execute(std::move(*command));
        } else {
            showError(command.error());
        }
    });
    connect(this, &FormDialog::edited, this, [this] {
        error_->hide();
        previewing_.drop();
        forecasting_.drop();
        forecast_.clear();
        // Queued, so that the dialog's own reactions to the edit come first.
        QMetaObject::invokeMethod(this, &FormDialog::refreshPreview, Qt::QueuedConnection);
    });
    connect(&context.session, &Session::changed, this, [this] {
        if (previewsLive) {
            livePreview_.poke();
        }
    });
}

void FormDialog::markDestructive(const QString& keep) {
    setStyleProperty(accept_, "role", "danger");
    findChild<QPushButton*>("reject")->setText(keep);
}

void FormDialog::addField(const QString& name, const QString& label, QWidget* field, const QString& hint) {
    named(field, name, label.isEmpty() ? field->property("text").toString() : label);
    auto* caption = new Label(label, Tone::Muted);
    caption->setMinimumHeight(label.isEmpty() ? 0 : 27);
    form_->addWidget(caption, form_->rowCount(), 0, Qt::AlignTop);
    form_->addWidget(field, form_->rowCount() - 1, 1);
    companions_[field] = {caption};
    if (!hint.isEmpty()) {
        auto* text = (new Label(hint, Tone::Muted))->wrapped();
        text->setFont(fontOf(0.88));
        form_->addWidget(text, form_->rowCount(), 1);
        field->setAccessibleDescription(hint);
        companions_[field].push_back(text);
    }
    fields_.push_back(field);
    watch(field);
}

void FormDialog::watch(QWidget* field) {
    for (QWidget* part : QList{field} + field->findChildren<QWidget*>()) {
        if (auto* line = qobject_cast<QLineEdit*>(part)) {
            connect(line, &QLineEdit::textChanged, this, &FormDialog::edited);
        } else if (auto* combo = qobject_cast<QComboBox*>(part)) {
            connect(combo, &QComboBox::currentIndexChanged, this, &FormDialog::edited);
        } else if (auto* check = qobject_cast<QCheckBox*>(part)) {
            connect(check, &QCheckBox::toggled, this, &FormDialog::edited);
        } else if (auto* spin = qobject_cast<QSpinBox*>(part)) {
            connect(spin, &QSpinBox::valueChanged, this, &FormDialog::edited);
        }
    }
}

QCheckBox* FormDialog::addCheck(const QString& name, const QString& text, bool checked) {
    auto* check = new QCheckBox(text);
    check->setChecked(checked);
    return add(name, {}, check);
}

Label* FormDialog::addText(const QString& text, Tone tone) {
    auto* label = (new Label(text, tone))->wrapped();
    addWidget(label);
    return label;
}

void FormDialog::addWidget(QWidget* widget) {
    form_->addWidget(widget, form_->rowCount(), 0, 1, 2);
}

void FormDialog::showField(QWidget* field, bool visible) {
    field->setVisible(visible);
    for (QWidget* companion : companions_[field]) {
        companion->setVisible(visible);
    }
    fit();
}

void FormDialog::present(Compose compose) {
    compose_ = std::move(compose);
    Q_EMIT edited();
    if (!focusWidget()) {
        const auto first = std::ranges::find_if(
            fields_, [this](QWidget* field) { return field->isVisibleTo(this) && field->isEnabled(); });
        (first == fields_.end() ? accept_ : *first)->setFocus(Qt::TabFocusReason);
    }
    fit();
    // Left to the window manager, it lands in a corner if its preview resizes it while it is being placed.
    move(parentWidget()->geometry().center() - rect().center());
    open();
}

void FormDialog::refreshPreview() {
    if (!compose_ || !previews || busy_) {
        return;
    }
    auto command = compose_();
    if (!command) {
        previewing_.drop();
        showPreview(fail(command.error()));
        return;
    }
    context_.session.preview(
        previewing_, std::move(*command), [this](const Result<Preview>& preview) { showPreview(preview); },
        history);
}

void FormDialog::showPreview(const Result<Preview>& preview) {
    if (!preview) {
        // Not yet an error, as the form may be half filled in. It is not repeated once it has become one.
        const QStringList lines = qt(preview.error().message).split('\n');
        showEffect(error_->isHidden() ? lines.front() : QString(),
                   preview.error().fault == Fault::Invalid ? Tone::Muted : Tone::Warning);
        showDetails(lines.mid(1));
        return;
    }
    constexpr std::size_t mostLines = 2000;
    const std::vector<std::string> details = detailsOf(preview->receipt);
    QStringList lines;
    for (std::size_t i = 0; i < std::min(details.size(), mostLines); ++i) {
        lines << qt(details[i]);
    }
    if (details.size() > mostLines) {
        lines << tr("And %1 more.").arg(details.size() - mostLines);
    }
    headline_ = describe(*preview);
    showEffect((headline_ + ' ' + forecast_).trimmed(),
               preview->receipt.shed.empty() ? Tone::Normal : Tone::Warning);
    showDetails(lines);
    if (forecasts && !forecasting_.busy()) {
        refreshForecast();
    }
}

void FormDialog::refreshForecast() {
    auto command = compose_();
    if (!command) {
        return;
    }
    const auto work = [change = std::move(*command), durations = context_.figures.durations()](
                          State state, Time now, const Cancelled& cancelled) {
        return state.lease.alive(now) ? describeEffect(std::move(state), now, *durations, change, cancelled)
                                      : std::string();
    };
    context_.session.simulate(forecasting_, work, [this](const std::string& line) {
        forecast_ = qt(line);
        if (error_->isHidden()) {
            showEffect((headline_ + ' ' + forecast_).trimmed());
        }
    });
}

void FormDialog::showEffect(const QString& text, Tone tone) {
    effect_->setText(text);
    effect_->setTone(tone);
    effect_->setVisible(!text.isEmpty());
    fit();
}

void FormDialog::showDetails(const QStringList& lines) {
    if (const QString text = lines.join('\n'); text != details_->toPlainText()) {
        details_->setPlainText(text);
        const int room =
            fontMetrics()
                .boundingRect(QRect(0, 0, dialogWidth - 70, 0), Qt::TextWordWrap, lines.mid(0, 12).join('\n'))
                .height();
        details_->setFixedHeight(std::min(room + 16, form_->rowCount() > 6 ? 90 : 220));
    }
    details_->setVisible(!lines.isEmpty());
    fit();
}

void FormDialog::showError(const Error& error) {
    const QStringList lines = qt(error.message).split('\n');
    setBusy(false);
    error_->setText(lines.front());
    error_->show();
    showEffect({});
    showDetails(lines.mid(1));
}

void FormDialog::setBusy(bool busy) {
    busy_ = busy;
    accept_->setEnabled(!busy);
    Q_EMIT busyChanged(busy);
}

void FormDialog::addButton(const QString& name, const QString& text, const std::function<void()>& run) {
    auto* button = named(new QPushButton(text), name, text);
    button->setAutoDefault(false);
    buttons_->insertWidget(0, button);
    connect(button, &QPushButton::clicked, this, run);
    connect(this, &FormDialog::busyChanged, button, &QWidget::setDisabled);
}

void FormDialog::setVerb(const QString& verb) {
    accept_->setText(verb);
    accept_->setAccessibleName(verb);
}

void FormDialog::execute(Command command) {
    if (!context_.session.live()) {
        showError({Fault::Unavailable,
                   "The database is out of reach. Nothing changed; try again once it is back."});
        return;
    }
    setBusy(true);
    error_->hide();
    previewing_.drop();
    context_.session.execute(
        std::move(command),
        [dialog = QPointer(this), notices = QPointer(context_.notices)](const Result<Receipt>& result) {
            if (dialog && !result) {
                dialog->showError(result.error());
                if (dialog->refused) {
                    dialog->refused(result.error());
                }
                return;
            }
            if (notices) {
                notices->report(result);
            }
            if (dialog) {
                dialog->accept();
                if (dialog->succeeded) {
                    dialog->succeeded(*result);
                }
            }
        });
}

void FormDialog::fit() {
    const auto heightOf = [](QLayout* part, int width) {
        part->activate();
        return part->hasHeightForWidth() ? part->totalHeightForWidth(width) : part->totalSizeHint().height();
    };
    const QRect room = screen()->availableGeometry();
    scroll_->setFixedHeight(heightOf(form_, dialogWidth - 2 * sideMargin));
    // Fields that the screen has no room for are scrolled to.
    if (const int excess = heightOf(layout(), dialogWidth) + 40 - room.height(); excess > 0) {
        scroll_->setFixedHeight(std::max(std::min(scroll_->height(), 120), scroll_->height() - excess));
    }
    const int wanted = heightOf(layout(), dialogWidth);
    setMinimumHeight(wanted);
    resize(dialogWidth, wanted);
    // A preview makes it grow downwards, which must not push its buttons off the screen.
    if (const int over = frameGeometry().bottom() - room.bottom(); isVisible() && over > 0) {
        move(x(), std::max(room.top(), y() - over));
    }
}

} // namespace headgate::ui
