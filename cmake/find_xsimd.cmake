# Sets ndview_xsimd_includes to the folders of the project's or the system's xsimd, or to nothing.
# The build and the installed package both use it.
#
# ndview takes the folders and never links the target: Debian's names xtl without finding it, which
# would reach the linker as -lxtl.
set(ndview_oldest_xsimd 8.1)
set(ndview_xsimd_includes "")

if(NOT TARGET xsimd)
  # No version is asked for: xsimd's version file refuses every other major release.
  find_package(xsimd QUIET)
endif()
if(TARGET xsimd AND NOT (xsimd_VERSION AND xsimd_VERSION VERSION_LESS ndview_oldest_xsimd))
  get_target_property(ndview_xsimd_includes xsimd INTERFACE_INCLUDE_DIRECTORIES)
endif()
