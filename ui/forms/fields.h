#pragma once

#include "ui/context/console_context.h"

#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>

namespace headgate::ui {

/// The field's text, trimmed.
std::string textOf(const QLineEdit* field);

/// A list typed with commas or spaces between its items.
std::vector<std::string> wordsOf(const QLineEdit* field);
/// A list whose items may hold spaces, so that only commas part them.
std::vector<std::string> phrasesOf(const QLineEdit* field);
QString joined(const std::vector<std::string>& words);

QLineEdit* lineField(const QString& text = {}, const QString& placeholder = {});
QLineEdit* secretField(const QString& placeholder);
QSpinBox* numberField(int least, int most, int value);

/// A number that may be left empty. One that is not a number is refused, not ignored.
QLineEdit* optionalNumberField(std::optional<int> value, const QString& placeholder);
Result<std::optional<int>> numberOf(const QLineEdit* field);

/// A team's name, with completion.
QLineEdit* teamField(const Session& session, const std::string& team, const QString& placeholder);

/// A site's name, with completion.
class SiteField final : public QLineEdit {
    Q_OBJECT

public:
    SiteField(const Session& session, const std::string& site);
};

/// Why: typed, or one of the operator's recent reasons.
class ReasonField final : public QComboBox {
    Q_OBJECT

public:
    /// For what must not wait for typing, an empty field stands for "No reason was given".
    enum class Empty { Stays, SaysSo };

    explicit ReasonField(QVariantMap& preferences, Empty empty = Empty::Stays);

    [[nodiscard]] std::string reason() const;
    void remember() const;

private:
    QVariantMap& preferences_;
    Empty empty_;
};

/// For how long: a usual span, any that is typed, or no end.
class SpanField final : public QComboBox {
    Q_OBJECT

public:
    /// `endless` names the choice of no end; empty if there must be one.
    SpanField(const QString& endless, const QString& initial = {});

    [[nodiscard]] Result<std::optional<Duration>> span() const;

private:
    QString endless_;
};

/// All builds, a site, a team and, with `platformToo`, a gate or a back end.
class ScopeField final : public QWidget {
    Q_OBJECT

public:
    ScopeField(const Session& session, const Scope& initial, bool platformToo = true);

    [[nodiscard]] Result<Scope> scope() const;

private:
    std::vector<Scope> choices_;
    QComboBox* kind_;
    SiteField* site_;
    QLineEdit* team_;
};

/// A path, with a button to browse for it.
class PathField final : public QWidget {
    Q_OBJECT

public:
    enum class Use { Open, Save, Folder };

    PathField(Use use, const QString& path, const QString& filter = {});

    /// Absolute, with ~ expanded; empty if nothing is typed.
    [[nodiscard]] std::string path() const;

    [[nodiscard]] QLineEdit* line() const { return line_; }

private:
    QLineEdit* line_;
};

/// The back ends that the leader or this machine has.
class BackendField final : public QComboBox {
    Q_OBJECT

public:
    BackendField(Session& session, const std::string& current);

    [[nodiscard]] std::string backend() const { return currentData().toString().toStdString(); }

    [[nodiscard]] const LocalBackends& local() const { return local_; }

private:
    void offer(const std::string& name);

    LocalBackends local_;
    LatestJob reading_;
};

} // namespace headgate::ui
