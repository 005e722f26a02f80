# cmake --install, and the Debian package.
include(GNUInstallDirs)
set(files ${PROJECT_SOURCE_DIR}/deploy/package)

install(TARGETS doorbuster)
install(FILES ${files}/doorbuster.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${files}/doorbuster.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME doorbuster)
install(FILES ${files}/_doorbuster DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES README.md README.zh-CN.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES deploy/alerts.yml deploy/nginx.conf ${files}/doorbuster.service ${files}/doorbuster.toml
        DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)

# These name the package's own paths, so a plain install leaves them out.
set(only_packaged COMPONENT service EXCLUDE_FROM_ALL)
install(FILES ${files}/doorbuster.service DESTINATION /lib/systemd/system ${only_packaged})
install(FILES ${files}/doorbuster.sysusers DESTINATION lib/sysusers.d RENAME doorbuster.conf ${only_packaged})
install(FILES ${files}/doorbuster.toml DESTINATION /etc/doorbuster ${only_packaged})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "Doorbuster maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "flash-sale service that never oversells")
set(CPACK_PACKAGE_DESCRIPTION "Runs the seconds in which a crowd fights over a little stock, for a shop that
keeps its own catalogue, accounts and payments.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION web)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, systemd | systemd-standalone-sysusers | systemd-sysusers")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${files}/conffiles ${files}/postinst ${files}/prerm ${files}/postrm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
