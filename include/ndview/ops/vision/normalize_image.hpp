// normalize_image: from a decoded picture to a model's input, in one pass.
#pragma once

#include <cstdint>

#include "ndview/core/dtype/requirements.hpp"
#include "ndview/ops/elementwise/operands.hpp"
#include "ndview/ops/vision/normalize_job.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/ops/vision/normalize_engine.hpp"
#endif

namespace ndv {
namespace detail::inline NDVIEW_COMPILED {

void run_normalize_image(const NormalizeImageJob& job);

}  // namespace detail::inline NDVIEW_COMPILED

namespace detail::inline NDVIEW_BUILD {

/// A mean or a deviation: one number for each channel, or one for all.
template <class X>
class PerChannel {
 public:
  PerChannel(const char* operation, const char* what, const X& given, const Shape& image,
             bool divides)
      : given_(given) {
    const index_t channels = image[-1];
    if constexpr (Dense<X>) {
      if (given.rank() > 1 || (given.size() != 1 && given.size() != channels)) {
        fail(ErrorKind::shape, operation,
             {what, " has shape ", given.shape(),
              ", but needs one number for each channel of shape ", image,
              ", which is [height, width, channels]"});
      }
    }
    for (index_t c = 0; c < channels; ++c) {
      if (is_finite((*this)[c]) && (!divides || (*this)[c] != 0)) continue;
      fail(ErrorKind::argument, operation, {what, " of channel ", c, " cannot be ", (*this)[c]});
    }
  }

  double operator[](index_t channel) const {
    if constexpr (Dense<X>) {
      return convert<double>(given_.data()[given_.size() == 1 ? 0 : channel * given_.stride(0)]);
    } else {
      return convert<double>(given_);
    }
  }

  [[nodiscard]] Footprint footprint() const {
    if constexpr (Dense<X>) {
      return footprint_of(given_);
    } else {
      static constexpr Layout one_element;
      return {&given_, one_element, bytes_of<X>};
    }
  }

 private:
  const X& given_;
};

/// Writes evenly spaced pixels. Each loop has the output's stride, and then the input's.
template <Floating T, class Mean, class Deviation>
void normalize_run(T* out, const std::uint8_t* in, const Loop<2>& pixels, const Loop<2>& channels,
                   const Mean& mean, const Deviation& deviation) {
  const auto scale = [&](index_t c) { return 1 / (255 * deviation[c]); };
  const auto shift = [&](index_t c) { return -mean[c] / deviation[c]; };
  if constexpr (std::same_as<T, float>) {
    const index_t count = channels.extent;
    const index_t step = count == 1 ? 1 : channels.stride.of[1];
    if (count != 2 && count <= 4 && magnitude(step) == 1 && pixels.stride.of[1] == count &&
        pixels.stride.of[0] == 1) {
      NormalizeImageJob job{step == 1 ? in : in - (count - 1), pixels.extent, count, {}};
      for (index_t c = 0; c < count; ++c)
        job.outputs[step == 1 ? c : count - 1 - c] = {out + c * channels.stride.of[0], scale(c),
                                                      shift(c)};
      return run_normalize_image(job);
    }
  }
  // A stretch at a time, so that it is still in the cache for the next channel.
  for (index_t first = 0; first < pixels.extent; first += 1024) {
    for (index_t c = 0; c < channels.extent; ++c) {
      const double a = scale(c);
      const double b = shift(c);
      for (index_t i = first; i < smaller(first + 1024, pixels.extent); ++i) {
        out[i * pixels.stride.of[0] + c * channels.stride.of[0]] =
            round_result<T>(in[i * pixels.stride.of[1] + c * channels.stride.of[1]] * a + b);
      }
    }
  }
}

template <Floating T, class Out, Dense X, class Mean, class Deviation>
auto normalized_image(const char* operation, const Out& out, const X& image, const Mean& given_mean,
                      const Deviation& given_deviation) {
  static_assert(std::same_as<value_t<X>, std::uint8_t>,
                "normalize_image takes uint8 pixels; for floats, write (x - mean) / deviation");
  if (image.rank() < 3) {
    fail(ErrorKind::shape, operation,
         {"shape ", image.shape(),
          " is not [height, width, channels]; for a grey image, write unsqueeze(-1)"});
  }
  const PerChannel mean(operation, "the mean", given_mean, image.shape(), false);
  const PerChannel deviation(operation, "the deviation", given_deviation, image.shape(), true);
  const int last = image.rank() - 1;
  Layout from = axes_between(layout_of(image), 0, last - 2);
  for (const int axis : {last, last - 2, last - 1}) from.append_from(layout_of(image), axis);

  const auto write = [&](const TensorView<T>& result) {
    if (result.empty()) return;
    const Layout& to = layout_of(result);
    const int by_channel = last - 2;
    const Loop<2> channels{from.extent(by_channel),
                           {{to.stride(by_channel), from.stride(by_channel)}}};
    const auto write_run = [&](Offsets<2> at, const Loop<2>& pixels) {
      normalize_run(result.data() + at.of[0], image.data() + at.of[1], pixels, channels, mean,
                    deviation);
    };
    for_each_run(write_run, without_axis(to, by_channel), without_axis(from, by_channel));
  };
  return produce<T>(operation, out, from.shape,
                    {footprint_of(image), mean.footprint(), deviation.footprint()}, write);
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `(image / 255 - mean) / deviation`, from uint8 of [..., height, width, channels] to float32 of
/// [..., channels, height, width]. `mean` and `deviation` have a number for each channel, or one
/// for all. For the opposite order of channels, pass `image.flip(-1)`.
template <detail::Dense X, detail::ArrayOrScalar Mean = detail::List,
          detail::ArrayOrScalar Deviation = detail::List>
[[nodiscard]] Tensor<float> normalize_image(const X& image, const Mean& mean,
                                            const Deviation& deviation) {
  const char* const name = "normalize_image";
  return detail::normalized_image<float>(name, detail::NewTensor(), detail::as_view(image),
                                         detail::as_operand<double>(name, mean),
                                         detail::as_operand<double>(name, deviation));
}

/// `normalize_image`, written to `out`, of any float type. For a model that takes channels last,
/// pass its input as `permute({2, 0, 1})`.
template <detail::Dense Out, detail::Dense X, detail::ArrayOrScalar Mean = detail::List,
          detail::ArrayOrScalar Deviation = detail::List>
void normalize_image_into(const Out& out, const X& image, const Mean& mean,
                          const Deviation& deviation) {
  const char* const name = "normalize_image_into";
  detail::require_elements<detail::Takes::floats, detail::value_t<Out>>();
  detail::normalized_image<detail::value_t<Out>>(name, out, detail::as_view(image),
                                                 detail::as_operand<double>(name, mean),
                                                 detail::as_operand<double>(name, deviation));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
