# The same operations, built as users build them: header-only, with their flags, for their CPUs.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" OR MSVC)
  ndview_skip(builds "it needs GCC or Clang on x86-64")
  return()
endif()

# Each program compiles its own kernels, which takes minutes in all. So they are slow tests, and are
# built only when they are to run.
set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
add_custom_target(builds)
add_test(NAME builds_compile
  COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --config $<CONFIG> --target builds)
set_tests_properties(builds_compile PROPERTIES FIXTURES_SETUP builds LABELS slow RUN_SERIAL ON)

# add_slow_test(NAME COMMAND...)
function(add_slow_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED builds LABELS slow)
endfunction()

# tools/matrix builds the tour with many more compilers.
add_executable(tour tour.cpp)
target_link_libraries(tour PRIVATE ndview::ndview)
target_include_directories(tour PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(tour PRIVATE -O0 -fno-exceptions -fno-rtti)
add_slow_test(tour tour)

# For a newer CPU, and never run: the linker may take its functions for those of another file.
foreach(level IN ITEMS O0 O2)
  add_library(newer_cpu_${level} OBJECT newer_cpu.cpp)
  target_link_libraries(newer_cpu_${level} PRIVATE ndview::ndview)
  target_compile_options(newer_cpu_${level} PRIVATE -${level} -march=x86-64-v3)
  # objdump reads a linked file many times faster than an object.
  set_target_properties(newer_cpu_${level} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  add_library(newer_cpu_${level}_linked MODULE $<TARGET_OBJECTS:newer_cpu_${level}>)
endforeach()
target_compile_definitions(newer_cpu_O2 PRIVATE NDVIEW_SEPARATE_COMPILATION)
find_package(Python3 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  add_slow_test(shared_symbols Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/shared_symbols.py
    $<TARGET_FILE:newer_cpu_O0_linked> $<TARGET_FILE:newer_cpu_O2_linked>)
else()
  ndview_skip(shared_symbols "Python 3 is not installed")
endif()

# The library starts no thread, so it imports no function that could.
add_test(NAME starts_no_thread COMMAND ${CMAKE_NM} --undefined-only $<TARGET_FILE:ndview_compiled>)
set_tests_properties(starts_no_thread PROPERTIES
  PASS_REGULAR_EXPRESSION memcpy FAIL_REGULAR_EXPRESSION "pthread_create|start_thread|GOMP_|kmpc_")

find_path(NDVIEW_QT_INCLUDE_DIR QtCore/qobjectdefs.h PATH_SUFFIXES qt5)
find_path(NDVIEW_XLIB_INCLUDE_DIR X11/Xlib.h)
if(NDVIEW_QT_INCLUDE_DIR AND NDVIEW_XLIB_INCLUDE_DIR AND NDVIEW_PROTOZERO_INCLUDE_DIR)
  add_executable(after_macros after_macros.cpp)
  target_link_libraries(after_macros PRIVATE ndview::ndview)
  target_include_directories(after_macros SYSTEM PRIVATE
    ${NDVIEW_QT_INCLUDE_DIR} ${NDVIEW_XLIB_INCLUDE_DIR} ${NDVIEW_PROTOZERO_INCLUDE_DIR})
  target_compile_definitions(after_macros PRIVATE QT_NO_VERSION_TAGGING)
  target_compile_options(after_macros PRIVATE -O0 -fPIC)
  set_target_properties(after_macros PROPERTIES CXX_EXTENSIONS ON)
  add_slow_test(after_macros after_macros)
else()
  ndview_skip(after_macros "it needs the headers of Qt 5, Xlib and protozero")
endif()

add_library(subjects_test OBJECT subjects_test.cpp ../support/target.cpp)
target_link_libraries(subjects_test PUBLIC ndview_test_support)
target_compile_options(subjects_test PRIVATE -O0)

# add_subject(NAME FLAG...)
function(add_subject name)
  add_library(subject_${name} OBJECT subject.cpp)
  target_link_libraries(subject_${name} PRIVATE ndview_test_support)
  target_compile_definitions(subject_${name} PRIVATE SUBJECT_NAME="${name}")
  target_compile_options(subject_${name} PRIVATE ${ARGN})
endfunction()

# add_build(NAME SUBJECT...) links the subjects into one program.
function(add_build name)
  list(TRANSFORM ARGN PREPEND subject_)
  add_executable(build_${name})
  target_link_libraries(build_${name} PRIVATE subjects_test ${ARGN})
endfunction()

add_subject(O0 -O0)
add_subject(O2 -O2)
add_subject(native -O3 -march=native)
add_subject(scalar -O0 -DNDVIEW_NO_SIMD)

add_build(O0 O0)
add_build(O2 O2)
add_build(mixed O2 native)
add_build(scalar scalar)
# The test's own code comes before the newer file, to supply the standard library's functions.
add_executable(build_newer_first
  $<TARGET_OBJECTS:subjects_test> $<TARGET_OBJECTS:newer_cpu_O0> $<TARGET_OBJECTS:subject_O0>)
target_link_libraries(build_newer_first PRIVATE ndview_test_support)

add_slow_test(build_mixed build_mixed --gtest_brief=1)
add_slow_test(build_scalar build_scalar --gtest_brief=1)

get_property(programs DIRECTORY PROPERTY BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM programs builds)
add_dependencies(builds ${programs})

find_program(NDVIEW_QEMU qemu-x86_64)
if(NOT NDVIEW_QEMU)
  ndview_skip(build_on_nehalem "qemu-x86_64 is not installed")
  return()
endif()
foreach(build IN ITEMS O0 O2 newer_first)
  add_slow_test(build_${build}_on_nehalem
    ${NDVIEW_QEMU} -cpu Nehalem $<TARGET_FILE:build_${build}> --gtest_brief=1)
endforeach()
