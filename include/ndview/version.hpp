// The version of ndview. The build reads it from here.
#pragma once

/// The 1 of version 1.2.3.
#define NDVIEW_VERSION_MAJOR 0
/// The 2 of version 1.2.3.
#define NDVIEW_VERSION_MINOR 2
/// The 3 of version 1.2.3.
#define NDVIEW_VERSION_PATCH 0

/// One number to compare in `#if`: version 1.2.3 is 10203.
#define NDVIEW_VERSION \
  (NDVIEW_VERSION_MAJOR * 10000 + NDVIEW_VERSION_MINOR * 100 + NDVIEW_VERSION_PATCH)
