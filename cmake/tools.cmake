# The tools, and the man pages and completions that each prints of itself.
set(TOOLS avro-cat avro-check avro-fp avro-pack avro-schema avro-weigh avro2proto proto2avro)

file(GLOB CLI_SOURCES CONFIGURE_DEPENDS cli/*.c)
list(FILTER CLI_SOURCES EXCLUDE REGEX "/[^/]*avro[^/]*\\.c$")
add_library(avrokit_cli STATIC ${CLI_SOURCES})
target_include_directories(avrokit_cli PUBLIC .)
target_link_libraries(avrokit_cli PUBLIC avrokit::static)

set(SHARE ${PROJECT_BINARY_DIR}/share)
foreach(tool ${TOOLS})
  string(REPLACE - _ source cli/${tool}.c)
  add_executable(${tool} ${source})
  target_link_libraries(${tool} PRIVATE avrokit_cli)
  set(man ${SHARE}/man/man1/${tool}.1)
  set(bash ${SHARE}/bash-completion/completions/${tool})
  set(zsh ${SHARE}/zsh/site-functions/_${tool})
  foreach(kind man bash zsh)
    cmake_path(GET ${kind} PARENT_PATH directory)
    add_custom_command(OUTPUT ${${kind}} DEPENDS ${tool}
                       COMMAND ${CMAKE_COMMAND} -E make_directory ${directory}
                       COMMAND ${tool} --generate ${kind} > ${${kind}})
    list(APPEND GENERATED ${${kind}})
  endforeach()
endforeach()

# A cross build can run the tools only through an emulator.
if(PROJECT_IS_TOP_LEVEL AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  add_custom_target(avrokit_manual ALL DEPENDS ${GENERATED})
endif()
