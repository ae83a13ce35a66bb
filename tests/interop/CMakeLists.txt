include(${PROJECT_SOURCE_DIR}/cmake/onnxruntime.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/optional_dependencies.cmake)

# These prefixes stay off CMAKE_PREFIX_PATH and the include path, where a conda environment would
# also supply its own protobuf and xsimd. tools/interop-env sets them all.
set(NDVIEW_OLD_ONNXRUNTIME_ROOT "" CACHE PATH "The prefix of a second, older ONNX Runtime")
set(NDVIEW_DLPACK1_ROOT "" CACHE PATH "The prefix of DLPack 1.x")
set(NDVIEW_MDSPAN_ROOT "" CACHE PATH "The prefix of Kokkos' mdspan")
set(NDVIEW_LIBCXX_ROOT "" CACHE PATH "The prefix of libc++ 18 or later, for the standard's mdspan and format")
set(NDVIEW_OPENVINO_ROOT "" CACHE PATH "The folder of OpenVINO's wheel that holds include/ and libs/")
set(NDVIEW_NEW_FMT_ROOT "" CACHE PATH "The prefix of a second, newer fmt")

# Building this target compiles each adapter's header alone.
add_custom_target(interop_headers)

# add_adapter_test(NAME ADAPTER [LIBRARY...]) tests interop/ADAPTER.hpp against one library,
# which the target NAME_needs lends to the manual's snippets.
function(add_adapter_test name adapter)
  add_library(${name}_needs INTERFACE)
  target_link_libraries(${name}_needs INTERFACE ${ARGN})

  ndview_add_test(${name} ${adapter}_test.cpp)
  target_link_libraries(${name}_test PRIVATE ${ARGN})
  # There is one source, and tools find its flags under its own name.
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD OFF)

  set(source ${CMAKE_CURRENT_BINARY_DIR}/${adapter}_alone.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "#include <ndview/interop/${adapter}.hpp>\n")
  add_library(${name}_alone OBJECT EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name}_alone PRIVATE ndview::ndview ${ARGN})
  set_target_properties(${name}_alone PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_dependencies(interop_headers ${name}_alone)
endfunction()

# import_headers(TARGET PREFIX FOLDER) offers PREFIX/include/FOLDER, and nothing that lies beside it.
function(import_headers target prefix folder)
  file(COPY ${prefix}/include/${folder} DESTINATION ${CMAKE_CURRENT_BINARY_DIR}/${target})
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/${target})
endfunction()

# ONNX Runtime

function(add_onnxruntime_test name root_variable)
  ndview_import_onnxruntime(${name}_library "${${root_variable}}")
  find_path(protozero protozero/pbf_writer.hpp NO_CACHE)
  if(NOT TARGET ${name}_library OR NOT protozero)
    ndview_skip(${name} "it needs ONNX Runtime under ${root_variable}, and protozero")
    return()
  endif()
  target_include_directories(${name}_library INTERFACE ${protozero})
  add_adapter_test(${name} onnxruntime ${name}_library)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/onnxruntime_leaks.supp)
endfunction()

add_onnxruntime_test(interop_onnxruntime NDVIEW_ONNXRUNTIME_ROOT)
add_onnxruntime_test(interop_onnxruntime_old NDVIEW_OLD_ONNXRUNTIME_ROOT)

# OpenVINO

if(CMAKE_CXX_FLAGS MATCHES NDVIEW_TEST_SANITIZED)
  message(STATUS "interop_openvino is left out: AddressSanitizer refuses OpenVINO's RTLD_DEEPBIND")
elseif(NDVIEW_OPENVINO_ROOT AND EXISTS ${NDVIEW_OPENVINO_ROOT}/libs/libopenvino.so)
  add_library(openvino_runtime INTERFACE IMPORTED)
  target_include_directories(openvino_runtime INTERFACE ${NDVIEW_OPENVINO_ROOT}/include)
  target_link_libraries(openvino_runtime INTERFACE ${NDVIEW_OPENVINO_ROOT}/libs/libopenvino.so)
  add_adapter_test(interop_openvino openvino openvino_runtime)
