# Alone, an example builds soonest by compiling the few kernels that it calls. Beside the tests, it
# shares theirs, which are compiled once.
function(share_kernels_with_tests target)
  if(NDVIEW_BUILD_TESTS)
    target_link_libraries(${target} PRIVATE ndview::compiled)
    target_compile_options(${target} PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
  endif()
endfunction()

# add_example(NAME SOURCE [LIBRARY...])
function(add_example name source)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/examples)
  target_link_libraries(${name} PRIVATE ndview::ndview ${ARGN})
  share_kernels_with_tests(${name})
  get_filename_component(folder ${source} DIRECTORY)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
endfunction()

foreach(name IN ITEMS ner yolo segmentation ctc sampling masked_attention)
  add_example(${name} ${name}/${name}.cpp)
endforeach()
target_compile_definitions(ner PRIVATE NER_DATA="${CMAKE_CURRENT_SOURCE_DIR}/ner/data")

add_subdirectory(cpp17)
share_kernels_with_tests(postprocess)

include(${PROJECT_SOURCE_DIR}/cmake/onnxruntime.cmake)
ndview_import_onnxruntime(example_onnxruntime "${NDVIEW_ONNXRUNTIME_ROOT}")
if(TARGET example_onnxruntime)
  foreach(name IN ITEMS sentence_similarity named_entities image_labels object_detection
                        text_generation)
    add_example(${name} onnxruntime/${name}.cpp example_onnxruntime)
  endforeach()
else()
  message(STATUS "ndview: no ONNX Runtime is under NDVIEW_ONNXRUNTIME_ROOT, so its examples are left out")
endif()

find_package(TBB QUIET)
if(TBB_FOUND)
  add_example(tbb_softmax tbb/main.cpp TBB::tbb)
else()
  message(STATUS "ndview: oneTBB is not installed, so its example is left out")
endif()
