// All that is compiled once, in one file: for clang-tidy and tools/matrix.
#define NDVIEW_SEPARATE_COMPILATION
#include <ndview/implementation.hpp>
