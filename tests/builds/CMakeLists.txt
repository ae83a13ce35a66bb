# The same operations, built as users build them: header-only, with their flags, for their CPUs.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" OR MSVC)
  return()
endif()

# tools/matrix builds the tour with many more compilers.
add_executable(tour tour.cpp)
target_link_libraries(tour PRIVATE ndview::ndview)
target_include_directories(tour PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(tour PRIVATE -O0 -fno-exceptions -fno-rtti)
add_test(NAME tour COMMAND tour)

add_library(subjects_test OBJECT subjects_test.cpp)
target_link_libraries(subjects_test PUBLIC ndview_test_support)
target_compile_options(subjects_test PRIVATE -O0)

# add_subject(NAME FLAG...)
function(add_subject name)
  add_library(subject_${name} OBJECT subject.cpp)
  target_link_libraries(subject_${name} PRIVATE ndview_test_support)
  target_compile_definitions(subject_${name} PRIVATE SUBJECT_NAME="${name}")
  target_compile_options(subject_${name} PRIVATE ${ARGN})
endfunction()

# add_build(NAME SUBJECT...) links the subjects into one program.
function(add_build name)
  list(TRANSFORM ARGN PREPEND subject_)
  add_executable(build_${name})
  target_link_libraries(build_${name} PRIVATE subjects_test ${ARGN})
endfunction()

add_subject(O0 -O0)
add_subject(O2 -O2)
add_subject(native -O3 -march=native)
add_subject(scalar -O0 -DNDVIEW_NO_SIMD)
add_subject(fast_math -O3 -ffast-math)

add_build(O0 O0)
add_build(O2 O2)
add_build(mixed O2 native)
add_build(scalar scalar)
add_build(fast_math fast_math)
# Linking with it also makes the process treat subnormals as 0.
target_link_options(build_fast_math PRIVATE -ffast-math)

add_test(NAME build_mixed COMMAND build_mixed --gtest_brief=1)
add_test(NAME build_scalar COMMAND build_scalar --gtest_brief=1)
set_tests_properties(build_scalar PROPERTIES ENVIRONMENT NDVIEW_EXPECTED_TARGET=scalar)
foreach(target IN ITEMS sse2 avx2 avx512)
  add_test(NAME build_fast_math_${target} COMMAND build_fast_math --gtest_brief=1)
  set_tests_properties(build_fast_math_${target} PROPERTIES ENVIRONMENT NDVIEW_SIMD=${target})
endforeach()

find_program(NDVIEW_QEMU qemu-x86_64)
if(NOT NDVIEW_QEMU)
  ndview_skip(build_on_nehalem "qemu-x86_64 is not installed")
  return()
endif()
foreach(level IN ITEMS O0 O2)
  add_test(NAME build_${level}_on_nehalem
    COMMAND ${NDVIEW_QEMU} -cpu Nehalem $<TARGET_FILE:build_${level}> --gtest_brief=1)
  set_tests_properties(build_${level}_on_nehalem PROPERTIES ENVIRONMENT NDVIEW_EXPECTED_TARGET=sse2)
endforeach()
