cmake_minimum_required(VERSION 3.25)
project(Headgate VERSION 0.3.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Told that this is C++20, Qt 6.4's moc reads parts of the standard library that it cannot parse.
set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

option(HEADGATE_CONSOLE "Build the desktop console; a server needs none of its libraries" ON)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network)
if(HEADGATE_CONSOLE)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts DBus)
    find_package(Qt6Keychain REQUIRED)
endif()
find_package(Boost 1.81 REQUIRED CONFIG)
find_package(OpenSSL REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(tl-expected REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libpq REQUIRED IMPORTED_TARGET libpq)
pkg_check_modules(libpqxx REQUIRED IMPORTED_TARGET libpqxx)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)

# Designated initializers leave fields at their defaults on purpose. .ci/run makes warnings errors.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow=local -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # g++ 12 raises both falsely inside std::optional and std::string when it optimises.
    add_compile_options(-Wno-maybe-uninitialized -Wno-restrict)
    # A unity build makes every source file look like a header to this one.
    add_compile_options(-Wno-subobject-linkage)
    # From g++ 13 on, this suspects every look-up that is given its key as a temporary string.
    if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
        add_compile_options(-Wno-dangling-reference)
    endif()
endif()
# Programs too, so that they can use a library's precompiled header.
add_compile_options(-fPIC -fno-semantic-interposition)
add_compile_definitions(QT_NO_KEYWORDS _GLIBCXX_ASSERTIONS HEADGATE_VERSION="${PROJECT_VERSION}")
include_directories("${PROJECT_SOURCE_DIR}")

# A library of every source file in and under FOLDERS. tests/system/layers_test.cpp keeps the folders apart.
function(headgate_library name folders)
    cmake_parse_arguments(PARSE_ARGV 2 arg "MOC" "" "PUBLIC;PRIVATE")
    set(sources "")
    foreach(folder IN LISTS folders)
        file(GLOB_RECURSE found CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.h")
        list(APPEND sources ${found})
    endforeach()
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(${name} STATIC ${sources})
    set_target_properties(${name} PROPERTIES AUTOMOC ${arg_MOC})
    target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# Lets targets use the precompiled header of OWNER. One of their own would cost more than it saves.
function(headgate_share_header owner)
    foreach(target IN LISTS ARGN)
        target_precompile_headers(${target} REUSE_FROM ${owner})
    endforeach()
endfunction()

add_subdirectory(models)
add_subdirectory(app)
if(HEADGATE_CONSOLE)
    add_subdirectory(ui)
endif()

add_subdirectory(installer)

include(CTest)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
