headgate_library(headgate_engine engine PUBLIC headgate_ports PRIVATE spdlog::spdlog)

headgate_library(headgate_masking masking)

headgate_library(headgate_store store PUBLIC headgate_ports PRIVATE headgate_masking Boost::headers PkgConfig::pqxx nlohmann_json::nlohmann_json Qt6::Core
    PRECOMPILE <fmt/format.h>)
foreach(folder IN ITEMS sql migrations)
    file(GLOB files CONFIGURE_DEPENDS "store/${folder}/*.sql")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    foreach(file IN LISTS files)
        file(READ "${file}" text)
        string(APPEND ${folder} "R\"sql(${text})sql\",\n")
    endforeach()
endforeach()
configure_file(store/embedded_sql.cpp.in embedded_sql.cpp @ONLY)
target_sources(headgate_store PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded_sql.cpp")

headgate_library(headgate_supervision runner PRIVATE headgate_masking)
add_executable(headgate-runner runner/main.cpp)
target_link_libraries(headgate-runner PRIVATE headgate_supervision)

headgate_library(headgate_formats "system;wire;import" PUBLIC headgate_masking headgate_support nlohmann_json::nlohmann_json OpenSSL::Crypto PRIVATE csv
    PRECOMPILE <QFile> <QDateTime> <nlohmann/json.hpp>)
headgate_library(headgate_backends "web;backends;config" PUBLIC headgate_formats headgate_supervision Qt6::Network PRIVATE spdlog::spdlog tomlplusplus::tomlplusplus
    PRECOMPILE <QNetworkReply> <QProcess> <QTimer> <nlohmann/json.hpp>)
headgate_library(headgate_http http PUBLIC headgate_formats PRIVATE Boost::headers PkgConfig::prometheus
    PRECOMPILE <QJsonObject> <QThreadPool> <nlohmann/json.hpp>)
headgate_library(headgate_host host PUBLIC headgate_backends headgate_engine headgate_http headgate_store PRIVATE spdlog::spdlog
    PRECOMPILE <QTimer> <QDateTime>)

headgate_library(headgate_cli cli PUBLIC headgate_host CLI11::CLI11 PRIVATE spdlog::spdlog
    PRECOMPILE <CLI/CLI.hpp> <nlohmann/json.hpp> <QString>)
add_executable(headgate cli/main.cpp)
target_link_libraries(headgate PRIVATE headgate_cli)
add_dependencies(headgate headgate-runner)

if(HEADGATE_CONSOLE)
    headgate_library(headgate_desktop desktop PUBLIC headgate_host headgate_ui Qt6::DBus PRIVATE Qt6Keychain::Qt6Keychain)
    add_executable(headgate-console desktop/main.cpp)
    target_link_libraries(headgate-console PRIVATE headgate_desktop spdlog::spdlog)
    add_dependencies(headgate-console headgate-runner)
endif()
