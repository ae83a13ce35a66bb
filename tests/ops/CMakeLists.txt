ndview_add_kernel_test(axis
  ranking/ranking_test.cpp softmax/softmax_test.cpp sort/sort_test.cpp long_axes_test.cpp
  resources_test.cpp rows_test.cpp ../support/allocations.cpp)
ndview_add_kernel_test(array
  arrange/arrange_test.cpp elementwise/elementwise_test.cpp elementwise/integers_test.cpp
  ranking/top_p_test.cpp reduce/reduce_test.cpp reduce/vecdot_test.cpp select/select_test.cpp
  sort/argsort_test.cpp sort/percentile_test.cpp sort/unique_test.cpp overloads_test.cpp
  ../support/allocations.cpp)
ndview_add_kernel_test(tasks
  sampling/logits_test.cpp sampling/sampler_test.cpp vision/boxes_test.cpp vision/images_test.cpp
  vision/resize_test.cpp ../support/allocations.cpp)
foreach(name IN ITEMS axis array)
  add_test(NAME ${name}_slow COMMAND ${name}_test --gtest_brief=1 --gtest_filter=Slow.*)
  set_tests_properties(${name}_slow PROPERTIES LABELS slow)
endforeach()

# These call kernels that the tests above try on each target.
ndview_add_test(operands
  arrange/operands_test.cpp elementwise/operators_test.cpp softmax/fused_test.cpp into_test.cpp
  ../support/allocations.cpp)
target_link_libraries(operands_test PRIVATE ndview::compiled)

ndview_add_test(cast cast/cast_test.cpp)
target_link_libraries(cast_test PRIVATE ndview::compiled)

# Where ONNX's cases are missing, tests/io has said so.
if(TARGET onnx_conformance_test)
  target_sources(onnx_conformance_test PRIVATE onnx_arithmetic_test.cpp onnx_functions_test.cpp)
endif()

find_package(Eigen3 QUIET NO_MODULE)
if(Eigen3_FOUND AND Eigen3_VERSION VERSION_GREATER_EQUAL 3.4)
  ndview_add_kernel_test(eigen
    eigen_test.cpp linalg/matmul_test.cpp ../sparse/matmul_test.cpp ../support/allocations.cpp)
  target_link_libraries(eigen_test PRIVATE ndview::compiled Eigen3::Eigen
                        $<TARGET_NAME_IF_EXISTS:ndview_onnx_cases>)
else()
  ndview_skip(eigen "Eigen 3.4 is not installed")
endif()

if(NOT NDVIEW_PYTHON OR NOT TARGET eigen_test)
  ndview_skip(ops_against_numpy "it needs Eigen 3.4, and NDVIEW_PYTHON with SciPy and torchvision")
else()
  add_executable(ops_peers_driver peers/driver.cpp)
  target_include_directories(ops_peers_driver PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(ops_peers_driver PRIVATE ndview::compiled Eigen3::Eigen)
  target_compile_options(ops_peers_driver PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)
  add_test(NAME ops_against_numpy
           COMMAND ${NDVIEW_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/check_against_numpy.py
                   $<TARGET_FILE:ops_peers_driver>)
endif()

if(TARGET ops_peers_driver AND NDVIEW_EXAMPLE_MODELS)
  add_test(NAME sampler_against_transformers
           COMMAND ${NDVIEW_EXAMPLE_MODELS}/venv/bin/python
                   ${CMAKE_CURRENT_SOURCE_DIR}/check_against_transformers.py
                   $<TARGET_FILE:ops_peers_driver> ${NDVIEW_EXAMPLE_MODELS}/text_generation/logits.npy)
else()
  ndview_skip(sampler_against_transformers "it needs NDVIEW_PYTHON and NDVIEW_EXAMPLE_MODELS")
endif()
