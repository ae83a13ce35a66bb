// cast and cast_into: from any element type to another.
#pragma once

#include <concepts>
#include <string>
#include <type_traits>

#include "ndview/core/dtype/convert.hpp"
#include "ndview/core/view/copy.hpp"
#include "ndview/core/view/packed.hpp"
#include "ndview/engine/convert_run.hpp"
#include "ndview/ops/cast/cast_string.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <class To, NumberConvertible<To> From>
void cast_numbers(To* out, const Layout& to, const From* in, const Layout& from) {
  const auto convert_run = [=](Offsets<2> at, Loop<2> run) {
    To* const target = out + at.of[0];
    const From* const source = in + at.of[1];
    if (run.stride.of[0] == 1 && run.stride.of[1] == 1) return cast_run(target, source, run.extent);
    for (index_t i = 0; i < run.extent; ++i) {
      target[i * run.stride.of[0]] = convert<To>(source[i * run.stride.of[1]]);
    }
  };
  for_each_run(convert_run, to, from);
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
void cast_apart(const char* operation, To* out, const Layout& to, const X& x) {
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

template <Element To, Dense X>
Tensor<To> cast_to_new(const char* operation, const X& x) {
  Tensor<To> result = allocate<To>(operation, x.shape());
  cast_apart(operation, result.data(), layout_of(result), x);
  return result;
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
  return detail::cast_to_new<std::remove_const_t<U>>("cast", x);
}

/// As `cast`, to the element type of `out`, which has the shape of `x` and may overlap it.
template <detail::Dense Out, detail::Dense X>
void cast_into(const Out& out, const X& x) {
  using To = detail::value_t<Out>;
  To* const target = detail::writable_data(out);
  const detail::Layout& to = detail::layout_of(out);
  detail::check_shape("cast_into", "the output", out.shape(), x.shape());
  detail::check_distinct("cast_into", to);
  if (detail::same_elements(out, x)) return;
  if (detail::may_share_memory(out, x)) {
    const Tensor<To> apart = detail::cast_to_new<To>("cast_into", x);
    detail::copy_elements<To>(target, to, apart.data(), detail::layout_of(apart));
  } else {
    detail::cast_apart("cast_into", target, to, x);
  }
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
