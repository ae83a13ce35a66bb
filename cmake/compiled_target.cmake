# ndview::compiled is ndview::ndview with the kernels compiled once, in a static library that is
# built only if something links it. The installed package runs this file too, in its user's project,
# so the library always has that project's compiler and flags.
if(TARGET ndview::compiled OR NOT CMAKE_CXX_COMPILER_LOADED)
  return()
endif()

# One source for each part of <ndview/implementation.hpp>, so that they build in parallel.
add_library(ndview_compiled STATIC EXCLUDE_FROM_ALL)
foreach(ndview_part IN ITEMS ranking elementwise softmax vision core dot npy sort reduce sampling engine fft)
  file(CONFIGURE OUTPUT ndview_${ndview_part}.cpp CONTENT "#include <ndview/compiled/${ndview_part}.hpp>\n")
  target_sources(ndview_compiled PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/ndview_${ndview_part}.cpp)
endforeach()
target_link_libraries(ndview_compiled PUBLIC ndview::ndview)
target_compile_definitions(ndview_compiled PUBLIC NDVIEW_SEPARATE_COMPILATION)
set_target_properties(ndview_compiled PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  UNITY_BUILD OFF
  EXPORT_COMPILE_COMMANDS OFF)
# A program keeps only the element types that it uses. MSVC's linker does that by default.
target_link_options(ndview_compiled INTERFACE
  "$<$<PLATFORM_ID:Linux,Android,FreeBSD>:LINKER:--gc-sections>" "$<$<PLATFORM_ID:Darwin,iOS>:LINKER:-dead_strip>")
# The kernels are optimised in a debug build too. MSVC refuses that beside its run-time checks.
if(NOT MSVC)
  target_compile_options(ndview_compiled PRIVATE $<$<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>:-O2>)
endif()

# Imported rather than an alias, so that a library which links it can be exported.
add_library(ndview::compiled INTERFACE IMPORTED GLOBAL)
target_link_libraries(ndview::compiled INTERFACE ndview_compiled)
