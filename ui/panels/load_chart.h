#pragma once

#include "ui/context/console_context.h"
#include "ui/widgets/card.h"

namespace headgate::ui {

class Plot;

/// Builds over time, from stored samples, against the cap and with operators' actions marked.
class LoadChart final : public Card {
    Q_OBJECT

public:
    LoadChart(ConsoleContext& context, const QString& name);

    /// None for all sites together.
    void setSite(std::optional<SiteId> site);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Past {
        std::vector<Sample> samples;
        std::vector<AuditEntry> actions;
    };

    void addRanges();
    void fetch();
    void follow(const Changes& changes);
    void draw();
    [[nodiscard]] Sample present() const;
    [[nodiscard]] bool concernsUs(const AuditEntry& entry) const;
    [[nodiscard]] QString describeAt(Time time) const;

    ConsoleContext& context_;
    Plot* running_;
    Plot* waiting_;
    Duration range_;
    bool showWait_ = false;
    std::optional<SiteId> site_;
    Past past_;
    Time fetchedAt_;
    Time drawnAt_;
    LatestJob fetching_;
    Throttle redraw_;
};

} // namespace headgate::ui
