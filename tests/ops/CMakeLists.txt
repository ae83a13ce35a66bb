ndview_add_test(ops
  large_test.cpp ranking_test.cpp resources_test.cpp softmax_test.cpp target_test.cpp
  vector_cast_test.cpp ../support/allocations.cpp)
find_package(Threads REQUIRED)
target_link_libraries(ops_test PRIVATE ndview_test_kernels Threads::Threads)
ndview_test_each_target(ops)
