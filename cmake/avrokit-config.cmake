include(${CMAKE_CURRENT_LIST_DIR}/avrokit-library.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/avrokit-avro-c.cmake OPTIONAL)
