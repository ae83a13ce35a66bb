add_executable(masked_attention masked_attention.cpp)
target_link_libraries(masked_attention PRIVATE ndview::ndview)
