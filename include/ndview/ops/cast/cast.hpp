// cast, cast_into and asarray: from any element type to another.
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
    cast_each<convert<To, From>>(out, to, in, from);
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

[[noreturn]] NDVIEW_COLD inline void fail_cast(const char* operation, DType from,
                                               const Shape& shape, DType to) {
  fail(ErrorKind::dtype, operation,
       {"the ", dtype_name(from), " elements of shape ", shape, " cannot become ", dtype_name(to)});
}

/// Converts any view to a layout of its shape that it does not overlap.
template <class To, Dense X>
void cast_unaliased(const char* operation, To* out, const Layout& to, const X& x) {
  if constexpr (!Untyped<X>) {
    static_assert(Castable<value_t<X>, To>,
                  "complex numbers cast only to complex ones, and strings only to real ones; for "
                  "the real parts, use real");
    cast_elements(operation, out, to, x.data(), layout_of(x));
  } else if (!has_element_type(x.dtype())) {
    cast_packed(out, to, pointer_of(x), layout_of(x));
  } else {
    const auto cast_from = [&]<class From>(std::type_identity<From>) {
      if constexpr (Castable<From, To>) {
        cast_elements(operation, out, to, static_cast<const From*>(x.data()), layout_of(x));
      } else {
        fail_cast(operation, x.dtype(), x.shape(), dtype_of<To>);
      }
    };
    with_element_type(operation, x.dtype(), cast_from, ElementTypes());
  }
}

/// `cast_into`, for a typed `out`.
template <Element To, Dense X>
void write_cast(const char* operation, const TensorView<To>& out, const X& x) {
  check_output(operation, "the output", layout_of(out), x.shape());
  // An empty input still has its dtype checked.
  if (x.empty()) return cast_unaliased(operation, out.data(), layout_of(out), x);
  const Footprint in = footprint_of(x);
  if (x.dtype() == dtype_of<To> && coincide(footprint_of(out), in)) return;
  write_unaliased(out, {in}, InPlace::never,
                  [&](To* target, const Layout& to) { cast_unaliased(operation, target, to, x); });
}

template <class X, class To>
concept MayCastTo = Untyped<X> || Castable<typename X::value_type, To>;

/// `cast_into`, for an `out` whose type is known only now.
template <Dense X>
void write_cast(const char* operation, const AnyView& out, const X& x) {
  if (!has_element_type(out.dtype())) {
    fail(ErrorKind::dtype, operation,
         {"elements of ", dtype_name(out.dtype()), " can be read, but not written; shape ",
          x.shape(), " needs another type"});
  }
  const auto cast_to = [&]<class To>(std::type_identity<To>) {
    if constexpr (MayCastTo<X, To>) {
      write_cast(operation, out.as<To>(), x);
    } else {
      fail_cast(operation, x.dtype(), x.shape(), dtype_of<To>);
    }
  };
  with_element_type(operation, out.dtype(), cast_to, ElementTypes());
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
template <Element U, detail::ArrayLike X>
[[nodiscard]] Tensor<std::remove_const_t<U>> cast(const X& x) {
  const auto& in = detail::as_dense(x);
  auto result = detail::allocate<std::remove_const_t<U>>("cast", in.shape());
  detail::cast_unaliased("cast", result.data(), detail::layout_of(result), in);
  return result;
}

/// `cast`, to a type that is chosen at run time. It must be one that has a C++ type.
template <detail::ArrayLike X>
[[nodiscard]] AnyTensor cast(const X& x, DType dtype) {
  const auto& in = detail::as_dense(x);
  AnyTensor result = detail::allocate("cast", dtype, in.shape());
  detail::write_cast("cast", result.view(), in);
  return result;
}

/// As `cast`, to the element type of `out`, which has the shape of `x` and may overlap it.
template <detail::Dense Out, detail::ArrayLike X>
void cast_into(const Out& out, const X& x) {
  if constexpr (detail::Untyped<Out>) {
    detail::write_cast("cast_into", static_cast<const AnyView&>(out), detail::as_dense(x));
  } else {
    using Target = TensorView<detail::value_t<Out>>;
    detail::write_cast(
        "cast_into",
        detail::Access::make<Target>(detail::layout_of(out), detail::writable_data(out)),
        detail::as_dense(x));
  }
}

/// `x` as read-only elements of type `T`. If it has that type already, the result shares a tensor's
/// buffer, or borrows that of a view or a named container; otherwise it is a `cast`.
template <Element T, class X>
  requires detail::ArrayLike<std::remove_cvref_t<X>>
[[nodiscard]] Tensor<const T> asarray(X&& x) {
  using Plain = std::remove_cvref_t<X>;
  if constexpr (detail::Untyped<Plain>) {
    if (x.dtype() == dtype_of<T>) return asarray<T>(x.template as<const T>());
  } else if constexpr (std::same_as<const T, const detail::value_t<Plain>> && detail::Lendable<X>) {
    return detail::lent(x);
  }
  return cast<T>(x);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
