ndview_add_kernel_test(ops
  large_test.cpp ranking_test.cpp resources_test.cpp softmax_test.cpp sort_test.cpp target_test.cpp
  vector_cast_test.cpp ../support/allocations.cpp)
