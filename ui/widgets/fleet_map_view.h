#pragma once

#include "models/qt/tables/fleet_map.h"

#include <QPixmap>
#include <QWidget>

#include <unordered_set>

namespace headgate::ui {

/// Draws each site's production as a square, in rows by team. The squares shrink until all of them fit.
class FleetMapView final : public QWidget {
    Q_OBJECT

public:
    enum class Colouring { ByCommit, ByStanding };

    /// `describe` gives a square's tip, in plain text.
    explicit FleetMapView(std::function<QString(const FleetMap::Square&)> describe);

    [[nodiscard]] const FleetMap& map() const { return map_; }

    void setMap(FleetMap map);
    void setColouring(Colouring colouring);
    /// Outlines the squares of these environments, and that of this site.
    void setSelected(std::unordered_set<std::int64_t> environments, SiteId site);
    [[nodiscard]] QRect placeOf(int square) const;
    /// Returns the height past which the squares would grow no more.
    [[nodiscard]] int usefulHeight() const;

    [[nodiscard]] static QColor colourOfCommit(std::size_t commit);
    [[nodiscard]] static QColor colourOf(Standing standing);

Q_SIGNALS:
    /// The squares from `first` to `last` were chosen, in place of the selection unless it is to be `added`
    /// to.
    void chosen(int first, int last, bool added);
    void activated();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void layOut();
    [[nodiscard]] std::vector<int> topsAt(int pitch) const;
    void draw();
    void drawGroup(QPainter& painter, const FleetMap::Group& group, int top) const;
    [[nodiscard]] QColor colourOf(const FleetMap::Square& square) const;
    /// Returns -1 where there is none.
    [[nodiscard]] int squareAt(QPoint point) const;
    void moveTo(int square, Qt::KeyboardModifiers modifiers);

    std::function<QString(const FleetMap::Square&)> describe_;
    FleetMap map_;
    Colouring colouring_ = Colouring::ByCommit;
    std::unordered_set<std::int64_t> selected_;
    SiteId selectedSite_;
    int cursor_ = -1;
    int anchor_ = -1;

    int pitch_ = 1;
    int perRow_ = 1;
    std::vector<int> tops_; ///< Each group begins at its own height.
    QPixmap drawn_;         ///< This is null when it must be drawn again.
};

} // namespace headgate::ui
