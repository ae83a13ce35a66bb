cmake_minimum_required(VERSION 3.21)
# A VERSION here would become the version of a parent project that states none.
project(ndview LANGUAGES CXX
        DESCRIPTION "Header-only N-dimensional tensor views with SIMD softmax, argmax and top-k")

include(cmake/dependencies.cmake)
ndview_require_xsimd()

add_library(ndview INTERFACE)
add_library(ndview::ndview ALIAS ndview)
target_compile_features(ndview INTERFACE cxx_std_20)
target_include_directories(ndview INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(ndview SYSTEM INTERFACE "$<BUILD_INTERFACE:${ndview_xsimd_includes}>")
include(cmake/compiled_target.cmake)
include(cmake/npz_target.cmake)

# A parent project sees no option of ours, and its warnings pass our headers by.
if(NOT PROJECT_IS_TOP_LEVEL)
  target_include_directories(ndview SYSTEM INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  if(NDVIEW_INSTALL)
    include(cmake/install.cmake)
  endif()
  return()
endif()

include(cmake/install.cmake)
include(cmake/packages.cmake)

option(NDVIEW_BUILD_TESTS "Build the tests" OFF)
option(NDVIEW_BUILD_EXAMPLES "Build the examples" OFF)
option(NDVIEW_BUILD_BENCH "Build the benchmarks" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(MSVC)
  add_compile_options(/W4)
else()
  add_compile_options(-Wall -Wextra -Wconversion)
endif()

if(NDVIEW_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(NDVIEW_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(NDVIEW_BUILD_BENCH)
  ndview_require_benchmark()
  add_subdirectory(bench)
endif()
