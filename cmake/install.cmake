# Installs the headers, the debuggers' printers, a CMake package and a pkg-config file. Nothing in
# them depends on the architecture or names the prefix, which can therefore be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

file(STRINGS include/ndview/version.hpp ndview_VERSION REGEX "^#define NDVIEW_VERSION_[A-Z]+ [0-9]+$")
list(TRANSFORM ndview_VERSION REPLACE "^.* " "")
list(JOIN ndview_VERSION . ndview_VERSION)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/ndview)
set(licence_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/ndview)
set(generated ${PROJECT_BINARY_DIR}/package_files)

install(DIRECTORY include/ndview DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES debug/ndview_gdb.py debug/ndview.natvis DESTINATION ${CMAKE_INSTALL_DATADIR}/ndview)
install(FILES LICENSE DESTINATION ${licence_dir})

# A fetched xsimd goes along, in a folder where it cannot overwrite or hide another.
set(bundle_dir ${CMAKE_INSTALL_INCLUDEDIR}/ndview/bundled)
if(ndview_xsimd_SOURCE_DIR)
  set(bundles_xsimd TRUE)
  set(pkg_config_xsimd_flag " -I\${includedir}/ndview/bundled")
  set(pkg_config_requires "")
  install(DIRECTORY ${ndview_xsimd_SOURCE_DIR}/include/xsimd DESTINATION ${bundle_dir})
  install(FILES ${ndview_xsimd_SOURCE_DIR}/LICENSE DESTINATION ${licence_dir} RENAME LICENSE.xsimd)
else()
  set(bundles_xsimd FALSE)
  set(pkg_config_xsimd_flag "")
  set(pkg_config_requires "xsimd >= ${ndview_oldest_xsimd}")
endif()

install(TARGETS ndview EXPORT ndview INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT ndview NAMESPACE ndview:: FILE ndviewTargets.cmake DESTINATION ${package_dir})
configure_package_config_file(cmake/ndviewConfig.cmake.in ${generated}/ndviewConfig.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS bundle_dir NO_SET_AND_CHECK_MACRO)
# A program that compiles with one release compiles with every later one.
write_basic_package_version_file(${generated}/ndviewConfigVersion.cmake
  VERSION ${ndview_VERSION} COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${generated}/ndviewConfig.cmake ${generated}/ndviewConfigVersion.cmake
              cmake/compiled_target.cmake cmake/find_xsimd.cmake cmake/npz_target.cmake
        DESTINATION ${package_dir})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
  BASE_DIRECTORY ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig OUTPUT_VARIABLE pkg_config_to_headers)
configure_file(cmake/ndview.pc.in ${generated}/ndview.pc @ONLY)
install(FILES ${generated}/ndview.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)
