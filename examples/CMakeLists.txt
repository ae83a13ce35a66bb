add_subdirectory(ner)
add_subdirectory(masked_attention)
add_subdirectory(tbb)
