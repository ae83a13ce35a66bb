// The checks that every operation along an axis makes before an engine runs.
#pragma once

#include <limits>

#include "ndview/core/copy.hpp"
#include "ndview/core/overlap.hpp"
#include "ndview/core/tensor.hpp"
#include "ndview/ops/engine/calls.hpp"

namespace ndv {

/// Elements picked along an axis, and their positions on it.
template <Element T>
struct ValuesAndIndices {
  Tensor<T> values;
  Tensor<index_t> indices;
};

namespace detail {

/// The shape of one result for each lane along `axis`.
inline Shape reduced_shape(const Shape& shape, int axis, bool keepdims) {
  return keepdims ? with_entry(shape, axis, 1) : without_axis(shape, axis);
}

/// Checks that `out`, which `what` names, can take a result of this shape.
template <Dense Out>
NDVIEW_INLINE AxisOutput checked_output(const char* operation, const char* what, const Out& out,
                                        const Shape& shape) {
  check_shape(operation, what, out.shape(), shape);
  check_distinct(operation, layout_of(out));
  return {writable_data(out), &layout_of(out), bytes_of<value_t<Out>>};
}

/// The same, for an output of the input's element type.
template <class T, Dense Out>
NDVIEW_INLINE AxisOutput checked_values(const char* operation, const char* what, const Out& out,
                                        const Shape& shape) {
  static_assert(std::same_as<T, value_t<Out>>,
                "the output must have the input's element type; to change it, use cast");
  return checked_output(operation, what, out, shape);
}

/// The same, for positions along an axis of this `length`.
template <Dense Out>
NDVIEW_INLINE AxisOutput checked_indices(const char* operation, const char* what, const Out& out,
                                         const Shape& shape, index_t length) {
  using I = value_t<Out>;
  static_assert(Integer<I>, "indices go to a view of integers, such as std::int64_t");
  if (length - 1 > Index((std::numeric_limits<I>::max)())) {
    fail(ErrorKind::overflow, operation,
         {dtype_name(dtype_of<I>), " cannot hold every index of an axis of extent ", length});
  }
  return checked_output(operation, what, out, shape);
}

NDVIEW_INLINE Footprint footprint_of(const AxisOutput& out) {
  return {out.data, *out.layout, out.element_bytes};
}

/// Calls `engine(call)`, on a copy of the input if an output overlaps it other than by being
/// it. Outputs are not empty.
template <class T, class Engine>
NDVIEW_INLINE void run_apart(const AxisCall& call, const Engine& engine) {
  const Footprint in{call.in, call.layout, bytes_of<T>};
  const auto overlaps = [&](const AxisOutput& out) {
    return out.layout != nullptr && may_overlap(footprint_of(out), in);
  };
  if (overlaps(call.indices) || (overlaps(call.values) && !coincide(footprint_of(call.values), in)))
      [[unlikely]] {
    const Tensor<T> copy = cloned(static_cast<const T*>(call.in), call.layout);
    engine(AxisCall{copy.data(), layout_of(copy), call.axis, call.executor, call.values,
                    call.indices});
  } else {
    engine(call);
  }
}

/// Refuses two outputs that start at one address: each would overwrite the other.
inline void check_separate(const char* operation, const AxisOutput& values,
                           const AxisOutput& indices) {
  if (values.data == indices.data && values.layout->size() != 0) {
    fail(ErrorKind::argument, operation,
         {"values and indices, of shape ", values.layout->shape, ", are the same memory"});
  }
}

}  // namespace detail
}  // namespace ndv
