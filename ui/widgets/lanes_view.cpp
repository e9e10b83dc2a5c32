#include "ui/widgets/lanes_view.h"

#include "models/core/base/text.h"
#include "models/qt/tables/cell.h"
#include "ui/widgets/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <numeric>

namespace headgate::ui {

namespace {

constexpr int laneScaleWidth = 34;
constexpr int leastDrag = 6;

QString describeBar(const Build& build, Time now) {
    const std::string ran = describe(build.finishedAt.value_or(now) - *build.startedAt);
    return qt(fmt::format("{} {}\n{}{}\nWaited {}, {}", label(build.id), build.siteName, describeWork(build),
                          build.commit.empty() ? "" : " at " + build.commit.substr(0, 7),
                          describe(*build.startedAt - build.requestedAt),
                          build.finishedAt ? fmt::format("ran for {}: {}", ran, nameOf(build.state))
                                           : "running for " + ran));
}

} // namespace

QColor colourOfGroup(int group) {
    return group == Lanes::others ? theme().faint
           : group == Lanes::bulk ? theme().muted
                                  : colourOfSeries(static_cast<std::size_t>(group - 2));
}

LanesView::LanesView() {
    setFocusPolicy(Qt::StrongFocus);
    setFont(fontOf(0.82));
    setMinimumHeight(120);
}

void LanesView::setLanes(std::shared_ptr<const Lanes> lanes, Time now) {
    lanes_ = std::move(lanes);
    now_ = now;
    update();
}

QRectF LanesView::waitArea() const {
    const double line = fontMetrics().height();
    const double tall = lanes_->waiting.empty() ? 0 : std::max(18.0, height() * 0.2);
    return {laneScaleWidth, height() - line - 2 - tall, static_cast<double>(width() - laneScaleWidth - 2),
            tall};
}

QRectF LanesView::laneArea() const {
    const QRectF below = waitArea();
    return {QPointF(below.left(), 8),
            QPointF(below.right(), below.top() - (below.height() > 0 ? fontMetrics().height() + 4 : 0))};
}

double LanesView::pixelOf(Time time) const {
    const double share =
        static_cast<double>((std::clamp(time, lanes_->from, lanes_->to) - lanes_->from).count()) /
        static_cast<double>(std::max(1ms, lanes_->to - lanes_->from).count());
    return laneArea().left() + share * laneArea().width();
}

Time LanesView::timeAt(double pixel) const {
    return lanes_->from + std::chrono::round<Duration>(
                              (lanes_->to - lanes_->from) *
                              std::clamp((pixel - laneArea().left()) / laneArea().width(), 0.0, 1.0));
}

QRectF LanesView::placeOf(const Lanes::Bar& bar) const {
    const QRectF area = laneArea();
    const double pitch = area.height() / lanes_->laneCount;
    const double left = pixelOf(*bar.build.startedAt);
    return {left, area.top() + bar.lane * pitch,
            std::max(1.0, pixelOf(bar.build.finishedAt.value_or(now_)) - left - 1),
            pitch * (pitch > 3 ? 0.78 : 1)};
}

const Lanes::Bar* LanesView::barAt(QPointF point) const {
    const auto found = std::ranges::find_if(lanes_->bars, [&](const Lanes::Bar& bar) {
        return placeOf(bar).adjusted(-1, -1, 1, 1).contains(point);
    });
    return found == lanes_->bars.end() ? nullptr : &*found;
}

QString LanesView::describeAt(QPointF point) const {
    if (const Lanes::Bar* bar = barAt(point)) {
        return describeBar(bar->build, now_);
    }
    QStringList lines;
    for (const AuditEntry& entry : lanes_->controls) {
        if (std::abs(pixelOf(entry.at) - point.x()) < 5 && lines.size() < 8) {
            lines << formatClock(entry.at, "HH:mm:ss ") + qt(entry.actor + ": " + entry.summary);
        }
    }
    const Lanes::Steps& steps = lanes_->held.empty() ? lanes_->waiting : lanes_->held;
    if (lines.isEmpty() && !steps.empty()) {
        const auto& step = steps.at(std::min(
            steps.size() - 1, static_cast<std::size_t>((timeAt(point.x()) - lanes_->from) / lanes_->step())));
        lines << exactTime(timeAt(point.x())) +
                     (lanes_->held.empty() ? tr(", waiting:") : tr(", builders held:"));
        for (std::size_t group = 0; group < step.size(); ++group) {
            if (step.at(group) > 0) {
                lines << qt(fmt::format("{:.6g} {}", std::round(step.at(group) * 10) / 10,
                                        group == Lanes::others ? "others"
                                        : group == Lanes::bulk ? "bulk"
                                                               : lanes_->teams.at(group - 2)));
            }
        }
    }
    return lines.join('\n');
}

bool LanesView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainTip(describeAt(help->pos())), this);
    return true;
}

