headgate_library(headgate_ui . MOC PUBLIC headgate_qt_models Qt6::Widgets Qt6::Charts)
target_precompile_headers(headgate_ui PRIVATE
    <QBoxLayout> <QCheckBox> <QComboBox> <QDialog> <QFormLayout> <QLabel> <QLineEdit> <QPainter> <QPushButton> <QSpinBox>
    <QTableView> <QToolButton> "${PROJECT_SOURCE_DIR}/models/qt/tables/tables.h")
set_target_properties(headgate_ui PROPERTIES AUTORCC ON)
target_sources(headgate_ui PRIVATE "${PROJECT_SOURCE_DIR}/resources/resources.qrc")
