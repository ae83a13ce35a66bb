// New contiguous tensors: `empty`, `zeros`, and the results of operations.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <vector>

#include "ndview/core/view/any_tensor.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// Gives `std::allocate_shared` more than it asks for, so that the elements and their reference
/// count take one allocation.
template <class T>
struct WithElements {
  using value_type = T;

  WithElements(std::size_t extra_bytes, void** extra_start)
      : bytes(extra_bytes), start(extra_start) {}
  template <class U>
  WithElements(const WithElements<U>& other) : WithElements(other.bytes, other.start) {}

  T* allocate(std::size_t count) {
    auto* const block = static_cast<T*>(::operator new(count * sizeof(T) + bytes));
    *start = block + count;
    return block;
  }
  void deallocate(T* block, std::size_t /*count*/) { ::operator delete(block); }
  bool operator==(const WithElements& /*other*/) const { return true; }

  std::size_t bytes;
  void** start;
};

/// Uninitialised memory that starts on a cache line.
NDVIEW_NOINLINE inline Owner allocate_bytes(index_t bytes) {
  void* start = nullptr;
  auto block = std::allocate_shared<char>(
      WithElements<char>(static_cast<std::size_t>(bytes) + cache_line_bytes - 1, &start));
  return {std::move(block), static_cast<char*>(start) +
                                (0 - reinterpret_cast<std::uintptr_t>(start)) % cache_line_bytes};
}

/// What a new tensor calls for its buffer.
struct Allocation {
  NDVIEW_INLINE Owner operator()() const { return allocate_bytes(bytes); }

  index_t bytes;
};

/// A contiguous tensor whose elements are yet to be written.
template <Element T>
Tensor<T> allocate(const char* operation, const Shape& shape) {
  const Layout layout = row_major(operation, shape, bytes_of<T>);
  if constexpr (std::is_trivially_copyable_v<T>) {
    return Access::make<Tensor<T>>(Trailing<0>{layout}, Allocation{layout.size() * bytes_of<T>});
  } else {
    return {std::vector<T>(static_cast<std::size_t>(layout.size())), shape};
  }
}

/// The same for a run-time type. A template, so that only its callers compile a tensor of strings.
template <class String = std::string>
AnyTensor allocate(const char* operation, DType dtype, const Shape& shape) {
  if (dtype == DType::string) return allocate<String>(operation, shape);
  const index_t size = checked_size(operation, shape, storage_bytes(operation, dtype));
  const index_t bytes = packed_bytes(dtype, size);
  const Owner owner = allocate_bytes(bytes);
  void* const memory = const_cast<void*>(owner.get());
  // Packed elements are written into their bytes one by one, and may leave the last one part
  // unused.
  if (dtype_bits(dtype) < 8) std::memset(memory, 0, static_cast<std::size_t>(bytes));
  return {AnyView(memory, dtype, shape), owner};
}

/// A contiguous tensor of empty strings, or whose bits are all 0.
template <std::same_as<DType> D>
AnyTensor allocate_zeroed(const char* operation, D dtype, const Shape& shape) {
  AnyTensor result = allocate(operation, dtype, shape);
  if (dtype != DType::string)
    std::memset(result.mutable_data(), 0, static_cast<std::size_t>(result.size_bytes()));
  return result;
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

/// `empty`, of a type that is chosen at run time.
[[nodiscard]] AnyTensor empty(const Shape& shape, std::same_as<DType> auto dtype) {
  return detail::allocate("empty", dtype, shape);
}

/// `zeros`, of a type that is chosen at run time.
[[nodiscard]] AnyTensor zeros(const Shape& shape, std::same_as<DType> auto dtype) {
  if (dtype == DType::float8_e8m0) {
    detail::fail(ErrorKind::dtype, "zeros",
                 {"float8_e8m0 has no 0, for shape ", shape, "; use empty"});
  }
  return detail::allocate_zeroed("zeros", dtype, shape);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
