find_program(gdb gdb NO_CACHE)
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(NOT gdb OR NOT Python3_FOUND OR CMAKE_CROSSCOMPILING)
  ndview_skip(gdb "it needs gdb, Python 3.9 and a native build")
  return()
endif()

add_executable(gdb_subject subject.cpp)
target_link_libraries(gdb_subject PRIVATE ndview::ndview)
target_compile_options(gdb_subject PRIVATE -O0 -g -Wno-unused-variable -Wno-unused-but-set-variable)
add_test(NAME gdb COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_gdb.py ${gdb}
                          ${PROJECT_SOURCE_DIR}/debug/ndview_gdb.py $<TARGET_FILE:gdb_subject>)
