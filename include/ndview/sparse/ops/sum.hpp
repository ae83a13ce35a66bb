// sum of a sparse tensor along an axis.
#pragma once

#include <type_traits>

#include "ndview/core/dtype/wide_float.hpp"
#include "ndview/engine/axis_arguments.hpp"
#include "ndview/engine/reduce_options.hpp"
#include "ndview/sparse/formats/base.hpp"
#include "ndview/sparse/lanes/batch.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// Pairwise, so that the error grows with the logarithm of `count`.
template <class Total, class T>
Total pairwise_total(const T* values, index_t count) {
  if (count > 16) {
    const index_t half = count / 2;
    return added(pairwise_total<Total>(values, half),
                 pairwise_total<Total>(values + half, count - half));
  }
  Total total{};
  for (index_t i = 0; i < count; ++i) total = added(total, convert<Total>(values[i]));
  return total;
}

template <class T>
sum_t<T> lane_sum(const T* values, index_t count) {
  using Total = std::conditional_t<is_narrow_float<T>, float, sum_t<T>>;
  const Total total = pairwise_total<Total>(values, count);
  // The total may have overflowed on the way to a sum that fits.
  [[maybe_unused]] const auto careful_sum = [=](auto part) {
    return wide_sum(0, count, [=](index_t i) { return WideFloat(part(values[i])); }).value();
  };
  if constexpr (Floating<T>) {
    if (!is_finite(total)) return round_result<T>(careful_sum([](T x) -> double { return x; }));
  } else if constexpr (ComplexNumber<T>) {
    if (!is_finite(total.real()) || !is_finite(total.imag())) {
      return convert<T>(std::complex(careful_sum([](T z) { return z.real(); }),
                                     careful_sum([](T z) { return z.imag(); })));
    }
  }
  return round_result<sum_t<T>>(total);
}

template <class T, class Int>
Tensor<sum_t<T>> sparse_sum(const Stored<const T, Int>& stored, index_t axis,
                            const ReduceOptions& options) {
  const Shape& shape = stored.pattern.shape;
  const int along = checked_axis("sum", shape, axis);
  auto result = allocate_array<sum_t<T>>("sum", reduced_shape(shape, along, options.keepdims));
  const SparseLanes<T> lanes(stored, along, Listed::all);
  for_each_batch(lanes, options.executor, [&](const LaneBatch<T>& batch) {
    for (const BatchedLane& lane : batch.lanes()) {
      result.data()[lane.number] = lane_sum(batch.values() + lane.start, lane.count);
    }
  });
  return result;
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The sum of each lane along `axis`. Floats are summed pairwise, narrow ones in float32; integers
/// and `bool` give 64-bit integers.
template <detail::Sparse S>
[[nodiscard]] Tensor<detail::sum_t<typename S::value_type>> sum(const S& s, Index axis,
                                                                const ReduceOptions& options = {}) {
  return detail::sparse_sum(detail::stored_of(s), axis, options);
}

/// `sum`, written to `out`, which has the element type that `sum` gives.
template <detail::Dense Out, detail::Sparse S>
void sum_into(const Out& out, const S& s, Index axis, const ReduceOptions& options = {}) {
  const int along = detail::checked_axis("sum_into", s.shape(), axis);
  detail::checked_output("sum_into", "the output", out,
                         detail::reduced_shape(s.shape(), along, options.keepdims));
  copy_into(out, sum(s, axis, options));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
