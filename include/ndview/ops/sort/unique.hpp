// unique: the distinct elements or slices of a view, in ascending order.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>

#include "ndview/ops/arrange/create.hpp"
#include "ndview/ops/arrange/views.hpp"
#include "ndview/ops/select/take.hpp"
#include "ndview/ops/sort/sort.hpp"

namespace ndv {

/// What `unique_all` gives.
template <Element T>
struct UniqueResult {
  Tensor<T> values;         ///< in ascending order
  Tensor<index_t> indices;  ///< where each value first occurs
  Tensor<index_t> inverse;  ///< for each element or slice of the input, its place in `values`
  Tensor<index_t> counts;   ///< how often each value occurs
};

namespace detail::inline NDVIEW_BUILD {

/// The elements of a contiguous vector at which a run starts: the first, and each for which
/// `differs(previous, element)`. The result has a buffer of just its size.
template <Element T, std::predicate<const T&, const T&> Differs>
Tensor<T> run_starts(const char* operation, const TensorView<const T>& x, Differs differs) {
  if (x.empty()) return allocate<T>(operation, {0});
  // Counting in blocks of a fixed size is vectorised, and finds the blocks that have no start.
  constexpr index_t block = 64;
  const T* const elements = x.data();
  const index_t size = x.size();
  const auto starts_in_block = [=](index_t first) {
    const T* const from = elements + first;
    std::uint8_t count = 0;
    const auto add = [&](index_t i) {
      count = static_cast<std::uint8_t>(count + differs(from[i - 1], from[i]));
    };
    if (size - first >= block) {
      for (index_t i = 0; i < block; ++i) add(i);
    } else {
      for (index_t i = 0; i < size - first; ++i) add(i);
    }
    return count;
  };
  index_t count = 1;
  for (index_t first = 1; first < size; first += block) count += starts_in_block(first);

  const Tensor<T> result = allocate<T>(operation, {count});
  T* next = result.data();
  *next++ = elements[0];
  for (index_t first = 1; first < size; first += block) {
    const T* const end = next + starts_in_block(first);
    // Each element is written, and kept only if it starts a run: a branch would be mispredicted.
    for (index_t i = first; next < end; ++i) {
      *next = elements[i];
      next += differs(elements[i - 1], elements[i]);
    }
  }
  return result;
}

/// The slices of a view along one axis, which compare element by element in row-major order.
template <Element T>
class Slices {
 public:
  Slices(const TensorView<const T>& x, int axis) : count_(x.extent(axis)) {
    const TensorView<const T> rows = moveaxis(x, axis, 0);
    elements_ = ravel(rows);
    width_ = rows.size_from(1);
  }

  /// Where each distinct slice first occurs, in ascending order of the slices. It calls
  /// `found(position, place)` with each slice's place in that list.
  template <std::invocable<index_t, index_t> Found>
  [[nodiscard]] Tensor<index_t> first_positions(Found found) const {
    const Tensor<index_t> positions = sorted_positions();
    index_t* const order = positions.data();
    index_t distinct = 0;
    for (index_t i = 0, previous = 0; i < count_; ++i) {
      const index_t position = order[i];
      order[distinct] = position;
      distinct += i == 0 || before(previous, position);
      found(position, distinct - 1);
      previous = position;
    }
    return distinct == count_ ? positions : clone(positions.narrow(0, 0, distinct));
  }

 private:
  [[nodiscard]] bool before(index_t a, index_t b) const {
    const T* const first = elements_.data() + a * width_;
    const T* const second = elements_.data() + b * width_;
    if (width_ == 1) return sorts_before(*first, *second);
    return std::lexicographical_compare(first, first + width_, second, second + width_,
                                        [](const T& p, const T& q) { return sorts_before(p, q); });
  }

  [[nodiscard]] Tensor<index_t> sorted_positions() const {
    if constexpr (Real<T>) {
      if (width_ == 1) return argsort(elements_);
    }
    Tensor<index_t> positions = arange(count_);
    // Not std::stable_sort, of which Clang 19 warns in libstdc++ 12.
    std::sort(positions.data(), positions.data() + count_,
              [this](index_t a, index_t b) { return a < b ? !before(b, a) : before(a, b); });
    return positions;
  }

  Tensor<const T> elements_;
  index_t count_;
  index_t width_;
};

template <Element T>
Tensor<T> distinct_values(const TensorView<const T>& x, int axis) {
  if constexpr (Real<T>) {
    if (x.size() == x.extent(axis) && !x.empty()) {
      const Tensor<T> values = run_starts<T>("unique", sort(x, axis).flatten(),
                                             [](T a, T b) { return sorts_before(a, b); });
      return values.reshape(with_entry(x.shape(), axis, values.size()));
    }
  }
  return take(x, Slices<T>(x, axis).first_positions([](index_t, index_t) {}), axis);
}

template <Element T>
UniqueResult<T> distinct_slices(const char* operation, const TensorView<const T>& x, int axis) {
  const Tensor<index_t> inverse = allocate<index_t>(operation, {x.extent(axis)});
  const Tensor<index_t> indices = Slices<T>(x, axis).first_positions(
      [places = inverse.data()](index_t position, index_t place) { places[position] = place; });
  const Tensor<index_t> counts = zeros<index_t>(indices.shape());
  for (const index_t place : inverse.span()) ++counts.data()[place];
  return {take(x, indices, axis), indices, inverse, counts};
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The distinct elements of `x`, in ascending order. -0 is the same as +0, and all NaNs are one
/// value, which comes last.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> unique(const X& x) {
  return detail::distinct_values<detail::value_t<X>>(ravel(detail::as_view(x)), 0);
}

/// The distinct slices along `axis`, such as the rows of a matrix for axis 0.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> unique(const X& x, Index axis) {
  const int along = detail::checked_axis("unique", detail::as_view(x).shape(), axis);
  return detail::distinct_values<detail::value_t<X>>(detail::as_view(x), along);
}

/// `unique`, with flat positions, counts, and an inverse that has the shape of `x`.
template <detail::ArrayLike X>
[[nodiscard]] UniqueResult<detail::value_t<X>> unique_all(const X& x) {
  auto result =
      detail::distinct_slices<detail::value_t<X>>("unique_all", ravel(detail::as_view(x)), 0);
  result.inverse = result.inverse.reshape(detail::as_view(x).shape());
  return result;
}

/// `unique` along `axis`, with positions on that axis, their inverse, and counts.
template <detail::ArrayLike X>
[[nodiscard]] UniqueResult<detail::value_t<X>> unique_all(const X& x, Index axis) {
  const int along = detail::checked_axis("unique_all", detail::as_view(x).shape(), axis);
  return detail::distinct_slices<detail::value_t<X>>("unique_all", detail::as_view(x), along);
}

/// The elements of `x` in row-major order, without those that repeat the one before, as PyTorch's
/// `unique_consecutive`. As there, NaN repeats nothing.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> unique_consecutive(const X& x) {
  using T = detail::value_t<X>;
  return detail::run_starts<T>("unique_consecutive", ravel(detail::as_view(x)),
                               [](const T& a, const T& b) { return a != b; });
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
