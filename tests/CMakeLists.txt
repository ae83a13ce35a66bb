option(NDVIEW_TEST_BUILDS "Also test what compiles, and builds with other flags and for other CPUs" ON)
option(NDVIEW_TEST_FUZZ "Also build the fuzz targets, which need Clang's libFuzzer" OFF)
if(NOT DEFINED NDVIEW_TEST_FOLDERS)
  set(NDVIEW_TEST_FOLDERS core ops parallel io array sparse interop docs examples builds install)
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

# Link this to test the operations without compiling their kernels again.
add_library(ndview_test_kernels STATIC support/kernels.cpp)
target_link_libraries(ndview_test_kernels PUBLIC ndview::ndview)
target_compile_definitions(ndview_test_kernels PUBLIC NDVIEW_SEPARATE_COMPILATION)

# ndview_add_test(NAME SOURCE...) makes the program NAME_test and one CTest entry for it. The sources
# are compiled as one file, without optimisation: parsing is most of the cost of a test, and the
# kernels are optimised where they are compiled.
function(ndview_add_test name)
  add_executable(${name}_test ${ARGN})
  target_link_libraries(${name}_test PRIVATE ndview_test_support)
  target_compile_options(${name}_test PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
endfunction()

# ndview_test_each_target(NAME): the test NAME runs on the widest target that the CPU has. This adds
# a run on each narrower one, and moves the cases named Slow.* to NAME_slow.
function(ndview_test_each_target name)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "GTEST_FILTER=-Slow.*")
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    foreach(target IN ITEMS sse2 avx2)
      add_test(NAME ${name}_${target} COMMAND ${name}_test --gtest_brief=1 --gtest_filter=-Slow.*)
      set_tests_properties(${name}_${target} PROPERTIES ENVIRONMENT NDVIEW_SIMD=${target})
    endforeach()
  endif()
  add_test(NAME ${name}_slow COMMAND ${name}_test --gtest_brief=1 --gtest_filter=Slow.*)
  set_tests_properties(${name}_slow PROPERTIES LABELS slow)
endfunction()

foreach(folder IN LISTS NDVIEW_TEST_FOLDERS)
  if(NDVIEW_TEST_BUILDS OR NOT folder MATCHES "^(builds|install)$")
    add_subdirectory(${folder})
  endif()
endforeach()
if(NDVIEW_TEST_FUZZ)
  add_subdirectory(fuzz)
endif()
