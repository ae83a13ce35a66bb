find_package(Threads REQUIRED)
find_package(OpenMP QUIET COMPONENTS CXX)

ndview_add_test(parallel executor_test.cpp)
target_link_libraries(parallel_test PRIVATE ndview::compiled Threads::Threads)
if(OpenMP_CXX_FOUND)
  target_link_libraries(parallel_test PRIVATE OpenMP::OpenMP_CXX)
else()
  ndview_skip(openmp "the compiler has no OpenMP")
endif()

# Without OpenMP, whose runtime synchronises where ThreadSanitizer cannot see it.
if(NDVIEW_TEST_BUILDS AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  ndview_add_test(parallel_tsan executor_test.cpp)
  target_compile_options(parallel_tsan_test PRIVATE -fsanitize=thread)
  target_link_options(parallel_tsan_test PRIVATE -fsanitize=thread)
endif()
