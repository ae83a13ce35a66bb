// The formula of each element-wise function that has a kernel. This file is compiled once for plain
// numbers, in the namespace `formula`, and once for the vectors of each target. The names that it
// calls are in formula.hpp for the one, and in simd/ and functions.inl for the other.

struct Add : Formula<2, Takes::numbers, Kernels::ignoring_sign> {
  NDVIEW_INLINE static auto apply(auto a, auto b) { return a + b; }
};

struct Subtract : Formula<2, Takes::numbers, Kernels::ignoring_sign> {
  NDVIEW_INLINE static auto apply(auto a, auto b) { return a - b; }
};

struct Multiply : Formula<2, Takes::numbers, Kernels::ignoring_sign> {
  NDVIEW_INLINE static auto apply(auto a, auto b) { return a * b; }
};

struct Divide : Formula<2, Takes::numbers, Kernels::floats>, RefusesZeroDivisor {
  NDVIEW_INLINE static auto apply(auto a, auto b) { return quotient(a, b); }
};

struct Negative : Formula<1, Takes::numbers, Kernels::ignoring_sign> {
  NDVIEW_INLINE static auto apply(auto x) { return -x; }
};

struct Square : Formula<1, Takes::numbers, Kernels::ignoring_sign> {
  NDVIEW_INLINE static auto apply(auto x) { return x * x; }
};

struct Abs : Formula<1, Takes::numbers> {
  template <class T>
  using Result = typename RealPart<T>::type;

  NDVIEW_INLINE static auto apply(auto x) { return absolute(x); }
};

struct Sign : Formula<1, Takes::real_numbers> {
  NDVIEW_INLINE static auto apply(auto x) {
    const auto zero = splat_like(x, 0);
    const auto one = splat_like(x, 1);
    return unless_nan(x, select(x > zero, one, select(zero > x, -one, zero)));
  }
};

struct Maximum : Formula<2, Takes::ordered> {
  NDVIEW_INLINE static auto apply(auto a, auto b) {
    return unless_nan(a, unless_nan(b, maximum(a, b)));
  }
};

struct Minimum : Formula<2, Takes::ordered> {
  NDVIEW_INLINE static auto apply(auto a, auto b) {
    return unless_nan(a, unless_nan(b, minimum(a, b)));
  }
};

struct Clip : Formula<3, Takes::ordered> {
  NDVIEW_INLINE static auto apply(auto x, auto low, auto high) {
    return unless_nan(x, unless_nan(low, unless_nan(high, minimum(high, maximum(low, x)))));
  }
};

struct Ceil : Formula<1, Takes::real_numbers, Kernels::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return rounded<Rounding::up>(x); }
};

struct Floor : Formula<1, Takes::real_numbers, Kernels::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return rounded<Rounding::down>(x); }
};

struct Trunc : Formula<1, Takes::real_numbers, Kernels::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return rounded<Rounding::towards_zero>(x); }
};

struct Round : Formula<1, Takes::real_numbers, Kernels::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return rounded<Rounding::nearest>(x); }
};

struct Sqrt : Formula<1, Takes::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return square_root(x); }
};

struct Rsqrt : Formula<1, Takes::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return inverse_root(x); }
};

struct Expm1 : Formula<1, Takes::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return expm1_of(x); }
};

struct Log1p : Formula<1, Takes::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return log1p_of(x); }
};

struct Exp : Formula<1, Takes::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return exp_of(x); }
};

struct Log : Formula<1, Takes::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return log_of<Base::e>(x); }
};

struct Log2 : Formula<1, Takes::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return log_of<Base::two>(x); }
};

struct Log10 : Formula<1, Takes::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return log_of<Base::ten>(x); }
};

struct Xlogy : Formula<2, Takes::floats> {
  NDVIEW_INLINE static auto apply(auto a, auto b) {
    const auto zero = splat_like(a, 0);
    return unless_nan(b, unless_nan(a, select(equal(a, zero), zero, a * Log::apply(b))));
  }
};

struct Tanh : Formula<1, Takes::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return tanh_of(x); }
};

struct Sigmoid : Formula<1, Takes::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return sigmoid_of(x); }
};

struct Degrees : Formula<1, Takes::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return x * splat_like(x, 180 / pi); }
};

struct Radians : Formula<1, Takes::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return x * splat_like(x, pi / 180); }
};

struct Greater : Comparison<Takes::comparable> {
  NDVIEW_INLINE static auto apply(const auto& a, const auto& b) { return a > b; }
};

struct GreaterEqual : Comparison<Takes::comparable> {
  NDVIEW_INLINE static auto apply(const auto& a, const auto& b) { return a >= b; }
};

