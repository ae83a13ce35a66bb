find_package(TBB QUIET)
if(NOT TBB_FOUND)
  message(STATUS "ndview: oneTBB is not installed, so its example is left out")
  return()
endif()

add_executable(tbb_softmax main.cpp)
target_link_libraries(tbb_softmax PRIVATE ndview::ndview TBB::tbb)
