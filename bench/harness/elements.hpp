// The element types of the race. They are not ndview's own, so that the reference shares no code
// with what it checks, and an edit to the library rebuilds no peer.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <type_traits>

namespace bench {

/// Numbered as in ONNX.
enum class DType : std::uint8_t { f32 = 1, u8 = 2, i8 = 3, i32 = 6, f16 = 10, f64 = 11, bf16 = 16 };

class Float16 {
 public:
  Float16() = default;
  explicit Float16(float value) : value_(static_cast<Native>(value)) {}
  explicit operator float() const { return static_cast<float>(value_); }

 private:
#ifdef __clang__
  using Native = __fp16;  // Clang 14 has no _Float16 on x86.
#else
  using Native = _Float16;
#endif
  Native value_;
};

class BFloat16 {
 public:
  BFloat16() = default;
  explicit BFloat16(float value) {
    const auto wide = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t half_to_even = 0x7FFFU + ((wide >> 16U) & 1U);
    bits_ = static_cast<std::uint16_t>((wide + half_to_even) >> 16U);
  }
  explicit operator float() const { return std::bit_cast<float>(std::uint32_t{bits_} << 16U); }

 private:
  std::uint16_t bits_;
};

/// The type in which arithmetic on T is done.
template <class T>
using Wide = std::conditional_t<std::is_arithmetic_v<T>, T, float>;

template <class T>
Wide<T> widen(T value) {
  return static_cast<Wide<T>>(value);
}

/// Calls `function(T{})` for the element type T that `dtype` stands for.
template <class Function>
auto visit(DType dtype, const Function& function) {
  switch (dtype) {
    case DType::f32:
      return function(float{});
    case DType::f64:
      return function(double{});
    case DType::f16:
      return function(Float16{});
    case DType::bf16:
      return function(BFloat16{});
    case DType::i8:
      return function(std::int8_t{});
    case DType::u8:
      return function(std::uint8_t{});
    case DType::i32:
      return function(std::int32_t{});
  }
  throw std::invalid_argument("unknown dtype");
}

inline std::size_t size_of(DType dtype) {
  return visit(dtype, [](auto element) { return sizeof(element); });
}

inline bool is_integer(DType dtype) {
  return visit(dtype, [](auto element) { return std::is_integral_v<decltype(element)>; });
}

}  // namespace bench
