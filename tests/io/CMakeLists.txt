include(${PROJECT_SOURCE_DIR}/cmake/optional_dependencies.cmake)

ndview_add_test(npy npy_test.cpp files_test.cpp descriptors_test.cpp)

if(NDVIEW_PYTHON)
  add_executable(npy_resave npy_resave.cpp)
  target_link_libraries(npy_resave PRIVATE ndview::ndview)
  target_compile_options(npy_resave PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
  add_test(NAME numpy_round_trip
           COMMAND ${NDVIEW_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/numpy_round_trip.py
                   $<TARGET_FILE:npy_resave>)
else()
  ndview_skip(numpy_round_trip "it needs NDVIEW_PYTHON with NumPy")
endif()

if(NOT TARGET archive_libraries)
  ndview_skip(archives "it needs libzip and nlohmann's JSON (Debian: libzip-dev, nlohmann-json3-dev)")
else()
  ndview_add_program(archives npz_test.cpp safetensors_test.cpp)
  add_test(NAME archives COMMAND archives_test --gtest_brief=1 --gtest_filter=-Slow*)
  add_test(NAME archives_slow COMMAND archives_test --gtest_brief=1 --gtest_filter=Slow*)
  set_tests_properties(archives_slow PROPERTIES LABELS slow)
  target_link_libraries(archives_test PRIVATE ndview::compiled archive_libraries)
endif()

if(TARGET archives_test AND NDVIEW_EXAMPLE_MODELS)
  add_executable(archives_resave archives_resave.cpp)
  target_link_libraries(archives_resave PRIVATE ndview::compiled archive_libraries)
  target_compile_options(archives_resave PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
  add_test(NAME archives_round_trip
           COMMAND ${NDVIEW_EXAMPLE_MODELS}/venv/bin/python
                   ${CMAKE_CURRENT_SOURCE_DIR}/archives_round_trip.py $<TARGET_FILE:archives_resave>
                   ${NDVIEW_EXAMPLE_MODELS}/image_labels/model.safetensors)
else()
  ndview_skip(archives_round_trip "it needs the libraries of those tests, and NDVIEW_EXAMPLE_MODELS")
endif()

find_path(NDVIEW_PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp)
if(NOT NDVIEW_PROTOZERO_INCLUDE_DIR)
  foreach(name onnx_files file_memory onnx_conformance)
    ndview_skip(${name} "protozero is not installed (Debian: libprotozero-dev)")
  endforeach()
  return()
endif()
ndview_add_test(onnx_files limits_test.cpp onnx_test.cpp initializer_reader_test.cpp)
# A program of its own, so that the parsers' tests keep the sanitizers' operator new.
ndview_add_test(file_memory memory_test.cpp heap.cpp)
foreach(target onnx_files_test file_memory_test)
  target_include_directories(${target} SYSTEM PRIVATE ${NDVIEW_PROTOZERO_INCLUDE_DIR})
endforeach()

find_path(NDVIEW_ONNX_TESTDATA node/test_softmax_example/model.onnx
          PATH_SUFFIXES share/libonnx-testdata/data)
if(NOT NDVIEW_ONNX_TESTDATA)
  ndview_skip(onnx_conformance "ONNX's test cases are not installed (Debian: libonnx-testdata)")
  return()
endif()
add_library(ndview_onnx_cases INTERFACE)
target_include_directories(ndview_onnx_cases SYSTEM INTERFACE ${NDVIEW_PROTOZERO_INCLUDE_DIR})
target_compile_definitions(ndview_onnx_cases INTERFACE
                           NDVIEW_ONNX_TESTDATA="${NDVIEW_ONNX_TESTDATA}")
ndview_add_test(onnx_conformance onnx_conformance_test.cpp)
target_link_libraries(onnx_conformance_test PRIVATE ndview_onnx_cases ndview::compiled)
