#include "ui/widgets/fleet_map_view.h"

#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace headgate::ui {

namespace {

constexpr int labelWidth = 130;
constexpr int largestPitch = 18;
constexpr int betweenGroups = 6;
/// Squares that are smaller than this have no gaps, and their neighbours of one colour are drawn as one.
constexpr int leastWithGaps = 5;

bool needsALook(const FleetMap::Square& square) {
    return square.standing <= Standing::Behind && square.matches;
}

} // namespace

FleetMapView::FleetMapView(std::function<QString(const FleetMap::Square&)> describe)
    : describe_(std::move(describe)) {
    named(this, "fleetMap", tr("Map of every site's production"));
    setFocusPolicy(Qt::StrongFocus);
    setMinimumHeight(60);
}

void FleetMapView::setMap(FleetMap map) {
    if (map != map_) {
        map_ = std::move(map);
        cursor_ = std::min(cursor_, static_cast<int>(map_.squares.size()) - 1);
        anchor_ = std::min(anchor_, static_cast<int>(map_.squares.size()) - 1);
        layOut();
    }
}

void FleetMapView::setColouring(Colouring colouring) {
    colouring_ = colouring;
    layOut();
}

void FleetMapView::setSelected(std::unordered_set<std::int64_t> environments, SiteId site) {
    if (environments != selected_ || site != selectedSite_) {
        selected_ = std::move(environments);
        selectedSite_ = site;
        layOut();
    }
}

QColor FleetMapView::colourOfCommit(std::size_t commit) {
    return std::array{theme().faint, theme().inProgress, theme().pending, theme().queued, theme().line}.at(
        commit);
}

QColor FleetMapView::colourOf(Standing standing) {
    return standing == Standing::Nothing    ? theme().line
           : standing == Standing::AsWanted ? theme().faint
                                            : theme().of(toneOf(standing));
}

QColor FleetMapView::colourOf(const FleetMap::Square& square) const {
    // Trouble shows in either colouring.
    QColor colour = !isEnabled() ? theme().outline
                    : colouring_ == Colouring::ByStanding || square.standing <= Standing::Behind
                        ? colourOf(square.standing)
                        : colourOfCommit(square.commit);
    colour.setAlpha(square.matches ? 255 : 45);
    return colour;
}

std::vector<int> FleetMapView::topsAt(int pitch) const {
    const int perRow = std::max(1, (width() - labelWidth) / pitch);
    std::vector tops{2};
    for (const FleetMap::Group& group : map_.groups) {
        const int rows = (group.count + perRow - 1) / perRow;
        tops.push_back(tops.back() + std::max(rows * pitch, fontMetrics().height()) + betweenGroups);
    }
    return tops;
}

int FleetMapView::usefulHeight() const {
    return std::max(minimumHeight(), topsAt(largestPitch).back());
}

void FleetMapView::layOut() {
    for (pitch_ = largestPitch;; --pitch_) {
        perRow_ = std::max(1, (width() - labelWidth) / pitch_);
        tops_ = topsAt(pitch_);
        if (tops_.back() - betweenGroups <= height() || pitch_ == 1) {
            break;
        }
    }
    drawn_ = {};
    update();
}

QRect FleetMapView::placeOf(int square) const {
    std::size_t group = 0;
    while (group + 1 < map_.groups.size() && square >= map_.groups[group + 1].first) {
        ++group;
    }
    const int place = square - map_.groups.at(group).first;
    const int side = pitch_ - (pitch_ < leastWithGaps ? 0 : pitch_ < 9 ? 1 : 2);
    return {labelWidth + place % perRow_ * pitch_, tops_.at(group) + place / perRow_ * pitch_, side, side};
}

int FleetMapView::squareAt(QPoint point) const {
    const int column = (point.x() - labelWidth) / pitch_;
    for (std::size_t group = 0; group < map_.groups.size() && point.x() >= labelWidth && column < perRow_;
         ++group) {
        const int place = (point.y() - tops_[group]) / pitch_ * perRow_ + column;
        if (point.y() >= tops_[group] && place < map_.groups[group].count) {
            return map_.groups[group].first + place;
        }
    }
    return -1;
}

void FleetMapView::drawGroup(QPainter& painter, const FleetMap::Group& group, int top) const {
    const QString count = QLocale().toString(group.count);
    const QRect label(0, top - 1, labelWidth - 10, fontMetrics().height());
    painter.setFont(fontOf(0.9));
    painter.setPen(theme().muted);
    painter.drawText(label, Qt::AlignRight | Qt::AlignVCenter, count);
    const int room = label.width() - painter.fontMetrics().horizontalAdvance(count) - 6;
    painter.setFont(fontOf(1, QFont::DemiBold));
    painter.setPen(isEnabled() ? theme().text : theme().faint);
    painter.drawText(label, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(qt(group.name), Qt::ElideRight, room));

    painter.setPen(Qt::NoPen);
    const auto squares =
        std::span(map_.squares)
            .subspan(static_cast<std::size_t>(group.first), static_cast<std::size_t>(group.count));
    const auto looks = [](const FleetMap::Square& each) {
        return std::tuple(each.standing, each.commit, each.matches);
    };
    for (std::size_t first = 0, end = 1; first < squares.size(); first = end++) {
        while (pitch_ < leastWithGaps && end < squares.size() &&
               end % static_cast<std::size_t>(perRow_) != 0 && looks(squares[end]) == looks(squares[first])) {
            ++end;
        }
        QRect place = placeOf(group.first + static_cast<int>(first));
        place.setWidth(place.width() + pitch_ * static_cast<int>(end - first - 1));
        if (pitch_ < 9) {
            painter.fillRect(place, colourOf(squares[first]));
        } else {
            painter.setBrush(colourOf(squares[first]));
            painter.drawRoundedRect(place, 2, 2);
        }
    }
}

