// AxisCall: a checked operation along one axis, as its engine takes it.
#pragma once

#include "ndview/engine/erased_view.hpp"
#include "ndview/parallel/executor.hpp"
#include "ndview/simd/element_types.hpp"
#include "ndview/simd/targets.hpp"

namespace ndv::detail {

/// The input is not empty. An output has the input's shape but for the axis, which it may lack or
/// have with any extent. It is the same elements as the input, or shares no memory with it.
struct AxisCall {
  ErasedView in;
  int axis;
  const Executor& executor;
  ErasedView values;
  ErasedView indices = {};
};

}  // namespace ndv::detail

namespace ndv::detail::inline NDVIEW_BUILD {

/// Stands for an output that an operation does not have.
struct NoOutput {};

template <class Out, Dense X, std::invocable<ErasedView> Write>
NDVIEW_INLINE void with_unaliased(const Out& out, const X& x, InPlace in_place,
                                  const Write& write) {
  if constexpr (std::same_as<Out, NoOutput>) {
    write(ErasedView());
  } else {
    write_unaliased(out, {footprint_of(x)}, in_place,
                    [&](auto* data, const Layout& layout) { write(erased(data, layout)); });
  }
}

/// Calls `engine(call)` for checked outputs of the caller's, which may overlap `x`.
template <class Values, class Indices, Dense X, std::invocable<const AxisCall&> Engine>
NDVIEW_INLINE void run_into(const Values& values, const Indices& indices, const X& x, int axis,
                            const Executor& executor, const Engine& engine) {
  if (x.empty()) return;
  with_unaliased(values, x, InPlace::allowed, [&](ErasedView to_values) {
    with_unaliased(indices, x, InPlace::never, [&](ErasedView to_indices) {
      engine(AxisCall{erased(x), axis, executor, to_values, to_indices});
    });
  });
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
