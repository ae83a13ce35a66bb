// The one rule for an output that overlaps an input: it gets what a separate buffer would.
#pragma once

#include <initializer_list>
#include <type_traits>

#include "ndview/core/layout/loop_nest.hpp"
#include "ndview/core/layout/overlap.hpp"
#include "ndview/core/view/allocate.hpp"
#include "ndview/core/view/packed.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/core/layout/copy_bytes.hpp"
#endif

namespace ndv::detail::inline NDVIEW_COMPILED {

/// Copies elements of `Bytes` bytes between layouts of one shape that do not overlap.
template <index_t Bytes>
void copy_bytes(void* out, const Layout& to, const void* in, const Layout& from);

}  // namespace ndv::detail::inline NDVIEW_COMPILED

namespace ndv::detail::inline NDVIEW_BUILD {

/// Calls `assign(out_offset, in_offset)` for each element of two layouts of one shape.
template <std::invocable<index_t, index_t> Assign>
void for_each_pair(const Layout& to, const Layout& from, Assign assign) {
  const auto walk_run = [&](Offsets<2> at, Loop<2> run) {
    if (run.stride.of[0] == 1 && run.stride.of[1] == 1) {
      for (index_t i = 0; i < run.extent; ++i) assign(at.of[0] + i, at.of[1] + i);
    } else {
      for (index_t i = 0; i < run.extent; ++i)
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

/// The data pointer of a view that an operation writes to.
template <Dense Out>
value_t<Out>* writable_data(const Out& out) {
  static_assert(!std::is_const_v<typename Out::element_type>,
                "the output is read-only: pass a view of non-const elements");
  return out.data();
}

/// AnyView or AnyTensor.
template <class X>
concept Untyped = std::derived_from<X, AnyView>;

/// The memory of a view. Packed elements count as one block of bytes, and must not be none.
template <Dense X>
Footprint footprint_of(const X& view) {
  if constexpr (Untyped<X>) {
    const int bits = dtype_bits(view.dtype());
    if (bits >= 8) return {view.data(), layout_of(view), bits / 8};
    static constexpr Layout one_block;
    const Reach reach = reach_of(layout_of(view));
    const std::byte* const lowest = (pointer_of(view) + reach.lowest).byte;
    return {lowest, one_block, (pointer_of(view) + reach.highest).byte - lowest + 1};
  } else {
    return {view.data(), layout_of(view), bytes_of<value_t<X>>};
  }
}

template <Element T, class Write>
NDVIEW_COLD void write_through_buffer(const TensorView<T>& out, const Write& write) {
  const Tensor<T> buffer = allocate<T>("copy", out.shape());
  write(buffer.data(), layout_of(buffer));
  copy_elements<T>(out.data(), layout_of(out), buffer.data(), layout_of(buffer));
}

/// Calls `write(data, layout)` with `out`. If that would clobber an input, it passes a new buffer
/// instead, and copies that to `out` afterwards.
template <Dense Out, std::invocable<value_t<Out>*, const Layout&> Write>
NDVIEW_INLINE void write_unaliased(const Out& out, std::initializer_list<Footprint> inputs,
                                   InPlace in_place, const Write& write) {
  value_t<Out>* const data = writable_data(out);
  if (!clobbers(footprint_of(out), inputs, in_place)) return write(data, layout_of(out));
  write_through_buffer(Access::make<TensorView<value_t<Out>>>(layout_of(out), data), write);
}

/// Refuses an output, which `what` names, that cannot take a result of this shape.
NDVIEW_NOINLINE inline void check_output(const char* operation, const char* what, const Layout& out,
                                         const Shape& shape) {
  check_shape(operation, what, out.shape, shape);
  check_distinct(operation, out);
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
