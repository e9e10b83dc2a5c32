# fmt and tl::expected stand in for <format> and <expected>, which g++ 12 lacks.
headgate_library(headgate_core core PUBLIC fmt::fmt tl::expected PRIVATE PkgConfig::utf8proc)
# As one unit, the rules inline the state's small accessors.
set_target_properties(headgate_core PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

headgate_library(headgate_simulation simulation PUBLIC headgate_core)

add_library(headgate_ports INTERFACE)
target_link_libraries(headgate_ports INTERFACE headgate_simulation)

headgate_library(headgate_support support PUBLIC headgate_ports Qt6::Core)

if(HEADGATE_CONSOLE)
    headgate_library(headgate_qt_models qt MOC PUBLIC headgate_support PRECOMPILE <QAbstractTableModel> <QDateTime> <QTimer>)
endif()
