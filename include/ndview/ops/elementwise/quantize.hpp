// quantize and dequantize: ONNX's QuantizeLinear and DequantizeLinear.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ndview/ops/elementwise/apply.hpp"

namespace ndv {

/// The options of `quantize` and `dequantize`.
struct QuantizeOptions {
  /// The axis along which a scale or zero point of rank 1 runs; ONNX's default.
  Index axis = 1;
  /// Threads to share a large input with; by default, none.
  Executor executor = {};
};

namespace detail::inline NDVIEW_BUILD {

/// The quantised type if a kernel on `F` converts it itself, or else `void`.
template <class Q, class F>
using code_t = std::conditional_t<is_f32<F> && OneOf<Q, std::int8_t, std::uint8_t>, Q, void>;

/// `a - b`, rounded only once.
template <VectorFloat Wide, class Q>
Wide exact_difference(Q a, Q b) {
  if constexpr (!Integer<Q>) {
    return convert<Wide>(a) - convert<Wide>(b);
  } else {
    const std::uint64_t wrapped = static_cast<std::uint64_t>(a) - static_cast<std::uint64_t>(b);
    if constexpr (sizeof(Q) < 8) return static_cast<Wide>(static_cast<std::int64_t>(wrapped));
    return a < b ? -static_cast<Wide>(0 - wrapped) : static_cast<Wide>(wrapped);
  }
}

/// A scale or zero point, as an input that broadcasts against `shape`.
template <class T, ArrayOrScalar Parameter>
auto along_axis(const char* operation, const char* what, const Parameter& parameter,
                const Shape& shape, index_t axis) {
  if constexpr (Dense<Parameter>) {
    static_assert(std::same_as<value_t<Parameter>, T>,
                  "a scale holds floats, and a zero point the quantised type: use cast");
    Layout layout;
    if (parameter.size() != 1) {
      const int along = checked_axis(operation, shape, axis);
      check_shape(operation, what, parameter.shape(), {shape[along]});
      layout.append_from(layout_of(parameter), 0);
      for (int inner = along + 1; inner < shape.rank(); ++inner) layout.append(1, 0);
    }
    return Access::make<TensorView<const T>>(layout, parameter.data());
  } else {
    return parameter;
  }
}

/// Scalar scales are not rounded to a narrow float.
template <class Scale, class F>
using scale_t = typename std::conditional_t<ArrayLike<Scale>, FirstArray<Scale>,
                                            std::type_identity<compute_t<F>>>::type;

/// Runs `map` on `x`, a scale for floats of type `F`, and a zero point of type `Q`.
template <class F, class Q, class Out, class Map, Dense X, class Scale, class Zero>
auto map_quantized(const char* operation, const Out& out, const Map& map, const X& x,
                   const Scale& scale, const Zero& zero_point, const QuantizeOptions& options) {
  using S = scale_t<Scale, F>;
  static_assert(Floating<S>, "a scale holds floats: use cast<float>");
  return map_inputs(
      operation, out, map, options.executor, Input<value_t<X>>(operation, x),
      Input<S>(operation, along_axis<S>(operation, "the scale", as_operand<S>(operation, scale),
                                        x.shape(), options.axis)),
      Input<Q>(operation,
               along_axis<Q>(operation, "the zero point", as_operand<Q>(operation, zero_point),
                             x.shape(), options.axis)));
}

template <class Q, class Out, Dense X, class... Parameters>
auto quantized(const char* operation, const Out& out, const X& x, const Parameters&... parameters) {
  static_assert((Integer<Q> && sizeof(Q) <= 2) || (Floating<Q> && sizeof(Q) == 1),
                "quantize gives 8- or 16-bit integers, or 8-bit floats");
  using T = value_t<X>;
  using C = compute_t<T>;
  require_elements<Takes::floats, T>();
  if constexpr (Integer<Q>) {
    return map_quantized<T, Q>(operation, out, FormulaMap<formula::Quantize<code_t<Q, C>>, C, Q>(),
                               x, parameters...);
  } else {
    const auto to_float8 = [](T element, auto scale, Q zero_point) {
      return convert<Q>(convert<C>(element) / convert<C>(scale) + convert<C>(zero_point));
    };
    return map_quantized<T, Q>(operation, out, FunctionMap<decltype(to_float8), Q>{to_float8}, x,
                               parameters...);
  }
}

template <class F, class Out, Dense X, class... Parameters>
auto dequantized(const char* operation, const Out& out, const X& x,
                 const Parameters&... parameters) {
  using Q = value_t<X>;
  using C = compute_t<F>;
  static_assert(Floating<F> && (Integer<Q> || Floating<Q>),
                "dequantize turns real numbers into floats");
  if constexpr (sizeof(Q) < sizeof(C) || std::same_as<Q, C>) {
    return map_quantized<F, Q>(
        operation, out, FormulaMap<formula::Dequantize<code_t<Q, C>>, C, F>(), x, parameters...);
  } else {
    // The kernel would round these elements before it subtracted them.
    using Wide = std::conditional_t<std::same_as<Q, double>, double, C>;
    const auto exactly = [](Q element, auto scale, Q zero_point) {
      return round_result<F>(exact_difference<Wide>(element, zero_point) * convert<Wide>(scale));
    };
    return map_quantized<F, Q>(operation, out, FunctionMap<decltype(exactly), F>{exactly}, x,
                               parameters...);
  }
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// round(x / scale) + zero_point as a `Q`, with ties to even, saturated; NaN gives 0. For an
/// 8-bit float `Q`, the quotient is only cast, and NaN stays. Each parameter is a scalar, or has
/// one element for each index of `options.axis`.
///
/// ```cpp
/// std::cout << ndv::quantize<std::uint8_t>(ndv::tensor({-1.F, 0.F, 99.F}), 0.5, 128) << '\n';
/// ```
/// ```text
/// [126 128 255]
/// ```
template <Element Q, detail::ArrayLike X, detail::ArrayOrScalar Scale = detail::List,
          detail::ArrayOrScalar Zero = int>
[[nodiscard]] Tensor<Q> quantize(const X& x, const Scale& scale, const Zero& zero_point = 0,
                                 const QuantizeOptions& options = {}) {
  return detail::quantized<Q>("quantize", detail::NewTensor(), detail::as_view(x), scale,
                              zero_point, options);
}

/// `quantize`, to the element type of `out`.
template <detail::Dense Out, detail::ArrayLike X, detail::ArrayOrScalar Scale = detail::List,
          detail::ArrayOrScalar Zero = int>
void quantize_into(const Out& out, const X& x, const Scale& scale, const Zero& zero_point = 0,
                   const QuantizeOptions& options = {}) {
  detail::quantized<detail::value_t<Out>>("quantize_into", detail::as_view(out), detail::as_view(x),
                                          scale, zero_point, options);
}

/// (x - zero_point) * scale as an `F`, with parameters as for `quantize`.
template <Element F = float, detail::ArrayLike X, detail::ArrayOrScalar Scale = detail::List,
          detail::ArrayOrScalar Zero = int>
[[nodiscard]] Tensor<F> dequantize(const X& x, const Scale& scale, const Zero& zero_point = 0,
                                   const QuantizeOptions& options = {}) {
  return detail::dequantized<F>("dequantize", detail::NewTensor(), detail::as_view(x), scale,
                                zero_point, options);
}

/// `dequantize`, to the element type of `out`.
template <detail::Dense Out, detail::ArrayLike X, detail::ArrayOrScalar Scale = detail::List,
          detail::ArrayOrScalar Zero = int>
void dequantize_into(const Out& out, const X& x, const Scale& scale, const Zero& zero_point = 0,
                     const QuantizeOptions& options = {}) {
  detail::dequantized<detail::value_t<Out>>("dequantize_into", detail::as_view(out),
                                            detail::as_view(x), scale, zero_point, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
