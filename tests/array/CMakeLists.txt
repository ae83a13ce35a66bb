ndview_add_test(array edge_cases_test.cpp overloads_test.cpp vocabulary_test.cpp)
target_link_libraries(array_test PRIVATE ndview_test_kernels)

# Where ONNX's cases are missing, tests/io has said so.
if(TARGET onnx_conformance_test)
  target_sources(onnx_conformance_test PRIVATE fast_onnx_test.cpp onnx_vocabulary_test.cpp)
endif()

find_package(Eigen3 QUIET NO_MODULE)
if(Eigen3_FOUND AND Eigen3_VERSION VERSION_GREATER_EQUAL 3.4)
  ndview_add_test(array_eigen eigen_test.cpp)
  target_link_libraries(array_eigen_test PRIVATE ndview_test_kernels Eigen3::Eigen
                        $<TARGET_NAME_IF_EXISTS:ndview_onnx_cases>)
else()
  ndview_skip(array_eigen "Eigen 3.4 is not installed")
endif()

if(NOT NDVIEW_PYTHON OR NOT TARGET array_eigen_test)
  ndview_skip(array_against_numpy "it needs Eigen 3.4, and NDVIEW_PYTHON with NumPy, SciPy and PyTorch")
else()
  add_executable(array_peers_driver peers/driver.cpp)
  target_include_directories(array_peers_driver PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(array_peers_driver PRIVATE ndview_test_kernels Eigen3::Eigen)
  target_compile_options(array_peers_driver PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
  add_test(NAME array_against_numpy
           COMMAND ${NDVIEW_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/check_against_numpy.py
                   $<TARGET_FILE:array_peers_driver>)
endif()

ndview_add_kernel_test(array_fast
  fast_elementwise_test.cpp fast_reduce_test.cpp ../support/allocations.cpp)
