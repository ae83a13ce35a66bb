# Checks that each misuse in misuses.cmake fails to compile for its stated reason, and that each
# right spelling compiles. Cases share a compiler run: each is a function under its own `#line` file
# name, by which diagnostics are traced back to it.
cmake_minimum_required(VERSION 3.21)

set(cases "")

# refuse(<misuse> <regular expression for its error> <right spelling>)
function(refuse misuse reason remedy)
  list(LENGTH cases id)
  set(cases ${cases} ${id} PARENT_SCOPE)
  set(misuse_${id} "${misuse}" PARENT_SCOPE)
  set(reason_${id} "${reason}" PARENT_SCOPE)
  set(remedy_${id} "${remedy}" PARENT_SCOPE)
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/misuses.cmake)

set(flags -std=c++20 -fsyntax-only -Werror=deprecated-declarations -I${CMAKE_CURRENT_LIST_DIR})
list(REMOVE_ITEM INCLUDES "")
list(TRANSFORM INCLUDES PREPEND -I)
if(COMPILER_ID MATCHES Clang)
  list(APPEND flags -ferror-limit=0 -fno-caret-diagnostics -ftemplate-backtrace-limit=0
       -Werror=dangling -Werror=return-stack-address)
else()
  list(APPEND flags -fno-diagnostics-show-caret -ftemplate-backtrace-limit=0)
endif()
set(ENV{LC_ALL} C)

# Compiles the `misuse` or `remedy` of the listed cases, and sets `status` and `diagnostics`.
function(compile spelling ids)
  set(source "#include \"operands.hpp\"\n")
  foreach(id IN LISTS ids)
    string(APPEND source "#line 1 \"case_${id}\"\nvoid case_${id}() { ${${spelling}_${id}}; }\n")
  endforeach()
  file(WRITE ${spelling}.cpp "${source}")
  execute_process(COMMAND ${COMPILER} ${flags} ${INCLUDES} ${spelling}.cpp
                  RESULT_VARIABLE status ERROR_VARIABLE diagnostics)
  set(status "${status}" PARENT_SCOPE)
  set(diagnostics "${diagnostics}" PARENT_SCOPE)
endfunction()

# Sets `refused` to the cases that `diagnostics` blames for their stated reason.
function(find_refused)
  # Characters that would split or join the items of a list.
  string(REGEX REPLACE "[][;\\]" "_" text "${diagnostics}")
  string(REPLACE "\n" ";" lines "${text}")
  set(refused "")
  foreach(line IN LISTS lines)
    # An error inside a template comes after the line that names its case in GCC, and before it in
    # Clang.
    if(line MATCHES "^case_([0-9]+):[0-9:]+ +(error|required from here|note: (in inst|while subst))")
      set(id ${CMAKE_MATCH_1})
    elseif(line MATCHES " error: " AND COMPILER_ID MATCHES Clang)
      set(id "")
    endif()
    if(line MATCHES " error: (.*)")
      set(error "${CMAKE_MATCH_1}")
    elseif(NOT COMPILER_ID MATCHES Clang)
      continue()
    endif()
    if(NOT "${id}" STREQUAL "" AND error MATCHES "${reason_${id}}")
      list(APPEND refused ${id})
    endif()
  endforeach()
  set(refused "${refused}" PARENT_SCOPE)
endfunction()

# An older standard gets one message.
file(WRITE older.cpp "#include \"operands.hpp\"\n")
execute_process(COMMAND ${COMPILER} ${flags} -std=c++17 ${INCLUDES} older.cpp ERROR_VARIABLE diagnostics)
string(REGEX MATCHALL "error: [^\n]*" errors "${diagnostics}")
if(NOT errors MATCHES "^[^;]*ndview needs C..20[^;]*$")
  message(FATAL_ERROR "C++17 is not refused with one message:\n${diagnostics}")
endif()

# Each of the commonest mistakes gets one error, and the text says what to write.
function(expect_one_error misuse advice)
  file(WRITE alone.cpp "#include \"operands.hpp\"\nvoid alone() { ${misuse}; }\n")
  execute_process(COMMAND ${COMPILER} ${flags} -DNDVIEW_SEPARATE_COMPILATION ${INCLUDES} alone.cpp
                  ERROR_VARIABLE diagnostics)
  string(REGEX MATCHALL " error: " errors "${diagnostics}")
  if(NOT errors STREQUAL " error: " OR NOT diagnostics MATCHES "${advice}")
    message(FATAL_ERROR "`${misuse}` is not one error that says \"${advice}\":\n${diagnostics}")
  endif()
endfunction()

expect_one_error("x[ndv::greater(x, 0)] = 0" "put_where")
expect_one_error("x *= 2.F" "using namespace ndv::operators")
expect_one_error("ndv::softmax(any)" "call as<T>")
expect_one_error("std::ranges::sort(x[0])" "pass_flat_or_use_sort_into")

compile(remedy "${cases}")
if(NOT status EQUAL 0)
  message(FATAL_ERROR "A right spelling does not compile:\n${diagnostics}")
endif()

# A template reports its error only once in a run, so the cases that were hidden go again.
while(NOT cases STREQUAL "")
  compile(misuse "${cases}")
  find_refused()
  if(refused STREQUAL "")
    foreach(id IN LISTS cases)
      message(NOTICE "case_${id}: `${misuse_${id}}` is not refused with \"${reason_${id}}\"")
    endforeach()
    message(FATAL_ERROR "${diagnostics}")
  endif()
  list(REMOVE_ITEM cases ${refused})
endwhile()
