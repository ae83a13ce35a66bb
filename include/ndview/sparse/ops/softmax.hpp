// softmax and log_softmax of a sparse tensor, with an unstored element as 0 or as masked.
#pragma once

#include <cmath>

#include "ndview/ops/elementwise/exponential.hpp"
#include "ndview/ops/softmax/softmax.hpp"
#include "ndview/sparse/lanes/batch.hpp"
#include "ndview/sparse/lanes/interleaved.hpp"
#include "ndview/sparse/ops/convert.hpp"
#include "ndview/sparse/ops/to_dense.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// Every element of the result is non-zero in general, so nothing is saved by skipping the unstored
/// ones: the entries are written to the output, which is normalised in place.
template <bool Logarithms, class T, class Int>
void write_sparse_softmax(const char* operation, const TensorView<T>& out,
                          const Stored<const T, Int>& stored, index_t axis,
                          const SoftmaxOptions& options) {
  checked_softmax_axis<T>(operation, stored.pattern.shape, axis, options);
  write_dense(operation, out, stored);
  write_softmax<Logarithms>(operation, out, out, axis, options);
}

template <bool Logarithms, class T, class Int>
Tensor<T> new_sparse_softmax(const char* operation, const Stored<const T, Int>& stored,
                             index_t axis, const SoftmaxOptions& options) {
  checked_softmax_axis<T>(operation, stored.pattern.shape, axis, options);
  Tensor<T> result = densified(operation, stored);
  write_softmax<Logarithms>(operation, result.view(), result.view(), axis, options);
  return result;
}

/// Normalises each lane into `out`, which has the lanes' own pattern and may be their values.
template <bool Logarithms, class T>
void normalise_lanes(const char* operation, const UnitValues<T>& out, const SparseLanes<T>& lanes,
                     const SoftmaxOptions& options) {
  const SoftmaxOptions on_this_thread{options.temperature, options.masked_rows_to_zero};
  const bool writes_directly = lanes.is_in_lane_order(out);
  for_each_batch(lanes, options.executor, [&](LaneBatch<T>& batch) {
    T* const results =
        writes_directly ? out.data + lanes.values_before(batch.first_group()) : batch.buffer();
    batch.for_each_matrix([&](const LaneMatrix<T>& in) {
      const TensorView<T> target(in.copy != nullptr ? in.copy : results + in.lanes[0]->start,
                                 {in.rows, in.length});
      write_softmax<Logarithms>(operation, target, in.view(), 1, on_this_thread);
      for (index_t row = 0; in.copy != nullptr && row < in.rows; ++row) {
        batch.copy_lane(results + in.lanes[row]->start, in.copy + row * in.length, in.length);
      }
    });
    if (!writes_directly) lanes.scatter(out, results, batch.first_group(), batch.last_group());
  });
}

/// `normalise_lanes`, where they are interleaved. float64 keeps the totals exact enough for float32
/// with no pairwise tree. `out` is contiguous, and may be the values of `in`.
template <bool Logarithms, class Int>
void normalise_interleaved(const char* operation, float* out, const Stored<const float, Int>& in,
                           int axis, const SoftmaxOptions& options) {
  const Pattern<Int>& pattern = in.pattern;
  const index_t lanes = element_count(without_axis(pattern.shape, axis));
  const Tensor<float> maxima = allocate_array<float>(operation, {lanes});
  fill(maxima, lowest_value<float>);
  for_each_in_lane(pattern, axis, [x = in.values, top = maxima.data()](index_t unit, index_t lane) {
    top[lane] = x(unit) > top[lane] ? x(unit) : top[lane];
  });
  const double scale = 1 / options.temperature;
  for_each_in_lane(pattern, axis,
                   [=, x = in.values, top = maxima.data()](index_t unit, index_t lane) {
                     out[unit] = static_cast<float>((double{x(unit)} - top[lane]) * scale);
                   });

  const TensorView<float> shifted(out, {pattern.count});
  const Tensor<float> powers = Logarithms ? allocate_array<float>(operation, {pattern.count})
                                          : Tensor<float>(shifted, nullptr);
  exp_into(powers, shifted, {.executor = options.executor});
  const Tensor<double> totals = allocate_zeroed_array<double>(operation, {lanes});
  for_each_in_lane(pattern, axis,
                   [x = powers.data(), sum = totals.data()](index_t unit, index_t lane) {
                     sum[lane] += x[unit];
                   });

  for (double& total : totals.span()) {
    if (float_to_bits(total) == 0) total = options.masked_rows_to_zero ? 1 : nan_of<double>();
    total = Logarithms ? std::log(total) : 1 / total;
  }
  for_each_in_lane(pattern, axis, [=, term = totals.data()](index_t unit, index_t lane) {
    out[unit] = static_cast<float>(Logarithms ? out[unit] - term[lane] : out[unit] * term[lane]);
  });
}

/// Whether `normalise_interleaved` applies, and its memory would follow the entries. It leaves
/// extreme temperatures to the kernels, which limit them.
template <class Int>
bool suits_interleaved(const Pattern<Int>& pattern, int axis, double temperature) {
  return has_interleaved_lanes(pattern, axis) && temperature > 1e-30 && temperature < 1e30 &&
         element_count(without_axis(pattern.shape, axis)) <= pattern.count;
}

