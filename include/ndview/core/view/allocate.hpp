// New contiguous tensors: `empty`, `zeros`, and the results of operations.
#pragma once

#include <memory>
#include <new>
#include <vector>

#include "ndview/core/view/any_tensor.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// Uninitialised memory that starts on a cache line.
NDVIEW_NOINLINE inline std::shared_ptr<void> allocate_bytes(index_t bytes) {
  static constexpr std::align_val_t cache_line{64};
  struct Release {
    void operator()(void* memory) const { ::operator delete(memory, cache_line); }
  };
  return {::operator new(static_cast<std::size_t>(bytes), cache_line), Release()};
}

/// A contiguous tensor whose elements are yet to be written.
template <Element T>
Tensor<T> allocate(const char* operation, const Shape& shape) {
  const Layout layout = row_major(operation, shape, bytes_of<T>);
  if constexpr (std::is_trivially_copyable_v<T>) {
    const std::shared_ptr<void> memory = allocate_bytes(layout.size() * bytes_of<T>);
    return {Access::make<TensorView<T>>(layout, static_cast<T*>(memory.get())), memory};
  } else {
    return {std::vector<T>(static_cast<std::size_t>(layout.size())), shape};
  }
}

/// A contiguous tensor whose elements are yet to be written.
inline AnyTensor allocate(const char* operation, DType dtype, const Shape& shape) {
  if (dtype == DType::string) return allocate<std::string>(operation, shape);
  const index_t size = checked_size(operation, shape, storage_bytes(operation, dtype));
  const std::shared_ptr<void> memory = allocate_bytes(packed_bytes(dtype, size));
  return {AnyView(memory.get(), dtype, shape), memory};
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A contiguous tensor whose elements are uninitialised (strings are empty).
template <Element T>
[[nodiscard]] Tensor<T> empty(const Shape& shape) {
  return detail::allocate<T>("empty", shape);
}

/// A contiguous tensor of zeros (or empty strings).
template <Element T>
[[nodiscard]] Tensor<T> zeros(const Shape& shape) {
  Tensor<T> result = detail::allocate<T>("zeros", shape);
  for (T& element : result.span()) element = T{};
  return result;
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
