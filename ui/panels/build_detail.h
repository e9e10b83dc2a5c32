#pragma once

#include "ui/context/console_context.h"
#include "ui/widgets/card.h"
#include "ui/widgets/log_view.h"
#include "ui/widgets/text_pane.h"

namespace headgate::ui {

/// One build: what holds it, its timeline, the requests merged into it, and its log as it grows.
class BuildDetail final : public Card {
    Q_OBJECT

public:
    explicit BuildDetail(ConsoleContext& context);

    /// Again whenever the build may have changed.
    void setBuild(const Build& build);

private:
    [[nodiscard]] QStringList facts() const;
    void fetchRequests();
    void readLog();
    void showWhyItFailed();

    ConsoleContext& context_;
    TextPane* facts_;
    LogView* log_ = new LogView;
    QWidget* open_;
    Build build_;
    std::vector<Request> requests_;
    std::int64_t offset_ = 0;

    bool logComplete_ = false;
    QTimer following_;
    LatestJob fetching_;
    LatestJob reading_;
};

} // namespace headgate::ui
