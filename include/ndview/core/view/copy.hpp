// clone, copy_into and fill.
#pragma once

#include <algorithm>
#include <type_traits>

#include "ndview/core/dtype/convert.hpp"
#include "ndview/core/view/element_operators.hpp"
#include "ndview/core/view/unaliased.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// A template, so that only its callers compile it for every type.
template <class Types = ElementTypes>
void copy_elements(const AnyView& out, const AnyView& in) {
  const AnyPointer target = pointer_of(out);
  const AnyPointer source = pointer_of(in);
  if (!has_element_type(in.dtype())) {
    for_each_pair(layout_of(out), layout_of(in), [&](index_t to, index_t from) {
      store_code(target + to, load_code(source + from));
    });
    return;
  }
  const auto copy = [&]<class T>(std::type_identity<T>) {
    copy_elements(reinterpret_cast<T*>(target.byte), layout_of(out),
                  reinterpret_cast<const T*>(source.byte), layout_of(in));
  };
  with_element_type("clone", in.dtype(), copy, Types());
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A contiguous copy of `x`.
template <class T, int Rank>
[[nodiscard]] Tensor<std::remove_const_t<T>> clone(const TensorView<T, Rank>& x) {
  auto result = detail::allocate<std::remove_const_t<T>>("clone", x.shape());
  detail::copy_elements(result.data(), detail::layout_of(result), x.data(), detail::layout_of(x));
  return result;
}

/// A contiguous, writable copy of `x`.
template <detail::Untyped X>
[[nodiscard]] AnyTensor clone(const X& x) {
  AnyTensor result = detail::allocate("clone", x.dtype(), x.shape());
  detail::copy_elements(result, x);
  return result;
}

/// Copies the elements of `x` to `out`, which has the same shape and element type and may overlap
/// it.
template <detail::Dense Out, detail::ArrayLike X>
void copy_into(const Out& out, const X& x) {
  using T = detail::value_t<Out>;
  static_assert(std::same_as<T, detail::value_t<X>>, "the element types differ: use cast_into");
  const auto& source = detail::as_view(x);
  detail::check_output("copy_into", "the output", detail::layout_of(out), source.shape());
  const detail::Footprint in = detail::footprint_of(source);
  if (detail::coincide(detail::footprint_of(out), in)) return;
  detail::write_unaliased(out, {in}, detail::InPlace::never,
                          [&](T* target, const detail::Layout& to) {
                            detail::copy_elements<T>(target, to, source.data(), in.layout);
                          });
}

/// Sets every element of `out` to `value`. A number of another element type converts as in `cast`,
/// but is an error for strings.
template <detail::Dense Out, class Value = detail::value_t<Out>>
void fill(const Out& out, const Value& value) {
  using T = detail::value_t<Out>;
  const auto& scalar = detail::unwrapped(value);
  // A copy, because `value` may be one of the elements.
  T element{};
  using Scalar = std::remove_cvref_t<decltype(scalar)>;
  if constexpr (detail::NumberConvertible<Scalar, T>) {
    element = detail::convert<T>(scalar);
  } else if constexpr (std::same_as<T, std::string> && std::is_arithmetic_v<Scalar> &&
                       !std::same_as<Scalar, char>) {
    // A string would take the number for a character.
    detail::fail(ErrorKind::dtype, "fill", {"strings are filled with text, not with a number"});
  } else {
    element = scalar;
  }
  T* const data = detail::writable_data(out);
  const auto fill_run = [&](detail::Offsets<1> at, detail::Loop<1> run) {
    T* const first = data + at.of[0];
    if (run.stride.of[0] == 1) {
      std::fill_n(first, run.extent, element);
    } else {
      for (index_t i = 0; i < run.extent; ++i) first[i * run.stride.of[0]] = element;
    }
  };
  detail::for_each_run(fill_run, detail::layout_of(out));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