template <bool Logarithms, class T, class Int>
SparseBuilder<T, Int> stored_softmax(const char* operation, const Stored<const T, Int>& source,
                                     index_t axis, const SoftmaxOptions& options) {
  const int along = checked_softmax_axis<T>(operation, source.pattern.shape, axis, options);
  const bool is_coalesced = source.pattern.order == Order::coalesced;
  const SparseBuilder<T, Int> result =
      is_coalesced ? SparseBuilder<T, Int>(operation, source.pattern)
                   : with_same_units<Int>(form_of(operation, source.pattern), source);
  const Stored<T, Int>& out = result.stored();
  const Stored<const T, Int> in =
      is_coalesced ? source : Stored<const T, Int>{out.pattern, out.values};
  if constexpr (std::same_as<T, float>) {
    if (suits_interleaved(in.pattern, along, options.temperature)) {
      normalise_interleaved<Logarithms>(operation, out.values.data, in, along, options);
      return result;
    }
  }
  normalise_lanes<Logarithms>(operation, out.values, SparseLanes<T>(in, along, Listed::as_needed),
                              options);
  return result;
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `softmax(to_dense(s), axis)`: an unstored element is 0, and the result is dense.
template <detail::Sparse S>
[[nodiscard]] Tensor<typename S::value_type> softmax(const S& s, Index axis = -1,
                                                     const SoftmaxOptions& options = {}) {
  return detail::new_sparse_softmax<false>("softmax", detail::stored_of(s), axis, options);
}

/// `softmax` along the last axis.
template <detail::Sparse S>
[[nodiscard]] Tensor<typename S::value_type> softmax(const S& s, const SoftmaxOptions& options) {
  return softmax(s, -1, options);
}

/// `softmax`, written to `out`, which has the element type of `s`.
template <detail::Dense Out, detail::Sparse S>
void softmax_into(const Out& out, const S& s, Index axis = -1, const SoftmaxOptions& options = {}) {
  detail::write_sparse_softmax<false>("softmax_into",
                                      detail::output_view<typename S::value_type>(out),
                                      detail::stored_of(s), axis, options);
}

/// `softmax_into` along the last axis.
template <detail::Dense Out, detail::Sparse S>
void softmax_into(const Out& out, const S& s, const SoftmaxOptions& options) {
  softmax_into(out, s, -1, options);
}

/// The softmax of the stored entries of each lane, as `torch.sparse.softmax`: an unstored element
/// is masked, and stays unstored. The result has the format and the pattern of `coalesce(s)`.
///
/// ```cpp
/// auto s = ndv::to_csr(ndv::tensor<float>({{3, 0, 3}}));
/// std::cout << ndv::to_dense(ndv::softmax_stored(s)) << '\n';
/// ```
/// ```text
/// [[0.5 0.  0.5]]
/// ```
template <detail::Sparse S>
[[nodiscard]] auto softmax_stored(const S& s, Index axis = -1, const SoftmaxOptions& options = {}) {
  return detail::stored_softmax<false>("softmax_stored", detail::stored_of(s), axis, options)
      .template finish<S::format()>();
}

/// `softmax_stored` along the last axis.
template <detail::Sparse S>
[[nodiscard]] auto softmax_stored(const S& s, const SoftmaxOptions& options) {
  return softmax_stored(s, -1, options);
}

/// `log_softmax(to_dense(s), axis)`: an unstored element is 0, and the result is dense.
template <detail::Sparse S>
[[nodiscard]] Tensor<typename S::value_type> log_softmax(const S& s, Index axis = -1,
                                                         const SoftmaxOptions& options = {}) {
  return detail::new_sparse_softmax<true>("log_softmax", detail::stored_of(s), axis, options);
}

/// `log_softmax` along the last axis.
template <detail::Sparse S>
[[nodiscard]] Tensor<typename S::value_type> log_softmax(const S& s,
                                                         const SoftmaxOptions& options) {
  return log_softmax(s, -1, options);
}

/// `log_softmax`, written to `out`, which has the element type of `s`.
template <detail::Dense Out, detail::Sparse S>
void log_softmax_into(const Out& out, const S& s, Index axis = -1,
                      const SoftmaxOptions& options = {}) {
  detail::write_sparse_softmax<true>("log_softmax_into",
                                     detail::output_view<typename S::value_type>(out),
                                     detail::stored_of(s), axis, options);
}

/// `log_softmax_into` along the last axis.
template <detail::Dense Out, detail::Sparse S>
void log_softmax_into(const Out& out, const S& s, const SoftmaxOptions& options) {
  log_softmax_into(out, s, -1, options);
}

/// The logarithm of each entry of `softmax_stored`.
template <detail::Sparse S>
[[nodiscard]] auto log_softmax_stored(const S& s, Index axis = -1,
                                      const SoftmaxOptions& options = {}) {
  return detail::stored_softmax<true>("log_softmax_stored", detail::stored_of(s), axis, options)
      .template finish<S::format()>();
}

/// `log_softmax_stored` along the last axis.
template <detail::Sparse S>
[[nodiscard]] auto log_softmax_stored(const S& s, const SoftmaxOptions& options) {
  return log_softmax_stored(s, -1, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
