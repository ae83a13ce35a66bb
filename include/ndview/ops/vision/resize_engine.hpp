// The engine of resampling. A *line* is one row of one plane. A strip of the input's lines at a
// time is resampled along its rows, into a ring of lines of floats. A weighted sum of those gives a
// row of the output.
#pragma once

#include <cstddef>
#include <cstring>
#include <optional>
#include <type_traits>
#include <vector>

#include "ndview/core/view/allocate.hpp"
#include "ndview/engine/convert_run.hpp"
#include "ndview/ops/vision/filter.hpp"
#include "ndview/ops/vision/image_layout.hpp"
#include "ndview/ops/vision/resize_kernels.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

/// What all the bands of one call share.
template <class T>
struct ResizePlan {
  using F = std::conditional_t<std::same_as<T, double>, double, float>;
  /// What the kernels read and write.
  using K = std::conditional_t<std::same_as<T, std::uint8_t>, T, F>;

  explicit ResizePlan(const ResizeCall& call)
      : saturates(std::same_as<T, std::uint8_t> && call.options.mode == Interpolation::cubic),
        image(call, saturates),
        across(image.columns.in, image.columns.out, call.options),
        down(image.rows.in, image.rows.out, call.options),
        used_rows(down.drop_unused_samples()) {
    if (std::same_as<T, std::uint8_t>) fixed_weights = across.round_weights(fixed_one);
  }

  /// Bytes are clipped after the first axis too, as Pillow and PyTorch do.
  bool saturates;
  ImageLayout image;
  Filter<F> across;
  Filter<F> down;
  std::vector<index_t> used_rows;
  std::vector<std::int16_t> fixed_weights;
};

/// An odd number of cache lines, so that the lines of a strip do not compete for the same sets.
inline index_t padded_pitch(index_t count) { return ((divide_up(count, 16) + 1) | 1) * 16; }

/// Memory for the kernels. It is cleared, since they read the padding too.
template <class F>
Tensor<F> scratch(index_t count) {
  Tensor<F> memory = allocate<F>("resize", {count});
  std::memset(memory.data(), 0, static_cast<std::size_t>(memory.size_bytes()));
  return memory;
}

/// Resamples the input's lines along their rows, for the `width` outputs from `left` on.
///
/// The kernel reads a contiguous row where it lies, but for its last few windows, past which it
/// would read too far. Those pixels are staged, as is all of any other row.
template <class T>
class StripResampler {
  using F = typename ResizePlan<T>::F;
  using K = typename ResizePlan<T>::K;

 public:
  StripResampler(const ResizePlan<T>& plan, index_t left, index_t width)
      : plan_(plan), image_(plan.image), left_(left), split_(left + width), right_(left + width) {
    const Filter<F>& filter = plan.across;
    const index_t channels = image_.channels.in;
    const bool is_dense = image_.is_dense(image_.columns.in_step, image_.channels.in_step);
    const auto reads_too_far = [&](index_t x) {
      return (image_.columns.in - filter.first(x) - filter.taps()) * channels * bytes_of<T> <
             overread_bytes;
    };
    if (!is_dense || !std::same_as<K, T>) split_ = left;
    while (split_ > left && reads_too_far(split_ - 1)) --split_;

    if (split_ < right_) {
      const index_t first = filter.first(split_);
      const index_t pixels = filter.first(right_ - 1) + filter.taps() - first;
      if (!is_dense)
        gather_.emplace(image_, bytes_of<T>, pixels, [=](index_t x) { return first + x; });
      staged_count_ = pixels * channels;
      staged_pitch_ = padded_pitch(divide_up(staged_count_ * bytes_of<K>, bytes_of<F>));
      // One line more holds narrow floats between their gathering and their widening.
      staged_ = scratch<F>((smaller(rows_per_strip(channels), line_count()) + 1) * staged_pitch_);
    }
    if (channels == 1) {
      tile_columns_ =
          larger(256, 4 * (filter.taps() + divide_up(image_.columns.in, image_.columns.out) + 1));
      tile_ = scratch<F>((smaller(tile_columns_, image_.columns.in) + 16) * 16);
    }
  }

