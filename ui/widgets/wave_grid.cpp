#include "ui/widgets/wave_grid.h"

#include "models/qt/tables/tables.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"

#include <QPainter>

namespace headgate::ui {

namespace {

constexpr int pitch = 14;
constexpr int mostRows = 6;
constexpr int captionHeight = 24;
constexpr int betweenWaves = 8;

} // namespace

WaveGrid::WaveGrid() {
    named(this, "waves", tr("Waves"));
}

void WaveGrid::setRollout(RolloutView view) {
    view_ = std::move(view);
    QStringList lines;
    for (int wave = 0; wave < view_.rollout.waves; ++wave) {
        lines << tr("Wave %1: %2").arg(wave + 1).arg(qt(view_.describeWave(wave)));
    }
    setAccessibleDescription(lines.join('\n'));
    fit();
    update();
}

int WaveGrid::perRow() const {
    return std::max(1, width() / pitch);
}

std::vector<TargetState> WaveGrid::squaresOf(int wave) const {
    using enum TargetState;
    constexpr std::array inOrder{Reverted,  Succeeded, NotReverted, Failed, Unproven,  Checking,
                                 Reverting, Building,  Waiting,     Held,   PassedOver};
    // Rounding up for each state keeps a single failure in sight.
    const int room = std::max(1, perRow() * mostRows - static_cast<int>(inOrder.size()));
    const int sitesASquare = std::max(1, (view_.targets(wave) + room - 1) / room);
    std::vector<TargetState> squares;
    for (const TargetState state : inOrder) {
        squares.insert(squares.end(),
                       static_cast<std::size_t>((view_.count(state, wave) + sitesASquare - 1) / sitesASquare),
                       state);
    }
    return squares;
}

int WaveGrid::heightOf(int wave) const {
    return captionHeight + (static_cast<int>(squaresOf(wave).size()) + perRow() - 1) / perRow() * pitch +
           betweenWaves;
}

void WaveGrid::fit() {
    int total = 0;
    for (int wave = 0; wave < view_.rollout.waves; ++wave) {
        total += heightOf(wave);
    }
    setMinimumHeight(total);
}

void WaveGrid::resizeEvent(QResizeEvent* /*event*/) {
    fit();
}

void WaveGrid::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (int wave = 0, top = 0; wave < view_.rollout.waves; top += heightOf(wave++)) {
        const QString title = tr("Wave %1").arg(wave + 1);
        QRect caption(0, top, width(), captionHeight);
        painter.setFont(fontOf(1, QFont::DemiBold));
        painter.setPen(isEnabled() ? theme().text : theme().faint);
        painter.drawText(caption, Qt::AlignVCenter, title);
        caption.setLeft(painter.fontMetrics().horizontalAdvance(title) + pitch);
        painter.setFont(font());
        painter.setPen(theme().muted);
        painter.drawText(
            caption, Qt::AlignVCenter,
            fontMetrics().elidedText(qt(view_.describeWave(wave)), Qt::ElideRight, caption.width()));
        painter.setPen(Qt::NoPen);
        for (int place = 0; const TargetState state : squaresOf(wave)) {
            painter.setBrush(state == TargetState::Waiting ? theme().outline
                             : isEnabled()                 ? theme().of(toneOf(view_.rollout, state))
                                                           : theme().faint);
            painter.drawRoundedRect(QRect(place % perRow() * pitch,
                                          top + captionHeight + place / perRow() * pitch, pitch - 3,
                                          pitch - 3),
                                    2, 2);
            ++place;
        }
    }
}

} // namespace headgate::ui
