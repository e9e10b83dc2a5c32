#pragma once

#include "models/qt/tables/lanes.h"

#include <QWidget>

namespace headgate::ui {

QColor colourOfGroup(int group);

/// Draws the builders as lanes of builds, and below them who waited. A drag, or + and -, zooms; Left and
/// Right move through time; Up and Down choose a build, and a click or Enter opens it.
class LanesView final : public QWidget {
    Q_OBJECT

public:
    LanesView();

    void setLanes(std::shared_ptr<const Lanes> lanes, Time now);

    [[nodiscard]] const Lanes& lanes() const { return *lanes_; }

    [[nodiscard]] QRectF placeOf(const Lanes::Bar& bar) const;

Q_SIGNALS:
    void spanChosen(headgate::Time from, headgate::Time to);
    void buildChosen(headgate::BuildId build);
    /// A click beside any build.
    void momentChosen(headgate::Time at);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] QRectF laneArea() const;
    [[nodiscard]] QRectF waitArea() const;
    [[nodiscard]] double pixelOf(Time time) const;
    [[nodiscard]] Time timeAt(double pixel) const;
    [[nodiscard]] const Lanes::Bar* barAt(QPointF point) const;
    [[nodiscard]] QString describeAt(QPointF point) const;
    void drawStack(QPainter& painter, const Lanes::Steps& steps, const QRectF& area) const;
    void drawBars(QPainter& painter) const;
    void drawTimes(QPainter& painter) const;

    std::shared_ptr<const Lanes> lanes_ = std::make_shared<Lanes>();
    Time now_;
    std::optional<QPointF> pressedAt_;
    double draggedTo_ = 0;
    BuildId chosen_;
};

} // namespace headgate::ui
