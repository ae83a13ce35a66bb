option(NDVIEW_TEST_BUILDS "Also test what compiles, and builds with other flags and for other CPUs" ON)
option(NDVIEW_TEST_FUZZ "Also build the fuzz targets, which need Clang's libFuzzer" OFF)
set(NDVIEW_EXAMPLE_MODELS "" CACHE PATH "The folder of models that tools/example-models prints")
if(NOT DEFINED NDVIEW_TEST_FOLDERS)
  set(NDVIEW_TEST_FOLDERS core simd engine parallel io ops sparse interop docs examples builds debug
      install)
endif()

include(${PROJECT_SOURCE_DIR}/cmake/optional_dependencies.cmake)
ndview_require_googletest()
if(TARGET gtest AND NOT MSVC)
  # Built from source, where neither its speed nor its warnings matter.
  set_property(TARGET gtest gtest_main gmock APPEND PROPERTY COMPILE_OPTIONS -O0 -w)
endif()

add_library(ndview_test_support INTERFACE)
target_include_directories(ndview_test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ndview_test_support INTERFACE ndview::ndview GTest::gtest_main GTest::gmock)

# ndview_add_program(NAME SOURCE...) makes the test program NAME_test. The sources are compiled as
# one file, without optimisation: parsing is most of the cost of a test, and the kernels are
# optimised where they are compiled.
function(ndview_add_program name)
  add_executable(${name}_test ${ARGN})
  target_link_libraries(${name}_test PRIVATE ndview_test_support)
  target_compile_options(${name}_test PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# ndview_add_test(NAME SOURCE...) also makes one CTest entry for the program.
function(ndview_add_test name)
  ndview_add_program(${name} ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
endfunction()

# ndview_test_each_target(NAME PROGRAM [ARGUMENTS ...] [ENVIRONMENT ...] [LABELS ...]) runs a program
# that has support/target.cpp once on each x86 target. Those that the CPU lacks show as skipped.
function(ndview_test_each_target name program)
  cmake_parse_arguments(PARSE_ARGV 2 test "" "" "ARGUMENTS;ENVIRONMENT;LABELS")
  set(targets widest)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(targets sse2 avx2 avx512)
  endif()
  foreach(target IN LISTS targets)
    set(environment ${test_ENVIRONMENT})
    if(NOT target STREQUAL widest)
      list(APPEND environment NDVIEW_SIMD=${target})
    endif()
    add_test(NAME ${name}_${target} COMMAND ${program} --gtest_brief=1 ${test_ARGUMENTS})
    set_tests_properties(${name}_${target} PROPERTIES
      ENVIRONMENT "${environment}" LABELS "${test_LABELS}" SKIP_RETURN_CODE 77)
  endforeach()
endfunction()

# ndview_add_kernel_test(NAME SOURCE...) runs on each target, but for the cases named Slow.*.
function(ndview_add_kernel_test name)
  ndview_add_program(${name} ${ARGN} ${PROJECT_SOURCE_DIR}/tests/support/target.cpp)
  target_link_libraries(${name}_test PRIVATE ndview::compiled)
  ndview_test_each_target(${name} ${name}_test ARGUMENTS --gtest_filter=-Slow.*)
endfunction()

# What io/npz.hpp and io/safetensors.hpp need, for their tests, fuzz targets and snippets.
find_package(nlohmann_json QUIET)
if(TARGET ndview::npz AND nlohmann_json_FOUND)
  add_library(archive_libraries INTERFACE)
  target_link_libraries(archive_libraries INTERFACE ndview::npz nlohmann_json::nlohmann_json)
endif()

foreach(folder IN LISTS NDVIEW_TEST_FOLDERS)
  if(NDVIEW_TEST_BUILDS OR NOT folder MATCHES "^(builds|debug|install)$")
    add_subdirectory(${folder})
  endif()
endforeach()
if(NDVIEW_TEST_FUZZ)
  add_subdirectory(fuzz)
endif()
