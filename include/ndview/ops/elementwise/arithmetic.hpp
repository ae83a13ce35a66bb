// add, subtract, multiply and divide.
#pragma once

#include <concepts>
#include <cstdint>

#include "ndview/engine/map_engine.hpp"
#include "ndview/ops/elementwise/elementwise.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <Formula Which>
struct Arithmetic : Vectorised<Which> {
  template <class T>
  T operator()(T a, T b) const {
    static_assert(Integer<T> || Floating<T> || ComplexNumber<T>,
                  "arithmetic takes numbers: cast bool first, or use logical_and and logical_or");
    if constexpr (!Integer<T>) {
      return apply(a, b);
    } else if constexpr (Which == Formula::divide) {
      // The lowest value over -1 would overflow.
      const bool negates = std::is_signed_v<T> && b == static_cast<T>(-1);
      return negates ? static_cast<T>(0 - static_cast<std::uint64_t>(a)) : static_cast<T>(a / b);
    } else {
      return static_cast<T>(apply(static_cast<std::uint64_t>(a), static_cast<std::uint64_t>(b)));
    }
  }

  template <Integer T>
    requires(Which == Formula::divide)
  void check_values(const char* operation, const TensorView<const T>& /*dividend*/,
                    const TensorView<const T>& divisor) const {
    index_t position = 0;
    for (const T value : divisor.flat()) {
      if (value == 0) {
        fail(ErrorKind::argument, operation,
             {"integer division by zero: element ", position, " of the divisor, of shape ",
              divisor.shape(), ", is 0"});
      }
      ++position;
    }
  }

 private:
  template <class T>
  static T apply(T a, T b) {
    if constexpr (Which == Formula::add) return a + b;
    if constexpr (Which == Formula::subtract) return a - b;
    if constexpr (Which == Formula::multiply) return a * b;
    if constexpr (Which == Formula::divide) return a / b;
  }
};

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `a + b`. Integers wrap.
NDVIEW_ARITHMETIC(add, detail::Arithmetic<detail::Formula::add>)

/// `a - b`. Integers wrap.
NDVIEW_ARITHMETIC(subtract, detail::Arithmetic<detail::Formula::subtract>)

/// `a * b`. Integers wrap.
NDVIEW_ARITHMETIC(multiply, detail::Arithmetic<detail::Formula::multiply>)

/// `a / b`. Integers stay integers and truncate, as in C++ and ONNX; dividing them by 0 is an
/// error.
NDVIEW_ARITHMETIC(divide, detail::Arithmetic<detail::Formula::divide>)

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
