ndview_add_test(sparse axis_test.cpp convert_test.cpp views_test.cpp)
target_link_libraries(sparse_test PRIVATE ndview::compiled)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  ndview_add_test(sparse_scale scale_test.cpp)
  target_link_libraries(sparse_scale_test PRIVATE ndview::compiled)
  set_tests_properties(sparse_scale PROPERTIES LABELS slow)
endif()

if(NDVIEW_PYTHON AND TARGET eigen_test)
  find_package(Eigen3 REQUIRED NO_MODULE)
  add_executable(sparse_peers_driver peers_driver.cpp)
  target_link_libraries(sparse_peers_driver PRIVATE ndview::compiled Eigen3::Eigen)
  target_compile_options(sparse_peers_driver PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
  add_test(NAME sparse_against_peers
           COMMAND ${NDVIEW_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/check_against_peers.py
                   $<TARGET_FILE:sparse_peers_driver>)
else()
  ndview_skip(sparse_against_peers "it needs Eigen 3.4, and NDVIEW_PYTHON with SciPy and PyTorch")
endif()