  /// Writes the strip of `image` that starts with line number `first`.
  void run(F* out, index_t pitch, const T* image, index_t first) const {
    const index_t channels = image_.channels.in;
    const index_t strip = rows_per_strip(channels);
    const index_t count = smaller(strip, line_count() - first);
    // This strip's lines, then the following strip's.
    const K* direct[2 * rows_per_strip(1)];
    list_lines(direct, 2 * strip, image, first);
    const K* staged[rows_per_strip(1)] = {};
    for (index_t i = 0; split_ < right_ && i < strip; ++i)
      staged[i] = i < count ? stage(i, reinterpret_cast<const T*>(direct[i])) : staged[0];

    const auto kernel = channels == 1 ? NDVIEW_DISPATCH(resample_planar<F, K>)
                                      : NDVIEW_DISPATCH(resample_interleaved<F, K>);
    const Filter<F>& filter = plan_.across;
    const auto resample = [&](const K* const* rows, const K* const* next, index_t origin,
                              index_t from, index_t to) {
      kernel({out + (from - left_) * channels, pitch, rows, next, origin, count, channels,
              to - from, filter.taps(), filter.firsts(from), filter.weights(from),
              sizeof(T) == 1 ? plan_.fixed_weights.data() + from * round_up(filter.taps(), 2)
                             : nullptr,
              plan_.saturates, tile_.data(), tile_columns_});
    };
    if (left_ < split_) resample(direct, direct + strip, 0, left_, split_);
    if (split_ < right_) resample(staged, staged, filter.first(split_), split_, right_);
  }

 private:
  [[nodiscard]] index_t line_count() const {
    return std::ssize(plan_.used_rows) * image_.planes.in;
  }

  /// Where `count` lines start, from number `first` on. Past the last line, the first is repeated.
  void list_lines(const K** lines, index_t count, const T* image, index_t first) const {
    const index_t existing = smaller(count, line_count() - first);
    index_t y = first / image_.planes.in;
    index_t plane = first % image_.planes.in;
    for (index_t i = 0; i < existing; ++i) {
      lines[i] = reinterpret_cast<const K*>(
          image + plan_.used_rows.data()[y] * image_.rows.in_step + plane * image_.planes.in_step);
      if (++plane == image_.planes.in) plane = 0, ++y;
    }
    for (index_t i = existing; i < count; ++i) lines[i] = lines[0];
  }

  const K* stage(index_t line, const T* row) const {
    K* const staged = reinterpret_cast<K*>(staged_.data() + (line + 1) * staged_pitch_);
    const T* pixels = row + plan_.across.first(split_) * image_.columns.in_step;
    if constexpr (std::same_as<K, T>) {
      if (gather_) {
        (*gather_)(staged, row);
      } else {
        std::memcpy(staged, pixels, static_cast<std::size_t>(staged_count_) * sizeof(T));
      }
    } else {
      if (gather_) {
        (*gather_)(staged_.data(), row);
        pixels = reinterpret_cast<const T*>(staged_.data());
      }
      convert_run(staged, pixels, staged_count_);
    }
    return staged;
  }

  const ResizePlan<T>& plan_;
  const ImageLayout& image_;
  index_t left_;
  /// The first output whose window is staged.
  index_t split_;
  index_t right_;
  std::optional<PixelGather> gather_;
  index_t staged_count_ = 0;
  index_t staged_pitch_ = 0;
  Tensor<F> staged_;
  index_t tile_columns_ = 0;
  Tensor<F> tile_;
};

/// Writes the `width` columns of the output from `left` on, of image after image.
template <class T>
class BandResampler {
  using F = typename ResizePlan<T>::F;
  using K = typename ResizePlan<T>::K;

 public:
  BandResampler(const ResizeCall& call, const ResizePlan<T>& plan, index_t left, index_t width)
      : call_(call),
        image_(plan.image),
        down_(plan.down),
        strips_(plan, left, width),
        left_(left),
        width_(width),
        count_(width * image_.channels.in),
        pitch_(padded_pitch(larger(count_, shortest_blend))),
        strip_(rows_per_strip(image_.channels.in)),
        ring_lines_(round_up(down_.taps() * image_.planes.in - 1, strip_) + strip_),
        ring_(scratch<F>(ring_lines_ * pitch_)),
        results_(allocate<F>("resize", {(image_.planes.in + 1) * pitch_})),
        window_(static_cast<std::size_t>(down_.taps())) {}

  void run(const T* in, std::byte* out) {
    const index_t planes = image_.planes.in;
    index_t ready = 0;
    for (index_t y = 0; y < image_.rows.out; ++y) {
      for (; ready < (down_.first(y) + down_.taps()) * planes; ready += strip_)
        strips_.run(ring_.data() + ready % ring_lines_ * pitch_, pitch_, in, ready);
      std::byte* const row = out + (y * image_.rows.out_step + left_ * image_.columns.out_step) *
                                       call_.out.element_bytes;
      call_.argmax != nullptr ? write_labels(row, y) : write_row(reinterpret_cast<T*>(row), y);
    }
  }

