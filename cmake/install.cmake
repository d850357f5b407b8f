# What `cmake --install` and `cpack` deliver. Every path is relative, so any prefix will do.
include(CMakePackageConfigHelpers)

install(TARGETS ${TOOLS} COMPONENT tools)
if(TARGET avrokit_manual)
  install(DIRECTORY ${SHARE}/ TYPE DATA COMPONENT tools)
endif()
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE TYPE DOC COMPONENT tools)
install(DIRECTORY docs examples TYPE DOC COMPONENT tools PATTERN __pycache__ EXCLUDE)

install(TARGETS avrokit avrokit_static EXPORT avrokit
        LIBRARY COMPONENT library NAMELINK_COMPONENT development
        ARCHIVE COMPONENT development)
install(DIRECTORY include/ TYPE INCLUDE COMPONENT development)

set(PACKAGE_DIR ${CMAKE_INSTALL_LIBDIR}/cmake/avrokit)
install(EXPORT avrokit NAMESPACE avrokit:: FILE avrokit-library.cmake DESTINATION ${PACKAGE_DIR}
        COMPONENT development)
write_basic_package_version_file(avrokit-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/avrokit-config.cmake ${PROJECT_BINARY_DIR}/avrokit-config-version.cmake
        DESTINATION ${PACKAGE_DIR} COMPONENT development)

file(RELATIVE_PATH PC_TO_INCLUDE ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN MODULES " " PC_MODULES)
configure_file(cmake/avrokit.pc.in avrokit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/avrokit.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
        COMPONENT development)

if(TARGET avrokit_avro_c)
  # Its own export, so that the development package is whole without it.
  install(TARGETS avrokit_avro_c EXPORT avrokit_avro_c COMPONENT bridge)
  install(DIRECTORY bridge/include/ TYPE INCLUDE COMPONENT bridge)
  install(EXPORT avrokit_avro_c NAMESPACE avrokit:: FILE avrokit-avro-c.cmake DESTINATION ${PACKAGE_DIR}
          COMPONENT bridge)
  configure_file(cmake/avrokit-avro-c.pc.in avrokit-avro-c.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/avrokit-avro-c.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
          COMPONENT bridge)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The avrokit project")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_TOOLS_PACKAGE_NAME avrokit)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libavrokit${SOVERSION})
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libavrokit-dev)
set(CPACK_DEBIAN_BRIDGE_PACKAGE_NAME libavrokit-avro-c)
set(CPACK_DEBIAN_BRIDGE_PACKAGE_DEPENDS "libavrokit${SOVERSION} (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_BRIDGE_PACKAGE_SUGGESTS "libavrokit-dev, libavro-dev")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR})
# libcurl is loaded on first use, so nothing finds that dependency by itself.
set(CPACK_DEBIAN_TOOLS_PACKAGE_DEPENDS libcurl4)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS libcurl4)
set(CPACK_DEBIAN_TOOLS_PACKAGE_RECOMMENDS "ca-certificates, libprotobuf-dev, protobuf-compiler")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS
    "libavrokit${SOVERSION} (= ${PROJECT_VERSION}), libbz2-dev, libdeflate-dev, libjansson-dev, liblzma-dev, libmd-dev, libsnappy-dev, libzstd-dev, zlib1g-dev")
set(CPACK_DEBIAN_TOOLS_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_BRIDGE_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
include(CPack)
