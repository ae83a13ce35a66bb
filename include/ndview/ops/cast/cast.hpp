// cast and cast_into: from any element type to another.
#pragma once

#include <string>
#include <type_traits>

#include "ndview/engine/map.hpp"
#include "ndview/ops/cast/cast_string.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <class To, class From>
void cast_rows(const MapJob& job) {
  for (index_t row = 0; row < job.rows; ++row) {
    To* const out = static_cast<To*>(job.out) + row * job.out_row_step;
    const From* const in = job.in[0].row<From>(row);
    if (!job.in[0].is_constant) {
      convert_run(out, in, job.count);
    } else {
      for (index_t i = 0; i < job.count; ++i) out[i] = convert<To>(*in);
    }
  }
}

template <class To, NumberConvertible<To> From>
void cast_numbers(To* out, const Layout& to, const From* in, const Layout& from) {
  if constexpr (VectorCastable<From, To>) {
    if (to.size() == 0) return;
    run_map({cast_rows<To, From>, {}, {map_output<To>(out, to), map_input<From>(in, from)}});
  } else {
    for_each_pair(to, from,
                  [=](index_t target, index_t source) { out[target] = convert<To>(in[source]); });
  }
}

template <class From, class To>
concept Castable =
    std::same_as<From, To> || NumberConvertible<From, To> || TextConvertible<From, To>;

/// Converts between layouts of one shape that do not overlap.
template <class To, Castable<To> From>
void cast_elements(const char* operation, To* out, const Layout& to, const From* in,
                   const Layout& from) {
  if constexpr (std::same_as<From, To>) {
    copy_elements(out, to, in, from);
  } else if constexpr (TextConvertible<From, To>) {
    cast_text(operation, out, to, in, from);
  } else {
    cast_numbers(out, to, in, from);
  }
}

/// Converts from a dtype that has no C++ type. Integers stay integers, so that they wrap.
template <class To>
void cast_packed(To* out, const Layout& to, const AnyPointer& in, const Layout& from) {
  const auto converted = [](auto number) {
    if constexpr (std::same_as<To, std::string>) {
      return number_text(number);
    } else {
      return convert<To>(number);
    }
  };
  const bool is_integer = is_packed_integer(in.dtype);
  for_each_pair(to, from, [&](index_t target, index_t source) {
    const float value = load_value(in + source);
    out[target] = is_integer ? converted(static_cast<int>(value)) : converted(value);
  });
}

/// Converts any view to a layout of its shape that it does not overlap.
template <class To, Dense X>
void cast_unaliased(const char* operation, To* out, const Layout& to, const X& x) {
  if constexpr (!Untyped<X>) {
    static_assert(Castable<value_t<X>, To>,
                  "complex numbers cast only to complex ones, and strings only to real ones; for "
                  "the real parts, use reinterpret");
    cast_elements(operation, out, to, x.data(), layout_of(x));
  } else if (!has_element_type(x.dtype())) {
    cast_packed(out, to, pointer_of(x), layout_of(x));
  } else {
    const auto cast_from = [&]<class From>(std::type_identity<From>) {
      if constexpr (Castable<From, To>) {
        cast_elements(operation, out, to, static_cast<const From*>(x.data()), layout_of(x));
      } else {
        fail(ErrorKind::dtype, operation,
             {"the ", dtype_name(x.dtype()), " elements of shape ", x.shape(), " cannot become ",
              dtype_name(dtype_of<To>)});
      }
    };
    with_element_type(operation, x.dtype(), cast_from, ElementTypes());
  }
}

/// A contiguous `result` itself if it holds `To`s, and otherwise rounded to them.
template <Element To, Element From>
Tensor<To> in_type(const Tensor<From>& result) {
  if constexpr (std::same_as<To, From>) {
    return result;
  } else {
    Tensor<To> rounded = allocate<To>("cast", result.shape());
    round_results(rounded.data(), result.span().data(), result.size());
    return rounded;
  }
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A contiguous copy of `x` with elements of type `U`, converted as by ONNX's Cast. From a float or
/// a string to an integer it truncates and saturates, and NaN gives 0. A string that is not a
/// number is an error.
template <Element U, detail::Dense X>
[[nodiscard]] Tensor<std::remove_const_t<U>> cast(const X& x) {
  auto result = detail::allocate<std::remove_const_t<U>>("cast", x.shape());
  detail::cast_unaliased("cast", result.data(), detail::layout_of(result), x);
  return result;
}

/// As `cast`, to the element type of `out`, which has the shape of `x` and may overlap it.
template <detail::Dense Out, detail::Dense X>
void cast_into(const Out& out, const X& x) {
  using To = detail::value_t<Out>;
  detail::check_output("cast_into", "the output", detail::layout_of(out), x.shape());
  // An empty input still has its dtype checked.
  if (x.empty())
    return detail::cast_unaliased("cast_into", detail::writable_data(out), detail::layout_of(out),
                                  x);
  const detail::Footprint in = detail::footprint_of(x);
  if (x.dtype() == dtype_of<To> && detail::coincide(detail::footprint_of(out), in)) return;
  detail::write_unaliased(out, {in}, detail::InPlace::never,
                          [&](To* target, const detail::Layout& to) {
                            detail::cast_unaliased("cast_into", target, to, x);
                          });
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
