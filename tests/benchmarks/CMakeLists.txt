headgate_library(headgate_rig rig PUBLIC headgate_test_support CLI11::CLI11 spdlog::spdlog)

add_executable(headgate-bench main.cpp queue_workloads.cpp server_workloads.cpp planning_workloads.cpp)
target_link_libraries(headgate-bench PRIVATE headgate_rig)
headgate_share_header(headgate_support headgate_rig headgate-bench)

if(HEADGATE_CONSOLE)
    add_executable(headgate-console-bench console.cpp)
    target_link_libraries(headgate-console-bench PRIVATE headgate_rig headgate_desktop)
endif()
