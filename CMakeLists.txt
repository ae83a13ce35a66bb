cmake_minimum_required(VERSION 3.21)
project(ndview VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Header-only N-dimensional tensor views with SIMD softmax, argmax and top-k")

option(NDVIEW_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(NDVIEW_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(NDVIEW_BUILD_BENCH "Build the benchmarks" OFF)

include(cmake/dependencies.cmake)
ndview_require_xsimd()

add_library(ndview INTERFACE)
add_library(ndview::ndview ALIAS ndview)
target_include_directories(ndview INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(ndview INTERFACE cxx_std_20)
target_link_libraries(ndview INTERFACE xsimd)

# From here on, settings reach only our own tests, examples and benchmarks.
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
