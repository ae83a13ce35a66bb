if(NOT NDVIEW_BENCH_PEERS)
  message(STATUS "Benchmark: without NDVIEW_BENCH_PEERS, the sparse mode is not built")
  return()
endif()

add_executable(bench_sparse sparse.cpp peer_process.cpp)
target_link_libraries(bench_sparse PRIVATE bench_harness ndview::ndview)
target_compile_definitions(bench_sparse PRIVATE
  NDVIEW_BENCH_PYTHON="${NDVIEW_BENCH_PEERS}/bin/python"
  NDVIEW_BENCH_SPARSE_PEERS="${CMAKE_CURRENT_SOURCE_DIR}/peers.py")
set_target_properties(bench_sparse PROPERTIES
  OUTPUT_NAME sparse RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/..")
