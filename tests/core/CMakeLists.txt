ndview_add_test(core
  dtype/narrow_float_test.cpp layout/shape_test.cpp text/print_test.cpp view/allocation_test.cpp
  view/copy_test.cpp view/tensor_test.cpp view/tensor_view_test.cpp view/views_of_views_test.cpp
  ../support/allocations.cpp)

if(NDVIEW_TEST_BUILDS AND NOT MSVC)
  add_executable(no_exceptions no_exceptions.cpp)
  target_link_libraries(no_exceptions PRIVATE ndview::ndview)
  target_compile_options(no_exceptions PRIVATE -O0 -fno-exceptions -fno-rtti)
  add_test(NAME no_exceptions COMMAND no_exceptions)
  set_tests_properties(no_exceptions PROPERTIES PASS_REGULAR_EXPRESSION
    "ndview: operator..: index 2 is out of range for axis 0 of shape .2, 3.\naborted")

  add_subdirectory(../compile ../compile)
endif()
