// What the kernel of normalize_image is asked to do.
#pragma once

#include <cstdint>

#include "ndview/core/config.hpp"

namespace ndv::detail {

/// Where one channel goes, as `byte * scale + shift`.
struct ChannelOutput {
  float* data;
  double scale;
  double shift;
};

/// Contiguous pixels of 1, 3 or 4 bytes, each channel of which becomes contiguous floats.
struct NormalizeImageJob {
  const std::uint8_t* pixels;
  index_t count;
  index_t channels;
  ChannelOutput outputs[4];
};

}  // namespace ndv::detail
