# ndview::compiled is ndview::ndview with the kernels compiled once, in a static library that is
# built only if something links it. The installed package runs this file too, in its user's project,
# so the library always has that project's compiler and flags.
if(TARGET ndview::compiled OR NOT CMAKE_CXX_COMPILER_LOADED)
  return()
endif()

file(CONFIGURE OUTPUT ndview_compiled.cpp CONTENT "#include <ndview/implementation.hpp>\n")
add_library(ndview_compiled STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/ndview_compiled.cpp)
target_link_libraries(ndview_compiled PUBLIC ndview::ndview)
target_compile_definitions(ndview_compiled PUBLIC NDVIEW_SEPARATE_COMPILATION)
set_target_properties(ndview_compiled PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  EXPORT_COMPILE_COMMANDS OFF)
# The kernels are optimised in a debug build too. MSVC refuses that beside its run-time checks.
if(NOT MSVC)
  target_compile_options(ndview_compiled PRIVATE $<$<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>:-O2>)
endif()

# Imported rather than an alias, so that a library which links it can be exported.
add_library(ndview::compiled INTERFACE IMPORTED GLOBAL)
target_link_libraries(ndview::compiled INTERFACE ndview_compiled)