void LanesView::drawStack(QPainter& painter, const Lanes::Steps& steps, const QRectF& area) const {
    float top = 1;
    for (const auto& step : steps) {
        top = std::max(top, std::ceil(std::reduce(step.begin(), step.end())));
    }
    for (int i = 0; const auto& step : steps) {
        const double left = std::round(area.left() + area.width() * i / Lanes::steps);
        const double right = std::round(area.left() + area.width() * ++i / Lanes::steps);
        double base = area.bottom();
        for (int group = 0; const float count : step) {
            const double tall = area.height() * count / top;
            painter.fillRect(QRectF(left, base -= tall, right - left, tall),
                             isEnabled() ? colourOfGroup(group) : theme().faint);
            ++group;
        }
    }
    painter.fillRect(QRectF(area.left(), area.bottom(), area.width(), 1), theme().line);
    painter.drawText(QRectF(0, area.top() - 6, laneScaleWidth - 5, 14),
                     Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, QString::number(top, 'f', 0));
}

void LanesView::drawBars(QPainter& painter) const {
    const QRectF area = laneArea();
    const double pitch = area.height() / lanes_->laneCount;
    for (int lane = 0; lane < lanes_->laneCount; ++lane) {
        const QRectF strip(area.left(), area.top() + lane * pitch, area.width(), pitch * 0.78);
        painter.fillRect(strip, theme().window);
        if (pitch >= fontMetrics().height() - 2 || lane == 0 || lane == lanes_->laneCount - 1) {
            painter.drawText(QRectF(0, strip.top(), laneScaleWidth - 5, strip.height()),
                             Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, QString::number(lane + 1));
        }
    }
    for (const Lanes::Bar& bar : lanes_->bars) {
        painter.fillRect(placeOf(bar), isEnabled() ? colourOfGroup(bar.group) : theme().faint);
    }
    // Last, so that no neighbour covers them.
    for (const Lanes::Bar& bar : lanes_->bars) {
        const QRectF place = placeOf(bar);
        if (bar.build.state == BuildState::Error && bar.build.finishedAt <= lanes_->to) {
            const QRectF end(place.right() - std::clamp(place.height(), 3.0, 12.0), place.top(),
                             std::clamp(place.height(), 3.0, 12.0), place.height());
            painter.fillRect(end, theme().danger);
            painter.setPen(theme().window);
            painter.drawText(end, Qt::AlignCenter | Qt::TextDontClip, end.height() >= 7 ? "×" : "");
        }
        if (bar.build.id == chosen_ && hasFocus()) {
            painter.setPen(theme().text);
            painter.drawRect(place);
        }
    }
}

void LanesView::drawTimes(QPainter& painter) const {
    const Duration span = lanes_->to - lanes_->from;
    constexpr std::array<Duration, 13> ticks{5s, 15s, 1min, 3min, 5min, 15min, 30min,
                                             1h, 3h,  6h,   24h,  72h,  168h};
    const auto* fitting =
        std::ranges::find_if(ticks, [&](Duration tick) { return span / tick <= width() / 110; });
    const Duration tick = fitting == ticks.end() ? span / 4 : *fitting;
    const bool today = formatClock(lanes_->from, "yyyyMMdd") == formatClock(now_, "yyyyMMdd");
    const QString format =
        tick >= 24h ? "d MMM" : QString(today ? "" : "ddd d ") + (tick < 1min ? "HH:mm:ss" : "HH:mm");
    for (Time time = lanes_->to - lanes_->to.time_since_epoch() % tick; time > lanes_->from; time -= tick) {
        const QString text = formatClock(time, format);
        const int size = fontMetrics().horizontalAdvance(text);
        painter.drawText(QPointF(std::min(pixelOf(time) - size / 2.0, width() - size - 1.0),
                                 height() - fontMetrics().descent()),
                         text);
    }
}

