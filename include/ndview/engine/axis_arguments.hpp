// The outputs of an operation along an axis, and their checks.
#pragma once

#include "ndview/core/dtype/requirements.hpp"
#include "ndview/core/view/copy.hpp"
#include "ndview/engine/axis_call.hpp"

namespace ndv {

/// Elements picked along an axis, and their positions on it.
template <Element T>
struct ValuesAndIndices {
  /// The elements that were picked.
  Tensor<T> values;
  /// Their positions along the axis.
  Tensor<index_t> indices;
};

namespace detail::inline NDVIEW_BUILD {

/// The shape of one result for each lane along `axis`.
inline Shape reduced_shape(const Shape& shape, int axis, bool keepdims) {
  return keepdims ? with_entry(shape, axis, 1) : without_axis(shape, axis);
}

/// Checks that `out`, which `what` names, can take values of type `T` in this shape.
template <class T, Dense Out>
NDVIEW_INLINE void check_values(const char* operation, const char* what, const Out& out,
                                const Shape& shape) {
  require_result<T, Out>();
  check_output(operation, what, layout_of(out), shape);
}

template <class Int>
NDVIEW_INLINE void check_holds_indices(const char* operation, index_t length) {
  if (length - 1 > Index(highest_value<Int>)) {
    fail(ErrorKind::overflow, operation,
         {dtype_name(dtype_of<Int>), " cannot hold every index of an axis of extent ", length});
  }
}

/// Checks that `out` can take positions along an axis of this `length`, in this shape.
template <Dense Out>
NDVIEW_INLINE void check_indices(const char* operation, const char* what, const Out& out,
                                 const Shape& shape, index_t length) {
  static_assert(Integer<value_t<Out>>, "indices go to a view of integers, such as std::int64_t");
  check_holds_indices<value_t<Out>>(operation, length);
  check_output(operation, what, layout_of(out), shape);
}

/// Checks both outputs of an operation that picks elements. They must not start at one address.
template <class T, Dense Values, Dense Indices>
void check_values_and_indices(const char* operation, const Values& values, const Indices& indices,
                              const Shape& shape, index_t length) {
  check_values<T>(operation, "values", values, shape);
  check_indices(operation, "indices", indices, shape, length);
  if (static_cast<const void*>(values.data()) == indices.data() && !values.empty()) {
    fail(ErrorKind::argument, operation,
         {"values and indices, of shape ", shape, ", are the same memory"});
  }
}

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
