#pragma once

#include "models/support/throttle.h"
#include "ui/context/console_context.h"
#include "ui/widgets/card.h"
#include "ui/widgets/lanes_view.h"

class QComboBox;
class QToolButton;

namespace headgate::ui {

/// Who held each builder and when: up to now, or in any span of the history.
class BuilderLanes final : public Card {
    Q_OBJECT

public:
    BuilderLanes(ConsoleContext& context, const QString& name, Duration usual);

    [[nodiscard]] std::pair<Time, Time> span() const;

Q_SIGNALS:
    void spanChanged();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void choose(Duration length, std::optional<Time> end);
    void showBuildsOf(int group);
    void readTyped();
    void fetch();
    void follow(const Changes& changes);
    void arrange();
    void summarise(const std::shared_ptr<Lanes>& lanes);
    void present(const std::shared_ptr<Lanes>& lanes);

    ConsoleContext& context_;
    LanesView* view_;
    QComboBox* range_;
    std::vector<QToolButton*> legend_;
    Duration length_;
    std::optional<Time> end_;                            ///< None while it follows the present.
    std::shared_ptr<const std::vector<Build>> finished_; ///< Null until it has been read.
    std::vector<AuditEntry> controls_;
    Time shownAt_;
    LatestJob job_;
    Throttle redraw_;
};

} // namespace headgate::ui
