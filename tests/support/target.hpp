// Which instruction set a test must be running on, worked out without the library. A program that
// includes this compiles target.cpp too, and so is skipped if NDVIEW_SIMD asks for more than the
// CPU has.
#pragma once

#include <string_view>

namespace ndv::test {

/// The one that NDVIEW_SIMD names, or else the widest that the CPU has.
std::string_view expected_target();

}  // namespace ndv::test
