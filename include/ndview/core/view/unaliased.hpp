// The one rule for an output that overlaps an input: it gets what a separate buffer would.
#pragma once

#include <initializer_list>
#include <type_traits>

#include "ndview/core/layout/loop_nest.hpp"
#include "ndview/core/layout/overlap.hpp"
#include "ndview/core/view/allocate.hpp"
#include "ndview/core/view/array_like.hpp"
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
  static_assert(!std::is_const_v<element_t<Out>>,
                "the output is read-only: pass a view of non-const elements");
  return const_cast<value_t<Out>*>(as_view(out).data());
}

/// The memory of a view. One of packed elements counts as a block of bytes, and must not be empty.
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

/// Stands for the output of a call that allocates its result.
struct NewTensor {};

template <class Result, Dense Out>
constexpr void require_result() {
  static_assert(std::same_as<Result, value_t<Out>>,
                "the output must have the result's element type; to change it, use cast_into");
}

/// Serves a function and its `_into` form: calls `write(view)` for a new tensor of `T`s, which it
/// returns, or for `out`, which may overlap `inputs`.
template <Element T, class Out, std::invocable<const TensorView<T>&> Write>
auto produce(const char* operation, const Out& out, const Shape& shape,
             std::initializer_list<Footprint> inputs, const Write& write,
             InPlace in_place = InPlace::never) {
  if constexpr (std::same_as<Out, NewTensor>) {
    Tensor<T> result = allocate<T>(operation, shape);
    write(result.view());
    return result;
  } else {
    require_result<T, Out>();
    check_output(operation, "the output", layout_of(out), shape);
    write_unaliased(as_view(out), inputs, in_place, [&](T* data, const Layout& to) {
      write(Access::make<TensorView<T>>(to, data));
    });
  }
}

/// `produce`, for a `write(pointer)` that can only fill contiguous memory.
template <Element T, class Out, std::invocable<T*> Write>
auto produce_contiguous(const char* operation, const Out& out, const Shape& shape,
                        std::initializer_list<Footprint> inputs, const Write& write) {
  return produce<T>(operation, out, shape, inputs, [&](const TensorView<T>& target) {
    if (target.is_contiguous()) return write(target.data());
    write_through_buffer(target, [&](T* data, const Layout& /*unused*/) { write(data); });
  });
}

/// `produce`, for a result that had to be computed apart.
template <class Out, Element T>
auto deliver(const char* operation, const Out& out, Tensor<T> result) {
  if constexpr (std::same_as<Out, NewTensor>) {
    return result;
  } else {
    produce<T>(operation, out, result.shape(), {}, [&](const TensorView<T>& target) {
      copy_elements<T>(target.data(), layout_of(target), result.data(), layout_of(result));
    });
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