else()
  ndview_skip(interop_openvino "it needs OpenVINO under NDVIEW_OPENVINO_ROOT")
endif()

# DLPack

find_package(dlpack QUIET)
if(dlpack_FOUND)
  add_adapter_test(interop_dlpack dlpack dlpack::dlpack)
else()
  ndview_skip(interop_dlpack "DLPack is not installed")
endif()

if(NDVIEW_DLPACK1_ROOT AND EXISTS ${NDVIEW_DLPACK1_ROOT}/include/dlpack)
  import_headers(dlpack1 ${NDVIEW_DLPACK1_ROOT} dlpack)
  add_adapter_test(interop_dlpack1 dlpack dlpack1)
else()
  ndview_skip(interop_dlpack1 "it needs DLPack 1.x under NDVIEW_DLPACK1_ROOT")
endif()

# Python cannot load a library that was built with sanitizers, whose preset has this option off.
if(NDVIEW_TEST_BUILDS AND NDVIEW_PYTHON AND TARGET dlpack1)
  add_library(dlpack_bridge MODULE dlpack_bridge.cpp)
  target_link_libraries(dlpack_bridge PRIVATE ndview::ndview dlpack1)
  target_include_directories(dlpack_bridge PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(dlpack_bridge PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
  set_target_properties(dlpack_bridge PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)
  add_test(NAME interop_dlpack_python
    COMMAND ${NDVIEW_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/dlpack_round_trip.py
            $<TARGET_FILE:dlpack_bridge>)
elseif(NDVIEW_TEST_BUILDS)
  ndview_skip(interop_dlpack_python "it needs DLPack 1.x, and NDVIEW_PYTHON with NumPy and PyTorch")
endif()

# onnx-mlir

add_library(onnx_mlir_stand_in INTERFACE)
target_include_directories(onnx_mlir_stand_in SYSTEM INTERFACE onnx_mlir_stand_in)
add_adapter_test(interop_onnx_mlir onnx_mlir onnx_mlir_stand_in)
add_adapter_test(interop_onnx_mlir_next onnx_mlir onnx_mlir_stand_in)
target_compile_definitions(interop_onnx_mlir_next_test PRIVATE STAND_IN_HIDES_STRIDES)

# ONNX

find_package(Protobuf QUIET)
if(Protobuf_FOUND)
  find_package(ONNX QUIET)
endif()
if(TARGET ONNX::onnx)
  add_adapter_test(interop_onnx onnx ONNX::onnx)
elseif(TARGET onnx)
  add_adapter_test(interop_onnx onnx onnx)
else()
  ndview_skip(interop_onnx "ONNX's C++ library or protobuf is not installed")
endif()

# mdspan

if(NDVIEW_MDSPAN_ROOT AND EXISTS ${NDVIEW_MDSPAN_ROOT}/include/experimental/mdspan)
  import_headers(kokkos_mdspan ${NDVIEW_MDSPAN_ROOT} experimental)
  add_adapter_test(interop_mdspan_kokkos mdspan kokkos_mdspan)
else()
  ndview_skip(interop_mdspan_kokkos "it needs Kokkos' mdspan under NDVIEW_MDSPAN_ROOT")
endif()

# fmt

# add_format_test(NAME LIBRARY)
function(add_format_test name library)
  ndview_add_test(${name} format_test.cpp)
  target_link_libraries(${name}_test PRIVATE ${library})
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD OFF)
endfunction()

find_package(fmt QUIET)
if(fmt_FOUND)
  add_format_test(format_fmt fmt::fmt-header-only)
else()
  ndview_skip(format_fmt "fmt is not installed")
endif()

if(NDVIEW_TEST_BUILDS AND NDVIEW_NEW_FMT_ROOT AND EXISTS ${NDVIEW_NEW_FMT_ROOT}/include/fmt)
  import_headers(new_fmt ${NDVIEW_NEW_FMT_ROOT} fmt)
  target_compile_definitions(new_fmt INTERFACE FMT_HEADER_ONLY)
  add_format_test(format_fmt_new new_fmt)
elseif(NDVIEW_TEST_BUILDS)
  ndview_skip(format_fmt_new "it needs fmt under NDVIEW_NEW_FMT_ROOT")
endif()

# The same tests with the standard's mdspan and format. That takes another compiler and standard
# library, for which GoogleTest has to be compiled too.
if(NDVIEW_TEST_BUILDS)
  find_program(recent_clang NAMES clang++-19 clang++-18 NO_CACHE)
  find_path(gtest_sources src/gtest-all.cc
    PATHS ${googletest_SOURCE_DIR}/googletest /usr/src/googletest/googletest NO_CACHE)
  set(libcxx "${NDVIEW_LIBCXX_ROOT}")
  if(libcxx AND EXISTS ${libcxx}/include/c++/v1/mdspan AND recent_clang AND gtest_sources)
    set(compile ${recent_clang} -std=c++23 -nostdinc++ -isystem ${libcxx}/include/c++/v1
      -isystem ${gtest_sources}/include -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_DEBUG)
    add_custom_command(OUTPUT gtest_libcxx.o
      COMMAND ${compile} -I${gtest_sources} -include ${gtest_sources}/src/gtest_main.cc
              -c ${gtest_sources}/src/gtest-all.cc -o gtest_libcxx.o
      VERBATIM)
    foreach(name IN ITEMS mdspan format)
      add_custom_command(OUTPUT ${name}_standard
        COMMAND ${compile} -Wall -Wextra -Wconversion -Werror -DTEST_STD_FORMAT
                -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/tests
                ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.cpp gtest_libcxx.o
                -nostdlib++ ${libcxx}/lib/libc++.a ${libcxx}/lib/libc++abi.a -pthread
                -MD -MF ${name}_standard.d -o ${name}_standard
        DEPENDS ${name}_test.cpp ${CMAKE_CURRENT_BINARY_DIR}/gtest_libcxx.o
        DEPFILE ${name}_standard.d
        VERBATIM)
      add_test(NAME interop_${name}_standard
        COMMAND ${CMAKE_CURRENT_BINARY_DIR}/${name}_standard --gtest_brief=1)
    endforeach()
    add_custom_target(interop_standard_tests ALL DEPENDS mdspan_standard format_standard)
  else()
    foreach(name IN ITEMS mdspan format)
      ndview_skip(interop_${name}_standard
        "it needs libc++ under NDVIEW_LIBCXX_ROOT, clang++ 18 or 19, and GoogleTest's sources")
    endforeach()
  endif()
endif()

# Eigen

find_package(Eigen3 QUIET NO_MODULE)
if(Eigen3_FOUND AND Eigen3_VERSION VERSION_GREATER_EQUAL 3.4)
  add_adapter_test(interop_eigen eigen Eigen3::Eigen)
else()
  ndview_skip(interop_eigen "Eigen 3.4 is not installed")
endif()

# OpenCV. Debian's CMake files for it come only with every one of its modules.

find_path(opencv_headers opencv2/core.hpp PATH_SUFFIXES opencv4 NO_CACHE)
find_library(opencv_library opencv_core NO_CACHE)
if(opencv_headers AND opencv_library)
  add_library(opencv_core_only INTERFACE IMPORTED)
  target_include_directories(opencv_core_only INTERFACE ${opencv_headers})
  target_link_libraries(opencv_core_only INTERFACE ${opencv_library})
  add_adapter_test(interop_opencv opencv opencv_core_only)
else()
  ndview_skip(interop_opencv "OpenCV's core module is not installed")
endif()
