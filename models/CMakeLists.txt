# fmt and tl::expected stand in for <format> and <expected>, which g++ 12 lacks.
headgate_library(headgate_core core PUBLIC Boost::headers fmt::fmt tl::expected PRIVATE PkgConfig::pcre2 PkgConfig::utf8proc)
target_compile_definitions(headgate_core PRIVATE PCRE2_CODE_UNIT_WIDTH=8)
# As one unit, the rules inline the state's small accessors.
set_target_properties(headgate_core PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

headgate_library(headgate_logs logs PRIVATE fmt::fmt PkgConfig::pcre2)
target_compile_definitions(headgate_logs PRIVATE PCRE2_CODE_UNIT_WIDTH=8)

headgate_library(headgate_simulation simulation PUBLIC headgate_core)

add_library(headgate_ports INTERFACE)
target_link_libraries(headgate_ports INTERFACE headgate_simulation)

headgate_library(headgate_support support PUBLIC headgate_ports Qt6::Core PRIVATE nlohmann_json::nlohmann_json)
target_precompile_headers(headgate_support PRIVATE ports/operations.h ports/history.h
    <QDateTime> <QFile> <QProcess> <QThreadPool> <QTimer> <fmt/format.h> <nlohmann/json.hpp>)

if(HEADGATE_CONSOLE)
    headgate_library(headgate_qt_models qt MOC PUBLIC headgate_support)
    headgate_share_header(headgate_support headgate_qt_models)
endif()
