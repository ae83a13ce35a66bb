# Finds ONNX Runtime for the tests and examples. Its prefix stays off CMAKE_PREFIX_PATH and the
# include path, where a conda environment would also supply its own protobuf and xsimd.
include_guard(GLOBAL)

set(NDVIEW_ONNXRUNTIME_ROOT "" CACHE PATH "The prefix of ONNX Runtime")

# ndview_import_onnxruntime(TARGET PREFIX) makes TARGET, if ONNX Runtime is under PREFIX.
function(ndview_import_onnxruntime target prefix)
  if(NOT prefix)
    return()
  endif()
  find_path(headers onnxruntime_cxx_api.h PATHS ${prefix}/include
    PATH_SUFFIXES onnxruntime onnxruntime/core/session NO_DEFAULT_PATH NO_CACHE)
  find_library(library onnxruntime PATHS ${prefix}/lib NO_DEFAULT_PATH NO_CACHE)
  if(NOT headers OR NOT library)
    return()
  endif()
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${headers})
  target_link_libraries(${target} INTERFACE ${library})
  # The runtime may need the newer libstdc++ beside it, which it finds when loaded, not when linked.
  target_link_options(${target} INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:--allow-shlib-undefined>)
endfunction()
