#pragma once

#include "ui/context/console_context.h"
#include "ui/widgets/labels.h"

#include <QDialog>

class QCheckBox;
class QGridLayout;
class QScrollArea;
class QPlainTextEdit;
class QHBoxLayout;

namespace headgate::ui {

/// A form that makes a command. While it is filled in, it runs the command on a copy of the state and says
/// what would happen. A refusal is shown in place, and the form stays open; success shows as a notice.
class FormDialog : public QDialog {
    Q_OBJECT

public:
    using Compose = std::function<Result<Command>()>;

    /// Deletes itself when it closes.
    FormDialog(ConsoleContext& context, const QString& name, const QString& title, const QString& verb);

    /// Adds a field, and previews whenever it is edited.
    template <class Widget>
    Widget* add(const QString& name, const QString& label, Widget* field, const QString& hint = {}) {
        addField(name, label, field, hint);
        return field;
    }

    QCheckBox* addCheck(const QString& name, const QString& text, bool checked = false);
    Label* addText(const QString& text, Tone tone = Tone::Muted);
    void showField(QWidget* field, bool visible);
    void addWidget(QWidget* widget);
    /// A further button, at the bottom left.
    void addButton(const QString& name, const QString& text, const std::function<void()>& run);

    /// Shows the dialog. Without `compose`, its owner must set `submit`.
    void present(Compose compose = {});

    void showEffect(const QString& text, Tone tone = Tone::Normal);
    void showDetails(const QStringList& lines);
    void showError(const Error& error);
    void setBusy(bool busy);
    void setVerb(const QString& verb);
    /// For what cannot be undone: its button is red, and the other says what is kept.
    void markDestructive(const QString& keep);
    void execute(Command command);
    void refreshPreview();

    [[nodiscard]] ConsoleContext& context() const { return context_; }

    /// For the dialog's own background job.
    LatestJob job;

    HistoryRows history; ///< What its preview needs of the past.
    bool previews = true;
    bool forecasts = false;   ///< Whether the preview also says when the backlog clears.
    bool previewsLive = true; ///< Again as the state changes; not for a command that is costly to try.

    /// The headline of a preview. By default, how many builds start.
    std::function<QString(const Preview&)> describe;
    std::function<void()> submit;
    std::function<void(const Receipt&)> succeeded;
    std::function<void(const Error&)> refused;

Q_SIGNALS:
    void edited();
    void busyChanged(bool busy);

private:
    void addField(const QString& name, const QString& label, QWidget* field, const QString& hint);
    void watch(QWidget* field);
    void showPreview(const Result<Preview>& preview);
    void refreshForecast();
    void fit();

    ConsoleContext& context_;
    Compose compose_;
    QGridLayout* form_; ///< The QFormLayout of Qt 6.4 lets rows overlap once a wrapped label is hidden.
    QScrollArea* scroll_;
    Label* effect_;
    QPlainTextEdit* details_;
    Label* error_;
    QPushButton* accept_;
    QHBoxLayout* buttons_ = nullptr;
    std::vector<QWidget*> fields_;
    std::map<QWidget*, std::vector<QWidget*>> companions_; ///< Each field's caption and hint.
    LatestJob previewing_;
    LatestJob forecasting_;
    QString headline_;
    QString forecast_;
    Throttle livePreview_;
    bool busy_ = false;
};

} // namespace headgate::ui