 private:
  /// `out` is contiguous, with room for `shortest_blend` elements at least.
  void blend_line(T* out, index_t y, index_t plane) {
    const index_t planes = image_.planes.in;
    index_t line = (down_.first(y) * planes + plane) % ring_lines_;
    for (const F*& row : window_) {
      row = ring_.data() + line * pitch_;
      line += line + planes < ring_lines_ ? planes : planes - ring_lines_;
    }
    K* const to = std::same_as<K, T> ? reinterpret_cast<K*>(out)
                                     : reinterpret_cast<K*>(results_.data() + planes * pitch_);
    NDVIEW_DISPATCH(blend_rows<F, K>)
    (to, window_.data(), down_.weights(y), down_.taps(), larger(count_, shortest_blend));
    if constexpr (!std::same_as<K, T>) convert_run(out, to, count_);
  }

  void write_row(T* out, index_t y) {
    if (image_.is_dense(image_.columns.out_step, image_.channels.out_step) &&
        count_ >= shortest_blend)
      return blend_line(out, y, 0);
    blend_line(reinterpret_cast<T*>(results_.data()), y, 0);
    scatter_pixels<bytes_of<T>>(image_, out, results_.data(), width_);
  }

  void write_labels(std::byte* out, index_t y) {
    T* const scores = reinterpret_cast<T*>(results_.data());
    for (index_t plane = 0; plane < image_.planes.in; ++plane)
      blend_line(scores + plane * pitch_, y, plane);
    const index_t channels = image_.channels.in;
    const Layout by_class{{image_.planes.in * channels, width_},
                          {channels > 1 ? 1 : pitch_, channels}};
    const Layout labels{{width_}, {image_.columns.out_step}};
    call_.argmax({erased(scores, by_class), 0, {}, {}, {out, &labels, call_.out.element_bytes}},
                 false);
  }

  const ResizeCall& call_;
  const ImageLayout& image_;
  const Filter<F>& down_;
  StripResampler<T> strips_;
  index_t left_;
  index_t width_;
  /// The elements of a line, and the distance between lines.
  index_t count_;
  index_t pitch_;
  index_t strip_;
  index_t ring_lines_;
  Tensor<F> ring_;
  /// A line for each plane, and one for floats that are yet to be narrowed.
  Tensor<F> results_;
  std::vector<const F*> window_;
};

/// The most elements of a line. A wider image is cut into bands, whose rings stay in the cache.
inline constexpr index_t band_elements = 8192;

/// Takes bytes whose outputs are each the mean of a square of four, and returns whether they were.
inline bool took_halving(const ResizeCall& call) {
  const ResizeOptions& options = call.options;
  if (options.mode != Interpolation::linear || options.align_corners || options.antialias ||
      call.argmax != nullptr)
    return false;
  const ImageLayout image(call, false);
  const ImageAxis& rows = image.rows;
  const ImageAxis& columns = image.columns;
  const index_t channels = image.channels.in;
  if (rows.in != 2 * rows.out || columns.in != 2 * columns.out || channels == 2 || channels > 4 ||
      !image.is_dense(columns.in_step, image.channels.in_step) ||
      !image.is_dense(columns.out_step, image.channels.out_step))
    return false;
  const auto halve = channels == 1   ? NDVIEW_DISPATCH(halve_rows<1>)
                     : channels == 3 ? NDVIEW_DISPATCH(halve_rows<3>)
                                     : NDVIEW_DISPATCH(halve_rows<4>);
  image.for_each_image([&](index_t in, index_t out) {
    for (index_t y = 0; y < rows.out; ++y) {
      const auto* const upper =
          static_cast<const std::uint8_t*>(call.in.data) + in + 2 * y * rows.in_step;
      halve(static_cast<std::uint8_t*>(call.out.data) + out + y * rows.out_step, upper,
            upper + rows.in_step, columns.out);
    }
  });
  return true;
}

template <class T>
void run_resize(const ResizeCall& call) {
  if constexpr (std::same_as<T, std::uint8_t>) {
    if (took_halving(call)) return;
  }
  const ResizePlan<T> plan(call);
  const ImageLayout& image = plan.image;
  const index_t columns = image.columns.out;
  const index_t width = divide_up(columns, divide_up(columns * image.channels.in, band_elements));
  for (index_t left = 0; left < columns; left += width) {
    BandResampler<T> band(call, plan, left, smaller(width, columns - left));
    image.for_each_image([&](index_t in, index_t out) {
      band.run(static_cast<const T*>(call.in.data) + in,
               static_cast<std::byte*>(call.out.data) + out * call.out.element_bytes);
    });
  }
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
