// The checks that every operation along an axis makes before an engine runs.
#pragma once

#include "ndview/core/dtype/requirements.hpp"
#include "ndview/core/layout/overlap.hpp"
#include "ndview/core/view/copy.hpp"
#include "ndview/core/view/tensor.hpp"
#include "ndview/engine/axis_call.hpp"

namespace ndv {

/// Elements picked along an axis, and their positions on it.
template <Element T>
struct ValuesAndIndices {
  Tensor<T> values;
  Tensor<index_t> indices;
};

namespace detail::inline NDVIEW_BUILD {

/// The shape of one result for each lane along `axis`.
inline Shape reduced_shape(const Shape& shape, int axis, bool keepdims) {
  return keepdims ? with_entry(shape, axis, 1) : without_axis(shape, axis);
}

NDVIEW_NOINLINE inline void check_output(const char* operation, const char* what, const Layout& out,
                                         const Shape& shape) {
  check_shape(operation, what, out.shape, shape);
  check_distinct(operation, out);
}

/// Checks that `out`, which `what` names, can take a result of this shape.
template <Dense Out>
NDVIEW_INLINE AxisOutput checked_output(const char* operation, const char* what, const Out& out,
                                        const Shape& shape) {
  check_output(operation, what, layout_of(out), shape);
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

template <class Int>
NDVIEW_INLINE void check_holds_indices(const char* operation, index_t length) {
  if (length - 1 > Index(highest_value<Int>)) {
    fail(ErrorKind::overflow, operation,
         {dtype_name(dtype_of<Int>), " cannot hold every index of an axis of extent ", length});
  }
}

/// `checked_output`, for positions along an axis of this `length`.
template <Dense Out>
NDVIEW_INLINE AxisOutput checked_indices(const char* operation, const char* what, const Out& out,
                                         const Shape& shape, index_t length) {
  using Int = value_t<Out>;
  static_assert(Integer<Int>, "indices go to a view of integers, such as std::int64_t");
  check_holds_indices<Int>(operation, length);
  return checked_output(operation, what, out, shape);
}

/// Whether an output overlaps the input, other than the values by being the very same elements.
NDVIEW_NOINLINE inline bool needs_copy(const AxisCall& call, index_t element_bytes) {
  const Footprint in{call.in, call.layout, element_bytes};
  for (const AxisOutput* const output : {&call.values, &call.indices}) {
    if (output->layout == nullptr) continue;
    const Footprint out{output->data, *output->layout, output->element_bytes};
    if (may_overlap(out, in) && (output != &call.values || !coincide(out, in))) return true;
  }
  return false;
}

template <class T, class Engine>
NDVIEW_COLD void run_on_copy(const AxisCall& call, const Engine& engine) {
  const Tensor<T> copy = cloned(static_cast<const T*>(call.in), call.layout);
  engine(
      AxisCall{copy.data(), layout_of(copy), call.axis, call.executor, call.values, call.indices});
}

/// Calls `engine(call)`, on a copy of the input where it needs one. The outputs are not empty.
template <class T, class Engine>
NDVIEW_INLINE void run_apart(const AxisCall& call, const Engine& engine) {
  if (needs_copy(call, bytes_of<T>)) return run_on_copy<T>(call, engine);
  engine(call);
}

/// Refuses two outputs that start at one address: each would overwrite the other.
inline void check_separate(const char* operation, const AxisOutput& values,
                           const AxisOutput& indices) {
  if (values.data == indices.data && values.layout->size() != 0) {
    fail(ErrorKind::argument, operation,
         {"values and indices, of shape ", values.layout->shape, ", are the same memory"});
  }
}

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
