# PRIVATE keeps ndview, and the C++20 that it asks for, from whatever links this library.
add_library(postprocess STATIC postprocess.cpp)
target_link_libraries(postprocess PRIVATE ndview::ndview)

add_executable(cpp17 main.cpp)
set_target_properties(cpp17 PROPERTIES CXX_STANDARD 17)
target_link_libraries(cpp17 PRIVATE postprocess)
