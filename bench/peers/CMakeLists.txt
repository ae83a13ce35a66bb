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

# add_peer(<name> [INCLUDE <folder>] LIBRARIES <file>... [SOURCES <file>...]) adds the peer if its
# libraries exist. Their prefix stays off CMAKE_PREFIX_PATH, where it could supply ndview's xsimd too.
function(add_peer name)
  cmake_parse_arguments(PARSE_ARGV 1 peer "" INCLUDE "LIBRARIES;SOURCES")
  foreach(file IN LISTS peer_INCLUDE peer_LIBRARIES)
    if(NOT NDVIEW_BENCH_PEERS OR NOT EXISTS "${file}")
      message(STATUS "Benchmark: ${name} is not installed, and will not race")
      return()
    endif()
  endforeach()
  add_module(${name} ${peer_SOURCES})
  target_include_directories(peer_${name} SYSTEM PRIVATE ${peer_INCLUDE})
  target_link_libraries(peer_${name} PRIVATE ${peer_LIBRARIES})
endfunction()

set(include "${NDVIEW_BENCH_PEERS}/include")
set(lib "${NDVIEW_BENCH_PEERS}/lib")
set(wheels "${NDVIEW_BENCH_WHEELS}")

add_peer(onednn INCLUDE "${include}" LIBRARIES "${lib}/libdnnl.so")
add_peer(libtorch INCLUDE "${include}" LIBRARIES "${lib}/libtorch_cpu.so" "${lib}/libc10.so")
# The wheel has no headers, and the library takes those of any earlier release.
add_peer(onnxruntime INCLUDE "${include}"
  LIBRARIES "${wheels}/onnxruntime/capi/libonnxruntime.so.1" SOURCES onnx_model.cpp)
add_peer(openvino INCLUDE "${wheels}/openvino/include"
  LIBRARIES "${wheels}/openvino/libs/libopenvino.so" SOURCES onnx_model.cpp)
add_peer(xnnpack LIBRARIES "${wheels}/executorch/lib/libexecutorch_backend_xnnpack.so")
if(TARGET peer_xnnpack)
  file(GLOB executorch RELATIVE "${wheels}" "${wheels}/executorch-*.dist-info")
  string(REGEX MATCH "[0-9]+\\.[0-9]+" executorch "${executorch}")
  target_compile_definitions(peer_xnnpack PRIVATE NDVIEW_BENCH_EXECUTORCH="${executorch}")
endif()

file(GLOB python RELATIVE "${include}" "${include}/python3.*")
add_peer(numpy INCLUDE "${include}/${python}" LIBRARIES "${lib}/lib${python}.so")
if(TARGET peer_numpy)
  target_link_libraries(peer_numpy PRIVATE ${CMAKE_DL_LIBS})
  target_compile_definitions(peer_numpy PRIVATE
    NDVIEW_BENCH_PYTHON="${NDVIEW_BENCH_PEERS}/bin/${python}"
    NDVIEW_BENCH_PYTHON_LIBRARY="${lib}/lib${python}.so")
endif()
