find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

# Tests are compiled without optimisation, which halves the time that they take to build.
function(headgate_tests name)
    set(sources "")
    foreach(folder IN LISTS ARGN)
        file(GLOB_RECURSE found CONFIGURE_DEPENDS "${folder}/*.cpp")
        list(APPEND sources ${found})
    endforeach()
    add_executable(${name} support/main.cpp ${sources})
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    target_compile_options(${name} PRIVATE -O0)
    target_link_libraries(${name} PRIVATE headgate_test_support)
    add_dependencies(${name} headgate)
    list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
    foreach(source IN LISTS sources)
        file(RELATIVE_PATH path "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
        string(REPLACE "_test.cpp" "" path "${path}")
        set(around ${launcher})
        if(path STREQUAL "system/real_node")
            set(around python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/cluster/closed_machine.py")
        endif()
        add_test(NAME ${path} COMMAND ${around} $<TARGET_FILE:${name}> ${path})
    endforeach()
endfunction()

headgate_library(headgate_checkers checkers PUBLIC headgate_ports)
headgate_library(headgate_test_support support PUBLIC headgate_checkers headgate_service Qt6::Test)
target_compile_options(headgate_test_support PRIVATE -O0)
target_precompile_headers(headgate_test_support PRIVATE support/test.h support/world.h support/sandbox.h)
target_compile_definitions(headgate_test_support PUBLIC
    HEADGATE_SOURCE="${PROJECT_SOURCE_DIR}" HEADGATE_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

headgate_tests(headgate-tests models app system)
target_link_libraries(headgate-tests PRIVATE headgate_cli)
headgate_share_header(headgate_test_support headgate-tests)

file(GLOB simulation CONFIGURE_DEPENDS simulation/*.cpp)
add_executable(headgate-fault-simulation ${simulation})
target_link_libraries(headgate-fault-simulation PRIVATE headgate_checkers headgate_engine spdlog::spdlog)
add_test(NAME simulation/faults COMMAND headgate-fault-simulation 1 400)

# The longest tests start first, so that none is left to run alone at the end.
set_tests_properties(models/core/cycle/properties simulation/faults system/hosting system/real_node system/real_cluster app/api/confinement
    app/backends/lagoon/lagoon app/store/fail_over app/store/store PROPERTIES COST 100)

add_subdirectory(benchmarks)

# It stands in for a private function of Qt 6.4, and only the thread sanitizer needs it.
if(Qt6_VERSION VERSION_LESS 6.5)
    add_library(headgate_qt_threads OBJECT sanitizers/qt_threads.cpp)
    target_link_libraries(headgate_qt_threads PRIVATE Qt6::Core)
endif()
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "sanitize=thread" AND TARGET headgate_qt_threads)
    target_link_libraries(headgate PRIVATE headgate_qt_threads)
    target_link_libraries(headgate-tests PRIVATE headgate_qt_threads)
endif()

if(HEADGATE_CONSOLE)
    # A real X server, and a session bus of its own for the keyring and notifications.
    set(launcher xvfb-run --auto-servernum "--server-args=-screen 0 1600x1000x24"
        dbus-run-session "--config-file=${CMAKE_CURRENT_SOURCE_DIR}/support/session-bus.conf" --)
    headgate_tests(headgate-console-tests ui)
    target_compile_definitions(headgate-console-tests PRIVATE HEADGATE_TESTS_WITH_WINDOW)
    target_link_libraries(headgate-console-tests PRIVATE headgate_desktop)
    set_target_properties(headgate-console-tests PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
    if(CMAKE_CXX_FLAGS_RELEASE MATCHES "sanitize=thread" AND TARGET headgate_qt_threads)
        target_link_libraries(headgate-console-tests PRIVATE headgate_qt_threads)
    endif()
endif()
