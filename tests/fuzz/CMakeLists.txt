# The fuzz targets, for the preset "sanitize". `./dev fuzz` runs them at length, and CTest runs each
# from its seeds for a fixed number of inputs.
function(add_fuzz_target name runs)
  add_executable(fuzz_${name} ${name}.cpp)
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(fuzz_${name} PRIVATE ndview::ndview ${ARGN})
  target_compile_options(fuzz_${name} PRIVATE -O1 -fsanitize=fuzzer)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_test(NAME fuzz_${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:fuzz_${name}> "" -seed=1 -runs=${runs})
endfunction()

add_fuzz_target(npy 20000)
add_fuzz_target(shape 4000)
add_fuzz_target(slice 20000)
add_fuzz_target(sparse 2000 ndview::compiled)

find_path(NDVIEW_PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp)
if(NDVIEW_PROTOZERO_INCLUDE_DIR)
  add_fuzz_target(onnx 10000)
  target_include_directories(fuzz_onnx SYSTEM PRIVATE ${NDVIEW_PROTOZERO_INCLUDE_DIR})
else()
  ndview_skip(fuzz_onnx "protozero is not installed (Debian: libprotozero-dev)")
endif()

if(TARGET archive_libraries)
  add_fuzz_target(npz 3000 ndview::compiled archive_libraries)
  add_fuzz_target(safetensors 10000 ndview::compiled archive_libraries)
else()
  ndview_skip(fuzz_archives "it needs libzip and nlohmann's JSON")
endif()
