# It compiles its own copy of the helpers. The tests' copy is not optimised, and the linker would take inline functions from it.
headgate_library(headgate_rig rig PUBLIC headgate_service Qt6::Test CLI11::CLI11 spdlog::spdlog)
target_sources(headgate_rig PRIVATE ../support/proxy.cpp ../support/real_cluster.cpp ../support/real_gitea.cpp ../support/real_nginx.cpp ../support/sandbox.cpp ../support/test.cpp)
target_compile_definitions(headgate_rig PUBLIC $<TARGET_PROPERTY:headgate_test_support,INTERFACE_COMPILE_DEFINITIONS>)

add_executable(headgate-bench main.cpp queue_workloads.cpp server_workloads.cpp log_workloads.cpp planning_workloads.cpp
    environment_workloads.cpp check_workloads.cpp hosting_workloads.cpp surface_workloads.cpp)
target_link_libraries(headgate-bench PRIVATE headgate_rig)
headgate_share_header(headgate_support headgate_rig headgate-bench)

if(HEADGATE_CONSOLE)
    add_executable(headgate-console-bench console.cpp)
    target_link_libraries(headgate-console-bench PRIVATE headgate_rig headgate_desktop)
endif()
