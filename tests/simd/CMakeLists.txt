ndview_add_kernel_test(simd convert_test.cpp target_test.cpp vector_test.cpp)
