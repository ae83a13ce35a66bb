// unique: the distinct elements or slices of a view, in ascending order. -0 is the same as +0, and
// all NaNs are one value, which comes last.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "ndview/array/create.hpp"
#include "ndview/array/take.hpp"
#include "ndview/ops/sort.hpp"

namespace ndv {

/// What `unique_all` gives.
template <Element T>
struct UniqueResult {
  Tensor<T> values;
  Tensor<index_t> indices;  ///< where each value first occurs
  Tensor<index_t> inverse;  ///< for each element or slice of the input, its place in `values`
  Tensor<index_t> counts;   ///< how often each value occurs
};

namespace detail::inline NDVIEW_BUILD {

template <class T>
bool sorts_before(const T& a, const T& b) {
  static_assert(!Complex<T>, "complex numbers have no order: use real elements or strings");
  if constexpr (Floating<T>) {
    if (is_nan(a) || is_nan(b)) return !is_nan(a);
  }
  return a < b;
}

/// The distinct slices along `axis`, compared element by element in row-major order.
template <Element T>
UniqueResult<T> distinct_slices(const char* operation, const TensorView<const T>& x, int axis) {
  Shape axis_first{axis};
  for (int other = 0; other < x.rank(); ++other) {
    if (other != axis) axis_first.push_back(other);
  }
  const Tensor<T> rows = clone(x.permute(axis_first));
  const index_t count = rows.extent(0);
  const index_t width = rows.size_from(1);
  const auto row = [data = rows.data(), width](index_t i) { return data + i * width; };
  const auto before = [&](index_t a, index_t b) {
    return std::lexicographical_compare(row(a), row(a + 1), row(b), row(b + 1),
                                        [](const T& p, const T& q) { return sorts_before(p, q); });
  };

  const Tensor<index_t> positions = [&] {
    if constexpr (Real<T>) {
      if (width == 1) return argsort(rows.flatten());
    }
    Tensor<index_t> sequence = arange(count);
    // Equal slices stay in order of position.
    std::sort(sequence.data(), sequence.data() + count,
              [&](index_t a, index_t b) { return a < b ? !before(b, a) : before(a, b); });
    return sequence;
  }();
  const index_t* const order = positions.data();

  const Tensor<index_t> inverse = allocate<index_t>(operation, {count});
  std::vector<index_t> firsts;
  std::vector<index_t> counts;
  for (index_t i = 0; i < count; ++i) {
    if (i == 0 || before(order[i - 1], order[i])) {
      firsts.push_back(order[i]);
      counts.push_back(0);
    }
    ++counts.back();
    inverse.data()[order[i]] = std::ssize(firsts) - 1;
  }
  const Tensor<index_t> indices(std::move(firsts));
  return {take(x, indices, axis), indices, inverse, Tensor<index_t>(std::move(counts))};
}

template <Dense X>
UniqueResult<value_t<X>> distinct_elements(const char* operation, const X& x) {
  auto result = distinct_slices<value_t<X>>(operation, raveled(x), 0);
  result.inverse = result.inverse.reshape(x.shape());
  return result;
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The distinct elements of `x`, in ascending order.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> unique(const X& x) {
  return detail::distinct_elements("unique", x).values;
}

/// The distinct slices along `axis`, such as the rows of a matrix for axis 0.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> unique(const X& x, Index axis) {
  const int along = detail::checked_axis("unique", x.shape(), axis);
  return detail::distinct_slices<detail::value_t<X>>("unique", x, along).values;
}

/// `unique`, with flat positions, counts, and an inverse that has the shape of `x`.
template <detail::Dense X>
[[nodiscard]] UniqueResult<detail::value_t<X>> unique_all(const X& x) {
  return detail::distinct_elements("unique_all", x);
}

/// `unique` along `axis`, with positions on that axis, their inverse, and counts.
template <detail::Dense X>
[[nodiscard]] UniqueResult<detail::value_t<X>> unique_all(const X& x, Index axis) {
  const int along = detail::checked_axis("unique_all", x.shape(), axis);
  return detail::distinct_slices<detail::value_t<X>>("unique_all", x, along);
}

/// The elements of `x` in row-major order, without those that repeat the one before, as PyTorch's
/// `unique_consecutive`. As there, NaN repeats nothing.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> unique_consecutive(const X& x) {
  const auto all = detail::raveled(x);
  const auto kept = detail::allocate<detail::value_t<X>>("unique_consecutive", all.shape());
  const auto* const end = std::unique_copy(all.data(), all.data() + all.size(), kept.data());
  return kept.narrow(0, 0, end - kept.data());
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
