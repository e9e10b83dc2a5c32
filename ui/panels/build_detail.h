#pragma once

#include "ui/context/console_context.h"
#include "ui/widgets/card.h"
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
    void append(const std::string& piece, bool last);

    ConsoleContext& context_;
    TextPane* facts_;
    TextPane* log_;
    QWidget* open_;
    Build build_;
    std::vector<Request> requests_;
    std::int64_t offset_ = 0;
    std::string unfinishedLine_;
    bool logComplete_ = false;
    QTimer following_;
    LatestJob fetching_;
    LatestJob reading_;
};

} // namespace headgate::ui
