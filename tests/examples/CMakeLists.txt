include(${PROJECT_SOURCE_DIR}/cmake/optional_dependencies.cmake)

if(NOT NDVIEW_BUILD_EXAMPLES)
  ndview_skip(examples "NDVIEW_BUILD_EXAMPLES is off")
  return()
endif()

ndview_add_test(examples ner_test.cpp pipelines_test.cpp programs_test.cpp)
target_link_libraries(examples_test PRIVATE ndview::compiled)
target_include_directories(examples_test PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_compile_definitions(examples_test PRIVATE NER_DATA="${PROJECT_SOURCE_DIR}/examples/ner/data")
foreach(program IN ITEMS ner yolo segmentation ctc sampling cpp17)
  string(TOUPPER ${program} name)
  target_compile_definitions(examples_test PRIVATE ${name}_PROGRAM="$<TARGET_FILE:${program}>")
  add_dependencies(examples_test ${program})
endforeach()

add_test(NAME example_masked_attention COMMAND masked_attention)
if(TARGET tbb_softmax)
  add_test(NAME example_tbb COMMAND tbb_softmax)
  # e^8 / (e^8 + 383)
  set_tests_properties(example_tbb PROPERTIES PASS_REGULAR_EXPRESSION "itself: 0\\.8861")
else()
  ndview_skip(example_tbb "oneTBB is not installed")
endif()

function(check_against_python program tolerance)
  if(TARGET ${program} AND NDVIEW_EXAMPLE_MODELS AND NDVIEW_PYTHON)
    add_test(NAME example_${program}
      COMMAND ${NDVIEW_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/check_against_python.py
              $<TARGET_FILE:${program}> ${NDVIEW_EXAMPLE_MODELS}/${program} ${tolerance})
    set_tests_properties(example_${program} PROPERTIES ENVIRONMENT
      LSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/interop/onnxruntime_leaks.supp)
  else()
    ndview_skip(example_${program}
      "it needs NDVIEW_ONNXRUNTIME_ROOT, NDVIEW_EXAMPLE_MODELS and NDVIEW_PYTHON")
  endif()
endfunction()

# Both sides print six decimals, and run the layers in float32 in their own order.
check_against_python(sentence_similarity 1e-5)
check_against_python(named_entities 1e-5)
check_against_python(text_generation 0)
# Python's resizing rounds to bytes after each axis, so some of its pixels are one level off.
check_against_python(image_labels 0.01)
check_against_python(object_detection 0.01)
