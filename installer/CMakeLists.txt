include(GNUInstallDirs)

# The runner is looked for beside the program that starts it.
set(programs headgate headgate-runner)
if(HEADGATE_CONSOLE)
    list(APPEND programs headgate-console)
    install(FILES headgate.desktop DESTINATION "${CMAKE_INSTALL_DATADIR}/applications")
    install(FILES org.headgate.console.metainfo.xml DESTINATION "${CMAKE_INSTALL_DATADIR}/metainfo")
    install(FILES ../resources/headgate.svg DESTINATION "${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps")
endif()
install(TARGETS ${programs})
install(FILES completion.bash DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME headgate)
install(FILES completion.zsh DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions" RENAME _headgate)

set(documents "${CMAKE_INSTALL_DATADIR}/doc/headgate")
install(FILES ../README.md ../CHANGELOG.md copyright sandbox.conf DESTINATION "${documents}")
install(DIRECTORY ../docs DESTINATION "${documents}")

# headgate.1 is its opening part, then the commands as the program's own parser lists them.
foreach(program IN LISTS programs)
    set(commands true)
    if(program STREQUAL headgate)
        set(commands $<TARGET_FILE:headgate> manual-commands)
    endif()
    add_custom_command(OUTPUT ${program}.1.gz DEPENDS ${program}.1 ${program}
        COMMAND ${commands} > ${program}.commands
        COMMAND cat "${CMAKE_CURRENT_SOURCE_DIR}/${program}.1" ${program}.commands | gzip -9n > ${program}.1.gz)
    list(APPEND manuals "${CMAKE_CURRENT_BINARY_DIR}/${program}.1.gz")
endforeach()
add_custom_command(OUTPUT changelog.gz DEPENDS changelog COMMAND gzip -9nc "${CMAKE_CURRENT_SOURCE_DIR}/changelog" > changelog.gz)
add_custom_target(manuals ALL DEPENDS ${manuals} changelog.gz)
install(FILES ${manuals} DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/changelog.gz" DESTINATION "${documents}")

# The unit names the program's path, which is known only once the prefix is. Debian 12 keeps units in /lib.
cmake_host_system_information(RESULT system QUERY DISTRIB_VERSION_CODENAME)
install(CODE "
    set(programs \"\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_BINDIR}\")
    set(units \"\${CMAKE_INSTALL_PREFIX}/lib/systemd/system\")
    if(CMAKE_INSTALL_PREFIX STREQUAL /usr AND \"${system}\" STREQUAL bookworm)
        set(units /lib/systemd/system)
    endif()
    configure_file(\"${CMAKE_CURRENT_SOURCE_DIR}/headgate.service.in\" \"${CMAKE_CURRENT_BINARY_DIR}/headgate.service\" @ONLY)
    file(INSTALL \"${CMAKE_CURRENT_BINARY_DIR}/headgate.service\" DESTINATION \"\${units}\")")
install(FILES sysusers.conf DESTINATION lib/sysusers.d RENAME headgate.conf)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME headgate)
set(CPACK_PACKAGE_CONTACT "The Headgate developers <headgate@example.org>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "build scheduler and throttle with an operations console")
set(CPACK_PACKAGE_DESCRIPTION "Headgate stands between whatever asks for builds and the platform that runs
them. It keeps one noisy site from backing up everyone's builds, and bulk work
from overloading the platform. It stores its state in PostgreSQL.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is run or loaded rather than linked.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "postgresql, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bubblewrap, ca-certificates, git")
if(HEADGATE_CONSOLE)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS
        ", qt6-qpa-plugins, qt6-svg-plugins | libqt6svg6 (<< 6.7), libsecret-1-0, fonts-inter")
endif()
include(CPack)
