// clone, copy_into and fill.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <string>
#include <type_traits>

#include "ndview/core/dtype/convert.hpp"
#include "ndview/core/layout/loop_nest.hpp"
#include "ndview/core/layout/overlap.hpp"
#include "ndview/core/layout/strided_copy.hpp"
#include "ndview/core/view/allocate.hpp"
#include "ndview/core/view/element_operators.hpp"
#include "ndview/core/view/packed.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// Copies elements of `Bytes` bytes between layouts of one shape that do not overlap.
template <index_t Bytes>
void copy_bytes(void* out, const Layout& to, const void* in, const Layout& from) {
  const auto copy_run = [=](Offsets<2> at, Loop<2> run) {
    std::byte* const target = static_cast<std::byte*>(out) + at.of[0] * Bytes;
    const std::byte* const source = static_cast<const std::byte*>(in) + at.of[1] * Bytes;
    if (run.stride.of[0] == 1 && run.stride.of[1] == 1) {
      std::memcpy(target, source, static_cast<std::size_t>(run.extent * Bytes));
      return;
    }
    for (index_t i = 0; i < run.extent; ++i) {
      std::memcpy(target + i * run.stride.of[0] * Bytes, source + i * run.stride.of[1] * Bytes,
                  Bytes);
    }
  };
  if (!copy_if_transposed<Bytes>(out, to, in, from)) for_each_run(copy_run, to, from);
}

/// Calls `assign(out_offset, in_offset)` for each element of two layouts of one shape.
template <std::invocable<index_t, index_t> Assign>
void for_each_pair(const Layout& to, const Layout& from, Assign assign) {
  const auto walk_run = [&](Offsets<2> at, Loop<2> run) {
    for (index_t i = 0; i < run.extent; ++i) {
      assign(at.of[0] + i * run.stride.of[0], at.of[1] + i * run.stride.of[1]);
    }
  };
  for_each_run(walk_run, to, from);
}

/// Copies between layouts of one shape that do not overlap.
template <Element T>
void copy_elements(T* out, const Layout& to, const T* in, const Layout& from) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    copy_bytes<bytes_of<T>>(out, to, in, from);
  } else {
    for_each_pair(to, from, [=](index_t target, index_t source) { out[target] = in[source]; });
  }
}

inline void copy_elements(const AnyView& out, const AnyView& in) {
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
  with_element_type("clone", in.dtype(), copy, ElementTypes());
}

template <Element T>
NDVIEW_NOINLINE Tensor<T> cloned(const T* in, const Layout& layout) {
  Tensor<T> result = allocate<T>("clone", layout.shape);
  copy_elements(result.data(), layout_of(result), in, layout);
  return result;
}

/// The data pointer of a view that an operation writes to.
template <Dense Out>
value_t<Out>* writable_data(const Out& out) {
  static_assert(!std::is_const_v<typename Out::element_type>,
                "the output is read-only: pass a view of non-const elements");
  return out.data();
}

/// The memory of a non-empty view of any dtype. Packed elements count as one block of bytes.
inline Footprint any_footprint(const AnyView& view) {
  const int bits = dtype_bits(view.dtype());
  if (bits >= 8) return {view.data(), layout_of(view), bits / 8};
  static constexpr Layout one_block;
  const Reach reach = reach_of(layout_of(view));
  const std::byte* const lowest = (pointer_of(view) + reach.lowest).byte;
  return {lowest, one_block, (pointer_of(view) + reach.highest).byte - lowest + 1};
}

/// `may_overlap`, for views of any dtype and size.
inline bool may_share_memory(const AnyView& a, const AnyView& b) {
  return !a.empty() && !b.empty() && may_overlap(any_footprint(a), any_footprint(b));
}

/// Whether two views have one dtype, and each element of one is the same element of the other.
inline bool same_elements(const AnyView& a, const AnyView& b) {
  return a.dtype() == b.dtype() && a.bit_offset() == b.bit_offset() &&
         coincide({a.data(), layout_of(a), 1}, {b.data(), layout_of(b), 1});
}

/// AnyView or AnyTensor.
template <class X>
concept Untyped = std::derived_from<X, AnyView>;

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A contiguous copy of `x`.
template <class T, int Rank>
[[nodiscard]] Tensor<std::remove_const_t<T>> clone(const TensorView<T, Rank>& x) {
  return detail::cloned(x.data(), detail::layout_of(x));
}

/// A contiguous, writable copy of `x`.
template <detail::Untyped X>
[[nodiscard]] AnyTensor clone(const X& x) {
  AnyTensor result = detail::allocate("clone", x.dtype(), x.shape());
  // Packed elements are written into their bytes one by one, and may leave the last one part
  // unused.
  if (dtype_bits(x.dtype()) < 8) {
    std::memset(result.mutable_data(), 0, static_cast<std::size_t>(result.size_bytes()));
  }
  detail::copy_elements(result, x);
  return result;
}

/// Copies the elements of `x` to `out`, which has the same shape and element type and may overlap
/// it.
template <detail::Dense Out, detail::Dense X>
void copy_into(const Out& out, const X& x) {
  using T = detail::value_t<Out>;
  static_assert(std::same_as<T, detail::value_t<X>>, "the element types differ: use cast_into");
  T* const target = detail::writable_data(out);
  const detail::Footprint to = detail::footprint_of(out);
  const detail::Footprint from = detail::footprint_of(x);
  detail::check_shape("copy_into", "the output", out.shape(), x.shape());
  detail::check_distinct("copy_into", to.layout);
  if (x.empty() || detail::coincide(to, from)) return;
  if (detail::may_overlap(to, from)) {
    const Tensor<T> apart = clone(x);
    detail::copy_elements<T>(target, to.layout, apart.data(), detail::layout_of(apart));
  } else {
    detail::copy_elements<T>(target, to.layout, x.data(), from.layout);
  }
}

/// Sets every element of `out` to `value`. A number of another type converts as in `cast`.
template <detail::Dense Out, class Value = detail::value_t<Out>>
void fill(const Out& out, const Value& value) {
  using T = detail::value_t<Out>;
  const auto& scalar = detail::unwrapped(value);
  // A copy, because `value` may be one of the elements.
  T element{};
  if constexpr (detail::NumberConvertible<std::remove_cvref_t<decltype(scalar)>, T>) {
    element = detail::convert<T>(scalar);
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
