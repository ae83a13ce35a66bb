include(${PROJECT_SOURCE_DIR}/cmake/optional_dependencies.cmake)

if(TARGET ner)
  ndview_add_test(ner ner_test.cpp)
  target_compile_definitions(ner_test PRIVATE NER_PROGRAM="$<TARGET_FILE:ner>"
                             NER_DATA="${PROJECT_SOURCE_DIR}/examples/ner/data")
  add_dependencies(ner_test ner)
else()
  ndview_skip(ner "NDVIEW_BUILD_EXAMPLES is off")
endif()
