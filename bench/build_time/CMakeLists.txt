# The README's job as a user's project, for the size of the program.
cmake_minimum_required(VERSION 3.21)
project(size LANGUAGES CXX)
add_subdirectory(../.. ndview)
add_link_options(-s)

add_executable(header_only ndview_example.cpp main.cpp)
target_link_libraries(header_only PRIVATE ndview::ndview)
add_executable(compiled ndview_example.cpp main.cpp)
target_link_libraries(compiled PRIVATE ndview::compiled)
