// New tensors from a shape and a value or a range of numbers, and a view's elements in one row.
#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "ndview/ops/arrange/contiguous.hpp"
#include "ndview/ops/elementwise/operands.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <Element T, class Value>
Tensor<T> filled(const char* operation, const Shape& shape, const Value& value) {
  Tensor<T> result = allocate<T>(operation, shape);
  fill(result, value);
  return result;
}

/// `Named`, if the caller named a type.
template <class Named, class Otherwise>
using NamedOr = std::conditional_t<std::is_void_v<Named>, Otherwise, Named>;

template <class N>
concept RangeBound = Integer<N> || std::floating_point<N>;

/// What `arange` counts in.
template <RangeBound... Ns>
using Counter = std::conditional_t<(Integer<Ns> && ...), index_t, double>;

/// As in NumPy, integers give int64.
template <class Named, RangeBound... Ns>
using RangeValue =
    NamedOr<Named, std::conditional_t<(Integer<Ns> && ...), index_t, std::common_type_t<Ns...>>>;

/// How many steps from `start` stay short of `stop`, before the elements are rounded.
template <OneOf<index_t, double> N>
index_t count_steps(N start, N stop, N step) {
  const auto refuse = [&](ErrorKind kind) {
    fail(kind, "arange", {"cannot count from ", start, " to ", stop, " in steps of ", step});
  };
  if (step == 0 || is_nan(start) || is_nan(stop) || is_nan(step)) refuse(ErrorKind::argument);
  if (step > 0 ? stop <= start : stop >= start) return 0;
  std::uint64_t more = 0;
  if constexpr (Integer<N>) {
    const auto distance = [](N a, N b) {
      return static_cast<std::uint64_t>(larger(a, b)) - static_cast<std::uint64_t>(smaller(a, b));
    };
    more = (distance(start, stop) - 1) / distance(step, 0);
  } else {
    if (!is_finite(start) || !is_finite(stop)) refuse(ErrorKind::overflow);
    const double steps =
        is_finite(stop - start) ? (stop - start) / step : stop / step - start / step;
    more = saturated<std::uint64_t>(std::ceil(steps) - 1);
  }
  if (more >= INT64_MAX) refuse(ErrorKind::overflow);
  return static_cast<index_t>(more) + 1;
}

/// `start + i * step`, of which the product may leave the range although the sum does not.
inline index_t after_steps(index_t start, index_t step, index_t i) {
  return static_cast<index_t>(static_cast<std::uint64_t>(start) +
                              static_cast<std::uint64_t>(i) * static_cast<std::uint64_t>(step));
}

inline double after_steps(double start, double step, index_t i) {
  const auto steps = static_cast<double>(i);
  if (is_finite(steps * step)) return start + steps * step;
  return i == 0 ? start : 2 * (start / 2 + steps * (step / 2));
}

/// An argument of `arange`, in the type that it counts in.
template <class N, RangeBound Given>
N range_bound(Given given) {
  if constexpr (Integer<N> && Integer<Given>) {
    if (!std::in_range<N>(+given))
      fail(ErrorKind::overflow, "arange", {given, " is too large to count in int64"});
  }
  return convert<N>(given);
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A tensor with `value` in every element. `full<T>` converts it to `T`, as `cast` would.
template <class T = void, class Value>
[[nodiscard]] auto full(const Shape& shape, const Value& value) {
  using Deduced = std::remove_cvref_t<decltype(detail::unwrapped(value))>;
  return detail::filled<detail::NamedOr<T, Deduced>>("full", shape, value);
}

/// A tensor of ones.
template <Element T>
[[nodiscard]] Tensor<T> ones(const Shape& shape) {
  static_assert(detail::NumberConvertible<int, T>, "strings have no one: use full");
  return detail::filled<T>("ones", shape, 1);
}

/// `empty`, with the shape and element type of `x`.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> empty_like(const X& x) {
  return empty<detail::value_t<X>>(detail::as_dense(x).shape());
}

/// `zeros`, with the shape and element type of `x`.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> zeros_like(const X& x) {
  return zeros<detail::value_t<X>>(detail::as_dense(x).shape());
}

/// `ones`, with the shape and element type of `x`.
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> ones_like(const X& x) {
  return ones<detail::value_t<X>>(detail::as_dense(x).shape());
}

/// `full`, with the shape and element type of `x`.
template <detail::ArrayLike X, class Value>
[[nodiscard]] Tensor<detail::value_t<X>> full_like(const X& x, const Value& value) {
  return full<detail::value_t<X>>(detail::as_dense(x).shape(), value);
}

