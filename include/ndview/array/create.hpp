// New tensors from a shape and a value or a range of numbers, and a view's elements in one row.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "ndview/core/copy.hpp"

namespace ndv {
namespace detail {

template <Element T, class Value>
Tensor<T> filled(const char* operation, const Shape& shape, const Value& value) {
  Tensor<T> result = allocate<T>(operation, shape);
  fill(result, value);
  return result;
}

/// The elements of `x` in row-major order, as one axis: borrowed if it is contiguous, else copied.
template <Dense X>
Tensor<const value_t<X>> raveled(const X& x) {
  using Result = Tensor<const value_t<X>>;
  return (x.is_contiguous() ? Result(x, nullptr) : Result(clone(x))).flatten();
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

/// How many steps from `start` stay short of `stop`.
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
    more = saturated<std::uint64_t>(std::ceil((stop - start) / step) - 1);
  }
  if (more >= INT64_MAX) refuse(ErrorKind::overflow);
  return static_cast<index_t>(more) + 1;
}

}  // namespace detail

namespace ops {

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
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> empty_like(const X& x) {
  return empty<detail::value_t<X>>(x.shape());
}

/// `zeros`, with the shape and element type of `x`.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> zeros_like(const X& x) {
  return zeros<detail::value_t<X>>(x.shape());
}

/// `ones`, with the shape and element type of `x`.
template <detail::Dense X>
[[nodiscard]] Tensor<detail::value_t<X>> ones_like(const X& x) {
  return ones<detail::value_t<X>>(x.shape());
}

/// `full`, with the shape and element type of `x`.
template <detail::Dense X, class Value>
[[nodiscard]] Tensor<detail::value_t<X>> full_like(const X& x, const Value& value) {
  return full<detail::value_t<X>>(x.shape(), value);
}

/// `start`, `start + step` ... up to but without `stop`. Integers give int64 and floats their own
/// type; `arange<T>` converts to `T`, as `cast` would.
template <class T = void, detail::RangeBound Start, detail::RangeBound Stop,
          detail::RangeBound Step = int>
[[nodiscard]] auto arange(Start start, Stop stop, Step step = 1) {
  using Value = detail::RangeValue<T, Start, Stop, Step>;
  using N = detail::Counter<Start, Stop, Step>;
  const N first = detail::convert<N>(start);
  const N stride = detail::convert<N>(step);
  const index_t count = detail::count_steps(first, detail::convert<N>(stop), stride);
  Tensor<Value> result = detail::allocate<Value>("arange", {count});
  // `i * stride` may pass the limits of int64 although no element does.
  using Wrapping = std::conditional_t<detail::Integer<N>, std::uint64_t, double>;
  for (index_t i = 0; i < count; ++i) {
    const auto distance = static_cast<Wrapping>(i) * static_cast<Wrapping>(stride);
    result.data()[i] =
        detail::convert<Value>(static_cast<N>(static_cast<Wrapping>(first) + distance));
  }
  return result;
}

/// 0, 1 ... up to but without `stop`.
template <class T = void, detail::RangeBound Stop>
[[nodiscard]] auto arange(Stop stop) {
  return arange<T>(0, stop);
}

/// A copy of the elements, in row-major order.
template <detail::Dense X>
[[nodiscard]] std::vector<detail::value_t<X>> to_vector(const X& x) {
  using Vector = std::vector<detail::value_t<X>>;
  if (x.is_contiguous()) return Vector(x.data(), x.data() + x.size());
  const auto elements = x.flat();
  return Vector(elements.begin(), elements.end());
}

}  // namespace ops
}  // namespace ndv