void LanesView::paintEvent(QPaintEvent* /*event*/) {
    if (lanes_->laneCount == 0) {
        return;
    }
    QPainter painter(this);
    painter.setPen(theme().muted);
    drawTimes(painter);
    if (lanes_->held.empty()) {
        painter.drawText(QPointF(laneScaleWidth, waitArea().top() - fontMetrics().descent() - 1),
                         tr("Waiting, by team"));
        drawStack(painter, lanes_->waiting, waitArea());
        drawBars(painter);
    } else {
        drawStack(painter, lanes_->held, laneArea().adjusted(0, fontMetrics().height(), 0, 0));
        painter.drawText(QPointF(laneScaleWidth, 4 + fontMetrics().height()),
                         tr("Builders held on average. Zoom in to see each build"));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().text);
    for (const AuditEntry& entry : lanes_->controls) {
        const double x = pixelOf(entry.at);
        painter.drawPolygon(QPolygonF{{{x - 4, 0}, {x + 4, 0}, {x, 6}}});
    }
    if (QColor wash = theme().text; pressedAt_ && std::abs(draggedTo_ - pressedAt_->x()) >= leastDrag) {
        wash.setAlphaF(0.15F);
        painter.fillRect(
            QRectF(QPointF(pressedAt_->x(), 0), QPointF(draggedTo_, waitArea().bottom())).normalized(), wash);
    }
}

void LanesView::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) {
        event->ignore();
        return;
    }
    pressedAt_ = event->position();
    draggedTo_ = pressedAt_->x();
}

void LanesView::mouseMoveEvent(QMouseEvent* event) {
    draggedTo_ = event->position().x();
    update();
}

void LanesView::mouseReleaseEvent(QMouseEvent* event) {
    const auto began = std::exchange(pressedAt_, std::nullopt);
    update();
    if (began && std::abs(event->position().x() - began->x()) >= leastDrag) {
        const auto [from, to] = std::minmax({timeAt(began->x()), timeAt(event->position().x())});
        Q_EMIT spanChosen(from, to);
    } else if (const Lanes::Bar* bar = began ? barAt(*began) : nullptr) {
        Q_EMIT buildChosen(bar->build.id);
    } else if (began && (!lanes_->held.empty() || waitArea().contains(*began))) {
        Q_EMIT momentChosen(timeAt(began->x()));
    }
}

void LanesView::keyPressEvent(QKeyEvent* event) {
    const Duration quarter = (lanes_->to - lanes_->from) / 4;
    const auto& bars = lanes_->bars;
    const auto at =
        std::ranges::find(bars, chosen_, [](const Lanes::Bar& bar) { return bar.build.id; }) - bars.begin();
    const int key = event->key();
    if (key == Qt::Key_Left || key == Qt::Key_Right) {
        const Duration by = (key == Qt::Key_Left ? -2 : 2) * quarter;
        Q_EMIT spanChosen(lanes_->from + by, lanes_->to + by);
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        const Duration by = key == Qt::Key_Minus ? -2 * quarter : quarter;
        Q_EMIT spanChosen(lanes_->from + by, lanes_->to - by);
    } else if ((key == Qt::Key_Up || key == Qt::Key_Down) && !bars.empty()) {
        const Lanes::Bar& bar = bars.at(static_cast<std::size_t>(
            std::clamp<std::ptrdiff_t>(at + (key == Qt::Key_Up ? -1 : 1), 0, std::ssize(bars) - 1)));
        chosen_ = bar.build.id;
        setAccessibleDescription(describeBar(bar.build, now_));
        QToolTip::showText(mapToGlobal(placeOf(bar).bottomLeft().toPoint()),
                           plainTip(accessibleDescription()), this);
        update();
    } else if ((key == Qt::Key_Return || key == Qt::Key_Enter) && at < std::ssize(bars)) {
        Q_EMIT buildChosen(chosen_);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace headgate::ui
