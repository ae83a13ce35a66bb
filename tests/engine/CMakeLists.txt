set(NDVIEW_OPERATIONS_FLAGS "" CACHE STRING "Flags under test: the operations are built header-only with them")
set(NDVIEW_SWEEP_TO 10000 CACHE STRING "The most elements of a shape that is not left to the slow tests")

add_library(operations OBJECT operations.cpp)
target_include_directories(operations PRIVATE ${PROJECT_SOURCE_DIR}/tests)
if(NDVIEW_OPERATIONS_FLAGS)
  target_link_libraries(operations PUBLIC ndview::ndview)
  target_compile_options(operations PRIVATE ${NDVIEW_OPERATIONS_FLAGS})
  # The flags are about floats, and each type takes long to compile.
  target_compile_definitions(operations PUBLIC NDVIEW_TEST_FEW_INTEGERS)
  # Linking with -ffast-math makes the whole process treat subnormals as 0.
  target_link_options(operations PUBLIC ${NDVIEW_OPERATIONS_FLAGS})
else()
  target_link_libraries(operations PRIVATE ndview::compiled)
endif()
# Optimising instrumented code takes minutes, and its stack is not measured.
if(CMAKE_CXX_FLAGS MATCHES NDVIEW_TEST_SANITIZED)
  target_compile_options(operations PRIVATE -O0)
endif()

# The references are optimised in every build, since they take most of the time.
add_executable(engine_test
  arrays.cpp boundaries.cpp boundaries_test.cpp stack.cpp sweep.cpp values_test.cpp ../support/target.cpp)
find_package(Threads REQUIRED)
target_link_libraries(engine_test PRIVATE operations ndview_test_support Threads::Threads)
target_compile_options(engine_test PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/O2,-O2>)
set_target_properties(engine_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

ndview_test_each_target(engine engine_test ENVIRONMENT NDVIEW_SWEEP_TO=${NDVIEW_SWEEP_TO})
ndview_test_each_target(engine_large engine_test ARGUMENTS --gtest_filter=*Boundaries.*
  ENVIRONMENT NDVIEW_SWEEP_FROM=${NDVIEW_SWEEP_TO} LABELS slow)
