# A user's project. WAY says how it gets ndview, and LINK which of the targets it uses.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(OWN_XSIMD)
  find_package(xsimd REQUIRED)
endif()

if(WAY STREQUAL find_package)
  find_package(ndview ${WANTED_VERSION} REQUIRED ${COMPONENTS})
  # As a second dependency of the project would.
  find_package(ndview REQUIRED)
elseif(WAY STREQUAL add_subdirectory)
  add_subdirectory(${SOURCE} ndview)
elseif(WAY STREQUAL FetchContent)
  include(FetchContent)
  FetchContent_Declare(ndview GIT_REPOSITORY ${SOURCE} GIT_TAG main)
  FetchContent_MakeAvailable(ndview)
endif()

add_executable(main main.cpp)
target_link_libraries(main PRIVATE ${LINK})
if(PRECOMPILE)
  target_precompile_headers(main PRIVATE <ndview/ndview.hpp>)
endif()

# A target that has nothing to do with ndview.
add_library(bystander OBJECT EXCLUDE_FROM_ALL main.cpp)

# A library that passes ndview on to its own users.
if(EXPORT_LIBRARY)
  add_library(library INTERFACE)
  target_link_libraries(library INTERFACE ndview::ndview ndview::compiled)
  install(TARGETS library EXPORT library)
  install(EXPORT library DESTINATION share/cmake/library)
endif()
