# Compiles and runs the C++ of every Markdown page and doc comment. pages.py says how a snippet is written.
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  ndview_skip(docs "Python 3.9 is not installed")
  return()
endif()
set(python ${Python3_EXECUTABLE} -B)

# Every page outside the build trees. A build configures again when one is added or edited.
file(GLOB entries CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/*)
set(pages "")
foreach(entry IN LISTS entries)
  if(entry MATCHES "\\.md$")
    list(APPEND pages ${entry})
  elseif(IS_DIRECTORY ${entry} AND NOT entry MATCHES "/(\\.git|build)$"
         AND NOT EXISTS ${entry}/CMakeFiles)
    file(GLOB_RECURSE below CONFIGURE_DEPENDS ${entry}/*.md)
    list(APPEND pages ${below})
  endif()
endforeach()
list(FILTER pages EXCLUDE REGEX "/(_deps|site-packages)/")  # other projects' pages
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)
foreach(header IN LISTS headers)
  file(STRINGS ${header} examples REGEX "/// ```cpp")
  if(examples)
    list(APPEND pages ${header})
  endif()
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  ${pages} ${headers} pages.py extract_snippets.py)

add_test(NAME docs_pages COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/check_pages.py ${pages})
add_test(NAME docs_reference COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/check_reference.py)

# The libraries that snippets may need. tests/interop finds those of the adapters.

find_package(OpenMP QUIET COMPONENTS CXX)
find_package(fmt QUIET)

find_path(NDVIEW_PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp)
if(NDVIEW_PROTOZERO_INCLUDE_DIR)
  add_library(protozero_headers INTERFACE IMPORTED)
  target_include_directories(protozero_headers INTERFACE ${NDVIEW_PROTOZERO_INCLUDE_DIR})
endif()

# needs(HEADER TARGET) gives TARGET to the snippets that include HEADER.
macro(needs header target)
  list(APPEND library_headers ${header})
  set(target_for_${header} ${target})
endmacro()

needs(ndview/format.hpp fmt::fmt-header-only)
needs(ndview/fft.hpp interop_eigen_needs)
needs(ndview/linalg.hpp interop_eigen_needs)
needs(ndview/interop/dlpack.hpp interop_dlpack_needs)
needs(ndview/interop/eigen.hpp interop_eigen_needs)
needs(ndview/interop/mdspan.hpp interop_mdspan_kokkos_needs)
needs(ndview/interop/onnx.hpp interop_onnx_needs)
needs(ndview/interop/onnx_mlir.hpp interop_onnx_mlir_needs)
needs(ndview/interop/onnxruntime.hpp interop_onnxruntime_needs)
needs(ndview/interop/opencv.hpp interop_opencv_needs)
needs(ndview/interop/openvino.hpp interop_openvino_needs)
needs(ndview/io/npz.hpp archive_libraries)
needs(ndview/io/onnx.hpp protozero_headers)
needs(ndview/io/safetensors.hpp archive_libraries)
needs(ndview/parallel/openmp.hpp OpenMP::OpenMP_CXX)

# add_snippet_program(NAME [HEADER...]) builds and runs NAME.cpp, which includes those headers.
function(add_snippet_program name)
  set(libraries "")
  foreach(header IN LISTS ARGN)
    if(NOT TARGET ${target_for_${header}})
      ndview_skip(docs_${name} "the library that <${header}> needs was not found")
      return()
    endif()
    list(APPEND libraries ${target_for_${header}})
  endforeach()

  add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE ndview::compiled ${libraries})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  # A snippet often ends by naming its result.
  if(MSVC)
    target_compile_options(${name} PRIVATE /Od /wd4189)
  else()
    target_compile_options(${name} PRIVATE -O0 -Wno-unused-variable -Wno-unused-but-set-variable)
  endif()
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_dependencies(docs_snippets ${name})
  add_test(NAME docs_${name}
    COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/run_snippets.py
            ${CMAKE_CURRENT_BINARY_DIR}/${name}.json ${CMAKE_CROSSCOMPILING_EMULATOR}
            $<TARGET_FILE:${name}>)
endfunction()

execute_process(
  COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/extract_snippets.py ${CMAKE_CURRENT_BINARY_DIR}
          "${library_headers}" ${pages}
  COMMAND_ERROR_IS_FATAL ANY)
add_custom_target(docs_snippets)
include(${CMAKE_CURRENT_BINARY_DIR}/programs.cmake)