/// `start`, `start + step` ... up to but without `stop`. Integers give int64 and floats their own
/// type; `arange<T>` converts to `T`, as `cast` would.
template <class T = void, detail::RangeBound Start, detail::RangeBound Stop,
          detail::RangeBound Step = int>
[[nodiscard]] auto arange(Start start, Stop stop, Step step = 1) {
  using Value = detail::RangeValue<T, Start, Stop, Step>;
  using N = detail::Counter<Start, Stop, Step>;
  const N first = detail::range_bound<N>(start);
  const N stride = detail::range_bound<N>(step);
  const N end = detail::range_bound<N>(stop);
  const index_t count = detail::count_steps(first, end, stride);
  Tensor<Value> result = detail::allocate<Value>("arange", {count});
  for (index_t i = 0; i < count; ++i) {
    const N element = detail::after_steps(first, stride, i);
    if constexpr (std::floating_point<N>) {
      // The last elements may round to `stop`, in the type of the arguments.
      const N rounded = static_cast<std::common_type_t<Start, Stop, Step>>(element);
      if (i > 0 && (stride > 0 ? rounded >= end : rounded <= end)) return result.narrow(0, 0, i);
    }
    result.data()[i] = detail::convert<Value>(element);
  }
  return result;
}

/// 0, 1 ... up to but without `stop`.
template <class T = void, detail::RangeBound Stop>
[[nodiscard]] auto arange(Stop stop) {
  return arange<T>(0, stop);
}

/// `count` evenly spaced numbers from `start` to `stop`, both included. Floats give their own type
/// and integers `double`; `linspace<T>` converts to `T`, as `cast` would.
template <class T = void, detail::RangeBound Start, detail::RangeBound Stop>
[[nodiscard]] auto linspace(Start start, Stop stop, Index count = 50) {
  using Common = std::common_type_t<Start, Stop>;
  using Value = detail::NamedOr<T, std::conditional_t<detail::Integer<Common>, double, Common>>;
  Tensor<Value> result = detail::allocate<Value>("linspace", {count});
  const auto first = static_cast<double>(start);
  const auto last = static_cast<double>(stop);
  const auto steps = static_cast<double>(detail::larger(count - 1, 1));
  const double step =
      detail::is_finite(last - first) ? (last - first) / steps : last / steps - first / steps;
  for (index_t i = 0; i < count; ++i) {
    result.data()[i] = detail::convert<Value>(
        i > 0 && i == count - 1 ? last : detail::after_steps(first, step, i));
  }
  return result;
}

/// A matrix of zeros, with ones on the diagonal that is `offset` above the main one.
template <Element T = float>
[[nodiscard]] Tensor<T> eye(Index rows, Index columns, Index offset = 0) {
  static_assert(detail::NumberConvertible<int, T>, "strings have no one: use full");
  Tensor<T> result = detail::filled<T>("eye", {rows, columns}, 0);
  fill(result.view().diagonal(offset), 1);
  return result;
}

/// The identity matrix.
template <Element T = float>
[[nodiscard]] Tensor<T> eye(Index size) {
  return eye<T>(size, size);
}

/// The coordinates of a grid, one tensor for each of the vectors: `auto [xs, ys] = meshgrid(x, y)`.
/// As in NumPy, the first vector runs along axis 1, the second along axis 0, and any other along
/// its own.
template <detail::ArrayLike First, detail::ArrayLike... Rest>
[[nodiscard]] auto meshgrid(const First& first, const Rest&... rest) {
  using T = detail::shared_t<First, Rest...>;
  constexpr int count = 1 + sizeof...(Rest);
  const Tensor<const T> vectors[] = {ravel(first), ravel(rest)...};
  const auto axis_of = [](int i) { return count > 1 && i < 2 ? 1 - i : i; };
  Shape shape;
  for (int axis = 0; axis < count; ++axis) shape.push_back(vectors[axis_of(axis)].size());
  std::array<Tensor<T>, count> grids;
  for (int i = 0; Tensor<T> & grid : grids) {
    grid = detail::allocate<T>("meshgrid", shape);
    const auto along_last = grid.view().swap_axes(axis_of(i), -1);
    copy_into(along_last, vectors[i++].broadcast_to(along_last.shape()));
  }
  return grids;
}

/// A copy of the elements, in row-major order.
template <detail::Dense X>
[[nodiscard]] std::vector<detail::value_t<X>> to_vector(const X& x) {
  using Vector = std::vector<detail::value_t<X>>;
  const auto& in = detail::as_view(x);
  if (in.is_contiguous()) return Vector(in.data(), in.data() + in.size());
  const auto elements = in.flat();
  return Vector(elements.begin(), elements.end());
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
