// How the axes of any two tensors serve as images, and how pixels are fetched from a row of one.
#pragma once

#include <cstddef>
#include <cstring>
#include <utility>
#include <vector>

#include "ndview/core/layout/strided_copy.hpp"
#include "ndview/ops/vision/resize_job.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// One axis of the input and of the output. Steps are in elements.
struct ImageAxis {
  index_t in = 1;
  index_t out = 1;
  index_t in_step = 0;
  index_t out_step = 0;
};

/// The part that each axis plays. `channels` are interleaved within a row, and `planes` are the
/// classes of `resize_argmax` if those are not.
class ImageLayout {
 public:
  /// Unless it `keeps_order`, rows run along whichever axis is closer packed in the input.
  ImageLayout(const ResizeCall& call, bool keeps_order) {
    const Layout& in = *call.in.layout;
    const Layout& out = *call.out.layout;
    bool is_taken[max_rank] = {};
    const auto take = [&](index_t which) {
      if (which < 0) return ImageAxis();
      const auto axis = static_cast<int>(which);
      is_taken[axis] = true;
      return ImageAxis{in.extent(axis), out.extent(axis), in.stride(axis), out.stride(axis)};
    };
    const auto closest_packed = [&] {
      int best = -1;
      for (int axis = 0; axis < in.rank(); ++axis) {
        if (is_taken[axis] || in.extent(axis) == 1 || axis == call.class_axis) continue;
        if (best < 0 || magnitude(in.stride(axis)) < magnitude(in.stride(best))) best = axis;
      }
      return best;
    };
    const auto is_inside = [](index_t stride, const ImageAxis& other) {
      return magnitude(stride) < magnitude(other.in_step);
    };

    columns = take(call.axes[-1]);
    if (call.axes.rank() == 2) rows = take(call.axes[0]);
    if (!keeps_order && rows.in > 1 && is_inside(rows.in_step, columns)) std::swap(rows, columns);
    const int inner = call.class_axis >= 0 ? call.class_axis : closest_packed();
    if (inner >= 0 && is_inside(in.stride(inner), columns) && in.extent(inner) <= most_channels) {
      channels = take(inner);
    } else {
      planes = take(call.class_axis);
    }
    if (call.axes.rank() == 1) rows = take(closest_packed());
    for (int axis = 0; axis < in.rank(); ++axis) {
      if (!is_taken[axis]) images_.push({in.extent(axis), {{in.stride(axis), out.stride(axis)}}});
    }
    // Channels that run backwards cost a copy, so the smaller image takes it.
    if (channels.in_step == -1 && call.class_axis < 0 && out.size() < in.size()) {
      start_ = {{1 - channels.in, (channels.in - 1) * channels.out_step}};
      channels.in_step = 1;
      channels.out_step = -channels.out_step;
    }
  }

  /// Calls `body(in, out)` with the offsets at which each image starts.
  template <std::invocable<index_t, index_t> Body>
  void for_each_image(const Body& body) const {
    images_.for_each(
        [&](Offsets<2> at) { body(start_.of[0] + at.of[0], start_.of[1] + at.of[1]); });
  }

  /// Whether a row's elements are contiguous, pixel after pixel, with these steps.
  [[nodiscard]] bool is_dense(index_t pixel_step, index_t channel_step) const {
    return pixel_step == channels.in && (channels.in == 1 || channel_step == 1);
  }

  ImageAxis rows;
  ImageAxis columns;
  ImageAxis channels;
  ImageAxis planes;

 private:
  /// More than this would make a few pixels outgrow the cache.
  static constexpr index_t most_channels = 4096;

  LoopNest<2> images_;
  Offsets<2> start_;
};

/// Copies the same pixels from row after row, to contiguous memory.
class PixelGather {
 public:
  /// Takes `count` pixels, of which number x is in `column(x)`.
  template <std::invocable<index_t> Column>
  PixelGather(const ImageLayout& image, index_t element_bytes, index_t count,
              const Column& column) {
    const ImageAxis& channels = image.channels;
    const index_t elements = channels.in_step == 1 ? channels.in : 1;
    item_bytes_ = elements * element_bytes;
    offsets_.resize(static_cast<std::size_t>(count * (channels.in / elements)));
    index_t* next = offsets_.data();
    for (index_t x = 0; x < count; ++x) {
      for (index_t c = 0; c < channels.in; c += elements)
        *next++ = (column(x) * image.columns.in_step + c * channels.in_step) * element_bytes;
    }
  }

  NDVIEW_NOINLINE void operator()(void* out, const void* row) const {
    auto* const to = static_cast<std::byte*>(out);
    const auto* const from = static_cast<const std::byte*>(row);
    if (item_bytes_ > 64) {
      for (index_t i = 0; i < std::ssize(offsets_); ++i) {
        std::memcpy(to + i * item_bytes_, from + offsets_.data()[i],
                    static_cast<std::size_t>(item_bytes_));
      }
    } else {
      copy_items<32>(to, from);
    }
  }

 private:
  /// An item takes one move of `Bytes`, or two that overlap.
  template <index_t Bytes>
  NDVIEW_INLINE void copy_items(std::byte* to, const std::byte* from) const {
    if constexpr (Bytes > 1) {
      if (item_bytes_ < Bytes) return copy_items<Bytes / 2>(to, from);
    }
    const index_t* offset = offsets_.data();
    const index_t* const end = offset + offsets_.size();
    const index_t rest = item_bytes_ - Bytes;
    for (; rest == 0 && end - offset >= 4; offset += 4, to += 4 * Bytes) {
      std::memcpy(to, from + offset[0], Bytes);
      std::memcpy(to + Bytes, from + offset[1], Bytes);
      std::memcpy(to + 2 * Bytes, from + offset[2], Bytes);
      std::memcpy(to + 3 * Bytes, from + offset[3], Bytes);
    }
    for (; offset != end; ++offset, to += Bytes + rest) {
      const std::byte* const item = from + *offset;
      std::memcpy(to, item, Bytes);
      std::memcpy(to + rest, item + rest, Bytes);
    }
  }

  /// In bytes. An item is a pixel if that is contiguous, and otherwise an element.
  std::vector<index_t> offsets_;
  index_t item_bytes_;
};

/// Copies `width` contiguous pixels to a row of the output.
template <index_t Bytes>
void scatter_pixels(const ImageLayout& image, void* out, const void* pixels, index_t width) {
  const index_t channels = image.channels.in;
  copy_matrix<Bytes>(out, pixels, {width, {{image.columns.out_step, channels}}},
                     {channels, {{image.channels.out_step, 1}}});
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
