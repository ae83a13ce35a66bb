# Each dependency comes from the system if it is there, and from a pinned release otherwise.

# ndview_fetch(NAME REPOSITORY TAG [FETCHCONTENT ARGUMENT...])
macro(ndview_fetch name repository tag)
  message(STATUS "ndview: fetching ${repository} at ${tag}, since it is not installed")
  # Not before it is needed, because including it adds to the cache.
  include(FetchContent)
  FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW TRUE ${ARGN})
  FetchContent_MakeAvailable(${name})
endmacro()

# Sets ndview_xsimd_includes, and ndview_xsimd_SOURCE_DIR if xsimd had to be fetched.
macro(ndview_require_xsimd)
  include(${PROJECT_SOURCE_DIR}/cmake/find_xsimd.cmake)
  if(NOT ndview_xsimd_includes)
    # Naming a folder with no CMakeLists.txt keeps xsimd's options and install rules out.
    ndview_fetch(ndview_xsimd https://github.com/xtensor-stack/xsimd.git 14.2.0 SOURCE_SUBDIR include)
    set(ndview_xsimd_includes ${ndview_xsimd_SOURCE_DIR}/include)
  endif()
endmacro()

macro(ndview_require_googletest)
  find_package(GTest QUIET)
  if(NOT GTest_FOUND)
    set(INSTALL_GTEST OFF)
    ndview_fetch(googletest https://github.com/google/googletest.git v1.15.2)
  endif()
endmacro()

macro(ndview_require_benchmark)
  find_package(benchmark QUIET)
  if(NOT benchmark_FOUND)
    set(BENCHMARK_ENABLE_TESTING OFF)
    set(BENCHMARK_ENABLE_INSTALL OFF)
    ndview_fetch(benchmark https://github.com/google/benchmark.git v1.9.1)
  endif()
endmacro()
