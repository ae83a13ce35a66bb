add_executable(ner ner.cpp)
target_link_libraries(ner PRIVATE ndview::ndview)
target_compile_definitions(ner PRIVATE NER_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
