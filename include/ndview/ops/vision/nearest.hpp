// Resampling that only picks pixels, and so serves any element type.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "ndview/ops/vision/filter.hpp"
#include "ndview/ops/vision/image_layout.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

template <index_t Bytes>
void resize_nearest(const ResizeCall& call) {
  const ImageLayout image(call, false);
  const ImageAxis& rows = image.rows;
  const ImageAxis& columns = image.columns;
  const PixelGather gather(image, Bytes, columns.out,
                           [&](index_t x) { return nearest_sample(x, columns.in, columns.out); });
  const bool is_direct = image.is_dense(columns.out_step, image.channels.out_step);
  std::vector<std::byte> line(
      static_cast<std::size_t>(is_direct ? 0 : columns.out * image.channels.in * Bytes));
  image.for_each_image([&](index_t from, index_t to) {
    const std::byte* pixels = nullptr;
    for (index_t y = 0, previous = -1; y < rows.out; ++y) {
      std::byte* const out =
          static_cast<std::byte*>(call.out.data) + (to + y * rows.out_step) * Bytes;
      const index_t source = nearest_sample(y, rows.in, rows.out);
      if (std::exchange(previous, source) != source) {
        pixels = is_direct ? out : line.data();
        gather(is_direct ? out : line.data(), static_cast<const std::byte*>(call.in.data) +
                                                  (from + source * rows.in_step) * Bytes);
      }
      if (pixels != out) scatter_pixels<Bytes>(image, out, pixels, columns.out);
    }
  });
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
