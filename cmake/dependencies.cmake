# Each dependency comes from the system if it is there, and from a pinned release otherwise.
include(FetchContent)

macro(ndview_fetch name repository tag)
  message(STATUS "ndview: ${name} is not installed, so fetching ${tag}")
  FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW TRUE)
  FetchContent_MakeAvailable(${name})
endmacro()

macro(ndview_require_xsimd)
  if(NOT TARGET xsimd)
    # No version is asked for: xsimd's version file refuses every other major release.
    find_package(xsimd QUIET)
    if(NOT xsimd_FOUND OR xsimd_VERSION VERSION_LESS 8.1)
      ndview_fetch(xsimd https://github.com/xtensor-stack/xsimd.git 14.2.0)
    elseif(NOT TARGET xtl)
      # Debian's package names xtl without finding it, which would reach the linker as -lxtl.
      set_property(TARGET xsimd PROPERTY INTERFACE_LINK_LIBRARIES "")
    endif()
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
