set(NDVIEW_BENCH_PEERS "" CACHE PATH "Prefix that holds the peers, as printed by tools/peers-env")
set(NDVIEW_BENCH_WHEELS "" CACHE PATH "Folder with the other peers, as printed by tools/peer-wheels")
set(NDVIEW_BENCH_TASK_PEERS "" CACHE PATH "Prefix with llama.cpp and OpenCV, as printed by tools/task-peers-env")
option(NDVIEW_BENCH_FLOAT32_ONLY "Race ndview on float32 alone, to rebuild faster while tuning" OFF)

set(modules_dir "${CMAKE_CURRENT_BINARY_DIR}/modules")

add_library(bench_settings INTERFACE)
target_compile_features(bench_settings INTERFACE cxx_std_20)
target_include_directories(bench_settings INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(bench_settings INTERFACE -Wall -Wextra -Wconversion)

add_subdirectory(peers)

find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  add_executable(bench_benchmarks
    benchmarks/axis.cpp benchmarks/bincount.cpp benchmarks/indexing.cpp benchmarks/main.cpp
    benchmarks/pixels.cpp)
  target_link_libraries(bench_benchmarks PRIVATE
    bench_settings benchmark::benchmark ndview::ndview OpenMP::OpenMP_CXX)
  set_target_properties(bench_benchmarks PROPERTIES OUTPUT_NAME benchmarks)
  # Where a loop of a few instructions happens to start would outweigh what is being compared.
  set_property(SOURCE benchmarks/indexing.cpp PROPERTY COMPILE_OPTIONS -falign-loops=64)
else()
  message(NOTICE "Benchmark: no OpenMP, so the benchmarks of ndview alone are not built")
endif()

find_package(gflags REQUIRED)
add_library(bench_harness STATIC
  harness/buffers.cpp
  harness/check.cpp
  harness/comparison.cpp
  harness/main.cpp
  harness/names.cpp
  harness/peer_process.cpp
  harness/peers.cpp
  harness/reference.cpp
  harness/table.cpp
  harness/timing.cpp
  harness/workloads.cpp)
target_link_libraries(bench_harness PUBLIC bench_settings gflags PRIVATE benchmark::benchmark ${CMAKE_DL_LIBS})
target_compile_definitions(bench_harness PRIVATE NDVIEW_BENCH_MODULES="${modules_dir}")
set_property(SOURCE modes/race.cpp
  PROPERTY COMPILE_DEFINITIONS NDVIEW_BENCH_WORKLOADS="${CMAKE_CURRENT_SOURCE_DIR}/workloads.tsv")

# add_mode(<name> <library>...)
function(add_mode name)
  add_executable(bench_${name} modes/${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE bench_harness ${ARGN})
  set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name})
endfunction()

foreach(mode IN ITEMS race sweep accuracy)
  add_mode(${mode} bench_ndview)
  add_dependencies(bench_${mode} bench_peers)
  if(NDVIEW_BENCH_PEERS)
    # The peers need their own, newer libstdc++, and a process loads only one.
    set_target_properties(bench_${mode} PROPERTIES BUILD_RPATH "${NDVIEW_BENCH_PEERS}/lib")
  endif()
endforeach()

# add_python_mode(<name> <library>...) races peers that answer from a Python process.
function(add_python_mode name)
  add_mode(${name} ndview::ndview ${ARGN})
  target_compile_definitions(bench_${name} PRIVATE
    NDVIEW_BENCH_PYTHON="${NDVIEW_BENCH_PEERS}/bin/python"
    NDVIEW_BENCH_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/peers/${name}_peers.py")
endfunction()

if(NDVIEW_BENCH_PEERS)
  add_python_mode(array)
  find_package(Eigen3 REQUIRED NO_MODULE)
  add_python_mode(products Eigen3::Eigen)
  add_python_mode(sparse Eigen3::Eigen)
else()
  message(STATUS "Benchmark: without NDVIEW_BENCH_PEERS, the array, products and sparse modes are not built")
endif()

if(NDVIEW_BENCH_PEERS AND NDVIEW_BENCH_TASK_PEERS)
  set(lib "${NDVIEW_BENCH_TASK_PEERS}/lib")
  add_mode(sampling ndview::ndview "${lib}/libllama.so" "${lib}/libstdc++.so")
  add_python_mode(vision "${lib}/libopencv_dnn.so" "${lib}/libopencv_imgproc.so"
                  "${lib}/libopencv_core.so" "${lib}/libstdc++.so")
  # Last, because the prefix has its own copies of other libraries' headers.
  target_compile_options(bench_sampling PRIVATE "-idirafter${NDVIEW_BENCH_TASK_PEERS}/include")
  target_include_directories(bench_vision SYSTEM PRIVATE "${NDVIEW_BENCH_TASK_PEERS}/include/opencv4")
else()
  message(STATUS "Benchmark: without both prefixes of peers, the sampling and vision modes are not built")
endif()

add_mode(rows ndview::ndview benchmark::benchmark)
add_mode(pipelines ndview::ndview)
target_include_directories(bench_pipelines PRIVATE "${PROJECT_SOURCE_DIR}/examples")
