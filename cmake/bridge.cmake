# avrokit::avro_c, the bridge for programs that use avro-c. It is built where avro-c is installed.
pkg_check_modules(AVRO_C QUIET avro-c)
option(AVROKIT_BRIDGE "Build the bridge for avro-c programs, if avro-c is found" ON)
if(NOT AVROKIT_BRIDGE OR NOT AVRO_C_FOUND)
  return()
endif()
find_library(AVRO_C_LIBRARY avro HINTS ${AVRO_C_LIBRARY_DIRS} REQUIRED)

file(GLOB BRIDGE_SOURCES CONFIGURE_DEPENDS bridge/*.c)
add_library(avrokit_avro_c SHARED ${BRIDGE_SOURCES})
target_include_directories(avrokit_avro_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/bridge/include>)
target_include_directories(avrokit_avro_c SYSTEM PUBLIC ${AVRO_C_INCLUDE_DIRS})
target_link_libraries(avrokit_avro_c PUBLIC avrokit ${AVRO_C_LIBRARY})
set_target_properties(avrokit_avro_c PROPERTIES OUTPUT_NAME avrokit-avro-c EXPORT_NAME avro_c
                      VERSION ${PROJECT_VERSION} SOVERSION ${SOVERSION} C_VISIBILITY_PRESET hidden
                      INSTALL_RPATH $ORIGIN)
add_library(avrokit::avro_c ALIAS avrokit_avro_c)
