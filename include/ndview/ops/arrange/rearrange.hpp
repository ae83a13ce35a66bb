// tile, repeat, pad and rot90.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <ranges>

#include "ndview/ops/arrange/create.hpp"
#include "ndview/ops/elementwise/operands.hpp"

namespace ndv {

/// How many elements `pad` adds at the two ends of one axis.
struct Padding {
  Index before;
  Index after;
};

namespace detail::inline NDVIEW_BUILD {

/// `extent * times + added`; an error if a count is negative or the result overflows.
inline index_t grown_extent(const char* operation, const Shape& shape, index_t extent,
                            index_t times, index_t added = 0) {
  if (times < 0 || added < 0) {
    fail(ErrorKind::argument, operation,
         {"the count ", smaller(times, added), " is negative, for shape ", shape});
  }
  if (product_exceeds(extent, times, INT64_MAX - added)) {
    fail(ErrorKind::overflow, operation,
         {"the count ", larger(times, added), " overflows the size of shape ", shape});
  }
  return extent * times + added;
}

/// The part of `x` that has shape `block` and begins at `starts`.
template <class T>
TensorView<T> block_of(TensorView<T> x, const Shape& starts, const Shape& block) {
  for (int axis = 0; axis < x.rank(); ++axis) x = x.narrow(axis, starts[axis], block[axis]);
  return x;
}

/// Writes `count` copies of `width` elements, and returns where they end.
template <class T>
NDVIEW_INLINE T* write_copies(T* to, const T* from, index_t width, index_t count) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    // A call to memset would cost more than these few stores. Those that overlap do no harm.
    if (width == 1 && count >= 1 && count <= 4) {
      to[0] = to[count / 2] = to[(count - 1) / 2] = to[count - 1] = *from;
      return to + count;
    }
  }
  if (width == 1) return std::fill_n(to, count, *from);
  for (index_t copy = 0; copy < count; ++copy) to = std::copy_n(from, width, to);
  return to;
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `x` laid side by side `repeats[i]` times along each axis. The shorter of the two lists is
/// extended with leading ones.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> tile(const X& x, const Shape& repeats) {
  using T = detail::value_t<X>;
  TensorView<const T> source = x;
  while (source.rank() < repeats.rank()) source = source.unsqueeze(0);
  Shape shape = source.shape();
  Shape origin;
  for (int axis = -source.rank(); axis < 0; ++axis) {
    const index_t times = axis < -repeats.rank() ? 1 : repeats[axis];
    shape[axis] = detail::grown_extent("tile", x.shape(), shape[axis], times);
    origin.push_back(0);
  }
  Tensor<T> result = detail::allocate<T>("tile", shape);
  if (result.empty()) return result;
  // The corner that is done doubles until it is everything.
  Shape done = source.shape();
  copy_into(detail::block_of(result.view(), origin, done), source);
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    while (done[axis] < shape[axis]) {
      const index_t more = detail::smaller(done[axis], shape[axis] - done[axis]);
      const Shape block = detail::with_entry(done, axis, more);
      const auto to =
          detail::block_of(result.view(), detail::with_entry(origin, axis, done[axis]), block);
      detail::copy_elements<T>(to.data(), detail::layout_of(to), result.data(),
                               detail::layout_of(to));
      done[axis] += more;
    }
  }
  return result;
}

/// `tile` along the last axis.
template <detail::Dense X, detail::IndexLike N>
[[nodiscard]] Tensor<detail::value_t<X>> tile(const X& x, const N& repeats) {
  return tile(x, Shape{repeats});
}

/// Each slice along `axis`, `repeats` times in a row: an integer, or a vector with one for each.
template <detail::Dense X, detail::ArrayOrScalar Repeats>
[[nodiscard]] Tensor<detail::value_t<X>> repeat(const X& x, const Repeats& repeats, Index axis) {
  using N = detail::shared_t<Repeats>;
  static_assert(detail::Integer<N>, "repeats is an integer, or a view of integers");
  const int along = detail::checked_axis("repeat", x.shape(), axis);
  const detail::Input<N> given("repeat", repeats);
  const index_t length = x.extent(along);
  const index_t step = detail::broadcast("repeat", given.layout(), {length}, 1).layout.stride(0);
  const auto times = [counts = given.data(), step](index_t i) -> index_t {
    return Index(counts[i * step]);
  };
  index_t total = 0;
  if (step == 0 && length > 0) {
    total = detail::grown_extent("repeat", x.shape(), length, times(0));
  } else {
    for (index_t i = 0; i < length; ++i) {
      total = detail::grown_extent("repeat", x.shape(), total, 1, times(i));
    }
  }
  using T = detail::value_t<X>;
  Tensor<T> result = detail::allocate<T>("repeat", detail::with_entry(x.shape(), along, total));
  if (result.empty()) return result;
  const Tensor<const T> elements = detail::raveled(x);
  const index_t width = x.size_from(along + 1);
  const T* slice = elements.data();
  for (T *next = result.data(), *const end = next + result.size(); next < end;) {
    for (index_t i = 0; i < length; ++i, slice += width) {
      next = detail::write_copies(next, slice, width, times(i));
    }
  }
  return result;
}

/// `repeat` of all the elements in row-major order, as one axis.
template <detail::Dense X, detail::ArrayOrScalar Repeats>
[[nodiscard]] Tensor<detail::value_t<X>> repeat(const X& x, const Repeats& repeats) {
  return repeat(detail::raveled(x), repeats, 0);
}

/// `x` inside a border of `value`. `widths` has one `{before, after}` for each axis, or one for
/// all.
template <detail::Dense X, class Widths = std::initializer_list<Padding>,
          detail::Scalar Value = detail::value_t<X>>
  requires std::same_as<std::ranges::range_value_t<Widths>, Padding>
[[nodiscard]] Tensor<detail::value_t<X>> pad(const X& x, const Widths& widths,
                                             const Value& value = {}) {
  using T = detail::value_t<X>;
  const auto count = std::ssize(widths);
  if (count != 1 && count != x.rank()) {
    detail::fail(ErrorKind::argument, "pad", {count, " widths do not fit shape ", x.shape()});
  }
  Shape starts;
  Shape shape = x.shape();
  for (int axis = 0; axis < x.rank(); ++axis) {
    const Padding& width = std::data(widths)[count == 1 ? 0 : axis];
    starts.push_back(width.before);
    for (const index_t added : {width.before, width.after}) {
      shape[axis] = detail::grown_extent("pad", x.shape(), shape[axis], 1, added);
    }
  }
  Tensor<T> result = detail::filled<T>("pad", shape, detail::scalar_as<T>("pad", value));
  copy_into(detail::block_of(result.view(), starts, x.shape()), x);
  return result;
}

/// A view of `x` after `k` quarter turns from the first of two axes towards the second.
template <detail::Dense X>
[[nodiscard]] auto rot90(const X& x, Index k = 1, const Shape& axes = {0, 1}) {
  if (axes.rank() != 2 || detail::checked_axis("rot90", x.shape(), axes[0]) ==
                              detail::checked_axis("rot90", x.shape(), axes[1])) {
    detail::fail(ErrorKind::axis, "rot90",
                 {axes, " is not two different axes of shape ", x.shape()});
  }
  X turned = x;
  for (index_t left = k & 3; left > 0; --left) {
    turned = turned.flip(axes[1]).swap_axes(axes[0], axes[1]);
  }
  return turned;
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
