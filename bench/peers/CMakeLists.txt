add_library(bench_ndview OBJECT ndview.cpp)
target_link_libraries(bench_ndview PRIVATE bench_settings ndview::ndview)
if(NDVIEW_BENCH_FLOAT32_ONLY)
  target_compile_definitions(bench_ndview PRIVATE NDVIEW_BENCH_FLOAT32_ONLY)
endif()

add_custom_target(bench_peers)

# add_module(<name> [<more sources>...]) builds <name>.cpp into a module.
function(add_module name)
  add_library(peer_${name} MODULE ${name}.cpp ${ARGN})
  target_link_libraries(peer_${name} PRIVATE bench_settings)
  set_target_properties(peer_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "${modules_dir}"
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  add_dependencies(bench_peers peer_${name})
endfunction()

foreach(name IN ITEMS hand_loop memory_floor)
  add_module(${name})
  target_compile_options(peer_${name} PRIVATE -O3 -march=native)
endforeach()

# add_peer(<name> NEEDS <path> LIBRARIES <file>... [SOURCES <file>...]) adds the peer if its files
# are under NDVIEW_BENCH_PEERS. That prefix stays off CMAKE_PREFIX_PATH, where it could supply
# ndview's xsimd too.
function(add_peer name)
  cmake_parse_arguments(PARSE_ARGV 1 peer "" NEEDS "LIBRARIES;SOURCES")
  list(TRANSFORM peer_NEEDS PREPEND "${NDVIEW_BENCH_PEERS}/")
  list(TRANSFORM peer_LIBRARIES PREPEND "${NDVIEW_BENCH_PEERS}/lib/")
  foreach(file IN LISTS peer_NEEDS peer_LIBRARIES)
    if(NOT NDVIEW_BENCH_PEERS OR NOT EXISTS "${file}")
      message(STATUS "Benchmark: ${name} is not under NDVIEW_BENCH_PEERS, and will not race")
      return()
    endif()
  endforeach()
  add_module(${name} ${peer_SOURCES})
  target_include_directories(peer_${name} SYSTEM PRIVATE "${NDVIEW_BENCH_PEERS}/include")
  target_link_libraries(peer_${name} PRIVATE ${peer_LIBRARIES})
endfunction()

add_peer(onnxruntime NEEDS include/onnxruntime/core/session/onnxruntime_cxx_api.h
  LIBRARIES libonnxruntime.so SOURCES onnx_model.cpp)
add_peer(onednn NEEDS include/oneapi/dnnl/dnnl.hpp LIBRARIES libdnnl.so)
add_peer(libtorch NEEDS include/ATen/ATen.h LIBRARIES libtorch_cpu.so libc10.so)

file(GLOB python RELATIVE "${NDVIEW_BENCH_PEERS}/include" "${NDVIEW_BENCH_PEERS}/include/python3.*")
add_peer(numpy NEEDS "lib/${python}/site-packages/numpy" LIBRARIES "lib${python}.so")
if(TARGET peer_numpy)
  target_include_directories(peer_numpy SYSTEM PRIVATE "${NDVIEW_BENCH_PEERS}/include/${python}")
  target_link_libraries(peer_numpy PRIVATE ${CMAKE_DL_LIBS})
  target_compile_definitions(peer_numpy PRIVATE
    NDVIEW_BENCH_PYTHON="${NDVIEW_BENCH_PEERS}/bin/${python}"
    NDVIEW_BENCH_PYTHON_LIBRARY="${NDVIEW_BENCH_PEERS}/lib/lib${python}.so")
endif()
