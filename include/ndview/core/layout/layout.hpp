// Layout: a shape and its strides, and the checks that make one safe to index.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ndview/core/layout/shape.hpp"

namespace ndv::detail {

/// Every Layout in a view is valid:
/// 1. no extent is negative, and the product of the non-zero ones, in bytes, fits `ptrdiff_t`;
/// 2. so does the distance between its furthest elements;
/// 3. if it is empty, its strides are all 0, so no subview moves a pointer that may be null.
struct Layout {
  Shape shape;
  Shape strides;

  [[nodiscard]] NDVIEW_INLINE int rank() const { return shape.rank(); }
  [[nodiscard]] NDVIEW_INLINE index_t extent(int axis) const { return shape.data()[axis]; }
  [[nodiscard]] NDVIEW_INLINE index_t stride(int axis) const { return strides.data()[axis]; }
  [[nodiscard]] NDVIEW_PER_BUILD index_t size() const { return element_count(shape); }

  NDVIEW_PER_BUILD void append(index_t extent, index_t stride) {
    shape.push_back(extent);
    strides.push_back(stride);
  }

  /// Appends axis `axis` of `other`.
  NDVIEW_PER_BUILD void append_from(const Layout& other, int axis) {
    append(other.extent(axis), other.stride(axis));
  }