struct Less : Comparison<Takes::comparable> {
  NDVIEW_INLINE static auto apply(const auto& a, const auto& b) { return b > a; }
};

struct LessEqual : Comparison<Takes::comparable> {
  NDVIEW_INLINE static auto apply(const auto& a, const auto& b) { return b >= a; }
};

struct Equal : Comparison<Takes::anything, Kernels::ignoring_sign> {
  NDVIEW_INLINE static auto apply(const auto& a, const auto& b) { return equal(a, b); }
};

struct NotEqual : Comparison<Takes::anything, Kernels::ignoring_sign> {
  NDVIEW_INLINE static auto apply(const auto& a, const auto& b) { return !equal(a, b); }
};

struct IsNan : Predicate<1, Takes::truth_values, Kernels::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return is_nan(x); }
};

struct IsInf : Predicate<1, Takes::truth_values, Kernels::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return is_infinite(x); }
};

struct IsFinite : Predicate<1, Takes::truth_values, Kernels::floats> {
  NDVIEW_INLINE static auto apply(auto x) { return is_finite(x); }
};

struct LogicalNot : Logical<1> {
  NDVIEW_INLINE static auto apply(auto x) { return !is_true(x); }
};

struct LogicalAnd : Logical<2> {
  NDVIEW_INLINE static auto apply(auto a, auto b) { return is_true(a) && is_true(b); }
};

struct LogicalOr : Logical<2> {
  NDVIEW_INLINE static auto apply(auto a, auto b) { return is_true(a) || is_true(b); }
};

struct LogicalXor : Logical<2> {
  NDVIEW_INLINE static auto apply(auto a, auto b) {
    return LogicalOr::apply(a, b) && !LogicalAnd::apply(a, b);
  }
};

struct BitwiseAnd : Formula<2, Takes::bits, Kernels::ignoring_sign> {
  NDVIEW_INLINE static auto apply(auto a, auto b) { return a & b; }
};

struct BitwiseOr : Formula<2, Takes::bits, Kernels::ignoring_sign> {
  // The vector layer has no |, and compilers see that this is one.
  NDVIEW_INLINE static auto apply(auto a, auto b) { return a ^ b ^ (a & b); }
};

struct BitwiseXor : Formula<2, Takes::bits, Kernels::ignoring_sign> {
  NDVIEW_INLINE static auto apply(auto a, auto b) { return a ^ b; }
};

struct Where : Formula<3, Takes::anything, Kernels::bits> {
  template <class T, int Position>
  using Operand = std::conditional_t<Position == 0, bool, T>;

  NDVIEW_INLINE static auto apply(auto condition, const auto& yes, const auto& no) {
    return select(condition, yes, no);
  }
};

/// `Code` is the quantised type if the kernel converts it itself, as it does bytes, or else `void`.
template <class Code>
struct Quantize
    : Formula<3, Takes::floats, std::is_void_v<Code> ? Kernels::floats : Kernels::float32> {
  template <class T>
  using Result = std::conditional_t<std::is_void_v<Code>, T, Code>;
  template <class T, int Position>
  using Operand = std::conditional_t<Position == 2, Result<T>, T>;

  NDVIEW_INLINE static auto apply(auto x, auto scale, auto zero_point) {
    return nearest_if_small(x / scale) + zero_point;
  }
};

template <class Code>
struct Dequantize : Formula<3, Takes::floats, Quantize<Code>::kernels> {
  template <class T, int Position>
  using Operand = std::conditional_t<Position == 1 || std::is_void_v<Code>, T, Code>;

  NDVIEW_INLINE static auto apply(auto x, auto scale, auto zero_point) {
    return opaque(x - zero_point) * scale;
  }
};

/// A kernel is found by the place of its formula in this list.
using Formulas =
    std::tuple<Add, Subtract, Multiply, Divide, Negative, Square, Abs, Sign, Maximum, Minimum, Clip,
               Ceil, Floor, Trunc, Round, Sqrt, Rsqrt, Exp, Expm1, Log, Log1p, Log2, Log10, Xlogy,
               Tanh, Sigmoid, Degrees, Radians, Greater, GreaterEqual, Less, LessEqual, Equal,
               NotEqual, IsNan, IsInf, IsFinite, LogicalNot, LogicalAnd, LogicalOr, LogicalXor,
               BitwiseAnd, BitwiseOr, BitwiseXor, Where, Quantize<void>, Quantize<std::int8_t>,
               Quantize<std::uint8_t>, Dequantize<void>, Dequantize<std::int8_t>,
               Dequantize<std::uint8_t>>;
