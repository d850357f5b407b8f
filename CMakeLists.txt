cmake_minimum_required(VERSION 3.21)
project(avrokit LANGUAGES C CXX)

option(AVROKIT_WERROR "Treat warnings as errors" OFF)
set(AVROKIT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wformat=2 $<$<BOOL:${AVROKIT_WERROR}>:-Werror>)
if(AVROKIT_SANITIZE)
  add_compile_options(-fsanitize=${AVROKIT_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${AVROKIT_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(BZip2 REQUIRED)
find_package(dragonbox REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
# Only its headers: the library is loaded on first use.
find_package(CURL REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET jansson libdeflate liblzma libmd libzstd snappy zlib)

set(LAYERS base schema fingerprint ocf soe convert)
list(TRANSFORM LAYERS APPEND /*.c OUTPUT_VARIABLE PATTERNS)
file(GLOB_RECURSE SOURCES CONFIGURE_DEPENDS ${PATTERNS})
list(FILTER SOURCES EXCLUDE REGEX "_avx2\\.c$")

add_library(avrokit STATIC ${SOURCES} base/real_bridge.cpp)
target_include_directories(avrokit PUBLIC include PRIVATE . ${CURL_INCLUDE_DIRS})
target_link_libraries(avrokit PRIVATE PkgConfig::LIBRARIES BZip2::BZip2 dragonbox::dragonbox
                                      Threads::Threads ${CMAKE_DL_LIBS})

# The files with hot loops are compiled again for AVX2, and one copy is chosen at run time.
set(KERNELS base/lines.c schema/adapt.c schema/walk.c convert/infer/observe.c convert/json/print.c convert/json/parse.c convert/json/boundary.c
            convert/proto/decode.c convert/csv/print.c convert/csv/row.c convert/csv/scan.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_library(avrokit_avx2 OBJECT ${KERNELS} base/binary_text_avx2.c base/utf8_avx2.c)
  target_include_directories(avrokit_avx2 PRIVATE include .)
  target_compile_definitions(avrokit_avx2 PRIVATE AK_KERNEL_AVX2)
  target_compile_options(avrokit_avx2 PRIVATE -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt)
  target_sources(avrokit PRIVATE $<TARGET_OBJECTS:avrokit_avx2>)
endif()

file(GLOB CLI_SOURCES CONFIGURE_DEPENDS cli/*.c)
list(FILTER CLI_SOURCES EXCLUDE REGEX "/[^/]*avro[^/]*\\.c$")
add_library(avrokit_cli STATIC ${CLI_SOURCES})
target_include_directories(avrokit_cli PUBLIC .)
target_link_libraries(avrokit_cli PUBLIC avrokit)

foreach(tool avro-cat avro-check avro-fp avro-pack avro-schema avro-weigh avro2proto proto2avro)
  string(REPLACE - _ source cli/${tool}.c)
  add_executable(${tool} ${source})
  target_link_libraries(${tool} PRIVATE avrokit_cli)
endforeach()

if(PROJECT_IS_TOP_LEVEL AND EXISTS ${PROJECT_SOURCE_DIR}/tests/CMakeLists.txt)
  enable_testing()
  add_subdirectory(tests)
endif()
