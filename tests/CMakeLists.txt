find_package(PkgConfig REQUIRED)
pkg_check_modules(TEST_LIBRARIES QUIET IMPORTED_TARGET cmocka avro-c)

# A plain build does without the tests if their libraries are missing. Asking for them does not.
option(AVROKIT_TESTS "Build the tests" ${TEST_LIBRARIES_FOUND})
if(NOT AVROKIT_TESTS)
  message(STATUS "Not building the tests; scripts/test installs what they need and runs them")
  return()
endif()
if(NOT TEST_LIBRARIES_FOUND)
  message(FATAL_ERROR "The tests need cmocka and avro-c; or configure with -DAVROKIT_TESTS=OFF")
endif()

# Not the first python3 on PATH: only this one sees Debian's packages.
set(AVROKIT_PYTHON /usr/bin/python3 CACHE FILEPATH "The Python that has pytest and avro")

set(environment AVROKIT_BIN=$<TARGET_FILE_DIR:avro-cat>)
if(AVROKIT_SANITIZE)
  # By default a report exits with 1, which a test of bad data would take for success.
  list(APPEND environment AVROKIT_SANITIZED=1 ASAN_OPTIONS=exitcode=99 LSAN_OPTIONS=exitcode=99
       TSAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1)
endif()

add_library(test_support STATIC library/support.c library/sample.c library/values.c
                                library/variant.c)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC avrokit::static PkgConfig::TEST_LIBRARIES m)
if(TARGET avrokit_avx2)
  add_library(test_avx2 OBJECT library/variant.c)
  foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
    set_property(TARGET test_avx2 PROPERTY ${property} $<TARGET_PROPERTY:avrokit_avx2,${property}>)
  endforeach()
  target_sources(test_support PRIVATE $<TARGET_OBJECTS:test_avx2>)
  # Lets a test choose the kernels for each run, where the library chooses once for a process.
  target_link_options(test_support PUBLIC LINKER:--wrap=ak_cpu_has_avx2)
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
file(GLOB programs CONFIGURE_DEPENDS library/*_test.c)
foreach(source ${programs})
  get_filename_component(program ${source} NAME_WE)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE test_support)
  add_test(NAME ${program} COMMAND ${program})
  set_tests_properties(${program} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
endforeach()

target_link_options(allocation_test PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
# From source, so that the bridge calls the same copy of the library as its test.
target_sources(bridge_test PRIVATE ${PROJECT_SOURCE_DIR}/bridge/avro_c.c)
target_include_directories(bridge_test PRIVATE ${PROJECT_SOURCE_DIR}/bridge/include)

# So that the examples are linted, and compile with warnings as errors.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.c)
foreach(source ${examples})
  get_filename_component(program ${source} NAME_WE)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE avrokit::avro_c)
endforeach()

add_subdirectory(fuzz)

add_test(NAME tools COMMAND ${AVROKIT_PYTHON} -m pytest tests/tools
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(tools PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 1800)
