// quantize and dequantize: ONNX's QuantizeLinear and DequantizeLinear.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "ndview/engine/map_engine.hpp"
#include "ndview/ops/elementwise/elementwise.hpp"

namespace ndv {

/// The options of `quantize` and `dequantize`.
struct QuantizeOptions {
  /// The axis along which a scale or zero point of rank 1 runs; ONNX's default.
  Index axis = 1;
  Executor executor = {};
};

namespace detail::inline NDVIEW_BUILD {

/// Bytes go to and from float within the kernel; other types are staged.
template <Formula Which, class F, class Q, class R, class... Ts>
void map_quantized(const Patch<4>& patch, R* out, const Ts*... in) {
  using Narrow = std::conditional_t<is_f32<F> && OneOf<Q, std::int8_t, std::uint8_t>, Q, F>;
  map_vectors<F, Narrow>(run_formula<Which, F, Narrow>, patch, out, in...);
}

template <class Q>
struct Quantize {
  static_assert((Integer<Q> && sizeof(Q) <= 2) || (Floating<Q> && sizeof(Q) == 1),
                "quantize gives 8- or 16-bit integers, or 8-bit floats");

  /// The kernel, which also rounds, takes the integers.
  template <class T, class S>
  Q operator()(T x, S scale, Q zero_point) const {
    require_floats<T>();
    using F = compute_t<T>;
    return convert<Q>(convert<F>(x) / convert<F>(scale) + convert<F>(zero_point));
  }

  template <Floating T, class S>
    requires Integer<Q>
  void map_patch(const Patch<4>& patch, Q* out, const T* x, const S* scale, const Q* zero) const {
    map_quantized<Formula::quantize, compute_t<T>, Q>(patch, out, x, scale, zero);
  }
};

template <class F>
struct Dequantize {
  /// For the types that rounding to float would damage, which have no kernel.
  template <class Q, class S>
  F operator()(Q x, S scale, Q zero_point) const {
    static_assert(Floating<F> && (Integer<Q> || Floating<Q>),
                  "dequantize turns real numbers into floats");
    using Wide = std::conditional_t<std::same_as<Q, double>, double, compute_t<F>>;
    return round_result<F>(difference<Wide>(x, zero_point) * convert<Wide>(scale));
  }

  template <class Q, class S>
    requires(sizeof(Q) < sizeof(compute_t<F>) || std::same_as<Q, compute_t<F>>)
  void map_patch(const Patch<4>& patch, F* out, const Q* x, const S* scale, const Q* zero) const {
    map_quantized<Formula::dequantize, compute_t<F>, Q>(patch, out, x, scale, zero);
  }

 private:
  /// `a - b`, rounded only once.
  template <VectorFloat Wide, class Q>
  static Wide difference(Q a, Q b) {
    if constexpr (!Integer<Q>) {
      return convert<Wide>(a) - convert<Wide>(b);
    } else if constexpr (sizeof(Q) < 8) {
      return static_cast<Wide>(std::int64_t{a} - std::int64_t{b});
    } else {
      const std::uint64_t wrapped = static_cast<std::uint64_t>(a) - static_cast<std::uint64_t>(b);
      return a < b ? -static_cast<Wide>(0 - wrapped) : static_cast<Wide>(wrapped);
    }
  }
};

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
using scale_t = typename std::conditional_t<Dense<Scale>, FirstArray<Scale>,
                                            std::type_identity<compute_t<F>>>::type;

/// Calls `map(x, scale, zero_point)` with the three as inputs.
template <class F, class Q, Dense X, class Scale, class Zero, class Map>
auto with_quantization(const char* operation, const X& x, const Scale& scale,
                       const Zero& zero_point, index_t axis, const Map& map) {
  using S = scale_t<Scale, F>;
  static_assert(Floating<S>, "a scale holds floats: use cast<float>");
  return map(
      Input<value_t<X>>(operation, x),
      Input<S>(operation, along_axis<S>(operation, "the scale", scale, x.shape(), axis)),
      Input<Q>(operation, along_axis<Q>(operation, "the zero point", zero_point, x.shape(), axis)));
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// round(x / scale) + zero_point as a `Q`, with ties to even, saturated; NaN gives 0. Each
/// parameter is a scalar, or has one element for each index of `options.axis`.
template <Element Q, detail::Dense X, detail::ArrayOrScalar Scale, detail::ArrayOrScalar Zero = int>
[[nodiscard]] Tensor<Q> quantize(const X& x, const Scale& scale, const Zero& zero_point = 0,
                                 const QuantizeOptions& options = {}) {
  return detail::with_quantization<detail::value_t<X>, Q>(
      "quantize", x, scale, zero_point, options.axis, [&](const auto&... in) {
        return detail::map_inputs("quantize", detail::Quantize<Q>(), options.executor, in...);
      });
}

/// `quantize`, to the element type of `out`.
template <detail::Dense Out, detail::Dense X, detail::ArrayOrScalar Scale,
          detail::ArrayOrScalar Zero = int>
void quantize_into(const Out& out, const X& x, const Scale& scale, const Zero& zero_point = 0,
                   const QuantizeOptions& options = {}) {
  using Q = detail::value_t<Out>;
  detail::with_quantization<detail::value_t<X>, Q>(
      "quantize_into", x, scale, zero_point, options.axis, [&](const auto&... in) {
        detail::map_inputs_into("quantize_into", out, detail::Quantize<Q>(), options.executor,
                                in...);
      });
}

/// (x - zero_point) * scale as an `F`, with parameters as for `quantize`.
template <Element F = float, detail::Dense X, detail::ArrayOrScalar Scale,
          detail::ArrayOrScalar Zero = int>
[[nodiscard]] Tensor<F> dequantize(const X& x, const Scale& scale, const Zero& zero_point = 0,
                                   const QuantizeOptions& options = {}) {
  return detail::with_quantization<F, detail::value_t<X>>(
      "dequantize", x, scale, zero_point, options.axis, [&](const auto&... in) {
        return detail::map_inputs("dequantize", detail::Dequantize<F>(), options.executor, in...);
      });
}

/// `dequantize`, to the element type of `out`.
template <detail::Dense Out, detail::Dense X, detail::ArrayOrScalar Scale,
          detail::ArrayOrScalar Zero = int>
void dequantize_into(const Out& out, const X& x, const Scale& scale, const Zero& zero_point = 0,
                     const QuantizeOptions& options = {}) {
  using F = detail::value_t<Out>;
  detail::with_quantization<F, detail::value_t<X>>(
      "dequantize_into", x, scale, zero_point, options.axis, [&](const auto&... in) {
        detail::map_inputs_into("dequantize_into", out, detail::Dequantize<F>(), options.executor,
                                in...);
      });
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