  /// Restores the third rule of a valid layout.
  NDVIEW_PER_BUILD void zero_strides_if_empty() {
    if (size() != 0) return;
    for (index_t& stride : strides) stride = 0;
  }
};

inline namespace NDVIEW_BUILD {

/// The offsets of a non-empty layout's lowest and highest elements.
struct Reach {
  index_t lowest = 0;
  index_t highest = 0;
};

inline Reach reach_of(const Layout& layout) {
  Reach reach;
  for (int axis = 0; axis < layout.rank(); ++axis) {
    const index_t distance = (layout.extent(axis) - 1) * layout.stride(axis);
    (distance < 0 ? reach.lowest : reach.highest) += distance;
  }
  return reach;
}

/// Whether the elements lie in row-major order with no gaps. An axis of extent 1 may have any
/// stride.
inline bool is_row_major(const Layout& layout) {
  index_t expected = 1;
  bool in_order = true;
  for (int axis = layout.rank() - 1; axis >= 0; --axis) {
    in_order = in_order && (layout.extent(axis) == 1 || layout.stride(axis) == expected);
    expected *= layout.extent(axis);
  }
  return in_order || expected == 0;
}

/// Whether `a * b` exceeds `limit`, for operands that are not negative.
constexpr bool product_exceeds(index_t a, index_t b, index_t limit) {
  return (a | b) >> 31 == 0 ? a * b > limit : b != 0 && a > limit / b;
}

/// The most elements of `element_bytes` each that one tensor can address.
constexpr index_t most_elements(index_t element_bytes) { return PTRDIFF_MAX / element_bytes; }

/// The number of elements of `shape`; an error if an extent is negative or it is past `limit`.
inline index_t checked_count(const char* operation, const Shape& shape, index_t limit) {
  index_t nonzero_product = 1;
  for (const index_t extent : shape) {
    if (extent < 0) fail(ErrorKind::shape, operation, {"shape ", shape, " has a negative extent"});
    if (product_exceeds(nonzero_product, extent, limit)) {
      fail(ErrorKind::overflow, operation, {"the size of shape ", shape, " overflows"});
    }
    nonzero_product *= larger(extent, 1);
  }
  return element_count(shape);
}

/// `checked_count`, for elements that must all be addressable.
inline index_t checked_size(const char* operation, const Shape& shape, index_t element_bytes) {
  return checked_count(operation, shape, most_elements(element_bytes));
}

/// The checked row-major layout of `shape`.
inline Layout row_major(const char* operation, const Shape& shape, index_t element_bytes) {
  Layout layout{shape, shape};
  index_t stride = checked_size(operation, shape, element_bytes) == 0 ? 0 : 1;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    layout.strides.data()[axis] = stride;
    stride *= layout.extent(axis);
  }
  return layout;
}

/// The checked layout with these strides.
inline Layout strided(const char* operation, const Shape& shape, const Shape& strides,
                      index_t element_bytes) {
  if (shape.rank() != strides.rank()) {
    fail(ErrorKind::shape, operation,
         {"shape ", shape, " and strides ", strides, " differ in rank"});
  }
  checked_size(operation, shape, element_bytes);
  Layout layout{shape, strides};
  layout.zero_strides_if_empty();
  const index_t limit = most_elements(element_bytes) - 1;
  index_t distance = 0;
  for (int axis = 0; axis < layout.rank(); ++axis) {
    const index_t steps = larger(layout.extent(axis) - 1, 0);
    index_t& stride = layout.strides.data()[axis];
    // A stride that is never taken may hold anything; keep it only while arithmetic on it is safe.
    if (steps == 0 && (stride < -limit / 2 || stride > limit / 2)) stride = 0;
    if (stride < -limit || product_exceeds(magnitude(stride), steps, limit - distance)) {
      fail(ErrorKind::overflow, operation, {"strides ", strides, " overflow with shape ", shape});
    }
    distance += magnitude(stride) * steps;
  }
  return layout;
}

/// Refuses a null or misaligned pointer to a non-empty tensor.
inline void check_pointer(const char* operation, const void* data, const Layout& layout,
                          std::size_t alignment) {
  if (data != nullptr && reinterpret_cast<std::uintptr_t>(data) % alignment == 0) return;
  if (layout.size() == 0) return;
  if (data == nullptr) {
    fail(ErrorKind::argument, operation, {"the data pointer is null, for shape ", layout.shape});
  }
  fail(
      ErrorKind::layout, operation,
      {"the data pointer is misaligned: shape ", layout.shape, " needs a multiple of ", alignment});
}

/// Refuses any shape but `expected`. `what` names the argument.
inline void check_shape(const char* operation, const char* what, const Shape& actual,
                        const Shape& expected) {
  if (actual == expected) return;
  fail(ErrorKind::shape, operation, {what, " has shape ", actual, ", but must have ", expected});
}

/// Refuses a layout that does not fill a buffer of `length` elements.
inline void check_fills(const char* operation, const Layout& layout, index_t length) {
  if (layout.size() == length) return;
  fail(ErrorKind::shape, operation,
       {"shape ", layout.shape, " has ", layout.size(), " elements, but the buffer has ", length});
}

/// Refuses a layout that leaves a buffer of `length` elements.
inline void check_inside(const char* operation, const Layout& layout, index_t length) {
  const Reach reach = reach_of(layout);
  if (layout.size() == 0 || (reach.lowest == 0 && reach.highest < length)) return;
  fail(ErrorKind::shape, operation,
       {"shape ", layout.shape, " with strides ", layout.strides, " leaves a buffer of ", length});
}

/// The checked row-major layout of `shape`, which must fill a buffer of `length` elements.
inline Layout row_major_in_buffer(const char* operation, const Shape& shape, index_t element_bytes,
                                  index_t length) {
  const Layout layout = row_major(operation, shape, element_bytes);
  check_fills(operation, layout, length);
  return layout;
}

/// The checked layout with these strides, which must stay inside a buffer of `length` elements.
inline Layout strided_in_buffer(const char* operation, const Shape& shape, const Shape& strides,
                                index_t element_bytes, index_t length) {
  const Layout layout = strided(operation, shape, strides, element_bytes);
  check_inside(operation, layout, length);
  return layout;
}

inline void check_contiguous(const char* operation, const Layout& layout) {
  if (is_row_major(layout)) return;
  fail(ErrorKind::layout, operation,
       {"shape ", layout.shape, " with strides ", layout.strides,
        " is not contiguous; clone it first"});
}

[[noreturn]] NDVIEW_COLD inline void fail_index(const char* operation, const Shape& shape, int axis,
                                                index_t index) {
  if (axis >= shape.rank()) {
    fail(ErrorKind::index, operation, {"too many indices for shape ", shape});
  }
  fail(ErrorKind::index, operation,
       {"index ", index, " is out of range for axis ", axis, " of shape ", shape});
}

[[noreturn]] NDVIEW_COLD inline void fail_not_element(const char* operation, const Shape& shape,
                                                      const char* advice) {
  fail(ErrorKind::shape, operation, {"a view of shape ", shape, " is not one element; ", advice});
}

[[noreturn]] NDVIEW_COLD inline void fail_rank(const char* operation, const Shape& shape,
                                               int rank) {
  fail(ErrorKind::shape, operation, {"shape ", shape, " does not have rank ", rank});
}

NDVIEW_INLINE void check_rank(const char* operation, const Shape& shape, int rank) {
  if (rank != dynamic_rank && shape.rank() != rank)
    fail_rank(operation, copy_for_error(shape), rank);
}

/// `index` as a position along `axis`, counting from the end if negative.
NDVIEW_INLINE index_t checked_index(const char* operation, const Shape& shape, int axis,
                                    index_t index) {
  const index_t extent = shape.data()[axis];
  // Signed comparisons, which a loop's own condition lets the compiler drop.
  if (index >= extent || (index < 0 && index + extent < 0)) {
    fail_index(operation, copy_for_error(shape), axis, index);
  }
  return index < 0 ? index + extent : index;
}

}  // namespace NDVIEW_BUILD
}  // namespace ndv::detail
