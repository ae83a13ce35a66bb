if(NDVIEW_PYTHON)
  add_executable(array_peers_driver peers/driver.cpp)
  target_include_directories(array_peers_driver PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(array_peers_driver PRIVATE ndview_test_kernels)
  target_compile_options(array_peers_driver PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
  add_test(NAME array_against_numpy
           COMMAND ${NDVIEW_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/check_against_numpy.py
                   $<TARGET_FILE:array_peers_driver>)
endif()
