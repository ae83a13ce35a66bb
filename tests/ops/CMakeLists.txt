ndview_add_test(ops
  large_test.cpp ranking_test.cpp resources_test.cpp softmax_test.cpp target_test.cpp
  vector_cast_test.cpp ../support/allocations.cpp)
find_package(Threads REQUIRED)
target_link_libraries(ops_test PRIVATE ndview_test_kernels Threads::Threads)

# `ops` runs on the widest target that the CPU has, and these on the narrower ones.
set_tests_properties(ops PROPERTIES ENVIRONMENT "GTEST_FILTER=-Slow.*")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  foreach(target IN ITEMS sse2 avx2)
    add_test(NAME ops_${target} COMMAND ops_test --gtest_brief=1 --gtest_filter=-Slow.*)
    set_tests_properties(ops_${target} PROPERTIES ENVIRONMENT NDVIEW_SIMD=${target})
  endforeach()
endif()

add_test(NAME ops_slow COMMAND ops_test --gtest_brief=1 --gtest_filter=Slow.*)
set_tests_properties(ops_slow PROPERTIES LABELS slow)
