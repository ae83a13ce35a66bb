// tile, repeat and pad.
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
  /// Ahead of position 0.
  Index before;
  /// Past the last position.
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

template <class Out, Element T>
auto tiled(const char* operation, const Out& out, const TensorView<const T>& x,
           const Shape& repeats) {
  TensorView<const T> source = x;
  while (source.rank() < repeats.rank()) source = source.unsqueeze(0);
  Shape shape = source.shape();
  Shape origin;
  for (int axis = -source.rank(); axis < 0; ++axis) {
    const index_t times = axis < -repeats.rank() ? 1 : repeats[axis];
    shape[axis] = grown_extent(operation, x.shape(), shape[axis], times);
    origin.push_back(0);
  }
  return produce<T>(operation, out, shape, {footprint_of(x)}, [&](const TensorView<T>& result) {
    if (result.empty()) return;
    // The corner that is done doubles until it is everything.
    Shape done = source.shape();
    copy_into(block_of(result, origin, done), source);
    for (int axis = shape.rank() - 1; axis >= 0; --axis) {
      while (done[axis] < shape[axis]) {
        const index_t more = smaller(done[axis], shape[axis] - done[axis]);
        const auto to =
            block_of(result, with_entry(origin, axis, done[axis]), with_entry(done, axis, more));
        copy_elements<T>(to.data(), layout_of(to), result.data(), layout_of(to));
        done[axis] += more;
      }
    }
  });
}

template <class Out, Dense X, ArrayOrScalar Repeats>
auto repeated(const char* operation, const Out& out, const X& x, const Repeats& repeats,
              index_t axis) {
  using T = value_t<X>;
  using N = shared_t<Repeats>;
  static_assert(Integer<N>, "repeats is an integer, or a view of integers");
  const int along = checked_axis(operation, x.shape(), axis);
  const auto& operand = as_operand<N>(operation, repeats);
  const Input<N> given(operation, operand);
  const index_t length = x.extent(along);
  const index_t step = broadcast(operation, given.layout(), {length}, 1).layout.stride(0);
  const auto times = [counts = given.data(), step](index_t i) -> index_t {
    return Index(counts[i * step]);
  };
  index_t total = 0;
  if (step == 0 && length > 0) {
    total = grown_extent(operation, x.shape(), length, times(0));
  } else {
    for (index_t i = 0; i < length; ++i)
      total = grown_extent(operation, x.shape(), total, 1, times(i));
  }
  const Shape shape = with_entry(x.shape(), along, total);
  return produce_contiguous<T>(operation, out, shape, {footprint_of(x), given.footprint()},
                               [&](T* next) {
                                 const Tensor<const T> elements = contiguous(x);
                                 const index_t width = x.size_from(along + 1);
                                 const T* slice = elements.data();
                                 for (T* const end = next + element_count(shape); next < end;) {
                                   for (index_t i = 0; i < length; ++i, slice += width)
                                     next = write_copies(next, slice, width, times(i));
                                 }
                               });
}

template <class Widths>
concept PaddingList = std::same_as<std::ranges::range_value_t<Widths>, Padding>;

template <class Out, Dense X, PaddingList Widths, Scalar Value>
auto padded(const char* operation, const Out& out, const X& x, const Widths& widths,
            const Value& value) {
  using T = value_t<X>;
  const auto count = std::ssize(widths);
  if (count != 1 && count != x.rank()) {
    fail(ErrorKind::argument, operation, {count, " widths do not fit shape ", x.shape()});
  }
  Shape starts;
  Shape shape = x.shape();
  for (int axis = 0; axis < x.rank(); ++axis) {
    const Padding& width = std::data(widths)[count == 1 ? 0 : axis];
    starts.push_back(width.before);
    for (const index_t added : {width.before, width.after}) {
      shape[axis] = grown_extent(operation, x.shape(), shape[axis], 1, added);
    }
  }
  const T border = scalar_as<T>(operation, value);
  return produce<T>(operation, out, shape, {footprint_of(x)}, [&](const TensorView<T>& result) {
    fill(result, border);
    copy_into(block_of(result, starts, x.shape()), x);
  });
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `x` laid side by side `repeats[i]` times along each axis. The shorter of the two lists is
/// extended with leading ones. A negative count is an error.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> tile(const X& x, const Shape& repeats) {
  return detail::tiled("tile", detail::NewTensor(),
                       TensorView<const detail::value_t<X>>(detail::as_view(x)), repeats);
}

/// `tile` along the last axis.
template <detail::ArrayLike X, detail::IndexLike N>
[[nodiscard]] Tensor<detail::value_t<X>> tile(const X& x, const N& repeats) {
  return tile(x, Shape{repeats});
}

/// `tile`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X>
void tile_into(const Out& out, const X& x, const Shape& repeats) {
  detail::tiled("tile_into", out, TensorView<const detail::value_t<X>>(detail::as_view(x)),
                repeats);
}

/// `tile_into` along the last axis.
template <detail::Dense Out, detail::ArrayLike X, detail::IndexLike N>
void tile_into(const Out& out, const X& x, const N& repeats) {
  tile_into(out, x, Shape{repeats});
}

/// Each slice along `axis`, `repeats` times in a row: an integer, or a vector with one for each. A
/// negative count is an error.
template <detail::ArrayLike X, detail::ArrayOrScalar Repeats = detail::BracedIndices>
[[nodiscard]] Tensor<detail::value_t<X>> repeat(const X& x, const Repeats& repeats, Index axis) {
  return detail::repeated("repeat", detail::NewTensor(), detail::as_view(x), repeats, axis);
}

/// `repeat` of all the elements in row-major order, as one axis.
template <detail::ArrayLike X, detail::ArrayOrScalar Repeats = detail::BracedIndices>
[[nodiscard]] Tensor<detail::value_t<X>> repeat(const X& x, const Repeats& repeats) {
  return repeat(ravel(detail::as_view(x)), repeats, 0);
}

/// `repeat`, written to `out`. It allocates if `out` or `x` is not contiguous.
template <detail::Dense Out, detail::ArrayLike X,
          detail::ArrayOrScalar Repeats = detail::BracedIndices>
void repeat_into(const Out& out, const X& x, const Repeats& repeats, Index axis) {
  detail::repeated("repeat_into", out, detail::as_view(x), repeats, axis);
}

/// `x` inside a border of `value`. `widths` has one `{before, after}` for each axis, or one for
/// all. A negative width is an error.
///
/// ```cpp
/// std::cout << ndv::pad(ndv::tensor({1, 2}), {{1, 2}}, 9) << '\n';
/// ```
/// ```text
/// [9 1 2 9 9]
/// ```
template <detail::ArrayLike X, detail::PaddingList Widths = std::initializer_list<Padding>,
          detail::Scalar Value = detail::value_t<X>>
[[nodiscard]] Tensor<detail::value_t<X>> pad(const X& x, const Widths& widths,
                                             const Value& value = {}) {
  return detail::padded("pad", detail::NewTensor(), detail::as_view(x), widths, value);
}

/// `pad`, written to `out`.
template <detail::Dense Out, detail::ArrayLike X,
          detail::PaddingList Widths = std::initializer_list<Padding>,
          detail::Scalar Value = detail::value_t<X>>
void pad_into(const Out& out, const X& x, const Widths& widths, const Value& value = {}) {
  detail::padded("pad_into", out, detail::as_view(x), widths, value);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
