#pragma once

#include "models/qt/tables/cell.h"

#include <QLabel>
#include <QToolButton>

#include <map>

namespace headgate::ui {

/// A label that never takes its text for HTML. Every label of the console is one.
class Label : public QLabel {
    Q_OBJECT

public:
    explicit Label(const QString& text = {}, Tone tone = Tone::Normal);

    /// Normal, Muted, Warning or Danger.
    void setTone(Tone tone);

    Label* named(const QString& name);
    Label* strong(double scale = 1.0);

    /// Wraps, and can be selected and copied.
    Label* wrapped();

    /// Gives way to its neighbours, ending in "…", with its whole text as a tooltip.
    Label* elided();

    [[nodiscard]] QSize minimumSizeHint() const override;
    [[nodiscard]] int heightForWidth(int width) const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    bool elided_ = false;
    // Any change in a window has its layouts ask every wrapped label again, and QLabel wraps its text each
    // time.
    mutable std::map<int, int> heights_;
    mutable std::tuple<QString, QFont, QMargins> heightsAreFor_;
};

/// A button named `name` + "Button", for what needs neither a database nor a role.
QToolButton* plainButton(const QString& name, const QString& text, const std::function<void()>& run);

/// Sets a property that the style sheet selects on.
void setStyleProperty(QWidget* widget, const char* name, const QVariant& value);

/// Gives a widget the name that tests find it by, and the one that a screen reader says.
template <class Widget>
Widget* named(Widget* widget, const QString& objectName, const QString& accessibleName) {
    widget->setObjectName(objectName);
    widget->setAccessibleName(accessibleName);
    return widget;
}

} // namespace headgate::ui