void FleetMapView::draw() {
    drawn_ = QPixmap(size() * devicePixelRatioF());
    drawn_.setDevicePixelRatio(devicePixelRatioF());
    drawn_.fill(theme().panel);
    QPainter painter(&drawn_);
    painter.setRenderHint(QPainter::Antialiasing, pitch_ >= 9);
    for (std::size_t group = 0; group < map_.groups.size(); ++group) {
        drawGroup(painter, map_.groups[group], tops_[group]);
    }
    // One site among a hundred thousand must stay in sight, so a small square is drawn again, larger.
    const int more = std::max(0, (leastWithGaps - pitch_) / 2);
    for (int index = 0; const FleetMap::Square& square : map_.squares) {
        const bool selected = square.site == selectedSite_ || selected_.contains(square.environment.value);
        const QRect place =
            needsALook(square) || selected ? placeOf(index).adjusted(-more, -more, more, more) : QRect();
        ++index;
        if (needsALook(square) && more > 0) {
            painter.fillRect(place, colourOf(square));
        } else if (needsALook(square) && pitch_ >= 9) {
            // The marks are for those who cannot tell the colours apart.
            const QRectF mark =
                QRectF(place).adjusted(pitch_ / 4.0, pitch_ / 4.0, -pitch_ / 4.0, -pitch_ / 4.0);
            painter.setPen(QPen(theme().panel, 1.5));
            if (square.standing == Standing::Failed) {
                painter.drawLines(
                    {QLineF(mark.topLeft(), mark.bottomRight()), QLineF(mark.topRight(), mark.bottomLeft())});
            } else {
                painter.drawLine(QLineF(mark.left(), mark.center().y(), mark.right(), mark.center().y()));
            }
        }
        if (selected && pitch_ < leastWithGaps) {
            painter.fillRect(place, theme().text);
        } else if (selected) {
            painter.setPen(QPen(theme().text, 1.5));
            painter.setBrush(Qt::NoBrush);
            painter.drawRect(place);
        }
    }
}

void FleetMapView::paintEvent(QPaintEvent* /*event*/) {
    if (drawn_.isNull()) {
        draw();
    }
    QPainter painter(this);
    painter.drawPixmap(0, 0, drawn_);
    if (hasFocus() && cursor_ >= 0) {
        painter.setPen(QPen(theme().accent, 2));
        painter.drawRect(placeOf(cursor_).adjusted(-2, -2, 2, 2));
    }
}

bool FleetMapView::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const int square = squareAt(help->pos());
        QToolTip::showText(
            help->globalPos(),
            square < 0 ? QString() : plainTip(describe_(map_.squares.at(static_cast<std::size_t>(square)))),
            this);
        return true;
    }
    if (event->type() == QEvent::Resize || event->type() == QEvent::EnabledChange ||
        event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange) {
        layOut();
    }
    return QWidget::event(event);
}

void FleetMapView::moveTo(int square, Qt::KeyboardModifiers modifiers) {
    if (square < 0 || square >= std::ssize(map_.squares)) {
        return;
    }
    cursor_ = square;
    anchor_ = modifiers.testFlag(Qt::ShiftModifier) && anchor_ >= 0 ? anchor_ : square;
    setAccessibleDescription(describe_(map_.squares.at(static_cast<std::size_t>(square))));
    Q_EMIT chosen(std::min(anchor_, cursor_), std::max(anchor_, cursor_),
                  modifiers.testFlag(Qt::ControlModifier));
    update();
}

void FleetMapView::mousePressEvent(QMouseEvent* event) {
    const int square = squareAt(event->pos());
    // A right click within the selection leaves it as it is.
    if (event->button() == Qt::LeftButton ||
        (square >= 0 &&
         !selected_.contains(map_.squares.at(static_cast<std::size_t>(square)).environment.value))) {
        moveTo(square, event->modifiers());
    }
}

void FleetMapView::mouseMoveEvent(QMouseEvent* event) {
    if (const int square = squareAt(event->pos());
        event->buttons().testFlag(Qt::LeftButton) && square != cursor_) {
        moveTo(square, event->modifiers() | Qt::ShiftModifier);
    }
}

void FleetMapView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (squareAt(event->pos()) >= 0) {
        Q_EMIT activated();
    }
}

void FleetMapView::keyPressEvent(QKeyEvent* event) {
    const std::map<int, int> steps{
        {Qt::Key_Left, -1}, {Qt::Key_Right, 1}, {Qt::Key_Up, -perRow_}, {Qt::Key_Down, perRow_}};
    if (const auto step = steps.find(event->key()); step != steps.end() && !map_.squares.empty()) {
        moveTo(cursor_ < 0 ? 0
                           : std::clamp(cursor_ + step->second, 0, static_cast<int>(map_.squares.size()) - 1),
               event->modifiers());
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        Q_EMIT activated();
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace headgate::ui
