# Each way to get ndview, tried in a temporary folder by a user's project.
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR CMAKE_CROSSCOMPILING)
  ndview_skip(install "it needs Python 3.9, and a native build on Linux")
  return()
endif()

set(environment
  CXX=${CMAKE_CXX_COMPILER}
  CMAKE_GENERATOR=${CMAKE_GENERATOR}
  NDVIEW_CMAKE=${CMAKE_COMMAND}
  NDVIEW_COMPILED_LIBRARY=$<TARGET_FILE:ndview_compiled>
  NDVIEW_XSIMD_DIR=${xsimd_DIR}
  NDVIEW_XSIMD_INCLUDE=${ndview_xsimd_includes}
  PYTHONDONTWRITEBYTECODE=1)

# add_install_test(NAME CLASS [PROGRAM...]) runs one class of ways_test.py, which needs the programs.
function(add_install_test name class)
  foreach(program IN LISTS ARGN)
    find_program(path_of_${program} ${program} NO_CACHE)
    if(NOT path_of_${program})
      ndview_skip(install_${name} "${program} is not installed")
      return()
    endif()
  endforeach()
  add_test(NAME install_${name}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/ways_test.py ${class})
  set_tests_properties(install_${name} PROPERTIES ENVIRONMENT "${environment}" LABELS install)
  # Each takes ten seconds or more, so only the README's way is tried on every run.
  if(NOT name STREQUAL add_subdirectory)
    set_property(TEST install_${name} APPEND PROPERTY LABELS slow)
  endif()
endfunction()

add_install_test(single_header SingleHeader)
add_install_test(fetched_xsimd FetchedXsimd pkg-config)
if(ndview_xsimd_SOURCE_DIR)
  ndview_skip(install_with_system_xsimd "xsimd is not installed")
  return()
endif()
add_install_test(find_package FindPackage)
add_install_test(compiled_target CompiledTarget)
if(TARGET ndview::npz)
  add_install_test(npz Npz)
else()
  ndview_skip(install_npz "libzip is not installed")
endif()
add_install_test(pkg_config PkgConfig pkg-config)
add_install_test(add_subdirectory AddSubdirectory)
add_install_test(fetch_content FetchContent git)
add_install_test(cpack CPack dpkg-deb)
