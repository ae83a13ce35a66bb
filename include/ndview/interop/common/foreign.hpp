// What the adapters share: checking another library's description of a tensor, and making one.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "ndview/core/view/allocate.hpp"

/// The value of an enumerator, or `no_code` with a release of the library that does not have it.
#define NDVIEW_CODE_IF_DECLARED(Enum, name)   \
  []<class E>(std::type_identity<E>) -> int { \
    if constexpr (requires { E::name; }) {    \
      return E::name;                         \
    } else {                                  \
      return ndv::detail::no_code;            \
    }                                         \
  }(std::type_identity<Enum>())

namespace ndv::detail::inline NDVIEW_BUILD {

inline constexpr int no_code = -1;

/// A dtype and another library's number for it. No two libraries agree on all the numbers.
struct TypeCode {
  DType dtype;
  int code;
};

/// The dtype that `code` stands for; undefined if there is none.
constexpr DType dtype_with_code(std::span<const TypeCode> table, int code) {
  for (const TypeCode& entry : table) {
    if (entry.code == code && code != no_code) return entry.dtype;
  }
  return DType::undefined;
}

/// The code of `dtype`; an error if `library` has none.
inline int code_of(const char* operation, const char* library, std::span<const TypeCode> table,
                   DType dtype) {
  for (const TypeCode& entry : table) {
    if (entry.dtype == dtype && entry.code != no_code) return entry.code;
  }
  fail(ErrorKind::unsupported, operation,
       {library, " cannot take ", dtype_name(dtype), " elements; cast them first"});
}

/// The `rank` extents or strides at `values`.
template <std::integral Integer>
Shape foreign_shape(const char* operation, const Integer* values, index_t rank) {
  if (rank < 0 || rank > max_rank) {
    fail(ErrorKind::shape, operation, {"rank ", rank, " is not between 0 and ", max_rank});
  }
  if (values == nullptr && rank > 0) {
    fail(ErrorKind::argument, operation, {"the shape is null, for rank ", rank});
  }
  return std::span(values, static_cast<std::size_t>(rank));
}

/// The checked layout of a C description, in which null strides mean row-major.
inline Layout foreign_layout(const char* operation, const std::int64_t* shape,
                             const std::int64_t* strides, index_t rank, index_t element_bytes) {
  const Shape extents = foreign_shape(operation, shape, rank);
  if (strides == nullptr) return row_major(operation, extents, element_bytes);
  return strided(operation, extents, foreign_shape(operation, strides, rank), element_bytes);
}

/// A stride that another library gives in bytes.
inline index_t stride_in_elements(const char* operation, std::size_t step, index_t element_bytes) {
  const auto width = static_cast<std::size_t>(element_bytes);
  if (step % width == 0) return static_cast<index_t>(step / width);
  fail(ErrorKind::layout, operation,
       {"a step of ", step, " bytes is not a whole number of elements; pass a contiguous copy"});
}

/// A writable view, whose errors name `operation`. `layout` has been checked.
inline AnyView foreign_view(const char* operation, const void* data, DType dtype,
                            const Layout& layout) {
  check_pointer(operation, data, layout, static_cast<std::size_t>(facts(dtype).alignment));
  return Access::make<AnyView>(layout,
                               AnyPointer{static_cast<std::byte*>(const_cast<void*>(data)), dtype});
}

/// The view of a foreign tensor whose element type is known when compiling.
template <Element T, int Rank>
TensorView<T, Rank> foreign_view(const char* operation, T* data, const Shape& shape,
                                 const Shape& strides) {
  const Layout layout = strided(operation, shape, strides, bytes_of<T>);
  check_pointer(operation, data, layout, alignof(T));
  return Access::make<TensorView<T, Rank>>(layout, data);
}

/// What keeps the elements of `x` alive; null for a view.
template <Dense X>
Owner owner_of(const X& x) {
  if constexpr (HasOwner<X>) {
    return x.owner();
  } else {
    return nullptr;
  }
}

/// The address to hand over. Other libraries cannot point into the middle of a byte.
inline void* exported_data(const char* operation, const AnyView& x) {
  if (x.bit_offset() != 0 && !x.empty()) {
    fail(ErrorKind::layout, operation,
         {"the ", dtype_name(x.dtype()), " elements of shape ", x.shape(),
          " start inside a byte; clone them first"});
  }
  return const_cast<void*>(x.data());
}

/// The strides to hand over. One that is never taken may hold anything in a view, but other
/// libraries judge a layout by all of them, so it gets the value that row-major order gives it.
inline Shape exported_strides(const Layout& layout) {
  Shape strides = layout.strides;
  const bool is_empty = layout.size() == 0;
  index_t packed = 1;
  for (int axis = layout.rank() - 1; axis >= 0; --axis) {
    if (is_empty || layout.extent(axis) == 1) strides[axis] = packed;
    packed = larger(magnitude(strides[axis]), 1) * larger(layout.extent(axis), 1);
  }
  return strides;
}

/// Refuses a layout that another library has no way to describe. `reason` follows the layout.
[[noreturn]] NDVIEW_COLD inline void fail_inexpressible(const char* operation, const Layout& layout,
                                                        const char* reason) {
  fail(ErrorKind::layout, operation,
       {"shape ", layout.shape, " with strides ", layout.strides, " ", reason, "; clone it first"});
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
