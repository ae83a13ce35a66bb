// Elements as files hold them: row-major, in a stated byte order, at any alignment.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "ndview/core/view/copy.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

using ByteSpan = std::span<const std::byte>;

inline std::string_view as_text(ByteSpan bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline ByteSpan text_bytes(std::string_view text) { return std::as_bytes(std::span(text)); }

/// The unsigned number in up to 8 little-endian bytes.
inline std::uint64_t little_endian_value(ByteSpan bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = bytes.size(); i-- > 0;) {
    value = value << 8 | std::to_integer<std::uint64_t>(bytes[i]);
  }
  return value;
}

/// The bytes that are reversed together: an element, or one part of a complex one.
constexpr int word_bytes(DType dtype) {
  const bool is_complex = dtype == DType::complex64 || dtype == DType::complex128;
  return (dtype_bits(dtype) + 7) / (is_complex ? 16 : 8);
}

constexpr bool needs_byte_swap(DType dtype, std::endian order) {
  return order != std::endian::native && word_bytes(dtype) > 1;
}

/// The memory of a contiguous tensor that the library has just allocated.
inline std::span<std::byte> writable_bytes(const AnyView& fresh) {
  return {static_cast<std::byte*>(fresh.mutable_data()),
          static_cast<std::size_t>(fresh.size_bytes())};
}

inline void swap_byte_order(const AnyView& fresh) {
  const std::span<std::byte> bytes = writable_bytes(fresh);
  const auto word = static_cast<std::size_t>(word_bytes(fresh.dtype()));
  for (std::size_t start = 0; start < bytes.size(); start += word) {
    for (std::size_t low = start, high = start + word - 1; low < high; ++low, --high) {
      std::swap(bytes[low], bytes[high]);
    }
  }
}

/// The bytes of a tensor of any dtype but string. Their number must match the shape.
struct RawElements {
  DType dtype;
  Shape shape;
  ByteSpan bytes;
  std::endian order;

  /// Why no view can point at the bytes, or null if one can.
  [[nodiscard]] const char* obstacle_to_view() const {
    if (bytes.empty()) return nullptr;
    if (needs_byte_swap(dtype, order)) return "the byte order is not this machine's";
    const auto alignment = static_cast<std::uintptr_t>(facts(dtype).alignment);
    const bool is_aligned = reinterpret_cast<std::uintptr_t>(bytes.data()) % alignment == 0;
    return is_aligned ? nullptr : "the bytes are misaligned";
  }

  /// A copy that is aligned and in this machine's byte order, with every bool 0 or 1.
  [[nodiscard]] AnyTensor copy(const char* operation) const {
    AnyTensor result = allocate(operation, dtype, shape);
    if (!bytes.empty()) std::memcpy(result.mutable_data(), bytes.data(), bytes.size());
    if (needs_byte_swap(dtype, order)) swap_byte_order(result);
    if (dtype == DType::boolean) {
      for (std::byte& byte : writable_bytes(result)) byte = std::byte{byte != std::byte{0}};
    }
    return result;
  }

  /// A writable tensor: over the bytes themselves where it can be, and a copy otherwise. `owner`
  /// keeps the bytes alive and allows writing to them; if it is null, they are only on loan.
  [[nodiscard]] AnyTensor adopt(const char* operation, const Owner& owner) const {
    if (!owner || bytes.empty() || obstacle_to_view() != nullptr || has_invalid_bool()) {
      return copy(operation);
    }
    return {AnyView(const_cast<std::byte*>(bytes.data()), dtype, shape), owner};
  }

 private:
  /// To read a `bool` that is neither 0 nor 1 is undefined behaviour.
  [[nodiscard]] bool has_invalid_bool() const {
    if (dtype != DType::boolean) return false;
    std::byte seen{0};
    for (const std::byte byte : bytes) seen |= byte;
    return seen > std::byte{1};
  }
};

/// Calls `write(bytes)` with successive pieces of the elements of `x`, which are not strings. A
/// view that must be rearranged is copied a piece at a time, so a large one costs little memory;
/// but packed elements are copied whole.
template <std::invocable<ByteSpan> Write>
void write_little_endian(const AnyView& x, Write& write) {
  constexpr index_t piece_bytes = index_t{1} << 20;
  if (x.empty()) return;
  const bool swaps = needs_byte_swap(x.dtype(), std::endian::little);
  // Packed elements share bytes with their neighbours, inside the view and outside it.
  const bool is_packed = dtype_bits(x.dtype()) < 8;
  if (x.is_contiguous() && !swaps && !is_packed) {
    write(ByteSpan(static_cast<const std::byte*>(x.data()),
                   static_cast<std::size_t>(x.size_bytes())));
  } else if (is_packed || x.size_bytes() <= piece_bytes) {
    const AnyTensor piece = clone(x);
    if (swaps) swap_byte_order(piece);
    write(ByteSpan(writable_bytes(piece)));
  } else if (x.extent(0) == 1) {
    write_little_endian(x[0], write);
  } else {
    const index_t rows = larger(piece_bytes / x[0].size_bytes(), 1);
    for (index_t row = 0; row < x.extent(0); row += rows) {
      write_little_endian(x.narrow(0, row, smaller(rows, x.extent(0) - row)), write);
    }
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
