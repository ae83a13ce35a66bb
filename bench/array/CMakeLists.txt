if(NOT NDVIEW_BENCH_PEERS)
  message(STATUS "Benchmark: without NDVIEW_BENCH_PEERS, the array mode is not built")
  return()
endif()

add_executable(bench_array array.cpp ../sparse/peer_process.cpp)
target_link_libraries(bench_array PRIVATE bench_harness ndview::ndview)
target_compile_definitions(bench_array PRIVATE
  NDVIEW_BENCH_PYTHON="${NDVIEW_BENCH_PEERS}/bin/python"
  NDVIEW_BENCH_ARRAY_PEERS="${CMAKE_CURRENT_SOURCE_DIR}/peers.py")
set_target_properties(bench_array PROPERTIES
  OUTPUT_NAME array RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/..")
