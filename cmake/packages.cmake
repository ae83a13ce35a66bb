# `cpack` makes an archive and a Debian package of what install.cmake installs.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_VERSION ${ndview_VERSION})
set(CPACK_PACKAGE_FILE_NAME ndview-${ndview_VERSION})
set(CPACK_PACKAGE_CONTACT "The ndview authors" CACHE STRING "The maintainer that packages name")
set(CPACK_PACKAGE_DESCRIPTION
    "Views over the buffers of inference runtimes, and operations along any axis,\ndense or sparse, for C++20.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_SOURCE_IGNORE_FILES [[/\.git/]] ${PROJECT_SOURCE_DIR}/build/ ${PROJECT_BINARY_DIR}/)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_PACKAGE_NAME libndview-dev)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE all)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libdlpack-dev, libeigen3-dev, libprotozero-dev, libzip-dev, nlohmann-json3-dev")
if(NOT bundles_xsimd)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libxsimd-dev (>= ${ndview_oldest_xsimd})")
endif()

include(CPack)
