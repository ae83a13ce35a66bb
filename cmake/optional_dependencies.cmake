# Tests that need a library ndview itself does not are left out where it is missing, never silently.
include_guard(GLOBAL)

option(NDVIEW_REQUIRE_ALL "Fail, rather than leave a test out, when something it needs is missing" OFF)

# ndview_skip(NAME REASON) stands in for the test NAME: it is named in the configure output, and
# CTest lists it as skipped.
function(ndview_skip name reason)
  if(NDVIEW_REQUIRE_ALL)
    message(FATAL_ERROR "ndview: NDVIEW_REQUIRE_ALL is on, but the test ${name} cannot run: ${reason}")
  endif()
  message(STATUS "ndview: leaving out the test ${name}: ${reason}")
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Left out: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Left out")
endfunction()
