# ndview::npz is ndview::ndview with libzip, for <ndview/io/npz.hpp>. It exists where libzip is
# found. libzip's own CMake package is not used, because Debian's fails without libzip's programs.
if(NOT TARGET ndview::npz)
  find_path(ndview_libzip_includes zip.h NO_CACHE)
  find_library(ndview_libzip zip NO_CACHE)
  if(ndview_libzip_includes AND ndview_libzip)
    add_library(ndview::npz INTERFACE IMPORTED GLOBAL)
    target_include_directories(ndview::npz INTERFACE ${ndview_libzip_includes})
    target_link_libraries(ndview::npz INTERFACE ndview::ndview ${ndview_libzip})
  endif()
  unset(ndview_libzip_includes)
  unset(ndview_libzip)
endif()
